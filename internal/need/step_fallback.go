package need

import "slices"

// Fallback is another way to the same end, for when the first fails and nothing else cures that.
type Fallback struct {
	Steps []Step
	// Why says where it comes from, for one that a plan does not show. Next is the one to try after it.
	Why  string
	Next *Fallback
	// When, if set, says whether a failure's log calls for it.
	When func(log string) bool
}

// FallsBack reports whether the step has a fallback that its failure may call for. A test that fails is no reason to build anew.
func (s Step) FallsBack() bool { return len(s.Fallbacks()) > 0 }

// Fallbacks returns those that the step's failure may call for, in order.
func (s Step) Fallbacks() (all []*Fallback) {
	for f := s.Fallback; f != nil && s.Kind != Test && s.Kind != Prove; f = f.Next {
		if len(f.OfKind(s.Kind)) > 0 {
			all = append(all, f)
		}
	}
	return all
}

// Key names the fallback in a checkout's memory.
func (f *Fallback) Key() (key string) {
	for _, step := range f.Steps {
		if step.Kind.RunBySetup(false) && !step.Dormant && step.Kind != Prove {
			key += "; " + step.FromRoot()
		}
	}
	return key[min(len(key), 2):]
}

// TakeFallback returns steps with the fallback that has a key in place of those that name it. It adds none of a kind that it
// does not replace, since prereq.toml may have set that kind.
func TakeFallback(steps []Step, key string) []Step {
	var first, taken *Fallback
	for _, step := range steps {
		for _, f := range step.Fallbacks() {
			if f.Key() == key {
				first, taken = step.Fallback, f
			}
		}
	}
	if taken == nil {
		return steps
	}
	var result []Step
	replaced := map[StepKind]bool{}
	for _, step := range steps {
		if step.Fallback != first {
			result = append(result, step)
		} else if !replaced[step.Kind] {
			replaced[step.Kind] = true
			for _, other := range taken.OfKind(step.Kind) {
				other.Fallback, other.Optional = first, step.Optional
				result = append(result, other)
			}
		}
	}
	return result
}

// OfKind returns the fallback's steps of one kind.
func (f *Fallback) OfKind(kind StepKind) []Step {
	return slices.DeleteFunc(slices.Clone(f.Steps), func(step Step) bool { return step.Kind != kind })
}
