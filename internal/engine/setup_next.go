package engine

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/need"
	"prereq/internal/proof"
)

// spellStepsLeft sends the steps that are left to the user through prereq run, where their own shell lacks a part of the environment.
// It also records the runtime of the installs that were done already.
func (s *setup) spellStepsLeft(ctx context.Context) {
	report, _ := s.session.report()
	s.inSetup = false
	for i, outcome := range s.report.Steps {
		step := outcome.Step
		adopts := outcome.Status == AlreadyDone && step.Runtime != ""
		if s.asksFor(step) && !adopts {
			continue
		}
		l := s.layers(ctx, s.request.CheckRequest, report, step.Dir)
		if adopts {
			s.checkout.Adopt(step, releaseLine(step.Runtime, l.versions()[step.Runtime]))
		}
		isOwnProgram := strings.Contains(step.Argv[0], "/") && l.Own == 0 && len(l.Stack) == 1
		if len(l.Stack) > 0 && !isOwnProgram || s.base != nil && s.base.Extends() {
			step = step.Running(slices.Concat([]string{"prereq", string(advice.Run), "--"}, step.Argv)...)
		}
		s.report.Steps[i].ToType = step.FromRoot()
	}
}

// whatNext names the first step that setup leaves to the user.
func (s *setup) whatNext() advice.Advice {
	if s.report.URL != "" {
		return advice.New("It runs at %s. To end it: %s", s.report.URL, advice.Action{Verb: advice.Stop, Dir: s.proposal.request.Again.Dir})
	}
	for _, kind := range []need.StepKind{need.Script, need.Migrate, need.Launch, need.Test} {
		if i := slices.IndexFunc(s.report.Steps, func(o StepOutcome) bool { return o.Kind == kind && !s.asksFor(o.Step) }); i >= 0 {
			return advice.New("%s Next, %s: %s", s.report.Verdict(), kind.Purpose(), s.report.Steps[i].ToType)
		}
	}
	if len(s.report.Steps) == 0 {
		return advice.New("prereq found no step to run. Name the build under [steps] in prereq.toml, or run it with: %s", advice.Action{Verb: advice.Run, Command: []string{"COMMAND"}}.With(advice.Fix))
	}
	return advice.New("Nothing more to do: it is set up.")
}

// Verdict is the sentence for a setup that has succeeded.
func (r SetupReport) Verdict() string {
	if slices.ContainsFunc(r.Proofs, func(p proof.Proof) bool { return p.Kind == need.TestsLoad && !p.Holds }) {
		return "It is set up, but not all of its tests load."
	}
	return "It is set up."
}
