package install

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/manager"
	"prereq/internal/need"
)

// Inspector looks for a want afresh: by its declared check if it has one, in dirs before PATH.
type Inspector func(ctx context.Context, w Want, dirs []string) need.Status

type applier struct {
	Setting
	decision Decision
	inspect  Inspector
	runner   gate.Runner
	report   Report
	// dirs hold what this run has installed outside PATH, which later items may depend on.
	dirs []string
	// unlock is set once the install lock is held, and lockErr when it could not be had.
	unlock  func()
	lockErr error
	// before is the system's database as it was when the lock was taken.
	before map[string]manager.Package
}

// Apply runs the accepted options of a plan, each step at most once, and verifies them.
func Apply(ctx context.Context, setting Setting, plan Plan, decision Decision, inspect Inspector, progress func(gate.Progress)) Report {
	a := &applier{
		Setting: setting, decision: decision, inspect: inspect, report: plan.Preview(),
		runner: gate.Runner{Platform: setting.Platform, Root: setting.Root, Progress: progress},
	}
	wait := a.overlap(ctx, plan)
	for _, item := range plan.Items {
		if decision.Instead != nil {
			a.report.Results = append(a.report.Results, decision.unasked(item.want))
		} else if a.stillMissing(ctx, item.want) {
			a.record(a.install(ctx, item))
		}
	}
	for _, o := range plan.awaiting {
		if decision.Instead != nil {
			a.report.Results = append(a.report.Results, decision.unasked(o.Want))
		} else if a.stillMissing(ctx, o.Want) {
			a.report.Results = append(a.report.Results, *o.Settled)
		}
	}
	if wait(); a.unlock != nil {
		if err := a.keepReceipts(plan, a.before); err != nil {
			a.report.Warnings = append(a.report.Warnings, need.Warning{Message: "prereq uninstall will not know of this install: " + err.Error()})
		}
		a.unlock()
	}
	return a.report
}

// overlap gets the private installs while the system's manager works. Each item then finds its steps done, and is judged in its turn.
func (a *applier) overlap(ctx context.Context, plan Plan) (wait func()) {
	var private, system [][]*gate.Step
	for _, item := range plan.Items {
		option, accepted := a.decision.option(item)
		isSure := accepted && a.decision.Instead == nil && item.want.State != need.Unverified && (a.decision.Trust || !item.NeedsTrust)
		switch {
		case !isSure || option.Prepare != nil:
		case option.Scope == Private:
			private = append(private, option.Steps)
		case option.Scope == System && item.job == nil && !slices.ContainsFunc(option.Steps, func(step *gate.Step) bool { return step.Command == nil }):
			system = append(system, option.Steps)
		}
	}
	if len(private) == 0 || len(system) == 0 || a.lock(ctx) != nil {
		return func() {}
	}
	wait = a.runner.StartAhead(ctx, private)
	for _, steps := range system {
		a.run(ctx, steps)
	}
	return wait
}

// record keeps a result, but for the file list's success: that was nobody's request.
func (a *applier) record(result Result) {
	if result.ID == FileListID && result.Status.OK() {
		a.report.ListFetched = true
	} else {
		a.report.Results = append(a.report.Results, result)
	}
}

// stillMissing runs a want's pending check. When that settles the want, it records how.
func (a *applier) stillMissing(ctx context.Context, w Want) bool {
	if w.State != need.Unverified {
		return true
	}
	found := w.Status
	if slices.ContainsFunc(a.decision.Checks, w.Check.Same) {
		found = a.inspect(ctx, w, a.dirs)
	}
	switch {
	case found.State == need.Unverified:
		a.report.Unverified = append(a.report.Unverified, w.ID)
		if w.Typed {
			result := w.Result(Cancelled, found.NextAction)
			result.Reason = NeedsTrust
			a.report.Results = append(a.report.Results, result)
		}
	case found.Installable():
		return true
	default:
		a.report.Results = append(a.report.Results, alreadyThere(w, found))
	}
	return false
}

