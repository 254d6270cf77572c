package cure

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/explain"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
)

// mostRounds bounds how often one run cures a failure and tries again.
const mostRounds = 20

// Work is what the loop runs, and applies cures to.
type Work interface {
	// Attempt goes on from the last failure, with the loop's active cures. It returns nil when all has passed.
	Attempt(context.Context) (*Failure, error)
	Explain(context.Context, Failure) explain.Report
	// Apply asks about a cure, and carries out its installs.
	Apply(context.Context, Failure, Cure) Outcome
}

// Effect is what came of a cure.
type Effect int

// The effects.
const (
	// NoChange leaves the failure to the next cure, and Changed calls for another attempt.
	NoChange Effect = iota
	Changed
	// Refused and Unasked end the run: the user said no, or nobody could be asked.
	Refused
	Unasked
)

// Outcome is an effect with its installs.
type Outcome struct {
	Effect   Effect
	Installs install.Report
	// Advice says what stood in the way.
	Advice advice.Advice
}

// Source proposes cures for a failure, the best first.
type Source func(*Loop, Failure) []Cure

// Loop is the cures of one run.
type Loop struct {
	Sources  []Source
	Platform host.Platform
	// Project is the scan, and Manager the system's package manager.
	Project need.Report
	Manager install.Manager
	// Files holds the project, Paths lists its own files, and Day is the date of its commit, or zero.
	Files fs.FS
	Paths func() []string
	Day   time.Time
	// IsFreshCopy reports whether this run has made a settings file from its sample. It may be nil.
	IsFreshCopy func(name string) bool
	// Memory holds the cures that are in effect.
	Memory *Memory

	Fixes []Fix
	// tried holds the keys of cures, and the needs as they were asked for.
	tried map[string]bool
	// failed holds, by id, the installs that did not succeed.
	failed map[string][]install.Result
	// onTrial holds the standing cures of a step that has not passed yet.
	onTrial []trial
	// latest is the key of the cure that was applied last.
	latest string
	rounds int
	// stop is why the last failure was not cured, where a cure was known.
	stop advice.Advice
}

// Run attempts the work until it passes, or no cure is left. It returns the last failure, or nil.
func (l *Loop) Run(ctx context.Context, work Work) (*Failure, error) {
	var last *Failure
	for furthest := -1; ; {
		failure, err := work.Attempt(ctx)
		if err != nil || ctx.Err() != nil {
			return failure, err
		}
		if failure == nil {
			l.onTrial, l.Memory.Pending = nil, nil
			return nil, nil
		}
		isSetBack := failure.Stage < furthest
		failure.IsSetBack = isSetBack
		switch {
		case failure.Stage > furthest && last != nil:
			l.onTrial = nil
		case isSetBack && l.lastOnTrial().Kind == Dependency && len(l.lastOnTrial().Edits) == 1 && !l.blamesInstaller(*failure):
			l.drop(1) // what it added cannot be installed
			continue
		case last != nil && l.lastOnTrial().Key != "" && l.lastOnTrial().Fallback == "" && Signature(failure.Log) == Signature(last.Log):
			l.drop(1)
		}
		if last, furthest = failure, max(furthest, failure.Stage); l.Cure(ctx, work, failure) {
			continue
		}
		switch {
		case len(l.Memory.Pending) > 0 || ctx.Err() != nil:
		case isSetBack && len(l.onTrial) > 0:
			l.dropBackTo(furthest)
			continue
		case failure.Step.Kind != need.Prove && failure.Step.Kind != need.Test:
			for _, c := range l.onTrial {
				l.tried[c.Key] = c.Kind != Variable // a later step may lack the same
			}
			l.drop(len(l.onTrial))
		}
		// What has let more of the tests load is kept.
		l.onTrial = nil
		return failure, nil //nolint:nilerr // cancellation is an outcome
	}
}

// trial is a standing cure, with the step whose failure it answers, and its stage.
type trial struct {
	Cure
	step  need.Step
	stage int
}

// lastOnTrial returns the cure that was applied last, if that is on trial.
func (l *Loop) lastOnTrial() Cure {
	if n := len(l.onTrial); n > 0 && l.onTrial[n-1].Key == l.latest {
		return l.onTrial[n-1].Cure
	}
	return Cure{}
}

// blamesInstaller reports whether a failure says nothing against what was being installed.
func (l *Loop) blamesInstaller(failure Failure) bool {
	return slices.ContainsFunc(l.Sources, func(source Source) bool {
		return slices.ContainsFunc(source(l, failure), func(c Cure) bool { return c.OfInstaller })
	})
}

// dropBackTo drops the cure that made an earlier step fail, with those that tried to mend that.
func (l *Loop) dropBackTo(stage int) {
	count := 1
	for count < len(l.onTrial) && l.onTrial[len(l.onTrial)-count].stage < stage {
		count++
	}
	l.drop(count)
}

func (l *Loop) drop(count int) {
	for _, c := range l.onTrial[len(l.onTrial)-count:] {
		l.Memory.Forget(c.Key)
		l.Memory.renewFor(c.Cure)
		if c.Undo != nil {
			undo := Cure{Kind: c.Kind, Key: "not " + c.Key, Why: "it did not help", Edits: c.Undo, Local: true}
			l.Memory.Keep(undo, c.step, install.Report{})
		}
		if i := slices.IndexFunc(l.Fixes, func(fix Fix) bool { return fix.ID == c.Key && fix.Status == Applied }); i >= 0 {
			l.Fixes[i].Status = Dropped
		}
	}
	l.onTrial = l.onTrial[:len(l.onTrial)-count]
}

