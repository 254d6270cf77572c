package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/cure"
	"prereq/internal/devshell"
	"prereq/internal/env"
	"prereq/internal/explain"
	"prereq/internal/fault"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/proof"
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
	// proof is what the last attempt showed, if it is a step that proves something.
	proof proof.Proof
}

// SetupReport is a setup plan with what came of it.
type SetupReport struct {
	Schema int `json:"schema"`
	// Success is true when every step that was asked for succeeded or was done, and the proofs that decide it hold.
	Success    bool             `json:"success"`
	Plan       SetupPlan        `json:"plan"`
	Results    []install.Result `json:"results"`
	Steps      []StepOutcome    `json:"steps"`
	Proofs     []proof.Proof    `json:"proofs"`
	Fixes      []cure.Fix       `json:"fixes"`
	NextAction advice.Advice    `json:"next_action"`
	// URL is where the application answers, and Logs are the files that it writes its output to.
	URL  string   `json:"url,omitempty"`
	Logs []string `json:"logs,omitempty"`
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

// setup is one run of an approved plan, and the loop's work in it.
type setup struct {
	*curer
	proposal SetupProposal
	watcher  SetupWatcher
	// steps holds all of the project's as they are now, and next is the index of the one that runs or has failed.
	steps []StepOutcome
	next  int
	// redone holds the commands that a cure has asked for again, and givenUp the steps that may fail and have.
	redone, givenUp map[string]bool
	report          SetupReport
	// base is Nix's or mise's part of the environment. It is nil until a step needs it, and again after each install.
	base *devshell.Shell
	// endSteps is nil until the checkout has been readied for steps.
	endSteps func()
	// urlIsEmpty is true when the report's URL gives 404.
	urlIsEmpty bool
	// abandoned holds the failed steps that a fallback has replaced.
	abandoned []StepOutcome
}

// ApplySetup carries out a decision: it installs, and runs the steps, curing their failures.
// The steps are the repository's code, so they run only under a decision with trust.
func (e Engine) ApplySetup(ctx context.Context, proposal SetupProposal, decision install.Decision, watcher SetupWatcher) SetupReport {
	s := &setup{
		curer: proposal.session.newCurer(proposal.install.request, watcher.Watcher), proposal: proposal, watcher: watcher,
		steps: beforeRunning(proposal.steps), report: proposal.Preview(), redone: map[string]bool{}, givenUp: map[string]bool{},
	}
	trusted := decision.Trust && decision.Accepted()
	if s.inSetup, s.curing = true, true; trusted {
		s.memory.Trust(proposal.layers)
		s.memory.OnHost = s.memory.OnHost || s.onHost
		s.copySettingsForCompose(ctx)
	}
	installed := s.ApplyInstall(ctx, proposal.install, decision, watcher.Watcher)
	watcher.applied(installed)
	s.learn(installed)
	s.loop.Learn(installed)
	if decision.Instead == nil {
		s.settlePending(installed, trusted)
	}
	installed = s.startWithNewEngine(ctx, installed)
	s.report.Results, s.report.Warnings, s.report.Plan.Items = installed.Results, installed.Warnings, installed.Plan.Items
	s.followServers(ctx)
	s.report.NextAction = s.goOn(ctx, decision)
	if ctx.Err() != nil {
		s.report.NextAction = advice.New("It was interrupted. To go on from there, run: %s", proposal.request.Again)
	}
	if s.endSteps != nil {
		s.endSteps()
		s.report.Notes = append(s.report.Notes, s.repairStore(ctx, watcher.Progress)...)
	}
	if decision.Accepted() || !proposal.Plan.Asks() {
		s.recordUse(ctx)
	}
	// A proof that has failed is listed, with its output.
	s.report.Steps = slices.DeleteFunc(slices.Clone(s.steps), func(o StepOutcome) bool { return o.Dormant || o.Kind == need.Prove && o.Status != Failed })
	s.spellStepsLeft(ctx)
	s.conclude(ctx, installed)
	s.concludeApplication(ctx)
	return s.report
}

// settlePending puts into effect the cures that waited for this plan.
func (s *setup) settlePending(installed install.Report, trusted bool) {
	for _, c := range s.planned {
		if trusted || !c.NeedsTrust() {
			s.loop.Adopt(c, cure.Failure{}, installed)
			s.changeCheckout(c)
			s.redone[c.Redo] = true
		}
	}
	s.planned, s.memory.Pending = nil, nil
}

// goOn runs the steps if the decision allows it, and returns what is in the way.
func (s *setup) goOn(ctx context.Context, decision install.Decision) advice.Advice {
	plan, again := s.proposal.Plan, s.proposal.request.Again
	unasked := slices.IndexFunc(s.report.Results, func(r install.Result) bool { return r.Reason == install.CannotAsk })
	switch {
	case !plan.Asks():
		return advice.Advice{}
	case decision.Instead != nil:
		s.withholdSteps()
		return advice.New("Nobody could be asked. Once the user agrees to this plan, run: %s", *decision.Instead)
	case !decision.Accepted():
		return advice.New("Nothing was changed. To be asked again, run: %s", again)
	case unasked >= 0:
		return s.report.Results[unasked].NextAction
	}
	// An install that failed is cured before any step.
	for s.loop.Cure(ctx, s, &cure.Failure{}) {
		s.base = nil
	}
	if !decision.Trust && plan.NeedsTrust() {
		s.withholdSteps()
		return advice.New("The steps run the repository's code, so --yes is not enough. Read them, then run: %s", again.With(advice.Yes, advice.Trust))
	}
	failure, err := s.runSteps(ctx)
	switch pending := s.memory.Pending; {
	case err != nil:
		return advice.New("%s", strings.ReplaceAll(fault.Describe(err), "\n", ". "))
	case len(pending) > 0:
		return advice.New("Nobody could be asked about the cure (%s). It is in the next plan: %s", pending[0].Summary(), again)
	case failure != nil:
		return s.loop.Obstacle(*failure).Or(s.adviceOnFailure(*failure))
	}
	return advice.Advice{}
}

// runSteps goes on past a failure that does not decide the outcome, or that the other steps do not wait for.
func (s *setup) runSteps(ctx context.Context) (*cure.Failure, error) {
	var passedOver *cure.Failure
	for len(s.memory.Pending) == 0 {
		failure, err := s.loop.Run(ctx, s)
		if failure == nil || err != nil {
			return passedOver, err
		}
		failed := &s.steps[s.next]
		failed.Output, failed.Findings = cure.Excerpt(failure.Log), failure.Explained.Findings
		switch {
		case ctx.Err() != nil || !s.mayFail(failed.Step) && !failed.BlocksNothing:
			return cmp.Or(passedOver, failure), nil //nolint:nilerr // cancellation is an outcome
		case !s.mayFail(failed.Step):
			passedOver = cmp.Or(passedOver, failure)
		}
		if s.givenUp[identity(failed.Step)] = true; failed.Optional {
			s.report.Notes = append(s.report.Notes, "`"+failed.FromRoot()+"` failed. The rest does without it.")
		}
	}
	return nil, nil
}

func (s *setup) mayFail(step need.Step) bool {
	return step.Optional || step.Kind == need.Migrate && !s.proposal.request.Up || step.Kind == need.Prove && !proof.Decides(step.Proves, s.proposal.request.Test)
}

func (s *setup) asksFor(step need.Step) bool { return step.IsAskedFor(s.proposal.request.Test) }

func (s *setup) withholdSteps() {
	for i, outcome := range s.steps {
		if s.asksFor(outcome.Step) && outcome.Status == NotRun {
			s.steps[i].Status = NeedsTrust
		}
	}
}

func (s *setup) adviceOnFailure(failure cure.Failure) advice.Advice {
	causes := slices.DeleteFunc(slices.Clone(failure.Explained.Findings), func(c explain.Cause) bool { return c.Problem == explain.StepTodo })
	if len(causes) > 0 && (len(causes[0].Packages) == 0 || s.next < len(s.steps) && s.steps[s.next].Status == NotRun) {
		return advice.New("The step needs %s, which prereq could not get. To see why: %s", causes[0].Name, causes[0].NextAction)
	}
	return advice.New("%s Mend what the output names, or set the step under [steps] in prereq.toml. Then run: %s", noCure(failure), s.proposal.request.Again)
}

func (s *setup) conclude(ctx context.Context, installed install.Report) {
	r := &s.report
	asked := slices.DeleteFunc(slices.Clone(s.steps), func(o StepOutcome) bool {
		return !s.asksFor(o.Step) || o.Dormant || o.Argv == nil || s.mayFail(o.Step) && o.Status == Failed
	})
	r.Success = !slices.ContainsFunc(asked, func(o StepOutcome) bool { return o.Status != Succeeded && o.Status != AlreadyDone })
	unmet := slices.IndexFunc(r.Results, func(result install.Result) bool { return !result.Status.OK() && !s.loop.Mended(result.ID) })
	declined := slices.ContainsFunc(r.Results, func(result install.Result) bool { return result.Status == install.Cancelled })
	if len(asked) == 0 {
		// With no step to prove it, the installs are all that there is to go by.
		r.Success = unmet < 0
	} else if len(s.proposal.Plan.Steps) == 0 {
		r.Success = r.Success && !declined
	}
	r.Fixes = s.loop.Fixes
	r.Proofs = s.proofs(ctx, r.Success)
	if i := slices.IndexFunc(r.Proofs, func(p proof.Proof) bool { return !p.Holds && proof.Decides(p.Kind, s.proposal.request.Test) }); i >= 0 && r.Success {
		r.Success, r.NextAction = false, r.NextAction.Or(s.adviceOnProof(r.Proofs[i]))
	}
	r.Success = r.Success && !slices.ContainsFunc(s.proposal.layers, func(layer env.Layer) bool { return !s.memory.Trusts(layer) })
	r.Notes = slices.Concat(r.Notes, s.checkout.Notes(), s.remember())
	if installed.Note != "" {
		r.Notes = append(r.Notes, installed.Note)
	}
	s.reportAbandoned()
	if s.proposal.request.Save && r.Success {
		var notes []string
		r.Saved, notes = s.save()
		r.Notes = append(r.Notes, notes...)
	}
	if unmet >= 0 && !r.Success {
		r.NextAction = r.NextAction.Or(r.Results[unmet].NextAction)
	}
	r.NextAction = r.NextAction.Or(s.whatNext())
}

// reportAbandoned keeps a replaced step's failure among the steps when setup failed after all, since it may be the one to mend.
func (s *setup) reportAbandoned() {
	r := &s.report
	if !r.Success {
		r.Steps = slices.Concat(s.abandoned, r.Steps)
		return
	}
	for _, failed := range s.abandoned {
		r.Notes = append(r.Notes, fmt.Sprintf("Nothing cured `%s`, so this checkout keeps to its fallback. Its log: %s", failed.FromRoot(), failed.Log))
	}
}
