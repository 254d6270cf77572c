package engine

import (
	"context"
	"time"

	"prereq/internal/checkout"
	"prereq/internal/need"
)

// FixRequest says how the failures of a run are cured.
type FixRequest struct {
	InstallRequest
	// Save adds to prereq.toml what the cures installed.
	Save bool
}

// RunFixing is Run, but a command that fails for lack of something runs again once that is installed.
func (e Engine) RunFixing(ctx context.Context, plan RunPlan, request FixRequest, runWatcher RunWatcher, watcher Watcher) (Ran, error) {
	request.Dir = plan.Dir
	project, err := e.Project(plan.Dir)
	if err != nil {
		return Ran{}, err
	}
	f := e.newFixer(request.InstallRequest, watcher)
	var passed []StepResult
	for {
		plan.Env = plan.Env.On(f.engine.Platform)
		started := time.Now()
		ran, err := f.engine.Run(ctx, plan, runWatcher)
		if err != nil {
			return ran, err
		}
		last, before := ran.Last(), len(ran.Results)-1
		if !ran.Success && last.ExitCode != nil && f.cure(ctx, need.Step{}, last.log) {
			checkout.Open(e.Platform, project.Root).ExpireHalfMade(project.focus(), last.log, started)
			passed, plan.Steps, runWatcher.Note = append(passed, ran.Results[:before]...), plan.Steps[before:], nil
			continue
		}
		ran.Results, ran.Fixes, ran.NextAction = append(passed, ran.Results...), f.fixes, f.stop.Or(ran.NextAction)
		if !ran.Success && last.ExitCode != nil && len(last.Findings) == 0 {
			ran.NextAction = ran.NextAction.Or(f.noCure())
		}
		saved, warnings := f.saveIf(request.Save && ran.Success, project)
		ran.Saved = saved
		for _, warning := range warnings {
			ran.Notes = append(ran.Notes, warning.File+": "+warning.Message)
			notify(runWatcher.Note, ran.Notes[len(ran.Notes)-1])
		}
		return ran, nil
	}
}
