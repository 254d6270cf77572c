package declared

import (
	"slices"
	"strings"
	"testing"

	"prereq/internal/need"
)

func TestDeclaredStepsReplaceThoseOfTheirKind(t *testing.T) {
	config, err := ParseConfig([]byte("[steps]\ntest = []\ndeps = ['./fetch \"$HOME\" && true']\nsubmodules = ['git submodule update']\n"))
	if err != nil {
		t.Fatal(err)
	}
	install := need.NewStep(need.Deps, "web", need.Evidence{}, "npm", "ci")
	install.Inputs = []string{"package-lock.json"}
	steps := config.Correct(need.Report{AllSteps: []need.Step{
		install, need.NewStep(need.Build, ".", need.Evidence{}, "make"), need.NewStep(need.Test, ".", need.Evidence{}, "make", "check"),
	}}).Steps
	var got []string
	for _, step := range steps {
		got = append(got, step.Command)
	}
	if want := []string{"git submodule update", `./fetch "$HOME" && true`, "make"}; !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if deps := steps[1]; deps.Argv[2] != deps.Command || deps.Evidence[0].Line != 3 || !slices.Equal(deps.Inputs, []string{"web/package-lock.json"}) {
		t.Errorf("%+v", deps)
	}
}

func TestFaultyStepsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"steps = 1":                 "steps: must be a table",
		"[steps]\nbuild = 'make'":   "prereq.toml:2: steps.build: must be a list",
		"[steps]\nbuild = [' ']":    "steps.build[0]: must be a command",
		"[steps]\nbuild = [['a']]":  "steps.build[0]: must be text",
		"[steps]\nbuilds = ['all']": "steps.builds: unknown key",
	} {
		if _, err := ParseConfig([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
