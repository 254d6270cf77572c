//go:build unix

package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"prereq/internal/host"
	"prereq/internal/need"
)

// The limits that docs/scanning.md states.
const deepestFolder, mostWarnings = 64, 100

func aliasBomb() string {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return bomb.String()
}

func TestPastALimitAFileIsAWarningAndTheScanGoesOn(t *testing.T) {
	content := func(text string) func(*testing.T, string) {
		return func(t *testing.T, file string) { writeFile(t, file, "", text) }
	}
	for name, c := range map[string]struct {
		file, want string
		create     func(t *testing.T, file string)
	}{
		"2 GB": {"package.json", "larger than the limit of 1 MB", func(t *testing.T, file string) {
			must(t, os.Truncate(writeFile(t, file, "", "{}"), 2<<30))
		}},
		"pipe":        {"package.json", "not a regular file", func(t *testing.T, file string) { must(t, syscall.Mkfifo(file, 0o644)) }},
		"ignore pipe": {".gitignore", "not a regular file", func(t *testing.T, file string) { must(t, syscall.Mkfifo(file, 0o644)) }},
		"link loop":   {"Cargo.toml", "too many levels", func(t *testing.T, file string) { must(t, os.Symlink("Cargo.toml", file)) }},
		"link out": {".nvmrc", "escapes", func(t *testing.T, file string) {
			must(t, os.Symlink(writeFile(t, t.TempDir(), "secret", "hunter2"), file))
		}},
		"manifest linked out": {"package.json", "escapes", func(t *testing.T, file string) {
			must(t, os.Symlink(writeFile(t, t.TempDir(), "secret", `{"engines": {"node": "hunter2"}}`), file))
		}},
		"deep JSON":   {"package.json", "nested more than", content(`/* " */` + strings.Repeat("[", 500_000))},
		"deep TOML":   {"Cargo.toml", "nested more than", content("a = " + strings.Repeat("[", 500_000))},
		"deep YAML":   {"compose.yaml", "nested more than", content(strings.Repeat("[", 1000) + strings.Repeat("]", 1000))},
		"deep XML":    {"pom.xml", "nested more than", content(strings.Repeat("<a>", 100_000))},
		"alias bomb":  {"compose.yaml", "aliases expanded", content(aliasBomb())},
		"alias cycle": {"compose.yaml", "nested more than", content("a: &a [*a]")},
		"dotted TOML": {"Cargo.toml", "nested more than", content(strings.Repeat("a.", 1000) + "a = 1")},
		"many rules":  {".gitignore", "ignore rules", content(strings.Repeat("*a*\n", 10_000))},
		"deep folder": {strings.Repeat("d/", deepestFolder) + "d", "folders deep", func(t *testing.T, file string) { must(t, os.MkdirAll(file, 0o755)) }},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			writeFile(t, root, "go.mod", "module shop\n")
			c.create(t, filepath.Join(root, c.file))
			report := Project(sourceAt(t, root))
			if len(report.Warnings) != 1 || report.Warnings[0].File != c.file || !strings.Contains(report.Warnings[0].Message, c.want) {
				t.Errorf("want one warning for %s with %q, got %v", c.file, c.want, report.Warnings)
			}
			if got := summary(report); !strings.HasPrefix(got, "required go") || strings.Contains(got, "hunter2") {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

func TestLinksToFoldersAreNotFollowed(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	writeFile(t, outside, "Cargo.toml", "[package]")
	writeFile(t, root, "go.mod", "module shop\n")
	writeFile(t, root, "settings/node", "22\n")
	must(t, os.Symlink(".", filepath.Join(root, "loop")))
	must(t, os.Symlink(outside, filepath.Join(root, "app")))
	must(t, os.Symlink("settings/node", filepath.Join(root, ".nvmrc")))
	wantSummary(t, Project(sourceAt(t, root)), "required go go.mod:1\nrecommended node pin(22) .nvmrc:1")
}

func TestMacrosThatLibtoolizeLinkedInAreNoFault(t *testing.T) {
	root := t.TempDir()
	writeFile(t, root, "configure.ac", "AC_INIT([shop], [1])\nLT_INIT\n")
	writeFile(t, root, "m4/shop.m4", "")
	must(t, os.Symlink(writeFile(t, t.TempDir(), "libtool.m4", "AC_DEFUN([LT_INIT])"), filepath.Join(root, "m4", "libtool.m4")))
	if report := Project(sourceAt(t, root)); len(report.Warnings) > 0 || report.Index("libtool") < 0 {
		t.Errorf("%+v", report)
	}
}

func TestALockFileOf20MBIsRead(t *testing.T) {
	root := t.TempDir()
	writeFile(t, root, "Cargo.toml", "[package]")
	writeFile(t, root, "Cargo.lock", "version = 4\n"+strings.Repeat("# "+strings.Repeat("x", 1021)+"\n", 20<<10))
	wantSummary(t, Project(sourceAt(t, root)), "required rust binding(>=1.78) Cargo.toml:1\nrequired cc Cargo.toml:1")
}

func TestWarningsAreCapped(t *testing.T) {
	var archive strings.Builder
	for i := range 3 * mostWarnings {
		fmt.Fprintf(&archive, "-- p%d/package.json --\n{\n", i)
	}
	warnings := scanOf(archive.String()).Warnings
	if len(warnings) != mostWarnings+1 || !slices.ContainsFunc(warnings, func(w need.Warning) bool { return strings.HasPrefix(w.Message, "200 more") }) {
		t.Errorf("got %d warnings, ending in %v", len(warnings), warnings[len(warnings)-1])
	}
}

func TestPatternsThatMultiplyAreCutShort(t *testing.T) {
	bomb := strings.Repeat("{a,b,c,d}", 400)
	report := scanOf(`-- package.json --
{"workspaces": ["` + bomb + `"]}
-- a/package.json --
{}`)
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0].Message, "too long to match") {
		t.Errorf("got %v", report.Warnings)
	}
}

func TestManyLargeDocumentsAreCutShort(t *testing.T) {
	var archive strings.Builder
	for i := range 12 {
		fmt.Fprintf(&archive, "-- .github/workflows/%d.yml --\n%s", i, aliasBomb())
	}
	if got := summary(scanOf(archive.String())); !strings.Contains(got, "the rest are not read") || strings.Contains(got, "9.yml") {
		t.Errorf("got:\n%s", got)
	}
}

// Allocations stand for work, and do not vary with the machine's load.
func TestWorkGrowsNoFasterThanTheNumberOfProjects(t *testing.T) {
	allocations := func(projects int) float64 {
		root := t.TempDir()
		for i := range projects {
			for name, text := range map[string]string{"package.json": `{"dependencies": {"pg": "8"}}`, ".env.example": "DATABASE_URL=postgres://a@localhost/x"} {
				if err := host.WriteFile(filepath.Join(root, fmt.Sprint("p", i), name), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		}
		files := os.DirFS(root)
		return testing.AllocsPerRun(1, func() { Project(Source{List: files, Read: files, Focus: "."}) })
	}
	if few, many := allocations(100), allocations(1000); many > 12*few {
		t.Errorf("ten times the projects: %.0f allocations, then %.0f", few, many)
	}
}
