package gate

import (
	"context"
	"strings"
	"sync"
	"time"

	"prereq/internal/host"
)

// watcher keeps a command's output, reports it as progress, and stops a command that has waited too long for a lock.
type watcher struct {
	*host.Capped
	step *Step
	stop context.CancelCauseFunc
	// markedAt is when the command last said that it waits for a lock. giveUp runs while it still does.
	markedAt time.Time
	giveUp   *time.Timer
	// lock guards those two, and keeps two reports from overlapping.
	lock     sync.Mutex
	progress func(Progress)
}

func (r *Runner) watch(step *Step, stop context.CancelCauseFunc) *watcher {
	return &watcher{Capped: host.NewCapped(outputLimit), step: step, stop: stop, progress: r.Progress}
}

func (w *watcher) tell(line string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.progress(Progress{Step: w.step.String(), Line: line})
}

// silence waits for a report in progress, and drops any later one.
func (w *watcher) silence() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.progress = func(Progress) {}
}

func (w *watcher) Write(p []byte) (int, error) {
	_, _ = host.LastLines(w.tell).Write(p)
	w.followWait(string(p))
	return w.Capped.Write(p)
}

// followWait takes a wait to last until other output comes. Some programs repeat their mark; others print it once,
// with a few lines about the lock's holder right after it.
func (w *watcher) followWait(text string) {
	const aboutTheHolder = time.Second
	w.lock.Lock()
	defer w.lock.Unlock()
	if mark := w.step.Command.WaitMark; mark != "" && strings.Contains(text, mark) {
		if w.markedAt = time.Now(); w.giveUp == nil {
			w.giveUp = time.AfterFunc(LockWait, func() { w.stop(host.ErrLocked) })
		}
	} else if w.giveUp != nil && time.Since(w.markedAt) > aboutTheHolder {
		w.giveUp.Stop()
		w.giveUp = nil
	}
}
