package cure

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"prereq/internal/env"
	"prereq/internal/explain"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
)

// fakeStep prints what its function gives for the variables in effect, and passes on "".
type fakeStep struct {
	loop     *Loop
	output   func(getenv func(string) string) string
	answer   Effect
	attempts int
	asked    []string
}

var build = need.NewStep(need.Build, ".", need.Evidence{Place: need.Place{File: "Makefile"}}, "make")

func (f *fakeStep) Attempt(context.Context) (*Failure, error) {
	var stack env.Stack
	for _, c := range f.loop.Memory.Active() {
		stack = append(stack, c.Env)
	}
	f.attempts++
	if log := f.output(stack.Apply(host.Platform{}).Getenv); log != "" {
		return &Failure{Step: build, Log: log}, nil
	}
	return nil, nil
}

func (f *fakeStep) Explain(context.Context, Failure) explain.Report { return explain.Report{} }

func (f *fakeStep) Apply(_ context.Context, _ Failure, c Cure) Outcome {
	f.asked = append(f.asked, c.Key)
	return Outcome{Effect: f.answer}
}

func setVariables(names ...string) Source {
	return func(*Loop, Failure) (cures []Cure) {
		for _, name := range names {
			cures = append(cures, Cure{Kind: Variable, Key: name, Env: env.Layer{Set: map[string]string{name: "1"}}})
		}
		return cures
	}
}

func run(t *testing.T, root string, step *fakeStep, sources ...Source) (passed bool, fixes string) {
	t.Helper()
	step.loop = &Loop{Sources: sources, Memory: Recall(filepath.Join(root, "memory"), root)}
	failure, err := step.loop.Run(t.Context(), step)
	if err != nil || step.loop.Memory.Store() != nil {
		t.Fatal(err)
	}
	var said []string
	for _, fix := range step.loop.Fixes {
		said = append(said, fix.ID+" "+string(fix.Status))
	}
	return failure == nil, strings.Join(said, ", ")
}

func needsBThenC(getenv func(string) string) string {
	switch {
	case getenv("B") == "":
		return "error: no B"
	case getenv("C") == "":
		return "error: no C"
	}
	return ""
}

