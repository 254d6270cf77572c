package cure

import (
	"cmp"

	"prereq/internal/document"
	"prereq/internal/explain"
)

// source is the kind of a cure that takes a change to the project.
const source Kind = "source"

// ForLog returns the cures that a log suggests by itself, the best first.
func ForLog(log string, explained explain.Report) []explain.Cure {
	cures, l, failure := []explain.Cure{}, &Loop{}, Failure{Log: log}
	add := func(kind Kind, why string, changes ...string) {
		cures = append(cures, explain.Cure{Kind: string(kind), Why: why, Changes: append([]string{}, changes...)})
	}
	for _, cause := range explained.Findings {
		kind := map[explain.Problem]Kind{explain.WrongVersion: Version, explain.StepTodo: Step}[cause.Problem]
		add(cmp.Or(kind, Install), cause.Text, cause.NextAction.String())
	}
	failure.Explained.SearchFolders = explained.SearchFolders
	for _, from := range []Source{toolchains, fromRules, searchPaths, compilerFlags} {
		for _, c := range from(l, failure) {
			if changes := c.Changes(); len(c.Names) > 0 && len(c.Versions) == 0 {
				add(c.Kind, c.Why, append(changes, "install "+Cure{Kind: Install, Names: c.Names}.Summary())...)
			} else {
				add(c.Kind, c.Why, changes...)
			}
		}
	}
	for _, r := range rules() {
		switch {
		case r.Older+r.Newer+r.Requires+string(r.Advice) == "" || !r.pattern.MatchString(log):
		case r.Requires != "":
			add(Dependency, r.Why, r.Requires)
		case r.Advice != "":
			add(r.Advice, r.Why)
		case r.Older != "":
			add(Version, r.Why, "an older "+r.Older)
		default:
			add(Version, r.Why, "a newer "+r.Newer)
		}
	}
	if stop := deadEnd(log); !stop.IsZero() {
		add(Step, stop.String())
	}
	if first := sourceError().FindString(log); len(cures) == 0 && first != "" && len(explained.Unmatched) == 0 {
		add(source, "the first error is in the project's own code", first[:min(len(first), 300)])
	}
	return cures
}

var sourceError = document.Regex(`^\S+\.\w+[:(]\d[\d:,.)-]*:? (?:fatal )?error\b.*|^error(?:\[E\d+\]): .*|^\[ERROR\] \S+\.java:\[.*|^\S+\.go:\d+:\d+: .*`)

// CauseInSource says what a log shows to be wrong with the project itself, or returns "".
func CauseInSource(log string) string {
	for _, r := range rules() {
		if r.Advice == source && r.pattern.MatchString(log) {
			return r.Why
		}
	}
	return ""
}
