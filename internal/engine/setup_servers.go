package engine

import (
	"context"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/cure"
	"prereq/internal/install"
	"prereq/internal/need"
)

// starting is the request for a start that belongs to the same run as an install.
func (r InstallRequest) starting(names ...string) StartRequest {
	r.Tools = names
	return StartRequest{CheckRequest: r.CheckRequest, Preferences: r.Preferences, Origin: advice.Action{Verb: advice.Start, Dir: r.Origin.Dir, IDs: names}}
}

// withServers returns an install's proposal with the start of the required servers after it, to be decided and applied as one.
func (e Engine) withServers(ctx context.Context, proposal Proposal, project Project) (Proposal, error) {
	starts, err := e.planStart(ctx, proposal.request.starting(), project, proposal.survey.Report)
	proposal.Plan = proposal.Plan.Join(starts.Plan)
	return proposal, err
}

// copySettingsForCompose takes the env-file steps ahead of their turn, since Compose refuses a file that names a missing one.
func (s *setup) copySettingsForCompose(ctx context.Context) {
	waits := func(server need.ServerNeed) bool {
		return server.Compose != nil && server.Compose.EnvFile != "" &&
			slices.ContainsFunc(s.proposal.Plan.Items, func(item install.Item) bool { return item.ID == server.ID && item.Options[0].Scope == install.Local })
	}
	if !slices.ContainsFunc(s.proposal.install.survey.Servers, waits) {
		return
	}
	for i, step := range s.steps {
		if step.Kind == need.EnvFile && step.State != need.StepDone {
			_, _ = s.take(ctx, &s.steps[i]) // one that fails is taken again in its turn
		}
	}
	s.base = nil
}

// startWithNewEngine plans again for the servers that only lacked the container engine which this run has installed.
func (s *setup) startWithNewEngine(ctx context.Context, installed install.Report) install.Report {
	gotEngine := slices.ContainsFunc(installed.Results, func(r install.Result) bool {
		kind := need.New(r.ID).Kind
		return r.Status.OK() && len(r.Attempted) > 0 && slices.Contains([]need.Kind{need.ContainerEngine, need.Compose}, kind)
	})
	var names []string
	for _, server := range s.proposal.install.survey.Servers {
		unplanned := slices.ContainsFunc(installed.Results, func(r install.Result) bool { return r.ID == server.ID && r.Status == install.NeedsMapping })
		if gotEngine && unplanned && server.Compose != nil {
			names = append(names, server.ID)
		}
	}
	if len(names) == 0 {
		return installed
	}
	return installed.Join(s.start(ctx, names))
}

// start plans, asks and applies.
func (s *setup) start(ctx context.Context, names []string) install.Report {
	proposal, err := s.PlanStart(ctx, s.request.starting(names...))
	if err != nil {
		return install.Report{}
	}
	report := s.ApplyStart(ctx, proposal, s.watcher.decide(ctx, proposal), s.watcher.Watcher)
	s.watcher.applied(report)
	return report
}

// StoppedServer returns the result of the first server, or account on one, that the setup could not see to.
func (r SetupReport) StoppedServer() (install.Result, bool) {
	for _, result := range r.Results {
		mended := slices.ContainsFunc(r.Fixes, func(fix cure.Fix) bool { return fix.ID == result.ID && fix.Status.OK() })
		if isServerID(result.ID) && !result.Status.OK() && !mended {
			return result, true
		}
	}
	return install.Result{}, false
}
