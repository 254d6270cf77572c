package manager

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
)

var (
	pocket     = document.Regex(`\A[a-z]+-(?:updates|security|backports|proposed)\z`)
	suitesLine = document.Regex(`(?i)^Suites:.*`)
)

func isUbuntu(m Machine) bool {
	release := osRelease(m.Platform)
	return slices.Contains(strings.Fields(release["ID"]+" "+release["ID_LIKE"]), "ubuntu")
}

// releaseSources returns apt's options for a copy of the sources without Ubuntu's pockets.
// Each of those has a file list of up to 190 MB, which names much the same packages as the release's own.
func releaseSources(m Machine, dir string) (options []string, err error) {
	if !isUbuntu(m) {
		return nil, nil
	}
	folder := filepath.Join(dir, "sources.list.d")
	for _, file := range m.glob("/etc/apt/sources.list", "/etc/apt/sources.list.d/*.list", "/etc/apt/sources.list.d/*.sources") {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// Its folder keeps sources.list apart from one of that name below it.
		name := filepath.Base(filepath.Dir(file)) + "-" + filepath.Base(file)
		if err := host.WriteFile(filepath.Join(folder, name), []byte(withoutPockets(string(content))), 0o600); err != nil {
			return nil, err
		}
	}
	return []string{"-o", "Dir::Etc::SourceList=" + os.DevNull, "-o", "Dir::Etc::SourceParts=" + folder}, nil
}

// withoutPockets reads both of apt's formats.
func withoutPockets(sources string) string {
	var kept strings.Builder
	for line := range strings.Lines(sources) {
		words := strings.Fields(line)
		switch rest := slices.DeleteFunc(slices.Clone(words), pocket().MatchString); {
		case len(rest) == len(words):
			kept.WriteString(line)
		case !suitesLine().MatchString(line):
		case len(rest) > 1:
			kept.WriteString(strings.Join(rest, " ") + "\n")
		default:
			kept.WriteString(strings.Join(words, " ") + "\nEnabled: no\n")
		}
	}
	return kept.String()
}
