package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/cure"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/gitindex"
	"prereq/internal/install"
	"prereq/internal/mise"
	"prereq/internal/need"
	"prereq/internal/provider"
	"prereq/internal/provider/nixos"
)

// InstallRequest asks for the named Tools, or else for what the selection's project lacks.
type InstallRequest struct {
	CheckRequest
	install.Preferences
	// All adds the needs that are recommended or for debugging.
	All bool
	// Executable is what proves the one named tool, and Description and Why are the caller's words about it.
	Executable, Description, Why string
	// Needs take the place of Tools for what nobody typed: a log asked for them, or the repository mentions them.
	Needs []need.Need
	// Origin is this request as the caller's door would make it again.
	Origin advice.Action
	// skip holds the ids that an earlier plan has dealt with.
	skip []string
	// also holds needs to get beside the project's own.
	also []need.Need
	// vouched is true when prereq chose the Needs itself, so that they take no trust.
	vouched bool
}

// Proposal is a plan that waits for its decision. It is applied as it stands, never planned again.
type Proposal struct {
	Plan install.Plan
	// Cure is set for a plan that a failure led to. The decision covers it too.
	Cure    *cure.Cure
	request InstallRequest
	setting install.Setting
	survey  Survey
}

// PlanInstall plans an install. It works offline and changes nothing.
func (e Engine) PlanInstall(ctx context.Context, request InstallRequest) (Proposal, error) {
	if err := request.validate(); err != nil {
		return Proposal{}, err
	}
	s, err := e.open(request.Dir)
	if err != nil {
		return Proposal{}, err
	}
	e, project := s.Engine, s.project
	survey, wants, err := e.wants(ctx, request, project)
	if err != nil {
		return Proposal{}, err
	}
	setting := e.setting(request, project)
	if slices.ContainsFunc(wants, func(w install.Want) bool { return w.State != need.Present || w.UsualName != "" }) {
		providers := []need.Need{need.New("mise")}
		if slices.ContainsFunc(wants, func(w install.Want) bool { tool, _ := catalog.FindTool(w.ID); return tool.Base() == "node" }) {
			providers = append(providers, inProjectsTerms(need.New("node"), survey.Report, false), need.New("npm"))
		}
		found, err := e.search(ctx, request.CheckRequest, need.Report{Needs: providers})
		if err != nil {
			return Proposal{}, err
		}
		if setting.Mise = found.Findings[0].Status; len(providers) > 1 {
			setting.NPM = found.Findings[2].Status
		}
	}
	plan, err := install.NewPlan(ctx, provider.With(setting), wants)
	return Proposal{Plan: plan, request: request, setting: setting, survey: survey}, err
}

// PlanInstallAsking puts to the watcher what the planner would not guess, and plans again with the answers.
func (e Engine) PlanInstallAsking(ctx context.Context, request InstallRequest, watcher Watcher) (Proposal, error) {
	e = e.ScanningOnce(request.Dir)
	asked := map[string]bool{}
	for {
		proposal, err := e.PlanInstall(ctx, request)
		if err != nil || watcher.Answer == nil {
			return proposal, err
		}
		answered := false
		for _, question := range proposal.Plan.Questions {
			// The file list may make the question needless.
			if asked[question.Name] || slices.Contains(proposal.Plan.AwaitingList, question.Name) {
				continue
			}
			answer, err := watcher.Answer(ctx, question)
			if err != nil {
				return proposal, err
			}
			asked[question.Name], answered = true, answered || answer != ""
			request.Preferences = request.Answered(question, answer)
		}
		if !answered {
			return proposal, nil
		}
	}
}

func (e Engine) planFileList(ctx context.Context, request InstallRequest) (Proposal, error) {
	project, err := e.Project(request.Dir)
	if err != nil {
		return Proposal{}, err
	}
	request.FetchList = true
	setting := e.setting(request, project)
	plan, err := install.NewPlan(ctx, provider.With(setting), nil)
	return Proposal{Plan: plan, request: request, setting: setting}, err
}

func (e Engine) setting(request InstallRequest, project Project) install.Setting {
	return install.Setting{
		Preferences: request.Preferences, Platform: e.Platform.WithCleanPath(project.Root),
		Root: project.Root, Dir: project.Dir, Origin: request.Origin,
		Day: sync.OnceValue(func() time.Time {
			if day := gitindex.CommitDate(project.Root); !day.IsZero() || !request.ForSetup {
				return day
			}
			return time.Now()
		}),
	}
}

