package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/cure"
	"prereq/internal/devshell"
	"prereq/internal/explain"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
)

// Attempt runs no step that the plan did not show, but for one that prepares a step that it did show, and must be taken again for a cure to be seen.
func (s *setup) Attempt(ctx context.Context) (*cure.Failure, error) {
	for ; s.next < len(s.steps) && ctx.Err() == nil; s.next++ {
		step := s.steps[s.next]
		if !step.IsDue(s.proposal.request.Test) {
			continue
		}
		failure, err := s.take(ctx, &s.report.Steps[s.next])
		if err != nil {
			return nil, err
		} else if failure == nil {
			continue
		}
		if i := s.checkout.TakenByHand(s.steps, s.next); i >= 0 {
			failure.ByHand = &s.steps[i]
		}
		isShown := slices.ContainsFunc(s.proposal.Plan.Steps, func(planned need.Step) bool { return planned.FallsBack() && planned.Fallback == step.Fallback })
		if step.FallsBack() && isShown {
			failure.Fallback = step.Fallback
		}
		return failure, nil
	}
	return nil, nil
}

// Apply goes back, after a cure, to the first step that has to see it.
func (s *setup) Apply(ctx context.Context, failure cure.Failure, c cure.Cure) cure.Outcome {
	outcome := s.curer.Apply(ctx, failure, c)
	if outcome.Effect != cure.Changed || failure.Step.Argv == nil {
		return outcome
	}
	if len(outcome.Installs.Results) > 0 {
		s.base = nil
	}
	if c.Fallback == nil {
		s.next = s.checkout.Rewind(s.steps, s.next)
		s.redo(c.Redo)
		return outcome
	}
	failed := s.report.Steps[s.next]
	failed.Output, failed.Findings = cure.Excerpt(failure.Log), failure.Explained.Findings
	s.next = slices.IndexFunc(s.steps, func(step need.Step) bool { return step.Fallback == c.Fallback })
	s.steps, s.abandoned = c.Fallback.Replace(s.steps), append(s.abandoned, failed)
	s.report.Steps = slices.Concat(s.report.Steps[:s.next], beforeRunning(s.steps[s.next:]))
	return outcome
}

// redo marks the step with a command, which may be "", as still to do.
func (s *setup) redo(command string) {
	if i := slices.IndexFunc(s.steps, func(step need.Step) bool { return step.FromRoot() == command }); i >= 0 {
		s.steps[i].State, s.next = need.StepTodo, min(s.next, i)
	}
}

// take runs a step once. An error means that it could not be tried.
func (s *setup) take(ctx context.Context, outcome *StepOutcome) (*cure.Failure, error) {
	shell, l, err := s.shellFor(ctx, outcome.Dir)
	if err != nil {
		return nil, err
	}
	failure := &cure.Failure{Step: outcome.Step, Versions: l.versions()}
	if failure.Log = s.lackedTool(outcome.Step, shell, l); failure.Log != "" {
		return failure, nil
	}
	if s.endSteps == nil {
		if s.endSteps, err = s.checkout.Begin(ctx); err != nil {
			return nil, err
		}
		s.report.Notes = append(s.report.Notes, s.repairStore(ctx, s.watcher.Progress)...)
	}
	kept := host.NewCapped(logLimit)
	outputs := []io.Writer{kept, host.LastLines(s.watcher.Printed)}
	// Without a place for the file, the step still runs.
	if file, err := host.CreateLog(s.logPath(outcome.Step)); err == nil {
		defer file.Close()
		outcome.Log, outputs = s.logPath(outcome.Step), append(outputs, file)
	}
	outcome.Attempts++
	notify(s.watcher.Started, *outcome)
	started := time.Now()
	s.checkout.UseRuntime(releaseLine(outcome.Runtime, failure.Versions[outcome.Runtime]))
	exit, err := s.checkout.Run(ctx, shell, outcome.Step, io.MultiWriter(outputs...))
	outcome.Took, outcome.Status, outcome.State = time.Since(started), Failed, need.StepTodo
	if err != nil || exit.Cancelled {
		outcome.Status = NotRun
	} else if exit.OK() {
		outcome.Status, outcome.State = Succeeded, need.StepDone
	}
	notify(s.watcher.Ended, *outcome)
	if failure.Log = kept.String(); outcome.Status != Failed {
		return nil, err
	}
	return failure, nil
}

// lackedTool keeps a step from running without its tool, or on a copy that is known not to fit. It returns a log for the loop to explain.
func (s *setup) lackedTool(step need.Step, shell devshell.Shell, l layered) string {
	tool, _ := catalog.ToolForCommand(step.Argv[0])
	for _, id := range []string{step.Runtime, tool.Base(), tool.ID} {
		if found, unfit := l.Choice.Unfit[id]; unfit && shell.Kind != devshell.Nix {
			return fmt.Sprintf("%s%s %s is here, which the project rules out", unfitMark, id, found)
		}
	}
	if _, found := shell.Platform().LookPath(step.Argv[0], ""); !found && tool.ID != "" && shell.Kind != devshell.Nix {
		return step.Argv[0] + ": " + devshell.ErrNotFound.Error()
	}
	return ""
}

// unfitMark begins the log of a step that was not run.
const unfitMark = "prereq: not run: "

// Explain names the tool that a step was not run for.
func (s *setup) Explain(ctx context.Context, failure cure.Failure) explain.Report {
	rest, notRun := strings.CutPrefix(failure.Log, unfitMark)
	if !notRun {
		return s.curer.Explain(ctx, failure)
	}
	id, _, _ := strings.Cut(rest, " ")
	n := need.New(id)
	return explain.Report{Findings: []explain.Cause{{
		ID: id, Name: "another version of " + n.Name, Problem: explain.WrongVersion, Text: rest, Packages: []string{}, Need: n,
		NextAction: advice.Do(advice.To(advice.Install, id)),
	}}}
}

// shellFor returns the environment of a folder's steps, as it is now.
func (s *setup) shellFor(ctx context.Context, dir string) (devshell.Shell, layered, error) {
	if s.base == nil {
		choice, err := devshell.Choose(devshell.Request{Platform: s.Platform, Root: s.project.Root, Dir: s.project.Dir, Kind: devshell.Auto})
		if err != nil {
			return devshell.Shell{}, layered{}, err
		}
		base, err := choice.Open(ctx)
		if err != nil {
			return devshell.Shell{}, layered{}, err
		}
		s.base = &base
		for _, note := range base.Notes {
			if !slices.Contains(s.report.Notes, note) {
				s.report.Notes = append(s.report.Notes, note)
			}
		}
	}
	report, err := s.session.report()
	l := s.layers(ctx, s.request.CheckRequest, report, dir)
	s.markUsed(l.Choice)
	return l.on(*s.base), l, err
}

// logPath is the same for each attempt at a step, so that the logs do not pile up.
func (s *setup) logPath(step need.Step) string {
	name := fmt.Sprintf("%s-%s.log", step.Kind, gate.Digest(step.Dir, step.Argv)[:6])
	return filepath.Join(cmp.Or(s.Platform.CacheDir(), host.SpareDir()), "setup", gate.Digest(s.project.Root)[:12], name)
}

func notify[T any](listener func(T), value T) {
	if listener != nil {
		listener(value)
	}
}
