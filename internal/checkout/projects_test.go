package checkout

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// sample is a project in testdata/projects, where each starts with a line "=== name". Its comment has lines of "key: value":
//
//	needs    the programs that CI installs
//	large    the programs that only ".ci/setup/steps.sh all" installs
//	prepare  a command whose results are committed, such as a lock file
//	broken   what the log says before the cure
//	cure     a command that stands for an install
//	check    a command that works once the project is set up
//	change   a command after which a step is todo again
type sample struct {
	name, archive string
	fields        map[string]string
}

func samples(t *testing.T) []sample {
	files, _ := filepath.Glob("testdata/projects/*.txt")
	var all []sample
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split("\n"+string(content), "\n=== ")[1:] {
			name, archive, _ := strings.Cut(text, "\n")
			s := sample{name, archive + "\n-- ../wheel.py --\n" + wheelMaker, map[string]string{}}
			for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
				field, value, _ := strings.Cut(line, ":")
				s.fields[field] += strings.TrimSpace(value) + "\n"
			}
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		t.Fatal("no projects")
	}
	return all
}

// wheelMaker writes the package greet into the folder that stands in for PyPI.
const wheelMaker = `import ensurepip, os, shutil, zipfile
folder = os.environ["PIP_FIND_LINKS"]
shutil.copytree(os.path.join(ensurepip.__path__[0], "_bundled"), folder)
with zipfile.ZipFile(folder + "/greet-1.0-py3-none-any.whl", "w") as wheel:
    wheel.writestr("greet.py", "print('hello')\n")
    wheel.writestr("greet-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n")
    wheel.writestr("greet-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr("greet-1.0.dist-info/RECORD", "greet.py,,\n")
`

func TestSetupWithTheRealTools(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			setUpSample(t, s)
		})
	}
}

func setUpSample(t *testing.T, s sample) {
	c := newClone(t, s.archive)
	c.require(strings.Fields(s.fields["needs"])...)
	for program := range strings.FieldsSeq(s.fields["large"]) {
		if _, found := c.platform.LookPath(program, ""); !found || os.Getenv("PREREQ_TEST_TOOLCHAINS") == "" {
			t.Skipf("needs %s from .ci/setup/steps.sh all, and PREREQ_TEST_TOOLCHAINS=1", program)
		}
	}
	c.sh(s.fields["prepare"] + "git add -A; git commit -qm prepared --allow-empty; git clean -qfdX")
	if len(c.pending()) == 0 {
		t.Fatal("a fresh clone has nothing to do")
	}
	if s.fields["broken"] != "" {
		failAndCure(c, s)
	} else {
		c.setup()
	}
	for line := range strings.Lines(c.sh("git status --porcelain")) {
		isOwnWork := strings.HasPrefix(line, "??") || strings.Contains(s.name, "a tracked file")
		if !isOwnWork || strings.Contains(line, "lock") {
			t.Errorf("git status shows %s", line)
		}
	}
	c.wantPending("after setup")
	if got := c.sh(s.fields["check"]); !strings.Contains(got, "hello") {
		t.Errorf("the check printed %q", got)
	}
	if c.sh(s.fields["change"]); len(c.pending()) == 0 {
		t.Errorf("nothing is to do after %s", s.fields["change"])
	}
}

func failAndCure(c *clone, s sample) {
	steps := c.steps()
	failed := c.runAll(steps)
	if failed < 0 || !strings.Contains(c.log.String(), strings.TrimSpace(s.fields["broken"])) {
		c.t.Fatalf("it did not fail as expected:\n%s", &c.log)
	}
	if len(c.pending()) == 0 {
		c.t.Error("a failed step looks done")
	}
	c.sh(s.fields["cure"])
	if c.runAll(c.steps()) >= 0 {
		c.t.Fatalf("the cure was not seen:\n%s", &c.log)
	}
}
