package checkout

import (
	"slices"

	"prereq/internal/need"
)

// WithFallbacks keeps a checkout to each fallback that has succeeded there, so that the way that failed is not tried again.
func (c *Checkout) WithFallbacks(steps []need.Step) []need.Step {
	if !slices.ContainsFunc(steps, need.Step.FallsBack) {
		return steps
	}
	r, result := c.load(), steps
	for _, step := range steps {
		if !step.FallsBack() {
			continue
		}
		others := step.Fallback.OfKind(step.Kind)
		last := c.fit(r, others[len(others)-1])
		if r.Attempts[key(last)].Outcome == succeeded {
			result = step.Fallback.Replace(result)
		}
	}
	return result
}
