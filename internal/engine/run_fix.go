package engine

import (
	"context"
	"time"

	"prereq/internal/cure"
	"prereq/internal/need"
)

// FixRequest says how the failures of a run are cured.
type FixRequest struct {
	InstallRequest
	// Save adds the cures to prereq.toml.
	Save bool
}

// fixingRun is the loop's work under run --fix.
type fixingRun struct {
	*curer
	// plan holds the commands that have not passed yet.
	plan    RunPlan
	watcher RunWatcher
	ran     Ran
	started time.Time
}

// RunFixing is Run, but a command that fails runs again after each cure.
func (e Engine) RunFixing(ctx context.Context, plan RunPlan, request FixRequest, runWatcher RunWatcher, watcher Watcher) (Ran, error) {
	request.Dir = plan.Dir
	s, err := e.open(plan.Dir)
	if err != nil {
		return Ran{}, err
	}
	r := &fixingRun{curer: s.newCurer(request.InstallRequest, watcher), plan: plan, watcher: runWatcher}
	pending := s.memory.Pending
	s.memory.Pending = nil
	failure, err := r.loop.Run(ctx, r)
	s.memory.Pending = pending // only setup has a next plan
	if err != nil {
		return r.ran, err
	}
	ran := r.ran
	if ran.Fixes = r.loop.Fixes; failure != nil && ran.Last().ExitCode != nil {
		ran.NextAction = r.loop.Obstacle(*failure).Or(ran.NextAction)
		if len(failure.Explained.Findings) == 0 {
			ran.NextAction = ran.NextAction.Or(noCure(*failure))
		}
	}
	notes := s.remember()
	if request.Save && ran.Success {
		var remarks []string
		ran.Saved, remarks = s.save()
		notes = append(notes, remarks...)
	}
	for _, note := range notes {
		notify(runWatcher.Note, note)
	}
	ran.Notes = append(ran.Notes, notes...)
	return ran, nil
}

func (r *fixingRun) Attempt(ctx context.Context) (*cure.Failure, error) {
	var passed []StepResult
	if len(r.ran.Results) > 0 {
		r.checkout.ExpireHalfMade(r.project.focus(), r.ran.Last().log, r.started)
		passed = r.ran.Results[:len(r.ran.Results)-1]
	}
	r.started, r.curing = time.Now(), true
	ran, err := r.Run(ctx, r.plan, r.watcher)
	if err != nil {
		return nil, err
	}
	r.plan.Steps, r.watcher.Note = r.plan.Steps[len(ran.Results)-1:], nil
	ran.Results = append(passed, ran.Results...)
	if r.ran = ran; ran.Success {
		return nil, nil
	}
	failure := &cure.Failure{Step: need.Step{Dir: r.project.focus()}.Running(r.plan.Steps[0].Argv()...), Log: ran.Last().log, Versions: ran.versions}
	for _, step := range r.loop.Project.Steps {
		if step.Dir == failure.Step.Dir && step.Kind.RunBySetup(false) {
			failure.Step.Evidence = append(failure.Step.Evidence, step.Evidence...)
		}
	}
	return failure, nil
}
