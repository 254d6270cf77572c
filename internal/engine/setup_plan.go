package engine

import (
	"context"
	"maps"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/checkout"
	"prereq/internal/cure"
	"prereq/internal/env"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/proof"
	"prereq/internal/resolve"
)

// SetupRequest asks for all that stands between a clone and a working build.
type SetupRequest struct {
	InstallRequest
	// Again is this request as the caller's door would make it again. Origin is the same for an install.
	Again advice.Action
	// Test runs the tests too, and Save adds to prereq.toml what only running the steps could find.
	Test, Save bool
	// Up goes on to the migrations, and leaves the application running.
	Up bool
}

// SetupPlan is an install plan, and the steps that follow it. Its digest covers both.
type SetupPlan struct {
	install.Plan
	// Steps are those that will run: not the ones that are done, or that setup only names.
	Steps []need.Step `json:"steps"`
	// Proofs are the commands that check the outcome.
	Proofs []need.Step `json:"proofs,omitempty"`
	// Warning is what to know before agreeing to the steps.
	Warning string `json:"warning,omitempty"`
	// Environment is what the repository adds to the steps' variables, and what the user has not agreed to before.
	Environment env.Stack `json:"environment,omitempty"`
	// Cures were found by an earlier run, in which nobody could be asked.
	Cures []PlannedCure `json:"cures,omitempty"`
	// Fallbacks run only in place of steps that fail, and that nothing else cures.
	Fallbacks []need.Step `json:"fallbacks,omitempty"`
}

// PlannedCure is a cure as a plan shows it.
type PlannedCure struct {
	Kind cure.Kind `json:"kind"`
	Why  string    `json:"why"`
	// Changes are its variables and versions.
	Changes []string `json:"changes"`
}

// NeedsTrust reports whether the plan runs the repository's code, or changes how that is run.
func (p SetupPlan) NeedsTrust() bool {
	return len(p.Steps)+len(p.Proofs)+len(p.Environment)+len(p.Cures) > 0
}

// Asks reports whether the plan has anything to consent to.
func (p SetupPlan) Asks() bool { return p.Plan.Asks() || p.NeedsTrust() }

// SetupProposal is a setup plan that waits for its decision.
type SetupProposal struct {
	Plan    SetupPlan
	request SetupRequest
	session *session
	install Proposal
	// layers is Plan.Environment with its secrets.
	layers env.Stack
	// steps holds all of the project's, in order.
	steps []need.Step
}

// PlanSetup plans a setup. It works offline and changes nothing.
func (e Engine) PlanSetup(ctx context.Context, request SetupRequest, watcher Watcher) (SetupProposal, error) {
	s, err := e.open(request.Dir)
	if err != nil {
		return SetupProposal{}, err
	}
	if !e.isProject(s.project) {
		return SetupProposal{}, fault.New("Name the project's folder, or run prereq inside it.", "%s holds many projects, and is none itself", s.project.Root)
	}
	request.ForSetup, s.planned = true, s.memory.Pending
	// An engine takes root and a daemon, and would leave nothing built.
	s.onHost = !slices.ContainsFunc([]string{"docker", "podman"}, func(engine string) bool {
		_, found := s.Platform.LookPath(engine, "")
		return found
	})
	p := SetupProposal{request: request, session: s}
	if p.install, err = s.PlanInstallAsking(ctx, withCures(request.InstallRequest, s.planned), watcher); err != nil {
		return p, err
	}
	if p.install, err = s.withServers(ctx, p.install, s.project); err != nil {
		return p, err
	}
	s.wants = s.wantedSteps(p.install.survey.Report, request.Up, p.install.Plan)
	p.steps, p.layers = withWanted(p.install.survey.AllSteps, s.wants), s.untrustedLayers(p.install.survey.Report)
	p.Plan = SetupPlan{Plan: p.install.Plan, Steps: []need.Step{}, Environment: p.layers.Shown()}
	for _, step := range p.steps {
		switch {
		case !step.IsDue(request.Test):
		case step.Kind != need.Prove:
			p.Plan.Steps = append(p.Plan.Steps, step)
		case step.Argv != nil:
			p.Plan.Proofs = append(p.Plan.Proofs, step)
		}
	}
	if len(p.Plan.Steps) > 0 && !s.checkout.HasGit() {
		p.Plan.Warning = checkout.NoGit
	}
	for _, c := range s.planned {
		if c.NeedsTrust() {
			p.Plan.Cures = append(p.Plan.Cures, PlannedCure{c.Kind, c.Why, c.Changes()})
		}
	}
	p.Plan.Fallbacks = s.fallbacksOf(p.Plan.Steps, request.Test)
	effects := []any{p.Plan.Digest, request.Save, p.layers, p.Plan.Cures, len(p.Plan.Steps)}
	for _, step := range slices.Concat(p.Plan.Steps, p.Plan.Proofs, p.Plan.Fallbacks) {
		effects = append(effects, step.Dir, step.Env, step.Argv)
	}
	p.Plan.Digest = gate.Digest(effects...)
	return p, nil
}

// withCures adds the installs of the cures that wait for this plan. Otherwise a caller that can ask only once in a run would never get past them.
func withCures(request InstallRequest, cures []cure.Cure) InstallRequest {
	for _, c := range cures {
		request.FetchList, request.Avoid = c.FileList, c.Avoid
		for _, name := range slices.Sorted(maps.Values(c.Names)) {
			if n, err := resolve.Typed(name, nil); err == nil {
				n.OrPackage, n.Evidence = false, []need.Evidence{{Why: "a step failed for lack of it"}}
				request.also = append(request.also, n)
			}
		}
	}
	return request
}

// fallbacksOf returns the other build systems that may run in place of a plan's steps, so that consent covers them.
func (s *session) fallbacksOf(steps []need.Step, withTests bool) (others []need.Step) {
	seen := map[*need.Fallback]bool{}
	for _, step := range steps {
		if f := shownFallback(step); f != nil && !seen[f] && !slices.ContainsFunc(s.cures(), func(c cure.Cure) bool { return c.Fallback == f.Key() }) {
			seen[f], others = true, append(others, need.Listed(f.Steps)...)
		}
	}
	s.checkout.Judge(others)
	return slices.DeleteFunc(others, func(step need.Step) bool { return !step.Kind.RunBySetup(withTests) })
}

// shownFallback returns the one that a plan shows, or nil. Those with a reason of their own are asked for when their turn comes.
func shownFallback(step need.Step) *need.Fallback {
	if all := step.Fallbacks(); len(all) > 0 && all[0].Why == "" {
		return all[0]
	}
	return nil
}

// Action applies this very plan.
func (p SetupProposal) Action() advice.Action {
	action := p.request.Again.With(advice.Yes).Set(advice.Plan, p.Plan.Digest)
	action.Dir = p.session.project.Dir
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
		Schema: need.Schema, Plan: p.Plan, Results: installs.Results, Steps: beforeRunning(need.Listed(p.steps)), Proofs: []proof.Proof{}, Fixes: []cure.Fix{},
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
