package checkout

import (
	"prereq/internal/need"
)

// TakenByHand returns the index of a step that prepares the failed one, and that the user has taken. It is -1 without one.
func (c *Checkout) TakenByHand(steps []need.Step, failedIndex int) int {
	before := c.chainStart(c.load(), steps, failedIndex) - 1
	if before < 0 || !prepares(steps[before], steps[failedIndex]) || steps[before].Installation != nil {
		return -1
	}
	return before
}

// chainStart returns the index of the first of the steps that prepare one, short of any that the user took by hand.
func (c *Checkout) chainStart(r record, steps []need.Step, last int) int {
	first := last
	for first > 0 && prepares(steps[first-1], steps[last]) && !c.configuredByUser(r, steps[first-1]) {
		first--
	}
	return first
}

// clearCaches leaves one that it cannot remove: the step then fails as before, and says why.
func (c *Checkout) clearCaches(r record, step need.Step) {
	for _, name := range fromRoot(step, step.Caches) {
		if c.made(r, name) {
			_ = c.files.RemoveAll(name)
		}
	}
}