func TestLoopKeepsWhatHelpedUntilItsFileChanges(t *testing.T) {
	root := t.TempDir()
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(root, "Makefile"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	if passed, fixes := run(t, root, &fakeStep{output: needsBThenC, answer: Changed}, setVariables("A", "B", "C")); !passed || fixes != "A dropped, B applied, C applied" {
		t.Errorf("passed %v with %s", passed, fixes)
	}
	for _, c := range []struct {
		makefile string
		passes   bool
	}{{"old", true}, {"new", false}, {"old", true}} {
		write(c.makefile)
		if passed, _ := run(t, root, &fakeStep{output: needsBThenC}); passed != c.passes {
			t.Errorf("with the %s Makefile: passed %v", c.makefile, passed)
		}
	}
}

func TestLoopDropsAllWhenTheStepNeverPasses(t *testing.T) {
	step := &fakeStep{output: needsBThenC, answer: Changed}
	if passed, fixes := run(t, t.TempDir(), step, setVariables("B")); passed || fixes != "B dropped" || len(step.loop.Memory.Kept) > 0 {
		t.Errorf("passed %v with %s, and kept %v", passed, fixes, step.loop.Memory.Kept)
	}
}

func TestLoopStopsAtAnAnswerThatIsNotYes(t *testing.T) {
	for answer, pending := range map[Effect]int{Refused: 0, Unasked: 1} {
		step := &fakeStep{output: needsBThenC, answer: answer}
		if passed, _ := run(t, t.TempDir(), step, setVariables("B", "C")); passed || step.attempts != 1 || len(step.asked) != 1 || len(step.loop.Memory.Pending) != pending {
			t.Errorf("answer %d: %+v", answer, step)
		}
	}
}

func TestLoopEnds(t *testing.T) {
	step := &fakeStep{output: needsBThenC, answer: Changed}
	endless := func(*Loop, Failure) []Cure { return []Cure{{Kind: Step, Key: strconv.Itoa(step.attempts)}} }
	if run(t, t.TempDir(), step, endless); step.attempts != mostRounds+1 {
		t.Errorf("%d attempts", step.attempts)
	}
	step = &fakeStep{output: needsBThenC, answer: NoChange}
	if run(t, t.TempDir(), step, setVariables("B", "C")); step.attempts != 1 || !slices.Equal(step.asked, []string{"B", "C"}) {
		t.Errorf("cures that changed nothing: %+v", step)
	}
}

func TestAStepThatACureHasBrokenGetsNoFallback(t *testing.T) {
	step := build
	step.Fallback = &need.Fallback{Steps: []need.Step{build.Running("ninja")}}
	for isSetBack, want := range map[bool]int{false: 1, true: 0} {
		if cures := fallbacks(&Loop{}, Failure{Step: step, IsSetBack: isSetBack}); len(cures) != want {
			t.Errorf("set back %v: %+v", isSetBack, cures)
		}
	}
}

func TestAllTheTestsThatCIRunsAreTaken(t *testing.T) {
	paths := testPaths("pytest -vx tests/a.py\npytest --cov src tests/b.py gone.py\n", func(name string) bool { return name != "gone.py" })
	if !slices.Equal(paths, []string{"tests/a.py", "tests/b.py"}) {
		t.Errorf("got %q", paths)
	}
}

func TestNextProviderAvoidsEachThatFailed(t *testing.T) {
	l := &Loop{}
	for _, manager := range []install.Manager{"mise", "npm"} {
		l.Learn(install.Report{Results: []install.Result{{ID: "pnpm", Status: install.Unreachable, Manager: manager, Attempted: []string{"get"}}, {ID: "jq", Status: install.Cancelled}}})
	}
	if cures := nextProvider(l, Failure{}); len(cures) != 1 || len(cures[0].Needs) != 1 || !slices.Equal(cures[0].Avoid["pnpm"], []install.Manager{"mise", "npm"}) {
		t.Errorf("got %+v", cures)
	}
}

func TestEachRuleAnswersItsExample(t *testing.T) {
	for _, r := range rules() {
		cures := ForLog("before\n"+r.Example+"\nafter\n", explain.Report{})
		if !slices.ContainsFunc(cures, func(c explain.Cure) bool {
			return c.Why == r.Why && r.Why != "" || r.Stop != "" && c.Why[:9] == r.Stop[:9]
		}) {
			t.Errorf("%s: got %+v", r.Key, cures)
		}
		for _, id := range slices.Concat(r.Install, slices.Collect(maps.Keys(r.Versions)), strings.Fields(r.Older+r.Newer)) {
			if need.HomePage(id) == "" && need.ParseLookup(id).Kind != need.Package {
				t.Errorf("%s: the catalog lacks %s", r.Key, id)
			}
		}
	}
	if cures := fromRules(&Loop{}, Failure{Log: "No module named 'imp'", Versions: map[string]string{"python": "3.9.1"}}); len(cures) > 0 {
		t.Errorf("the step had that version already: %+v", cures)
	}
	if cures := ForLog("a.c:3:1: error: expected ';' before '}' token\n", explain.Report{}); len(cures) != 1 || cures[0].Kind != "source" {
		t.Errorf("a fault in the source: %+v", cures)
	}
}

func TestAnEnvFileIsExportedForAVariableThatOnlyItHas(t *testing.T) {
	l := &Loop{Files: fstest.MapFS{".env": {Data: []byte("\ufeffSITE_ID=1  # the first\r\nexport HOSTS=\"a b\"\r\nURL=http://${HOSTS}/\r\nEDITOR=ed\r\n")}}}
	l.Platform.Env = host.Env{"EDITOR=vi"}
	migrate := need.Step{Kind: need.Migrate, Dir: "api", Wanted: true}
	for log, want := range map[string]int{"KeyError: 'SITE_ID'": 1, "KeyError: 'EDITOR'": 0, "KeyError: 'OTHER'": 0} {
		if cures := namedInEnvFile(l, Failure{Step: migrate, Log: log}); len(cures) != want {
			t.Errorf("%s: %+v", log, cures)
		}
	}
	if got := l.envFile(".env"); !maps.Equal(got, map[string]string{"SITE_ID": "1", "HOSTS": "a b", "URL": "http://a b/"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnEditStaysInItsEcosystem(t *testing.T) {
	install := func(ecosystem need.Ecosystem, program string) need.Step {
		return need.Step{Dir: ".", Ecosystem: ecosystem, Role: need.Install}.Running(program, "install")
	}
	steps := []need.Step{install(need.Python, "uv"), install("node", "npm")}
	edited := EditSteps(steps, []Cure{editing(Command, "", "", Failure{Step: steps[0]}.edit(need.Install, "--reinstall"))})
	if edited[0].Command != "uv install --reinstall" || edited[1].Command != "npm install" {
		t.Errorf("got %q and %q", edited[0].Command, edited[1].Command)
	}
}

func TestTheNearestPythonWithAWheelIsTaken(t *testing.T) {
	for used, want := range map[string]int{"3.7.12": 10, "3.15.1": 13} {
		if got, _ := nearestMinor("`cp310`, `cp311`, `cp313`, `cp314t`, `pp39`", used); got != want {
			t.Errorf("from %s: 3.%d", used, got)
		}
	}
}

func TestWhatADroppedCureInstalledIsInstalledAfresh(t *testing.T) {
	step := need.Step{Dir: ".", Role: need.Install, Installation: &need.Installation{Folder: "node_modules"}}.Running("npm", "install", "--no-package-lock")
	l := &Loop{Day: time.Date(2019, 5, 1, 0, 0, 0, 0, time.UTC), Memory: Recall(t.TempDir()+"/cures.json", t.TempDir())}
	failure := Failure{Step: build, Steps: []need.Step{step}}
	l.Adopt(npmOfItsDay(l, failure)[0], failure, install.Report{})
	if !l.Memory.IsStale(step) {
		t.Error("the cure would keep the newer dependencies")
	}
	l.Memory.Renewed(step)
	if l.drop(1); !l.Memory.IsStale(step) {
		t.Error("the old dependencies would stay")
	}
}

func TestADeadEndNamesWhatTheBuildFailedOn(t *testing.T) {
	const log = `[WARNING] Could not transfer metadata a:plugin/maven-metadata.xml from/to old (https://old.example/m2): old.example
[ERROR] The following artifacts could not be resolved: b:api:pom:1-SNAPSHOT (absent): Could not transfer artifact b:api:pom:1-SNAPSHOT from/to hub (https://hub.example/m2)`
	if got := deadEnd(log).String(); !strings.Contains(got, "b:api:pom:1-SNAPSHOT from hub.example") {
		t.Errorf("got %s", got)
	}
}

func TestTheToolchainToGetIsThatOfTheModuleThatFailed(t *testing.T) {
	const log = `[INFO] Required toolchain: jdk [ version='1.8' ]
[INFO] Found matching one
[ERROR] Cannot find matching toolchain definitions for the following toolchain types:
[ERROR] jdk [ version='11' ]`
	if cures := toolchains(&Loop{}, Failure{Log: log}); len(cures) != 1 || cures[0].Key != "toolchain java@11" {
		t.Errorf("got %+v", cures)
	}
}
