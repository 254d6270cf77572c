package engine

import (
	"context"
	"slices"
	"sync"

	"prereq/internal/advice"
	"prereq/internal/inventory"
	"prereq/internal/manager"
	"prereq/internal/need"
)

const checksAtOnce = 8

// CheckRequest is a selection of needs, and how to search for them.
type CheckRequest struct {
	Selection
	Recheck, NoShell bool
	// SpareEngine does not wait for an optional container engine to say whether it runs.
	SpareEngine bool
	// Container is the engine that the user chose: docker, podman or "".
	Container string
}

// Check finds the needs of a selection and what the machine has for them.
// Of the declared checks it runs only those that were approved before.
func (e Engine) Check(ctx context.Context, request CheckRequest) (need.Checked, error) {
	survey, err := e.Survey(request.Selection)
	if err != nil {
		return need.Checked{}, err
	}
	return e.CheckSurvey(ctx, request, survey)
}

// CheckSurvey is Check for a survey whose pending checks the user has had a chance to approve.
func (e Engine) CheckSurvey(ctx context.Context, request CheckRequest, survey Survey) (need.Checked, error) {
	greeted := e.greetServers(ctx, survey.Report)
	found, err := e.inspect(ctx, request, survey)
	if err != nil {
		return need.Checked{}, err
	}
	if s, err := e.open(request.Dir); err == nil {
		s.judge(survey.Steps, found.Findings)
	}
	lacking := slices.ContainsFunc(found.Findings, func(f need.Finding) bool { return f.Essential() && f.Missing() })
	unread := slices.ContainsFunc(survey.Warnings, func(w need.Warning) bool { return w.Unread })
	checked := need.Checked{
		Schema: need.Schema, Root: survey.Root, Services: survey.Services, Warnings: survey.Warnings,
		Needs: found.Findings, Servers: greeted(), Steps: survey.Steps, Orchestrator: found.Orchestrator, Browser: found.Browser,
		Ready: len(found.Findings) > 0 && !lacking && !unread, PartlyRead: survey.PartlyRead, Set: request.Set,
	}
	checked.SetUp = checked.Ready && len(checked.StepsToDo()) == 0 && len(checked.ServersToStart()) == 0
	return checked, nil
}

// inspect answers each of a survey's needs, by its declared check if it has one and else by a search.
func (e Engine) inspect(ctx context.Context, request CheckRequest, survey Survey, firstDirs ...string) (inventory.Result, error) {
	// A check cannot tell the version, so a need with a constraint is searched for as well.
	searched := survey.Report
	searched.Needs = slices.DeleteFunc(slices.Clone(survey.Needs), func(n need.Need) bool { return n.HasCheck() && len(n.Constraints) == 0 })
	found, err := e.search(ctx, request, searched, firstDirs...)
	if err != nil {
		return found, err
	}
	findings := make([]need.Finding, len(survey.Needs))
	var checking sync.WaitGroup
	slots := make(chan struct{}, checksAtOnce)
	for i, n := range survey.Needs {
		findings[i].Need = n
		if len(found.Findings) > 0 && found.Findings[0].Same(n) {
			findings[i], found.Findings = found.Findings[0], found.Findings[1:]
		}
		// No answer of a check could mend a copy of the wrong version.
		if n.HasCheck() && findings[i].State != need.Mismatch {
			slots <- struct{}{}
			checking.Go(func() {
				findings[i].Status, findings[i].Parts = e.runCheck(ctx, survey, findings[i], firstDirs), nil
				<-slots
			})
		}
	}
	checking.Wait()
	found.Findings = findings
	return found, ctx.Err()
}

// search looks for a report's needs on the machine. It runs no declared check.
func (e Engine) search(ctx context.Context, request CheckRequest, report need.Report, firstDirs ...string) (inventory.Result, error) {
	project, err := e.Project(request.Dir)
	if err != nil {
		return inventory.Result{}, err
	}
	return inventory.Search(ctx, inventory.Request{
		Platform: e.Platform, Root: project.Root, Dir: project.Dir, Needs: report.Needs,
		Recheck: request.Recheck, NoShell: request.NoShell, FirstDirs: firstDirs, SpareEngine: request.SpareEngine,
		LastDirs:  sync.OnceValue(func() []string { return e.sessionOf(project).installedDirs(report) }),
		Container: request.Container, ProjectContainer: report.ContainerTool,
		Installed: func(ctx context.Context, name string) (string, bool) { return e.packages(project).Installed(ctx, name) },
	}), ctx.Err()
}

// packages is the machine's own package manager. It is the zero System where there is none.
func (e Engine) packages(project Project) manager.System {
	name, _ := manager.Detect(e.Platform)
	system, _ := manager.Open(name, manager.Machine{Platform: e.Platform, Root: project.Root})
	return system
}

// InstallAction is what installs all that this check found missing.
func (r CheckRequest) InstallAction(origin advice.Action, checked need.Checked) advice.Action {
	if len(r.Tools) == 0 && r.Services.Name == "" {
		return origin
	}
	for _, f := range checked.Needs {
		if !f.Essential() || !f.CuredByInstall() {
			continue
		}
		if len(f.Constraints) == 0 {
			origin.IDs = append(origin.IDs, f.Asked())
		}
		for _, c := range f.Constraints {
			origin.IDs = append(origin.IDs, f.Asked()+"@"+c.Range)
		}
	}
	return origin
}
