package cure

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/python"
)

// collecting returns a project of empty files, and the failure of loading its tests.
func collecting(log string, names ...string) (*Loop, Failure) {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("\n")}
	}
	step := func(role need.Role, argv ...string) need.Step {
		return need.Step{Dir: ".", Ecosystem: need.Python, Role: role}.Running(argv...)
	}
	steps := []need.Step{step(need.Install, "uv", "pip", "install", "-e", "."), step(need.Add, "uv", "pip", "install"), step(need.Collect, ".venv/bin/pytest")}
	return &Loop{Files: files, Paths: func() []string { return slices.Sorted(maps.Keys(files)) }}, Failure{Step: steps[2], Steps: steps, Log: log}
}

func TestAnAdditionIsResolvedWithTheProjectsPinsFirst(t *testing.T) {
	for log, want := range map[string]string{
		"No module named 'yaml'":                              "uv pip install -e . PyYAML",
		"ImportError: numpy.core.multiarray failed to import": "uv pip install -e . 'numpy<2'",
	} {
		l, failure := collecting(log)
		cures := append(pythonImports(l, failure), pythonReleases(l, failure)...)
		if len(cures) == 0 || EditSteps(failure.Steps, cures[:1])[0].Command != want {
			t.Errorf("%s: got %+v", log, cures)
		}
	}
}

func TestAPackageOfTheRepositoryIsNotTakenFromTheIndex(t *testing.T) {
	l, failure := collecting("No module named 'redis'", "client/setup.py", "client/src/redis/__init__.py")
	if cures := pythonImports(l, failure); len(cures) != 1 || cures[0].Key != "PYTHONPATH=client/src" {
		t.Errorf("its own package: %+v", cures)
	}
	l, failure = collecting("No module named 'redis'", "app/stores/redis.py")
	if cures := pythonImports(l, failure); len(cures) == 0 || cures[0].Key != "redis" {
		t.Errorf("a module that only has the same name: %+v", cures)
	}
}

func TestOldReleasesGoWithTheCureThatBroughtThem(t *testing.T) {
	l, failure := collecting("ImportError: numpy.core.multiarray failed to import")
	l.Memory = Recall(t.TempDir()+"/cures.json", t.TempDir())
	l.Adopt(pythonReleases(l, failure)[0], failure, install.Report{})
	l.drop(1)
	if got := EditSteps(failure.Steps, l.Memory.Active())[0].Command; got != "uv pip install -e . --upgrade --reinstall" {
		t.Errorf("got %s", got)
	}
}

func TestAPinThatIsGoneIsLoosenedInTheLockFileToo(t *testing.T) {
	_, failure := collecting("")
	locked := need.Edit{Dir: ".", Ecosystem: need.Python, Role: need.Install, Files: []need.File{{Name: python.Locked}}}
	failure.Step = locked.Apply(failure.Steps[0])
	locked.Add = []string{"-c", python.Locked}
	steps := EditSteps([]need.Step{locked.Apply(failure.Steps[0])}, conflicts(failure, "there is no version of six==9"))
	if want := "uv pip install -e . --override .venv/prereq/loosened.txt"; steps[0].Command != want {
		t.Errorf("got %s", steps[0].Command)
	}
}

func TestTheProjectsOwnNameIsNeverLoosened(t *testing.T) {
	_, failure := collecting("")
	failure.Step = failure.Steps[0]
	cures := conflicts(failure, "Because shop==1 depends on six==9 and six==9 has no wheels. And because only shop==1 is available and you require shop[test], we can conclude")
	if len(cures) != 1 || cures[0].Key != "any six" {
		t.Errorf("got %+v", cures)
	}
}

func TestTheTestsThatLoadAreNoPartOfTheFailure(t *testing.T) {
	_, failure := collecting("")
	const rest = "ERROR tests/b.py::TestB - ImportError"
	if got := WithoutListing(failure.Step, "tests/a.py::test_a[No module named 'yaml']\n"+rest); got != rest {
		t.Errorf("got %q", got)
	}
}
