package gate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// early is a step that runs in the background. It is silent until its turn has come.
type early struct {
	ended  chan struct{}
	result stepResult
	tell   atomic.Pointer[func(line string)]
}

// StartAhead begins, one at a time and beside whatever Run does, the independent steps that each list starts with.
// Run takes their outcomes when it gets to them. wait returns once all have ended.
func (r *Runner) StartAhead(ctx context.Context, lists [][]*Step) (wait func()) {
	r.ahead = map[*Step]*early{}
	var order []*Step
	before := map[*Step][]*Step{}
	for _, steps := range lists {
		for i, step := range steps {
			if step.Download == nil && (step.Task == nil || !step.Task.Independent) {
				break
			} else if r.ahead[step] == nil {
				r.ahead[step], before[step], order = &early{ended: make(chan struct{})}, steps[:i], append(order, step)
			}
		}
	}
	ahead, background := r.ahead, Runner{Platform: r.Platform}
	var running sync.WaitGroup
	running.Go(func() {
		for _, step := range order {
			e := ahead[step]
			if i := slices.IndexFunc(before[step], func(earlier *Step) bool { return ahead[earlier].result.failed(earlier) }); i >= 0 {
				e.result = ahead[before[step][i]].result
			} else {
				e.result = background.runInProcess(ctx, step, e.pass)
			}
			close(e.ended)
		}
	})
	return running.Wait
}

func (e *early) pass(line string) {
	if tell := e.tell.Load(); tell != nil {
		(*tell)(line)
	}
}

func (e *early) await(tell func(line string)) stepResult {
	e.tell.Store(&tell)
	<-e.ended
	return e.result
}
