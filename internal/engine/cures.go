package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"prereq/internal/advice"
	"prereq/internal/cure"
	"prereq/internal/explain"
	"prereq/internal/gate"
	"prereq/internal/gitindex"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// curer is the half of the loop's work that setup and run --fix share: it explains failures, and applies cures.
type curer struct {
	*session
	loop    *cure.Loop
	request InstallRequest
	watcher Watcher
	// installed holds the packages that this run has tried, each after its manager.
	installed map[string]bool
}

func (s *session) newCurer(request InstallRequest, watcher Watcher) *curer {
	request.Tools, request.All, request.also, request.FetchList, request.ForSetup = nil, false, nil, false, true
	manager := install.Setting{Preferences: request.Preferences, Platform: s.Platform}.SystemManager()
	var scanned need.Report
	if s.isProject(s.project) {
		scanned, _ = s.files() // a fault in it is for the commands that read it to report
	}
	loop := &cure.Loop{Sources: cure.Sources(), Platform: s.Platform, Project: scanned, Manager: manager, Memory: s.memory, Fixes: []cure.Fix{}}
	loop.Files, loop.Paths, loop.Day = confinedFS(s.project.Root), sync.OnceValue(s.checkout.Files), gitindex.CommitDate(s.project.Root)
	loop.IsFreshCopy = s.checkout.IsFreshCopy
	return &curer{session: s, loop: loop, request: request, watcher: watcher, installed: map[string]bool{}}
}

func (c *curer) Explain(ctx context.Context, failure cure.Failure) explain.Report {
	request := ExplainRequest{Dir: c.request.Dir, Log: strings.NewReader(failure.Log), OnlyFindings: true}
	if c.request.Manager != install.NixOSConfig {
		request.Manager = c.request.Manager
	}
	explained, _ := c.Engine.Explain(ctx, request) // the folder was found before, and a string can be read
	return explained
}

// Apply plans a cure, asks about it, and carries out its installs.
func (c *curer) Apply(ctx context.Context, _ cure.Failure, proposed cure.Cure) cure.Outcome {
	proposal, err := c.plan(ctx, proposed)
	if err != nil {
		return cure.Outcome{Advice: advice.New("%v", err)}
	}
	isUnmet := func(r install.Result) bool { return !r.Status.OK() }
	switch unmet := slices.IndexFunc(proposal.Plan.Settled, isUnmet); {
	case unmet >= 0 && (len(proposed.Servers) > 0 || proposed.Kind != cure.Install):
		return cure.Outcome{Advice: proposal.Plan.Settled[unmet].NextAction}
	case proposed.Kind == cure.Install && len(proposal.Plan.Items) == 0:
		return cure.Outcome{Effect: c.effectOfHiddenCopies(proposed, proposal.Plan)}
	}
	proposal.Cure = &proposed
	decision := c.watcher.decide(ctx, proposal)
	switch {
	case decision.Instead != nil:
		return cure.Outcome{Effect: cure.Unasked, Advice: c.toAsk(proposed)}
	case proposed.NeedsTrust() && !decision.Accepted():
		return cure.Outcome{Effect: cure.Refused, Advice: advice.New("The cure was declined: %s.", proposed.Why)}
	case proposed.NeedsTrust() && !decision.Trust:
		return cure.Outcome{Effect: cure.Refused, Advice: advice.New("The cure changes how the command runs, so --yes is not enough. Read it, then add --%s.", advice.Trust)}
	}
	report := c.ApplyInstall(ctx, proposal, decision, c.watcher)
	report.Results = slices.DeleteFunc(report.Results, func(r install.Result) bool {
		return r.Manager == install.NoManager && len(r.Attempted) == 0 && r.Status != install.Cancelled
	})
	c.watcher.applied(report)
	c.learn(report)
	c.changeCheckout(proposed)
	return outcomeOf(proposed, report)
}

// changeCheckout does what a cure asks of the project's files.
func (s *session) changeCheckout(c cure.Cure) {
	if c.Rebuild {
		s.checkout.ExpireObjects()
	}
	s.checkout.DropEmptyValues(c.WithoutEmpty)
	if len(c.Copy) == 2 {
		s.checkout.CopySample(c.Copy[0], c.Copy[1])
	}
}

// effectOfHiddenCopies lets a program that the log asks for join the environment, where the machine has it off PATH.
func (c *curer) effectOfHiddenCopies(proposed cure.Cure, plan install.Plan) cure.Effect {
	hidden := slices.DeleteFunc(slices.Clone(plan.Settled), func(r install.Result) bool {
		return r.Status != install.AlreadyPresent || !r.Hidden || c.loop.Project.Index(r.ID) >= 0
	})
	if len(hidden) == 0 {
		return cure.NoChange
	}
	c.memory.Keep(proposed, need.Step{}, install.Report{Results: hidden})
	return cure.Changed
}

