package cure

import (
	"maps"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/servers"
)

var variableName = document.Regex(`\b[A-Z][A-Z0-9_]{3,}\b`)

// namedInEnvFile is for a project that reads its variables from the shell, and whose log names one that only its .env has.
func namedInEnvFile(l *Loop, failure Failure) []Cure {
	named := variableName().FindAllString(failure.Log, document.MostMatches)
	return l.exportEnvFile(failure, func(name string) bool { return slices.Contains(named, name) })
}

// anyEnvFile is the same for an application that fails without naming one.
func anyEnvFile(l *Loop, failure Failure) []Cure {
	return l.exportEnvFile(failure, func(string) bool { return failure.Step.Wanted && deadEnd(failure.Log).IsZero() })
}

// readsSettings reports whether a step runs the application, its tests, or a tool that shares its settings.
func readsSettings(step need.Step) bool {
	return step.Wanted || step.Role == need.Generate || step.Kind == need.Prove || step.Kind == need.Test
}

func (l *Loop) exportEnvFile(failure Failure, mayLack func(name string) bool) []Cure {
	if !readsSettings(failure.Step) {
		return nil
	}
	var files []string
	for _, name := range []string{".env", ".env.local", ".env.development", ".env.dev"} {
		files = append(files, path.Join(failure.Step.Dir, name), name)
	}
	for _, file := range files {
		if slices.ContainsFunc(slices.Collect(maps.Keys(l.envFile(file))), mayLack) {
			return []Cure{{
				Kind: Variable, Key: "the variables of " + file, Why: "the project may expect the shell to have read " + file, EnvFile: file, Local: true,
			}}
		}
	}
	return nil
}

func (l *Loop) envFile(name string) map[string]string {
	return EnvFileVariables(l.text(name), l.Platform.Getenv)
}

// EnvFileVariables returns what a file would add to a shell. The shell's own values stay, as they would under dotenv.
func EnvFileVariables(text string, getenv func(string) string) map[string]string {
	variables := servers.ReadEnvFile(document.Text{Body: text})
	maps.DeleteFunc(variables, func(name, _ string) bool { return getenv(name) != "" || strings.Contains(name, ".") })
	return variables
}

var refusesEmptyValue = document.Regex(`(?:base 10|to float|[Ii]nvalid truth value):? ''|input_value=''|parsing "": invalid syntax|is not allowed to be empty|For input string: ""`)

// withoutEmptyValues is for a sample whose empty keys hide the defaults of the code.
func withoutEmptyValues(l *Loop, failure Failure) []Cure {
	file := path.Join(failure.Step.Dir, ".env")
	if !readsSettings(failure.Step) || !refusesEmptyValue().MatchString(failure.Log) || l.IsFreshCopy == nil || !l.IsFreshCopy(file) {
		return nil
	}
	// It only finishes the copy that the plan showed, and a later run could not.
	return []Cure{{
		Kind: Step, Key: file + " without its empty values", Why: "prereq's copy of the sample hides the defaults of the code", WithoutEmpty: file, Approved: true, Local: true,
	}}
}

var lacksEnvFile = document.Regex(`(?i)(?:error|failed to) load(?:ing)? \.env\b|open \.env: no such file|node: \.env: not found`)

// namedInSample makes the .env that the scan saw no reader of, once a log asks for it or for one of the sample's variables.
func namedInSample(l *Loop, failure Failure) []Cure {
	file := path.Join(failure.Step.Dir, ".env")
	if !readsSettings(failure.Step) || l.text(file) != "" {
		return nil
	}
	named := variableName().FindAllString(failure.Log, document.MostMatches)
	wantsFile := lacksEnvFile().MatchString(failure.Log)
	for _, ending := range []string{".example", ".sample", ".template", ".dist", "-example", "_example"} {
		variables := l.envFile(file + ending)
		if len(variables) > 0 && wantsFile || slices.ContainsFunc(named, func(name string) bool { _, has := variables[name]; return has }) {
			c := copyCure(file+ending, file)
			c.Why = "the project reads what its sample has"
			return []Cure{c}
		}
	}
	if wantsFile {
		return []Cure{{Kind: Step, Key: "an empty " + file, Why: "the project does not start without that file, and has no sample of it", Copy: []string{"", file}, Local: true}}
	}
	return nil
}
