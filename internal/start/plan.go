// Package start plans how the servers that a project needs come to be running: by its Compose file, by the system's
// package and service managers, or as the checkout's own. Its plans are decided and applied by package install.
package start

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/inventory/server"
	"prereq/internal/need"
	"prereq/internal/store"
)

// Setting is the machine and the project that a plan is for.
type Setting struct {
	install.Setting
	// FindContainers searches afresh for an engine's command line, or with "" for the engine that the project would use.
	FindContainers func(ctx context.Context, cli string) Containers
	// Named is true when the servers were asked for by name.
	Named bool
}

type planner struct {
	Setting
	machine server.Machine
	jobs    []install.Job
	settled []install.Result
	// containers is nil until a server has a Compose service.
	containers *Containers
	// steps are those that several jobs may share.
	steps []*gate.Step
	// micromamba is looked for once, so that its download is one step.
	micromamba *store.Micromamba
	// ports are those that this plan gives to private servers.
	ports []int
}

// NewPlan plans the start of container engines, by the names of their command lines, and then of servers. It changes nothing.
func NewPlan(ctx context.Context, setting Setting, engines []string, servers []need.ServerNeed) install.Plan {
	p := &planner{Setting: setting, machine: server.Machine{Platform: setting.Platform, Root: setting.Root}}
	for _, cli := range engines {
		p.planEngine(p.FindContainers(ctx, cli), "you asked for it")
	}
	for _, found := range p.machine.FindAll(ctx, servers) {
		p.planServer(ctx, found)
	}
	return install.PlanJobs(p.Root, p.jobs, p.settled)
}

func (p *planner) planServer(ctx context.Context, found need.ServerFinding) {
	s := found.ServerNeed
	switch {
	case s.Private && p.Scope != install.System && p.planPrivate(ctx, s):
	case found.State == need.Present:
		p.planRunning(ctx, s)
	case s.StartedBy != "" && p.Named:
		p.settle(s, install.NeedsMapping, "", advice.New("%s, in a container of its own: run the project.", found.Note))
	case found.State == need.Unverified && p.Named:
		p.settle(s, install.NeedsMapping, "", advice.New("It is at %s: %s. To use another, change %s.", s.Where(), found.Note, s.Origin))
	case found.State == need.Unverified:
	case found.Reason == need.WrongProgram || found.Reason == need.TimedOut:
		if !isMovable(s) || !p.planPrivate(ctx, s) {
			p.settle(s, install.Failed, found.Reason, found.NextAction)
		}
	case p.machine.OtherCheckout(s) != "" && p.planPrivate(ctx, s):
	case p.Scope != install.Private && p.planCompose(ctx, s):
	case !p.systemSuits(ctx, s) && p.planPrivate(ctx, s):
	default:
		p.planSystem(ctx, s.AsWritten())
	}
}

// planRunning takes a server that answers, unless it turns the project away and prereq cannot make the account there.
func (p *planner) planRunning(ctx context.Context, s need.ServerNeed) {
	login := server.Untried
	if _, isSystems := p.machine.SystemSocket(s); !isSystems || !p.systemSuits(ctx, s) {
		login = server.TryLogin(ctx, s)
	}
	again := p.again(s.Entry().ID)
	switch {
	// In the project's own container, its migrations may be what makes the database.
	case login == server.Taken, login == server.Untried, login == server.NoDatabase && p.machine.ServiceRuns(ctx, s):
		p.settle(s, install.AlreadyPresent, "", advice.Advice{})
		p.planAccountOfRunning(s)
	case isMovable(s) && p.planPrivate(ctx, s):
	case login == server.NoDatabase:
		p.settle(s, install.Failed, "", advice.New("The server at %s has no database %q. Create it, or stop that server. Then run: %s", s.Where(), s.Account.Database, again))
	default:
		p.settle(s, install.Failed, "", advice.New("%s Give it that account, or stop it. Then run: %s", refusal(s), again))
	}
}

