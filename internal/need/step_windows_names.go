package need

import (
	"slices"
	"strings"
)

// OnWindows respells a path in a virtual environment's folder of programs.
func OnWindows(name string) string { return strings.Replace(name, ".venv/bin", ".venv/Scripts", 1) }

// ForWindows respells Python's names, names CMake's configuration, and hands the scripts of a Unix build to sh.
func (s Step) ForWindows() Step {
	argv := slices.Clone(s.Argv)
	argv[0] = OnWindows(argv[0])
	switch {
	case argv[0] == "python3":
		argv[0] = "python"
	case argv[0] == "ctest", IndexOfWords(argv, "cmake", "--build") == 0:
		// Visual Studio's generator has several configurations. This is the one that Conan installs.
		argv = append(argv, map[string]string{"ctest": "-C", "cmake": "--config"}[argv[0]], "Release")
	case s.Configures && strings.Contains(argv[0], "/"):
		argv = slices.Insert(argv, 0, "sh")
	}
	return s.Running(argv...)
}