// Cure applies untried cures until one changes something, and reports whether one did.
func (l *Loop) Cure(ctx context.Context, work Work, failure *Failure) bool {
	l.stop = advice.Advice{}
	for ctx.Err() == nil {
		failure.Explained = work.Explain(ctx, *failure)
		c, found := l.next(*failure)
		if !found {
			return false
		}
		if l.rounds == mostRounds {
			l.stop = advice.New("It still fails after %d cures.", mostRounds)
			return false
		}
		l.markTried(c.Key)
		for _, n := range c.Needs {
			l.markTried(n.Asked())
		}
		outcome := work.Apply(ctx, *failure, c)
		l.record(*failure, c, outcome)
		if outcome.Effect != NoChange {
			return outcome.Effect == Changed
		}
	}
	return false
}

func (l *Loop) next(failure Failure) (Cure, bool) {
	for _, source := range l.Sources {
		for _, c := range source(l, failure) {
			if c.Key = strings.TrimSpace(c.Key); !l.tried[c.Key] && (!c.isStanding() || !l.Memory.isActive(c.Key)) {
				return c, true
			}
		}
	}
	return Cure{}, false
}

func (l *Loop) markTried(key string) {
	if l.tried == nil {
		l.tried = map[string]bool{}
	}
	l.tried[key] = true
}

func (l *Loop) record(failure Failure, c Cure, outcome Outcome) {
	l.Learn(outcome.Installs)
	l.stop = outcome.Advice
	for _, result := range outcome.Installs.Results {
		fix := Fix{ID: result.ID, Kind: Install, Why: c.Why, Packages: outcome.Installs.Plan.PackagesOf(result.ID), Status: result.Status}
		if !result.Status.OK() {
			fix.NextAction = result.NextAction
		}
		l.Fixes = append(l.Fixes, fix)
	}
	switch outcome.Effect {
	case Unasked:
		c.Answers = l.Memory.answers(failure.Step)
		l.Memory.Pending = []Cure{c}
	case Refused:
		if c.Kind != Install {
			l.Fixes = append(l.Fixes, Fix{ID: c.Key, Kind: c.Kind, Why: c.Why, Packages: []string{}, Status: install.Cancelled, NextAction: outcome.Advice})
		}
	case Changed:
		l.rounds++
		l.Adopt(c, failure, outcome.Installs)
	case NoChange:
	}
}

// Adopt puts a cure into effect whose installs have run.
func (l *Loop) Adopt(c Cure, failure Failure, installs install.Report) {
	l.markTried(c.Key)
	if l.latest = c.Key; c.Fallback != "" {
		// What did not help the old commands may help the new ones.
		for _, fix := range l.Fixes {
			if fix.Status == Dropped && fix.Kind != Command {
				delete(l.tried, fix.ID)
			}
		}
	}
	if c.Kind != Install {
		l.Fixes = append(l.Fixes, Fix{ID: c.Key, Kind: c.Kind, Why: c.Why, Packages: []string{}, Status: Applied})
	}
	if c.isStanding() {
		l.onTrial = append(l.onTrial, trial{c, failure.Step, failure.Stage})
	}
	l.Memory.Keep(c, failure.Step, installs)
	l.Memory.renewFor(c)
}

// Learn takes note of the installs that failed, so that no cure repeats one.
func (l *Loop) Learn(installs install.Report) {
	if slices.ContainsFunc(installs.Plan.Items, func(item install.Item) bool { return item.ID == install.FileListID }) {
		l.markTried(install.FileListID)
	}
	for _, result := range installs.Results {
		switch {
		case result.Status.OK():
			delete(l.failed, result.ID)
		case result.Status != install.NeedsMapping || len(result.Attempted) > 0:
			if l.failed == nil {
				l.failed = map[string][]install.Result{}
			}
			l.markTried(result.ID)
			l.failed[result.ID] = append(l.failed[result.ID], result)
		}
	}
}

// Mended reports whether a cure has got what an earlier install could not.
func (l *Loop) Mended(id string) bool {
	return slices.ContainsFunc(l.Fixes, func(fix Fix) bool { return fix.ID == id && fix.Status.OK() })
}

// Obstacle says why a failure whose cause is known was not cured. It is zero where no cause is known.
func (l *Loop) Obstacle(failure Failure) advice.Advice {
	obstacle := l.stop
	for _, cause := range failure.Explained.Findings {
		switch failures := l.failed[cause.ID]; {
		case isStopped(cause):
			obstacle = obstacle.Or(advice.New("The output says that %s does not answer, or lacks the project's role or database. To see why: %s", cause.Name, cause.NextAction))
		case l.Mended(cause.ID):
			obstacle = obstacle.Or(advice.New("%s was installed, and the output still asks for it.", cause.Name))
		case len(failures) > 0:
			obstacle = obstacle.Or(failures[len(failures)-1].NextAction)
		}
	}
	return obstacle.Or(deadEnd(failure.Log)).Or(l.unsetByProject(failure))
}
