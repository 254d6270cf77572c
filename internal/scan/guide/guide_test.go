package guide

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"prereq/internal/document"
	"prereq/internal/need"
)

func sectionsOf(body string) []Section {
	return Sections(document.Text{At: need.Place{File: "guide", Line: 1}, Body: body})
}

func TestEachMarkupGivesTheSameOutline(t *testing.T) {
	want := []string{"shop > building > linux: make all", "shop > testing: make check"}
	for markup, body := range map[string]string{
		"Markdown": "# Shop\n## Building\n### Linux\n```sh\n# not a heading\n$ make \\\n  all\n```\n## Testing ##\nRun `make check`.\n",
		"reST":     "Shop\n====\n\nBuilding\n--------\n\nLinux\n~~~~~\n\n.. code:: sh\n\n   make all\n\nTesting\n-------\n\nRun ``make check``.\n",
		"AsciiDoc": "= Shop\n== Building\n=== Linux\n  make all\n== Testing\nRun `make check`.\n",
	} {
		var got []string
		for _, section := range sectionsOf(body) {
			for _, command := range section.Commands() {
				got = append(got, fmt.Sprintf("%s: %s", strings.Join(section.Titles, " > "), strings.Join(strings.Fields(command.Body), " ")))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", markup, got)
		}
	}
}

func TestCommandsInATableAreChoices(t *testing.T) {
	var optional []bool
	for _, command := range sectionsOf("| with | run |\n|---|---|\n| Meson | `meson setup build` |\n```\nmake all\n```\n")[0].Commands() {
		optional = append(optional, command.Optional)
	}
	if !slices.Equal(optional, []bool{true, false}) {
		t.Errorf("optional: got %v", optional)
	}
}

func TestAudienceOfFiles(t *testing.T) {
	for file, want := range map[string]Audience{
		"README.md": Anyone, "docs/installation.md": Anyone, "BUILD.md": Developers, ".github/CONTRIBUTING.md": Developers,
		"docs/contributing/setup-linux.md": Developers, "website/docs/development.mdx": Developers,
		"docs/9-development/01-getting-started.md": Developers, "docs/development/local-setup/linux.mdx": Developers,
		"doc/running-shop-locally.adoc": Developers, "doc/running-benchmarks-locally.md": Nobody,
		"README.de.md": Nobody, "CONTRIBUTORS.md": Nobody, "docs/README.md": Nobody, "docs/contributing/setup-windows.md": Nobody,
		"docs/plugins/development.md": Nobody, "docs/guide/getting-started.md": Nobody,
	} {
		if got := AudienceOf(file); got != want {
			t.Errorf("%s: got %d, want %d", file, got, want)
		}
	}
}

func TestAudienceOfReadmeSections(t *testing.T) {
	for headings, want := range map[string]Audience{
		"# Docs Cloud\n## Development": Developers, "# Shop\n## Building from source\n### Ubuntu and macOS": Developers,
		"# Shop\n## Installation": Anyone, "# Shop\n## Features": Nobody, "# Shop\n## Development\n### Windows": Nobody,
		"## Deploy\n### Requirements": Nobody,
	} {
		sections := sectionsOf(headings)
		if got := sections[len(sections)-1].Audience(Anyone); got != want {
			t.Errorf("%q: got %d, want %d", headings, got, want)
		}
	}
}

func TestPrerequisitesInEachStyleOfList(t *testing.T) {
	for _, entry := range []string{"- protoc", "1. protoc", "1) protoc", "*\u00a0protoc"} {
		if got := sectionsOf("You will need:\n" + entry)[0].Prerequisites(); len(got) != 1 || got[0].Body != "protoc" {
			t.Errorf("%q: got %v", entry, got)
		}
	}
}

func TestVersions(t *testing.T) {
	for line, want := range map[string]string{
		"You need Python 3.12 or later.": ">=3.12", "- [Python](https://python.org) >= 3.9": ">=3.9", "| **Python** 3.11+ | the server |": ">=3.11",
		"at least Python 3.8": ">=3.8", "The minimum is Python 3.8": ">=3.8", "Python 3.8 (minimum)": ">=3.8", "Python 3.8 +": ">=3.8",
		"Python (3.8 or newer)": ">=3.8", "Python 3.8 or any later version": ">=3.8", "Python 3.8 and up": ">=3.8", "Python 3.8 onwards": ">=3.8",
		"Python 3.8 or 3.9": ">=3.8", "Python 3.8-3.12": ">=3.8", "Python 3.8 to 3.12": ">=3.8", "Python 3.8, 3.9, 3.10": ">=3.8",
		"Python 3.8 is not supported": "", "Python 3.8 or older fails": "", "Python 3.12, and Redis 7 or later": "3.12",
		"Install Python v3.13.": "3.13", "Python 3.10.x and pip": "3.10", "CPython 3.8": "", "Python 2to3": "", "Python is needed since 2020": "",
	} {
		if got, _ := sectionsOf(line)[0].Version("python"); got.Body != want {
			t.Errorf("%q: got %q, want %q", line, got.Body, want)
		}
	}
}

func FuzzGuide(f *testing.F) {
	f.Add("# A\n\nB\n---\n- [x](y) 1+\n```\nmake \\\n```\n### C\nYou need [z](w).\n")
	f.Fuzz(func(t *testing.T, body string) {
		lines := strings.Count(body, "\n") + 1
		for _, section := range sectionsOf(body) {
			section.Audience(Anyone)
			section.Version("x")
			found := section.Prerequisites()
			for _, command := range section.Commands() {
				found = append(found, command.Text)
			}
			for _, text := range found {
				if text.At.Line < 1 || text.At.Line > lines {
					t.Errorf("%q is at line %d of %d", text.Body, text.At.Line, lines)
				}
			}
		}
	})
}
