package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/checkout"
	"prereq/internal/devshell"
	"prereq/internal/explain"
	"prereq/internal/fault"
	"prereq/internal/install"
	"prereq/internal/need"
)

// StepStatus is how a step of a setup ended.
type StepStatus string

// The statuses.
const (
	Succeeded   StepStatus = "succeeded"
	Failed      StepStatus = "failed"
	AlreadyDone StepStatus = "already_done"
	NeedsTrust  StepStatus = "needs_trust"
	NotRun      StepStatus = "not_run"
)

// StepOutcome is a step with what came of it.
type StepOutcome struct {
	need.Step
	Status   StepStatus `json:"status"`
	Attempts int        `json:"attempts"`
	// ToType is the line that takes the step from the user's own shell, in the root. It is set for those that setup leaves to them.
	ToType string `json:"-"`
	// Took is the time of the last attempt.
	Took time.Duration `json:"-"`
	// Output holds the lines that matter of a step that failed, Findings what they name, and Log the path of all of it.
	Output   string          `json:"output,omitempty"`
	Findings []explain.Cause `json:"findings,omitempty"`
	Log      string          `json:"log,omitempty"`
}

// SetupReport is a setup plan with what came of it.
type SetupReport struct {
	Schema int `json:"schema"`
	// Success is true when every step that was asked for succeeded or was done.
	Success    bool             `json:"success"`
	Plan       SetupPlan        `json:"plan"`
	Results    []install.Result `json:"results"`
	Steps      []StepOutcome    `json:"steps"`
	Fixes      []Fix            `json:"fixes"`
	NextAction advice.Advice    `json:"next_action"`
	// Saved holds the names that were added to prereq.toml.
	Saved    []string       `json:"saved,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
	Warnings []need.Warning `json:"warnings"`
}

// SetupWatcher is who is there during a setup. The functions of its own may be nil.
type SetupWatcher struct {
	Watcher
	// Started and Ended frame each attempt at a step, and Printed gets its lines of output.
	Started, Ended func(StepOutcome)
	Printed        func(line string)
}

// setup is one run of an approved plan.
type setup struct {
	SetupProposal
	*fixer
	watcher  SetupWatcher
	checkout *checkout.Checkout
	// shell is nil until a step needs it, and again after each cure.
	shell  *devshell.Shell
	report SetupReport
	// endSteps is nil until the checkout has been readied for steps.
	endSteps func()
	// abandoned holds the failed steps that a fallback has replaced.
	abandoned []StepOutcome
}

// ApplySetup carries out a decision: it installs, and runs the steps, curing what their failures name.
// The steps are the repository's code, so they run only under a decision with trust.
func (e Engine) ApplySetup(ctx context.Context, proposal SetupProposal, decision install.Decision, watcher SetupWatcher) SetupReport {
	s := &setup{
		SetupProposal: proposal, fixer: e.newFixer(proposal.install.request, watcher.Watcher), watcher: watcher,
		checkout: checkout.Open(e.Platform, proposal.project.Root), report: proposal.Preview(),
	}
	if decision.Instead == nil {
		e.keepPending(proposal.project, nil)
	}
	if decision.Trust && decision.Accepted() {
		s.copySettingsForCompose(ctx)
	}
	installed := e.ApplyInstall(ctx, proposal.install, decision, watcher.Watcher)
	watcher.applied(installed)
	s.learn(installed)
	installed = s.startWithNewEngine(ctx, installed)
	s.report.Results, s.report.Warnings, s.report.Plan.Items = installed.Results, installed.Warnings, installed.Plan.Items
	s.report.NextAction = advice.Advice{}
	again := proposal.request.Again
	unasked := slices.IndexFunc(installed.Results, func(r install.Result) bool { return r.Reason == install.CannotAsk })
	switch {
	case !s.Plan.Asks():
	case decision.Instead != nil:
		s.withholdSteps()
		s.report.NextAction = advice.New("Nobody could be asked. Once the user agrees to this plan, run: %s", *decision.Instead)
	case !decision.Accepted():
		s.report.NextAction = advice.New("Nothing was changed. To be asked again, run: %s", again)
	case unasked >= 0:
		s.report.NextAction = installed.Results[unasked].NextAction
	case !decision.Trust && len(s.Plan.Steps) > 0:
		s.withholdSteps()
		s.report.NextAction = advice.New("The steps run the repository's code, so --yes is not enough. Read them, then run: %s", again.With(advice.Yes, advice.Trust))
	default:
		s.runSteps(ctx)
	}
	if ctx.Err() != nil {
		s.report.NextAction = advice.New("It was interrupted. To go on from there, run: %s", again)
	}
	if s.endSteps != nil {
		s.endSteps()
	}
	s.wordStepsLeft(ctx, e)
	s.conclude(installed)
	return s.report
}

func (s *setup) asksFor(step need.Step) bool {
	return step.Kind.RunBySetup(s.SetupProposal.request.Test)
}

func (s *setup) withholdSteps() {
	for i, outcome := range s.report.Steps {
		if s.asksFor(outcome.Step) && outcome.Status == NotRun {
			s.report.Steps[i].Status = NeedsTrust
		}
	}
}

// runSteps stops at the first failure that it cannot cure. It runs no step that the plan did not show,
// but for one that prepares a step that it did show, and must be taken again for a cure to be seen.
func (s *setup) runSteps(ctx context.Context) {
	for i := 0; i < len(s.steps) && ctx.Err() == nil; i++ {
		if !s.steps[i].IsDue(s.SetupProposal.request.Test) {
			continue
		}
		outcome := &s.report.Steps[i]
		log, err := s.attempt(ctx, outcome)
		switch {
		case err != nil:
			s.report.NextAction = advice.New("%s", strings.ReplaceAll(fault.Describe(err), "\n", ". "))
			return
		case outcome.Status != Failed:
		case s.cure(ctx, outcome.Step, log):
			s.shell = nil
			i = s.checkout.Rewind(s.steps, i) - 1
		default:
			outcome.Output, outcome.Findings = linesThatMatter(log), s.causes
			if ctx.Err() != nil || !s.mayFallBack(outcome.Step, log) {
				s.report.NextAction = s.adviceOnFailure()
				return
			}
			i = s.fallBack(*outcome) - 1
		}
	}
}

func (s *setup) adviceOnFailure() advice.Advice {
	again := s.SetupProposal.request.Again
	if len(s.pending) > 0 {
		lines := slices.Clone(s.pending)
		if s.pendingFromNPM {
			lines = append(lines, fromNPMMark)
		}
		s.engine.keepPending(s.project, lines)
		return advice.New("The cure (%s) takes another answer. It is in the next plan: %s", strings.Join(s.pending, ", "), again)
	}
	if !s.stop.IsZero() {
		return s.stop
	}
	if len(s.causes) > 0 && len(s.causes[0].Packages) == 0 {
		return advice.New("The output asks for %s, which prereq could not get. To see why: %s", s.causes[0].Name, s.causes[0].NextAction)
	}
	return advice.New("%s Mend what the output names, or set the step under [steps] in prereq.toml. Then run: %s", s.noCure(), again)
}

func (s *setup) conclude(installed install.Report) {
	r := &s.report
	asked := slices.DeleteFunc(slices.Clone(r.Steps), func(o StepOutcome) bool { return !s.asksFor(o.Step) })
	r.Success = !slices.ContainsFunc(asked, func(o StepOutcome) bool { return o.Status != Succeeded && o.Status != AlreadyDone })
	declined := slices.ContainsFunc(installed.Results, func(result install.Result) bool { return result.Status == install.Cancelled })
	if len(asked) == 0 {
		// With no step to prove it, the installs are all that there is to go by.
		r.Success = installed.OK()
	} else if len(s.Plan.Steps) == 0 {
		r.Success = !declined
	}
	r.Fixes, r.Notes = s.fixes, slices.Concat(r.Notes, s.checkout.Notes())
	if installed.Note != "" {
		r.Notes = append(r.Notes, installed.Note)
	}
	s.reportAbandoned()
	saved, warnings := s.saveIf(s.SetupProposal.request.Save && r.Success, s.project)
	r.Saved, r.Warnings = saved, append(r.Warnings, warnings...)
	if i := slices.IndexFunc(r.Results, func(result install.Result) bool { return !result.Status.OK() }); i >= 0 && !r.Success {
		r.NextAction = r.NextAction.Or(r.Results[i].NextAction)
	}
	if stopped, ok := r.StoppedServer(); ok {
		r.NextAction = r.NextAction.Or(advice.New("%s is still to do. %s", stopped.Name, stopped.NextAction))
	}
	r.NextAction = r.NextAction.Or(s.whatNext())
}
