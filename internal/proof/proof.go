// Package proof says what a setup has shown, since exit 0 from a step proves little.
package proof

import "prereq/internal/need"

// Proof is one claim about a folder of the project.
type Proof struct {
	Kind   need.ProofKind `json:"kind"`
	Dir    string         `json:"dir"`
	Holds  bool           `json:"holds"`
	Detail string         `json:"detail"`
}

// Decides reports whether success depends on a kind of proof.
func Decides(kind need.ProofKind, withTests bool) bool {
	return withTests || kind != need.TestsLoad && kind != need.TestsPass
}

// KindOf returns what a step's success would prove, or "".
func KindOf(step need.Step) need.ProofKind {
	switch {
	case step.Kind == need.Test:
		return need.TestsPass
	case step.Makes != "":
		return need.Built
	}
	return step.Proves
}

// Of judges a step that has exited 0, by its log and by the files below root. isCommitted reports whether git has a file as it is.
func Of(step need.Step, log, root string, isCommitted func(string) bool) Proof {
	p := Proof{Kind: KindOf(step), Dir: step.Dir, Holds: true}
	switch p.Kind {
	case need.Built:
		p.Holds, p.Detail = built(step, log, root, isCommitted)
	case need.TestsPass:
		p.Holds, p.Detail = testsRan(log)
	case need.TestsLoad:
		p.Holds, p.Detail = testsFound(log)
	default:
		p.Detail = lastLine(log)
	}
	return p
}
