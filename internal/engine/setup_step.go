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
	"prereq/internal/proof"
)

// Attempt takes the steps that are due, as the cures in effect leave them.
func (s *setup) Attempt(ctx context.Context) (*cure.Failure, error) {
	if len(s.loop.Fixes) > 0 {
		s.refresh(ctx)
	}
	for s.next = 0; s.next < len(s.steps) && ctx.Err() == nil; s.next++ {
		outcome := &s.steps[s.next]
		if !s.isDue(*outcome) {
			continue
		}
		delete(s.redone, outcome.FromRoot())
		if failure, err := s.take(ctx, outcome); err != nil || failure != nil {
			return s.placed(failure), err
		}
	}
	return nil, nil
}

func (s *setup) isDue(o StepOutcome) bool {
	hasPassed := o.Status == Succeeded && o.State != need.StepTodo
	blocked := slices.ContainsFunc(s.steps, func(other StepOutcome) bool {
		return (other.Optional || other.Wanted || other.BlocksNothing) && other.Dir == o.Dir && other.Kind == o.Kind && (o.Kind != need.Build || other.Ecosystem == o.Ecosystem) && s.givenUp[identity(other.Step)]
	})
	if o.Status == Failed {
		o.State = need.StepTodo // whatever an attempt by hand has left
	}
	return s.redone[o.FromRoot()] || o.IsDue(s.proposal.request.Test) && !hasPassed && o.Argv != nil && !s.givenUp[identity(o.Step)] && !blocked
}

// identity is the same for a step before and after a cure has edited it.
func identity(step need.Step) string {
	return fmt.Sprint(step.Kind, " ", step.Dir, " ", step.Ecosystem, " ", cmp.Or(string(step.Role), step.Command))
}

// refresh judges the steps again, and keeps what has come of each.
func (s *setup) refresh(ctx context.Context) {
	report, _ := s.Scan(Selection{Dir: s.project.Dir}) // the scan is the plan's
	steps := report.AllSteps
	for i, step := range steps {
		if step.Runtime != "" && step.State == need.StepDone {
			l := s.layers(ctx, s.request.CheckRequest, report, step.Dir)
			if _, unfit := l.Choice.Unfit[step.Runtime]; unfit || s.checkout.WasForOtherRuntime(step, releaseLine(step.Runtime, l.versions()[step.Runtime])) {
				steps[i].State = need.StepTodo
			}
		}
	}
	fresh := beforeRunning(steps)
	for i, outcome := range fresh {
		if j := slices.IndexFunc(s.steps, func(old StepOutcome) bool { return identity(old.Step) == identity(outcome.Step) }); j >= 0 && s.steps[j].Attempts > 0 {
			fresh[i] = s.steps[j]
			fresh[i].Step = outcome.Step
		}
	}
	s.steps = fresh
}

// placed adds to the failure of the current step, which may be nil, what the other steps say about it.
func (s *setup) placed(failure *cure.Failure) *cure.Failure {
	if failure == nil {
		return nil
	}
	var steps []need.Step
	for i, outcome := range s.steps {
		isKin := failure.Step.Ecosystem == "" || outcome.Ecosystem == failure.Step.Ecosystem
		if steps = append(steps, outcome.Step); outcome.Dir == failure.Step.Dir && isKin {
			failure.Steps = append(failure.Steps, outcome.Step)
		}
		if i < s.next && !outcome.Configures && outcome.Role != need.Prepare {
			failure.Stage++
		}
	}
	if i := s.checkout.TakenByHand(steps, s.next); i >= 0 {
		failure.ByHand = &steps[i]
	}
	wasPlanned := slices.ContainsFunc(s.proposal.Plan.Steps, func(planned need.Step) bool { return planned.Fallback == failure.Step.Fallback })
	if f := shownFallback(failure.Step); f != nil && wasPlanned {
		failure.Shown = f.Key()
	}
	return failure
}

// Apply also readies the checkout for the next attempt.
func (s *setup) Apply(ctx context.Context, failure cure.Failure, c cure.Cure) cure.Outcome {
	outcome := s.curer.Apply(ctx, failure, c)
	if outcome.Effect != cure.Changed || failure.Step.Argv == nil {
		return outcome
	}
	if len(outcome.Installs.Results) > 0 {
		s.base = nil
	}
	if s.redone[c.Redo] = true; c.Fallback != "" && len(s.abandoned) == 0 {
		failed := s.steps[s.next]
		failed.Output, failed.Findings = cure.Excerpt(failure.Log), failure.Explained.Findings
		s.abandoned = append(s.abandoned, failed)
	}
	return outcome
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
	if s.loop.Memory.IsStale(outcome.Step) {
		s.checkout.Renew(outcome.Dir)
		s.loop.Memory.Renewed(outcome.Step)
	}
	outcome.Attempts++
	notify(s.watcher.Started, *outcome)
	started := time.Now()
	s.checkout.UseRuntime(releaseLine(outcome.Runtime, failure.Versions[outcome.Runtime]))
	exit, err := s.run(ctx, shell, outcome, io.MultiWriter(outputs...))
	outcome.Took, outcome.Status, outcome.State = time.Since(started), Failed, need.StepTodo
	if err != nil || exit.Cancelled {
		outcome.Status = NotRun
	} else if exit.OK() {
		outcome.Status, outcome.State = Succeeded, need.StepDone
	}
	_, _ = io.WriteString(host.LastLines(s.watcher.Printed), kept.String()) // the last piece may have been a part of a line
	failure.Log = cure.WithoutListing(outcome.Step, kept.String()) + s.prove(outcome, kept.String())
	if notify(s.watcher.Ended, *outcome); outcome.Status != Failed {
		return nil, err
	}
	return failure, nil
}

// prove judges a step that has just ended. One that exited 0 without proving its point has failed, and gets a line for its log.
func (s *setup) prove(outcome *StepOutcome, log string) string {
	kind := proof.KindOf(outcome.Step)
	if outcome.Kind == need.Launch {
		return ""
	} else if outcome.proof = (proof.Proof{}); kind == "" || outcome.Status == NotRun {
		return ""
	} else if outcome.Status == Failed {
		outcome.proof = proof.Proof{Kind: kind, Dir: outcome.Dir, Detail: "`" + outcome.Command + "` failed"}
		return ""
	}
	outcome.proof = proof.Of(outcome.Step, log, s.project.Root, s.checkout.IsCommitted)
	// Whether any test ran is judged for the whole project.
	if s.checkout.Conclude(outcome.Step, outcome.proof.Holds, outcome.proof.Detail); outcome.proof.Holds || kind == need.TestsPass {
		return ""
	}
	outcome.Status, outcome.State = Failed, need.StepTodo
	return "\n" + need.Unproven + outcome.proof.Detail + "\n"
}

// lackedTool keeps a step from running without its tool, or on a copy that is known not to fit. It returns a log for the loop to explain.
func (s *setup) lackedTool(step need.Step, shell devshell.Shell, l layered) string {
	tool, _ := catalog.ToolForCommand(step.Argv[0])
	ids := []string{step.Runtime, tool.Base(), tool.ID}
	if step.Installation != nil {
		ids = append(ids, step.Installation.Runtime)
	}
	for _, id := range ids {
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
		explained := s.curer.Explain(ctx, failure)
		if failure.Log = s.checkout.LastCheck(failure.Step); len(explained.Findings) == 0 && failure.Log != "" {
			if deeper := s.curer.Explain(ctx, failure); len(deeper.Findings) > 0 || deeper.ListWouldHelp {
				return deeper
			}
		}
		return explained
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
