package steps_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"prereq/internal/need"
	"prereq/internal/scan"
)

// TestCases reads testdata/cases.txt. A case starts with "=== name", which may end in "(from FOLDER)". Its steps come first, then its files.
func TestCases(t *testing.T) {
	content, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range strings.Split("\n"+string(content), "\n=== ")[1:] {
		name, body, _ := strings.Cut(text, "\n")
		archive, focus := txtar.Parse([]byte(body)), "."
		if _, folder, found := strings.Cut(name, "(from "); found {
			focus = strings.TrimSuffix(folder, ")")
		}
		for system, save := range map[string]func(string) string{
			"unix":    func(text string) string { return text },
			"windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+" saved on "+system, func(t *testing.T) {
				files := fstest.MapFS{}
				for _, file := range archive.Files {
					files[file.Name] = &fstest.MapFile{Data: []byte(save(string(file.Data)))}
				}
				if got := summary(t, files, focus); got != string(archive.Comment) {
					t.Errorf("got:\n%swant:\n%s", got, archive.Comment)
				}
			})
		}
	}
}

func summary(t *testing.T, files fs.FS, focus string) string {
	var lines strings.Builder
	var shown *need.Fallback
	for _, step := range scan.Project(scan.Source{Root: "/home/dev/shop", List: files, Read: files, Focus: focus}).Steps {
		fmt.Fprintf(&lines, "%s %s: %s\n", step.Kind, step.Dir, step.Command)
		if step.FallsBack() && step.Fallback != shown {
			shown = step.Fallback
			for _, other := range need.Listed(step.Fallback.OfKind(step.Kind)) {
				fmt.Fprintf(&lines, "  or: %s\n", other.Command)
			}
		}
		why := step.Evidence[0]
		if _, err := fs.Stat(files, why.File); err != nil || why.Line < 1 || why.Why == "" {
			t.Errorf("%s has the evidence %+v", step.Command, why)
		}
	}
	return lines.String()
}
