package cure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/resolve"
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

// fallbacks are the project's other ways to do a step.
func fallbacks(l *Loop, failure Failure) (cures []Cure) {
	step := failure.Step
	if step.Wanted || failure.IsSetBack {
		return nil // the install and the build have done their part
	}
	for _, f := range step.Fallbacks() {
		// A compile error would be the same under another build system, and so would a host that cannot be reached.
		isSame := f.Why == "" && !step.Configures && step.Kind != need.Deps && compileError().MatchString(failure.Log) || !deadEnd(failure.Log).IsZero()
		if f.When == nil && isSame || f.When != nil && !f.When(failure.Log) || slices.ContainsFunc(f.Steps, func(other need.Step) bool { return other.Role+step.Role != "" && other.Command == step.Command }) {
			continue
		}
		c := Cure{Kind: Command, Why: cmp.Or(f.Why, "nothing cured `"+step.FromRoot()+"`"), Fallback: f.Key(), Approved: f.Key() == failure.Shown, Local: true, Vouched: true}
		for _, name := range f.Steps[0].Needs {
			if n, err := resolve.Typed(name, nil); err == nil && !l.tried[n.Asked()] {
				n.Evidence = []need.Evidence{{Why: c.Why}}
				c = c.installing(n, name)
			}
		}
		if c.Key = f.Key(); len(f.Steps) != 1 || f.Steps[0].Command != step.Command || f.Steps[0].Dir != step.Dir {
			cures = append(cures, c)
		}
	}
	return cures
}

// defaultConfiguration is for a kernel-style Makefile, which wants a .config.
func defaultConfiguration(l *Loop, failure Failure) []Cure {
	sample, copied := path.Join(failure.Step.Dir, "defconfig"), path.Join(failure.Step.Dir, ".config")
	if failure.Step.Kind != need.Build || !strings.Contains(failure.Log, ".config") || l.text(sample) == "" || l.text(copied) != "" {
		return nil
	}
	c := copyCure(sample, copied)
	c.Why = "the build wants a configuration, and the project has a default one"
	return []Cure{c}
}
