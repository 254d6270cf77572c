package gate

import (
	"context"
	"errors"
	"testing"
)

func TestAnIndependentStepRunsOnceBesideTheOthers(t *testing.T) {
	began, runs := make(chan struct{}), 0
	task := func(independent bool, run func() error) *Step {
		return &Step{Task: &Task{Independent: independent, Run: func(context.Context, func(string)) error { return run() }}}
	}
	shared := task(true, func() error { runs++; close(began); return nil })
	waitsForIt := task(false, func() error { <-began; return nil })
	broken := task(true, func() error { return errors.New("broken") })
	never := func() error { t.Error("a step ran out of its turn"); return nil }
	lists := [][]*Step{{shared}, {shared, broken, task(true, never)}, {waitsForIt, task(true, never)}}

	r := Runner{Progress: func(Progress) {}}
	defer r.StartAhead(t.Context(), lists)()
	if outcome := r.Run(t.Context(), []*Step{waitsForIt, shared}); outcome.Failed != nil {
		t.Errorf("got %+v", outcome)
	}
	if outcome := r.Run(t.Context(), lists[1]); outcome.Failed != broken || len(outcome.Attempted) != 2 || runs != 1 {
		t.Errorf("%d runs, and %+v", runs, outcome)
	}
}
