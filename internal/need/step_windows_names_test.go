package need

import (
	"strings"
	"testing"
)

func TestStepsOnWindows(t *testing.T) {
	for command, want := range map[string]string{
		"cmake -S . -B build":        "cmake -S . -B build",
		"cmake --build build":        "cmake --build build --config Release",
		"ctest --test-dir build":     "ctest --test-dir build -C Release",
		".venv/bin/python -m pytest": ".venv/Scripts/python -m pytest",
	} {
		if got := NewStep(Build, ".", Evidence{}, strings.Fields(command)...).ForWindows().Command; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
