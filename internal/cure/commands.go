package cure

import (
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

// fallback is the project's other build system. It is not for a compile error, which would be the same in both.
func fallback(_ *Loop, failure Failure) []Cure {
	step := failure.Step
	if failure.Fallback == nil || !step.Configures && step.Kind != need.Deps && compileError().MatchString(failure.Log) {
		return nil
	}
	return []Cure{{
		Kind: Command, Key: failure.Fallback.Steps[0].FromRoot(), Why: "nothing cured `" + step.FromRoot() + "`", Fallback: failure.Fallback, Approved: true,
	}}
}