func (r InstallRequest) validate() error {
	switch {
	case slices.ContainsFunc(r.Tools, isServerID):
		return fault.New("Name it to `prereq start`, which also installs it.", "a server is started, not only installed")
	case r.Executable != "" && len(r.Tools) != 1:
		return fault.New("Name one tool with it.", "an executable's name belongs to exactly one tool")
	case r.Executable != "" && !need.ValidName(r.Executable):
		return fault.New("Give its bare name, as you would type it.", "%q is not the name of an executable", r.Executable)
	case r.Host != "" && !nixos.IsHostName(r.Host):
		return fault.New("Use a name from the flake's nixosConfigurations.", "%q is not the name of a host", r.Host)
	}
	return nil
}

// Asks reports whether there is anything to consent to.
func (p Proposal) Asks() bool { return p.Plan.Asks() || p.Cure != nil && p.Cure.NeedsTrust() }

// Action applies this very plan.
func (p Proposal) Action() advice.Action {
	action := p.request.Origin.With(advice.Yes).Set(advice.Plan, p.Plan.Digest)
	action.Dir = p.setting.Dir
	return action
}

// CannotAsk is the decision for a plan that nobody could be asked about.
func (p Proposal) CannotAsk() install.Decision { return install.Decision{Instead: new(p.Action())} }

// Preview is the report of a dry run.
func (p Proposal) Preview() install.Report {
	report := p.Plan.Preview()
	report.Warnings = p.survey.Warnings
	return report
}

// Watcher is who is there while a plan is carried out.
type Watcher struct {
	Progress func(gate.Progress)
	// Answer is asked what the planner would not guess, and gives "" to pass. It is nil when nobody is there.
	Answer func(context.Context, install.Question) (string, error)
	// Applied, which may be nil, is told of each install that is a part of something longer.
	Applied func(install.Report)
	// Proposed, which may be nil, is told of each cure before it is decided.
	Proposed func(cure.Cure)
	// Decide is asked about each plan that could only be made once an earlier one had run.
	Decide func(context.Context, Proposal) install.Decision
}

// ApplyInstall carries out a decision. With the zero Decision, or with CannotAsk, it runs nothing.
// Where the plan tries to download the file list, the watcher is asked about a second plan for what waited for it.
func (e Engine) ApplyInstall(ctx context.Context, proposal Proposal, decision install.Decision, watcher Watcher) install.Report {
	report := e.apply(ctx, proposal, decision, watcher.Progress)
	if len(proposal.Plan.AwaitingList) == 0 {
		return report
	}
	listFailed := report.WarnOfFailedList()
	if !report.ListFetched && !listFailed {
		return report
	}
	request := proposal.request
	request.FetchList, request.WithoutList = false, listFailed
	for _, result := range report.Results {
		if !slices.Contains(proposal.Plan.AwaitingList, result.ID) {
			request.skip = append(request.skip, result.ID)
		}
	}
	second, err := e.PlanInstallAsking(ctx, request, watcher)
	if err != nil {
		report.Warnings = append(report.Warnings, need.Warning{Message: err.Error()})
		return report
	}
	second.Plan.Settled = slices.DeleteFunc(second.Plan.Settled, func(r install.Result) bool { return !slices.Contains(proposal.Plan.AwaitingList, r.ID) })
	return report.Join(e.apply(ctx, second, watcher.decide(ctx, second), watcher.Progress))
}

func (e Engine) apply(ctx context.Context, proposal Proposal, decision install.Decision, progress func(gate.Progress)) install.Report {
	survey := e.Approve(ctx, proposal.survey, decision.Checks)
	request := proposal.request.CheckRequest
	request.Recheck = true
	inspect := func(ctx context.Context, w install.Want, dirs []string) need.Status {
		one := survey
		one.Needs = []need.Need{w.Sought()}
		found, err := e.inspect(ctx, request, one, dirs...)
		if err != nil {
			return need.Status{State: need.Unknown, Reason: need.TimedOut, NextAction: advice.New("The search was cut short. Run: %s", advice.To(advice.Check).With(advice.Recheck))}
		}
		return found.Findings[0].Status
	}
	report := install.Apply(ctx, proposal.setting, proposal.Plan, decision, inspect, progress)
	report.Warnings = append(slices.Clone(survey.Warnings), report.Warnings...)
	e.notePins(request.Dir, report)
	return report
}

// notePins remembers the lines that an install has written to mise's config, so that they can yield to the project's own.
func (e Engine) notePins(dir string, report install.Report) {
	for _, result := range report.Results {
		if packages := report.Plan.PackagesOf(result.ID); result.Status == install.InstalledLocal && len(packages) > 0 {
			if s, err := e.open(dir); err == nil {
				_, version := mise.SplitTool(packages[0])
				s.memory.Pinned = append(s.memory.Pinned, result.ID+"@"+version)
				s.remember()
			}
		}
	}
}
