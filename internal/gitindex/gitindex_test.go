package gitindex

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

// repository runs a script in a new repository with a few files, and returns its folder and what the script printed.
func repository(t testing.TB, script string) (root, printed string) {
	t.Helper()
	testbed.Require(t, "git")
	root = t.TempDir()
	const files = `git init -q; mkdir dir; echo one >a; touch "dir/ä b" dir/$(printf 'long%.0s' $(seq 50)) z; git add -A; `
	command := exec.CommandContext(t.Context(), "sh", "-ec", files+script)
	command.Dir, command.Env = root, []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return root, string(output)
}

var formats = map[string]string{
	"version 2":     "true",
	"version 3":     "touch new; git add -N new",
	"version 4":     "git update-index --index-version 4",
	"split":         "git update-index --split-index; touch new; git add new",
	"sha256":        "rm -rf .git; git init -q --object-format=sha256; git add -A",
	"linked folder": "mv .git .elsewhere; echo 'gitdir: .elsewhere' > .git",
}

func TestTheIndexReadsAsGitReadsIt(t *testing.T) {
	for name, script := range formats {
		t.Run(name, func(t *testing.T) {
			root, listed := repository(t, script+"; echo two >a; touch z; git ls-files -z")
			var names, edited []string
			for _, entry := range Read(root) {
				path := filepath.Join(root, entry.Name)
				info, _ := os.Stat(path)
				if names = append(names, entry.Name); !entry.Holds(path, info) {
					edited = append(edited, entry.Name)
				}
			}
			if want := strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00"); !slices.Equal(names, want) || !slices.Equal(edited, []string{"a"}) {
				t.Errorf("got %q, want %q; edited: %q", names, want, edited)
			}
		})
	}
}

func TestAnIndexThatIsCutShortGivesNothing(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		_, index := repository(t, "git update-index --index-version "+version+"; cat .git/index")
		for size := range len(index) {
			if entries, ok := parseIndex([]byte(index[:size]), 20); ok && len(entries) != 4 {
				t.Errorf("%d bytes give %v", size, entries)
			}
		}
	}
}

func FuzzIndex(f *testing.F) {
	for _, name := range []string{"version 2", "version 3", "version 4", "sha256"} {
		_, index := repository(f, formats[name]+"; cat .git/index")
		f.Add([]byte(index), name == "sha256")
	}
	f.Fuzz(func(t *testing.T, content []byte, long bool) {
		size := map[bool]int{false: 20, true: 32}[long]
		entries, ok := parseIndex(content, size)
		if !ok && len(entries) > 0 || len(entries) > len(content)/size {
			t.Fatalf("%d entries, ok %t", len(entries), ok)
		}
		for _, entry := range entries {
			if len(entry.Commit()) != 2*size || strings.Contains(entry.Name, "\x00") {
				t.Fatalf("%+v", entry)
			}
		}
	})
}

func TestTheBaseOfADeltaMayLieFarBackInItsPack(t *testing.T) {
	if number, size := offsetNumber([]byte{0x80, 0x80, 0x80, 0x00, 0xff}); number != 1<<21+1<<14+1<<7 || size != 4 {
		t.Errorf("got %d in %d bytes", number, size)
	}
}