func outcomeOf(applied cure.Cure, report install.Report) cure.Outcome {
	outcome := cure.Outcome{Installs: report}
	// A package whose files prereq could not find may still be what the build wants.
	helps := func(r install.Result) bool {
		return r.Status.OK() || r.Status == install.VerificationFailed && applied.Kind == cure.Install && len(applied.Servers) == 0
	}
	failed := slices.IndexFunc(report.Results, func(r install.Result) bool { return !helps(r) })
	switch {
	case applied.Kind == cure.Install && slices.ContainsFunc(report.Results, helps), applied.Kind != cure.Install && failed < 0:
		outcome.Effect = cure.Changed
	case failed >= 0 && report.Results[failed].Status == install.Cancelled:
		outcome.Effect, outcome.Advice = cure.Refused, report.Results[failed].NextAction
	case failed >= 0 && !applied.FileList:
		outcome.Advice = report.Results[failed].NextAction
	}
	return outcome
}

func (c *curer) toAsk(proposed cure.Cure) advice.Advice {
	action := c.request.Origin.On(slices.Sorted(maps.Values(proposed.Names))...).With(advice.Yes)
	switch {
	case proposed.FileList:
		action = advice.To(advice.Provides).With(advice.Update)
	case len(proposed.Servers) > 0:
		action = advice.To(advice.Start, proposed.Servers...).With(advice.Yes)
	case proposed.Kind != cure.Install:
		return advice.New("Nobody could be asked about the cure (%s). Once the user agrees to it, add --%s and --%s.", proposed.Why, advice.Yes, advice.Trust)
	}
	return advice.New("Nobody could be asked about the cure. Once the user agrees to it, run: %s", action)
}

// plan leaves out what would only install the same packages again. With nobody to ask, it settles a tie by trying.
func (c *curer) plan(ctx context.Context, proposed cure.Cure) (Proposal, error) {
	request, watcher := c.request, c.watcher
	switch {
	case proposed.FileList:
		return c.planFileList(ctx, request)
	case len(proposed.Servers) > 0:
		if len(proposed.Avoid) > 0 {
			request.Scope = cmp.Or(request.Scope, install.System)
		}
		defer func(before []cure.Cure) { c.planned = before }(c.planned)
		c.planned = append(slices.Clip(c.planned), proposed) // for the login that it may bring
		return c.PlanStart(ctx, request.starting(proposed.Servers...))
	case len(proposed.Needs) == 0:
		return Proposal{Plan: install.PlanJobs(c.project.Root, nil, nil), request: request, setting: c.setting(request, c.project)}, nil
	}
	request.Needs, request.Avoid, request.vouched = proposed.Needs, proposed.Avoid, proposed.Vouched
	if watcher.Answer == nil {
		watcher.Answer = c.likeliestPackage
	}
	proposal, err := c.PlanInstallAsking(ctx, request, watcher)
	request = proposal.request
	for _, item := range proposal.Plan.Items {
		isUntried := func(name string) bool { return !c.installed[string(item.Options[0].Manager)+" "+name] }
		if len(item.Packages) > 0 && !slices.ContainsFunc(item.Packages, isUntried) {
			request.skip = append(request.skip, item.ID)
		}
	}
	if err != nil || len(request.skip) == 0 {
		return proposal, err
	}
	return c.PlanInstall(ctx, request)
}

// likeliestPackage prefers the candidate that the project's own guide or packaging names.
func (c *curer) likeliestPackage(_ context.Context, question install.Question) (string, error) {
	if question.Which != install.WhichPackage {
		return "", nil
	}
	hints := c.loop.Hints()
	for _, name := range question.Answers {
		if slices.ContainsFunc(hints, func(n need.Need) bool { return n.ID == need.Lookup{Kind: need.Package, Name: name}.String() }) {
			return name, nil
		}
	}
	return question.Answers[0], nil
}

func (c *curer) learn(report install.Report) {
	for _, result := range report.Results {
		c.request.Fresh = c.request.Fresh || result.Status == install.InstalledSystem
		for _, name := range report.Plan.PackagesOf(result.ID) {
			c.installed[string(result.Manager)+" "+name] = true
		}
	}
}

// noCure is for a failure whose log led to nothing.
func noCure(failure cure.Failure) advice.Advice {
	if cause := cure.CauseInSource(failure.Log); cause != "" {
		return advice.New("prereq knows of no cure for this: %s.", cause)
	} else if explained := failure.Explained; explained.Index == resolve.IndexReady && len(explained.Unmatched) > 0 {
		return advice.New("prereq knows of no cure for this: the system has no package with %s.", need.ParseLookup(explained.Unmatched[0].ID).Name)
	}
	return advice.New("prereq knows of no cure for this.")
}

// remember stores the checkout's memory. A failure is a note: the run stands.
func (s *session) remember() (notes []string) {
	if err := s.memory.Store(); err != nil {
		return []string{"The next run will not know what this one has learnt: " + err.Error()}
	}
	return nil
}

func (w Watcher) applied(report install.Report) {
	w.Progress(gate.Progress{})
	notify(w.Applied, report)
}

func (w Watcher) decide(ctx context.Context, proposal Proposal) install.Decision {
	if proposal.Cure != nil {
		notify(w.Proposed, *proposal.Cure)
	}
	if !proposal.Asks() {
		return install.Decision{}
	}
	return w.Decide(ctx, proposal)
}
