package python

import (
	"path"
	"strings"

	"prereq/internal/need"
)

// Interpreter is the virtual environment's.
const Interpreter = ".venv/bin/python"

// Collector loads the tests of unittest or Django without running them, which neither runner can. It takes Django's entry point, if any.
var Collector = need.File{Name: Folder + "collect.py", Text: `import os, runpy, sys, unittest

def cases(suite):
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]

def report(suite):
    found = list(cases(suite))
    failed = [test for test in found if type(test).__name__ == "_FailedTest"]
    for test in failed:
        print(test._exception)
    print(len(found) - len(failed), "tests collected")
    sys.exit(1 if failed else 0)

sys.path[0] = os.getcwd()
if sys.argv[1] == "unittest":
    report(unittest.defaultTestLoader.discover(*sys.argv[2:]))
from django.test.runner import DiscoverRunner
DiscoverRunner.run_tests = lambda self, labels, *_, **__: report(self.build_suite(labels))
entry, sys.argv = sys.argv[1], [sys.argv[1], "test", *sys.argv[2:]]
if entry == "django":
    runpy.run_module("django", run_name="__main__")
else:
    sys.path.insert(0, os.path.dirname(os.path.abspath(entry)))
    runpy.run_path(entry, run_name="__main__")
`}

// PytestCollect holds the arguments that load pytest's tests. The verbosity makes it count them, whatever the project sets.
var PytestCollect = []string{"--collect-only", "--verbosity=-1"}

// Beside returns another program of the environment that one program is in.
func Beside(program, other string) string { return path.Join(path.Dir(program), other) }

// IsTestFile goes by a file's name, as the runners do.
func IsTestFile(name string) bool {
	return strings.HasSuffix(name, ".py") && (strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py") || strings.HasSuffix(name, "_tests.py"))
}
