package engine

import (
	"context"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/checkout"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/need"
)

// SetupRequest asks for all that stands between a clone and a working build.
type SetupRequest struct {
	InstallRequest
	// Again is this request as the caller's door would make it again. Origin is the same for an install.
	Again advice.Action
	// Test runs the tests too, and Save adds to prereq.toml what only running the steps could find.
	Test, Save bool
}

// SetupPlan is an install plan, and the steps that follow it. Its digest covers both.
type SetupPlan struct {
	install.Plan
	// Steps are those that will run: not the ones that are done, or that setup only names.
	Steps []need.Step `json:"steps"`
	// Warning is what to know before agreeing to the steps.
	Warning string `json:"warning,omitempty"`
	// Fallbacks run only in place of steps that fail, and that no install cures.
	Fallbacks []need.Step `json:"fallbacks,omitempty"`
}

// Asks reports whether the plan has anything to consent to.
func (p SetupPlan) Asks() bool { return p.Plan.Asks() || len(p.Steps) > 0 }

// SetupProposal is a setup plan that waits for its decision.
type SetupProposal struct {
	Plan    SetupPlan
	request SetupRequest
	project Project
	install Proposal
	// steps holds all of the project's, in order.
	steps []need.Step
}

// PlanSetup plans a setup. It works offline and changes nothing.
func (e Engine) PlanSetup(ctx context.Context, request SetupRequest, watcher Watcher) (SetupProposal, error) {
	project, err := e.Project(request.Dir)
	if err != nil {
		return SetupProposal{}, err
	}
	if !e.isProject(project) {
		return SetupProposal{}, fault.New("Name the project's folder, or run prereq inside it.", "%s holds many projects, and is none itself", project.Root)
	}
	p := SetupProposal{request: request, project: project}
	if p.install, err = e.PlanInstallAsking(ctx, e.withPending(request.InstallRequest, project), watcher); err != nil {
		return p, err
	}
	if p.install, err = e.withServers(ctx, p.install, project); err != nil {
		return p, err
	}
	p.steps, p.Plan = p.install.survey.Steps, SetupPlan{Plan: p.install.Plan, Steps: []need.Step{}}
	effects := []any{p.Plan.Digest, request.Save}
	for _, step := range p.steps {
		if step.IsDue(request.Test) {
			p.Plan.Steps, effects = append(p.Plan.Steps, step), append(effects, step.Dir, step.Env, step.Argv)
		}
	}
	if len(p.Plan.Steps) > 0 && !checkout.Open(e.Platform, project.Root).HasGit() {
		p.Plan.Warning = checkout.NoGit
	}
	p.Plan.Fallbacks = fallbacksOf(p.Plan.Steps, request.Test)
	for _, step := range p.Plan.Fallbacks {
		effects = append(effects, "fallback", step.Dir, step.Env, step.Argv)
	}
	p.Plan.Digest = gate.Digest(effects...)
	return p, nil
}

// Action applies this very plan.
func (p SetupProposal) Action() advice.Action {
	action := p.request.Again.With(advice.Yes).Set(advice.Plan, p.Plan.Digest)
	action.Dir = p.project.Dir
	return action
}

// CannotAsk is the decision for a plan that nobody could be asked about.
func (p SetupProposal) CannotAsk() install.Decision {
	return install.Decision{Instead: new(p.Action())}
}

// Preview is the report of a dry run.
func (p SetupProposal) Preview() SetupReport {
	installs := p.install.Preview()
	return SetupReport{
		Schema: need.Schema, Plan: p.Plan, Results: installs.Results, Steps: beforeRunning(p.steps), Fixes: []Fix{},
		Warnings: slices.Clone(installs.Warnings), NextAction: advice.Do(p.Action()), Success: !p.Plan.Asks() && installs.OK(),
	}
}

func beforeRunning(steps []need.Step) []StepOutcome {
	outcomes := []StepOutcome{}
	for _, step := range steps {
		outcome := StepOutcome{Step: step, Status: NotRun}
		if step.State == need.StepDone && !step.Compiles() {
			outcome.Status = AlreadyDone
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}
