package cure

import (
	"cmp"
	"slices"

	"prereq/internal/document"
	"prereq/internal/need"
)

// compileError matches a compiler's complaint about a line of source.
var compileError = document.Regex(`^\S+\.(?:[chm]|cc|[ch]pp|[ch]xx|hh|C|vala):\d[\d:.-]*: (?:fatal )?error: `)

// reconfigure is for a hand-written script, which may leave its files although it has failed. Generators leave theirs only at the end.
func reconfigure(_ *Loop, failure Failure) []Cure {
	step := failure.ByHand
	if step == nil || step.BuildFolder != "" || slices.Contains(step.Proofs, "config.status") || compileError().MatchString(failure.Log) {
		return nil
	}
	return []Cure{{Kind: Step, Key: step.FromRoot(), Why: "it was run by hand, and may not have got to its end", Redo: step.FromRoot()}}
}

// fallbacks are the project's other ways to build. Another build system is not for a compile error, which would most often be the same in each.
func fallbacks(_ *Loop, failure Failure) (cures []Cure) {
	step := failure.Step
	for _, f := range step.Fallbacks() {
		if f.Why == "" && !step.Configures && step.Kind != need.Deps && compileError().MatchString(failure.Log) {
			continue
		}
		why := cmp.Or(f.Why, "nothing cured `"+step.FromRoot()+"`")
		cures = append(cures, Cure{Kind: Command, Key: f.Key(), Why: why, Fallback: f.Key(), Approved: f.Key() == failure.Shown, Local: true})
	}
	return cures
}