func refusal(s need.ServerNeed) string {
	if named := cmp.Or(s.Account.Origin, s.Account.PasswordOrigin); named.Key != "" {
		return fmt.Sprintf("The server at %s refuses the login of %s.", s.Where(), named)
	}
	return fmt.Sprintf("The server at %s wants a login, and the settings name none.", s.Where())
}

// tryingLogin makes a job fail whose server answers, and refuses the project.
func tryingLogin(job install.Job, s need.ServerNeed, remedy string) install.Job {
	finish := job.Finish
	job.Finish = func(ctx context.Context, result install.Result, outcome gate.Outcome) install.Result {
		if result = finish(ctx, result, outcome); result.Status.OK() && server.TryLogin(ctx, s) == server.Refused {
			result.Status, result.NextAction = install.VerificationFailed, advice.New("%s %s Then run: %s", refusal(s), remedy, job.Again)
		}
		return result
	}
	return job
}

func (p *planner) settle(s need.ServerNeed, status install.Status, reason need.Reason, nextAction advice.Advice) {
	result := install.Settle(s.ID, s.Name, status, nextAction)
	result.Reason = install.Reason(reason)
	p.settled = append(p.settled, result)
}

// again is the request for one name, with the options that this one was given.
func (p *planner) again(name string) advice.Action {
	if p.Origin.Verb != advice.Start {
		return advice.Action{Verb: advice.Start, Dir: p.Origin.Dir, IDs: []string{name}}
	}
	return p.Origin.On(name)
}

// serverJob is a job that has succeeded once the server answers. whereToLook is said when it does not.
func (p *planner) serverJob(s need.ServerNeed, patience time.Duration, whereToLook string) install.Job {
	why := "you asked for it"
	if len(s.Evidence) > 0 {
		why = fmt.Sprintf("%s (%s)", s.Evidence[0].Why, s.Evidence[0].Place)
	}
	again := p.again(s.Entry().ID)
	return install.Job{
		Item:  install.Item{ID: s.ID, Name: s.Name, Description: s.Entry().Purpose, WhyNeeded: why},
		Scope: install.System, Manager: install.NoManager, Question: "Start " + s.Name + "?", Again: again,
		Finish: verifier(patience, func(ctx context.Context) need.Status { return p.machine.Find(ctx, s) }, func(need.Status) advice.Advice {
			return advice.New("It was started, but does not answer at %s. %s, then run: %s", s.Where(), whereToLook, again)
		}),
	}
}

// verifier waits for what was started. Until then a container's port accepts and hangs up, so no reason is final.
func verifier(patience time.Duration, find func(context.Context) need.Status, shortfall func(need.Status) advice.Advice) func(context.Context, install.Result, gate.Outcome) install.Result {
	return func(ctx context.Context, result install.Result, outcome gate.Outcome) install.Result {
		if outcome.Failed != nil {
			return result
		}
		const pause = 200 * time.Millisecond
		found := find(ctx)
		for end := time.Now().Add(patience); found.Missing() && ctx.Err() == nil && time.Now().Before(end); found = find(ctx) {
			time.Sleep(pause)
		}
		if found.Missing() {
			result.Status, result.Reason, result.NextAction = install.VerificationFailed, install.Reason(found.Reason), shortfall(found)
		}
		return result
	}
}

// shared returns the steps, each as the value that an earlier job has for it, so that it runs once.
func (p *planner) shared(steps ...*gate.Step) []*gate.Step {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *gate.Step) bool { return step == nil })
	for i, step := range steps {
		if j := slices.IndexFunc(p.steps, func(earlier *gate.Step) bool { return earlier.String() == step.String() }); j >= 0 {
			steps[i] = p.steps[j]
		} else {
			p.steps = append(p.steps, step)
		}
	}
	return steps
}

func asUser(argv ...string) *gate.Step { return &gate.Step{Command: &gate.Command{Argv: argv}} }

func (p *planner) asRoot(argv ...string) *gate.Step {
	return p.ManagerMachine().AsRoot(gate.Command{Argv: argv})
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
