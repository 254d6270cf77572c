package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

// TestBoxScripts runs each of testdata/box/*.sh in a throw-away copy of the machine.
func TestBoxScripts(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"git", "cc", "cmake", "npm", "nix", "strace", "dnf", "zypper", "pacman", "/etc/init.d/postgresql", testbed.Tools("builders", "bin", "uv")} {
		testbed.Require(t, program)
	}
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	scripts, _ := filepath.Glob("testdata/box/*.sh")
	for _, name := range scripts {
		script := read("testdata/box/helpers.bash") + read(name) + "\nexit $bad"
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sh"), func(t *testing.T) {
			t.Parallel()
			testbed.Box(t, script)
		})
	}
}
