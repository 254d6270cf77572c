package engine

import (
	"cmp"
	"context"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/document"
	"prereq/internal/install"
	"prereq/internal/inventory/server"
	"prereq/internal/need"
	"prereq/internal/proof"
)

// proofs returns what the run has shown, and what it has failed to. ranThrough is true when no step stood in the way.
func (s *setup) proofs(ctx context.Context, ranThrough bool) []proof.Proof {
	proofs := []proof.Proof{}
	for _, warning := range s.report.Warnings {
		if warning.Unread {
			proofs = append(proofs, proof.Proof{Kind: need.Built, Dir: ".", Detail: warning.File + " could not be read"})
		}
	}
	for _, outcome := range s.steps {
		switch {
		case outcome.Optional && outcome.Status == Failed:
		case outcome.proof.Kind != "":
			proofs = append(proofs, outcome.proof)
		case outcome.Kind != need.Prove:
		case outcome.Argv == nil:
			proofs = append(proofs, proof.Proof{Kind: outcome.Proves, Dir: outcome.Dir, Detail: outcome.Note})
		case outcome.Status == AlreadyDone:
			proofs = append(proofs, proof.Proof{Kind: outcome.Proves, Dir: outcome.Dir, Holds: true, Detail: s.checkout.Detail(outcome.Step)})
		}
	}
	proofs = append(proofs, s.loginProofs(ctx)...)
	if s.proposal.request.Up && ranThrough && s.report.URL == "" {
		proofs = append(proofs, proof.Proof{Kind: need.Answers, Dir: ".", Detail: "no command was found that starts an application which listens"})
	} else if dir := s.unstartedBackend(); dir != "" {
		proofs = append(proofs, proof.Proof{Kind: need.Answers, Dir: dir, Detail: "no command was found that starts the backend"})
	}
	if !s.proposal.request.Test || !ranThrough {
		return proofs
	}
	// One folder without tests fails nothing, if another has some.
	passes := func(p proof.Proof) bool { return p.Kind == need.TestsPass && p.Holds }
	if slices.ContainsFunc(proofs, passes) {
		return slices.DeleteFunc(proofs, func(p proof.Proof) bool { return p.Kind == need.TestsPass && !p.Holds })
	} else if !slices.ContainsFunc(proofs, func(p proof.Proof) bool { return p.Kind == need.TestsPass }) && slices.ContainsFunc(s.checkout.Files(), amongTests().MatchString) {
		proofs = append(proofs, proof.Proof{Kind: need.TestsPass, Dir: ".", Detail: "no way to run tests was found"})
	}
	return proofs
}

// amongTests tells a project that has no tests from one whose tests were not found.
var amongTests = document.Regex(`(?i)(?:\A|[/_.-])(?:tests?|specs?|testing|t)[/_.-]|Tests?\.\w+\z`)

// loginProofs has one for each server and account that the plan saw to. Each of those answered as it was started.
func (s *setup) loginProofs(ctx context.Context) (proofs []proof.Proof) {
	report, _ := s.session.report()
	for _, result := range s.report.Results {
		if !isServerID(result.ID) || result.Reason == install.CannotAsk {
			continue
		}
		p := proof.Proof{Kind: need.Login, Dir: ".", Holds: result.Status.OK() || s.loop.Mended(result.ID), Detail: result.Name}
		if i := report.ServerIndex(result.ID); !p.Holds {
			p.Detail += " is still to do"
		} else if i >= 0 {
			login := server.TryLogin(ctx, report.Servers[i])
			p.Holds, p.Detail = login != server.Refused, p.Detail+" "+login.String()
		}
		proofs = append(proofs, p)
	}
	return proofs
}

func (s *setup) adviceOnProof(failed proof.Proof) advice.Advice {
	again := s.proposal.request.Again
	if stopped, ok := s.report.StoppedServer(); ok && failed.Kind == need.Login {
		return advice.New("%s is still to do. %s", stopped.Name, stopped.NextAction)
	}
	kind := map[need.ProofKind]need.StepKind{need.TestsPass: need.Test, need.Answers: need.Launch}[failed.Kind]
	return advice.New("Not proven: %s. Mend that, or set %s under [steps] in prereq.toml. Then run: %s", failed.Detail, cmp.Or(kind, need.Build), again)
}
