package start

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/instance"
	"prereq/internal/need"
	"prereq/internal/store"
)

// planPrivate runs a server of the checkout's own. It reports false where none is to be had.
func (p *planner) planPrivate(ctx context.Context, placed need.ServerNeed) bool {
	s, home := placed.AsWritten(), instance.Open(p.Platform, p.Root)
	private := s.Entry().Private
	isReachable := s.Socket == "" && !s.Encrypted && (s.IsLocal() || s.InContainers && (s.ReadsFromVariable(need.HostMark) || s.ConnectsByLibpq()))
	if len(private.Run) == 0 || !isReachable || !home.Supported() || p.Platform.OS == host.Windows || p.Scope == install.System {
		return false
	}
	own, err := home.Server(s.Entry())
	if err == nil && !slices.ContainsFunc(accountsOf(s), isUnfit) {
		p.planOwn(ctx, s, own)
	} else if err == nil {
		p.settle(s, install.NeedsMapping, "", p.adviceOnUnfit(s))
	} else {
		p.settle(s, install.Failed, "", advice.New("Its data is left as it is: %v.", err))
	}
	return true
}

func (p *planner) planOwn(ctx context.Context, s need.ServerNeed, own instance.Server) {
	before, private, again := own.Record, s.Entry().Private, p.again(s.Entry().ID)
	_, serves := own.Home.Serving(s)
	own.Line, own.StandsFor = cmp.Or(own.Line, private.LineFor(s.Tag)), instance.Settings(s)
	own.Extensions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Extensions, s.Extensions))))
	accounts := p.privateAccounts(s)
	isAsBefore := serves && before.Accounts == digestOf(accounts, own.Extensions)
	if isAsBefore && own.Runs() {
		p.settle(s, install.AlreadyPresent, "", advice.Advice{})
		return
	}
	if own.Port = p.portFor(ctx, s, own, serves); own.Port == 0 {
		holder := cmp.Or(p.machine.OtherCheckout(s), "Another program")
		p.settle(s, install.Failed, need.WrongProgram, advice.New("%s has port %d, and the project reads no other from a variable. Stop that, or change the port. Then run: %s", holder, s.Port, again))
		return
	}
	p.ports = append(p.ports, own.Port)
	job := p.serverJob(s, 0, "")
	job.Scope, job.Manager, job.Steps = install.Private, store.Channel, p.getPrograms(ctx, own)
	if len(job.Steps) > 0 {
		job.Question = "Install and start " + s.Name + "?"
		job.Notes = []string{fmt.Sprintf("%s: about %d MB to download. It serves this checkout alone, on loopback, until: prereq stop", s.Name, private.Megabytes)}
	}
	if wanted := private.LineFor(s.Tag); s.Tag != "" && wanted != own.Line {
		job.Notes = append(job.Notes, fmt.Sprintf("The project names version %s, but the data is of version %s, which keeps it. To start anew: prereq uninstall %s --data", wanted, own.Line, s.Entry().ID))
	}
	text := fmt.Sprintf("start %s %s at localhost:%d", s.Name, own.Line, own.Port)
	// The repository names the accounts, and the variables that a new address goes into.
	namesAccount := slices.ContainsFunc(accountsOf(s), func(a need.Account) bool { return a.Origin.Key != "" })
	job.NeedsTrust = !isAsBefore && namesAccount || (own.Port != s.Port || !s.IsLocal()) && before.StandsFor != own.StandsFor
	if !isAsBefore && s.Entry().Relational {
		text += ", with " + summaries(accounts)
	}
	job.Steps = append(job.Steps, &gate.Step{Task: &gate.Task{Text: text, Run: func(ctx context.Context, _ func(string)) error {
		return startOwn(ctx, own, accounts)
	}}})
	s.Address = need.Address{Host: need.Localhost, Port: own.Port}
	job.Finish = func(_ context.Context, result install.Result, _ gate.Outcome) install.Result {
		if result.Status == install.Unreachable {
			result.NextAction = advice.New("%s. Or, for the system's own server: %s", result.NextAction, again.Without(advice.Scope).Set(advice.Scope, string(install.System)))
		}
		return result
	}
	p.jobs = append(p.jobs, tryingLogin(job, s, "See what "+own.Log()+" says."))
}

// isMovable reports whether the project would follow a server to another port.
func isMovable(s need.ServerNeed) bool {
	return s.ReadsFromVariable(need.PortMark) || s.Origin.Key == "" && len(s.Entry().Private.Variables) > 0
}

// portFor is the port that the server has had, else the project's, else a free one. It is 0 where none will do.
func (p *planner) portFor(ctx context.Context, s need.ServerNeed, own instance.Server, serves bool) int {
	if serves && (own.Runs() || host.PortIsFree(ctx, own.Port)) {
		return own.Port
	}
	others := own.Home.Others()
	isReserved := func(port int) bool {
		return slices.Contains(p.ports, port) || slices.ContainsFunc(others, func(other instance.Server) bool { return other.Port == port && host.Exists(other.Home.Root) })
	}
	if (host.PortIsFree(ctx, s.Port) || own.Runs() && own.Port == s.Port) && (!isMovable(s) || !isReserved(s.Port)) {
		return s.Port
	} else if !isMovable(s) {
		return 0
	}
	return host.FreePort(ctx, s.Port, isReserved)
}

func (p *planner) getPrograms(ctx context.Context, own instance.Server) []*gate.Step {
	programs, manifest := own.Programs()
	if programs.IsWhole() {
		return nil
	} else if p.micromamba == nil {
		p.micromamba = new(own.Home.Micromamba(ctx, p.Root))
	}
	return p.shared(p.micromamba.Get, p.micromamba.Step(programs, manifest))
}

// startOwn goes by the record as it is now, since another prereq may have made the server since the plan.
func startOwn(ctx context.Context, planned instance.Server, accounts []account) error {
	home, err := planned.Home.Claim()
	if err != nil {
		return err
	}
	own, err := home.Server(planned.Entry)
	if err != nil {
		return err
	} else if own.Exists() && own.Line != planned.Line {
		return fmt.Errorf("its data is now of version %s", own.Line)
	}
	own.Line, own.Extensions, own.Port, own.StandsFor = planned.Line, planned.Extensions, planned.Port, planned.StandsFor
	programs, _ := own.Programs()
	if err := programs.Use(home.Root); err != nil {
		return err
	}
	dialect := privateDialects[own.Entry.ID]
	if err := own.Start(ctx, dialect.input(accounts)); err != nil || own.Accounts == digestOf(accounts, own.Extensions) {
		return err
	}
	if err := dialect.provide(ctx, own, accounts); err != nil {
		return err
	}
	own.Accounts = digestOf(accounts, own.Extensions)
	return own.Save()
}