func (a *applier) install(ctx context.Context, item Item) Result {
	again := a.again(item)
	result := item.want.Result(Cancelled, advice.Advice{})
	option, accepted := a.decision.option(item)
	switch {
	case !accepted:
		result.Reason, result.NextAction = Declined, advice.New("Nothing was run. To be asked again, run: %s", again)
		return result
	case item.NeedsTrust && !a.decision.Trust:
		result.Reason = NeedsTrust
		result.NextAction = advice.New("Only the repository asks for this, so --yes is not enough. Read the plan, then run: %s", again.With(advice.Yes, advice.Trust))
		return result
	}
	if earlier, failed := a.failedBefore(item); failed {
		result.Reason, result.NextAction = earlier.Reason, advice.New("It waits for %s. Once that is running, run: %s", earlier.Name, again)
		return result
	}
	result.Manager = option.Manager
	if err := a.lock(ctx); errors.Is(err, host.ErrLocked) {
		result.Status, result.Reason, result.Output = Failed, Locked, err.Error()
		result.NextAction = advice.New("Another prereq is installing. Let it finish, then run: %s", again)
		return result
	} else if err != nil {
		return a.diagnose(result, option, gate.Outcome{Failed: option.Steps[0], Err: err, Exit: host.Exit{Cancelled: ctx.Err() != nil}}, again)
	}
	if option.Prepare != nil {
		a.runner.Platform = option.Prepare(ctx, a.runner.Platform)
	}
	outcome := a.run(ctx, option.Steps)
	result.Attempted = outcome.Attempted
	switch {
	case item.job != nil:
		return a.finish(ctx, item.job, result, option, outcome)
	case option.Finish != nil && outcome.Failed != nil:
		return option.Finish(a.diagnose(result, option, outcome, again), outcome, again)
	case option.Finish != nil:
		return option.Finish(result, outcome, again)
	case outcome.Failed != nil:
		return a.diagnose(result, option, outcome, again)
	case item.isChore:
		result.Status, result.Scope, result.NextAction = InstalledSystem, option.Scope, nothingToDo()
		return result
	}
	// What was installed is reported truly even after Ctrl-C: the search is bounded by itself.
	return a.verify(context.WithoutCancel(ctx), result, item.want, option)
}

func (a *applier) lock(ctx context.Context) error {
	if a.unlock == nil && a.lockErr == nil {
		a.unlock, a.lockErr = gate.LockInstalls(ctx, a.Platform)
		a.before = a.NewIndex().Packages()
	}
	return a.lockErr
}

// run takes the steps one at a time, since on Windows each may install a program that this process's PATH lacks.
func (a *applier) run(ctx context.Context, steps []*gate.Step) gate.Outcome {
	system := a.NewIndex()
	for i, step := range steps {
		if step.Command == nil || step.Command.Argv[0] != system.Program {
			continue
		}
		if a.runner.Run(ctx, steps[:i+1]).Failed == nil {
			a.reach(system.NewDirs(ctx))
		}
	}
	return a.runner.Run(ctx, steps) // no step runs twice
}

// reach puts folders before PATH for the rest of the run.
func (a *applier) reach(dirs []string) {
	if len(dirs) > 0 {
		a.dirs = append(dirs, a.dirs...)
		a.runner.Platform = a.Platform.WithPath(slices.Concat(a.dirs, a.Platform.PathDirs()))
	}
}

func (a *applier) verify(ctx context.Context, result Result, w Want, option Option) Result {
	result.Scope = option.Scope
	if option.Dirs != nil {
		a.reach(option.Dirs(ctx))
	}
	found := a.inspect(ctx, w, a.dirs)
	result.NextAction = nothingToDo()
	result = result.with(found)
	if found.State == need.Present || found.Reason == need.NotReady {
		result.Status = map[Scope]Status{Local: InstalledLocal, Global: InstalledGlobal, System: InstalledSystem, Private: InstalledPrivate}[option.Scope]
		a.report.Note = cmp.Or(a.report.Note, option.Note)
		if option.Scope == Private && found.Hidden() {
			result.NextAction = nothingToDo()
		}
		return result
	}
	result.Status = VerificationFailed
	result.NextAction = advice.New("%s succeeded, but %s", option.Manager, shortfall(w, found))
	return result
}

func shortfall(w Want, found need.Status) advice.Advice {
	check := advice.To(advice.Check, w.Sought().Asked()).With(advice.Recheck)
	switch {
	case found.State == need.Mismatch:
		return advice.New("%s does not meet %s. Get that version another way, then run: %s", found.Version, w.UnmetBy(w.Constraints, found.Version)[0].Range, check)
	case w.Check != nil:
		return advice.New("its own check still does not pass. To see why, run: %s", w.Check.Command)
	case found.Reason != need.NotFound:
		return advice.New("the copy at %s is %s. Run it to see why, then: %s", found.Path, strings.ReplaceAll(string(found.Reason), "_", " "), check)
	case w.Sought().Kind == need.Module:
		return advice.New("its files did not turn up. Add the folder of its .pc file to PKG_CONFIG_PATH, then run: %s", check)
	case w.Sought().Kind.IsRun():
		return advice.New("nothing of that name turned up. Open a new shell and run `%s`, or name the executable with --bin.", check)
	}
	return advice.New("its files are not where this project's tools look. A runtime from a version manager sees none of the system's add-ons: install it there, then run: %s", check)
}

// again asks for one want anew.
func (a *applier) again(item Item) advice.Action {
	w := item.want
	switch {
	case item.job != nil:
		return item.job.Again
	case item.isChore:
		return a.Origin
	case w.Declared != nil && w.Declared.Origin == need.FromCatalog:
		return a.Origin.On().Without(advice.Select).Set(advice.Select, w.ID)
	}
	action := a.Origin.On(w.asTyped())
	if class, ok := a.Classes[w.ID]; ok {
		action = action.Set(advice.As, string(class))
	}
	return action
}
