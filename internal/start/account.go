package start

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
)

// What the SQL prints, so that its result can be told without reading a server's own words.
const (
	createdMark      = "prereq:created"
	foreignOwnerMark = "prereq:foreign-owner"
	keptRoleMark     = "prereq:kept-role"
	// doneMark comes after all that is created, and before the trial login.
	doneMark = "prereq:done"
)

// account is a role and a database to create on the system's own server, where they are missing.
type account struct {
	need.Account
	server need.ServerNeed
	// service is the name of the server's service, which tells its build.
	service string
	// isOwn is true when the role is for this user, since the settings name none.
	isOwn bool
}

// dialect is one server's way of creating an account.
type dialect struct {
	steps func(*planner, account) []*gate.Step
	// setPassword and grant say what an administrator would do to a role and to a database that were there.
	setPassword, grant func(*planner, account) string
}

func dialectOf(s need.ServerNeed) (dialect, bool) {
	switch s.Entry().ID {
	case "postgresql":
		return dialect{(*planner).postgreSQLSteps, (*planner).postgreSQLPassword, (*planner).postgreSQLGrant}, true
	case "mysql":
		return dialect{(*planner).mySQLSteps, (*planner).mySQLPassword, (*planner).mySQLGrant}, true
	}
	return dialect{}, false
}

// planAccountOfRunning leaves alone a server that is not the system's own, such as a container.
// Whether an account exists cannot be seen without logging in, so one that prereq has seen to is planned again only on request.
func (p *planner) planAccountOfRunning(s need.ServerNeed) {
	services, hasServices := p.serviceManager()
	if _, hasSocket := p.machine.SystemSocket(s); !hasServices || !hasSocket || s.InContainers {
		return
	}
	name, isSystems := p.defined(services, s.Entry().ServiceNames(p.SystemManager())...)
	if _, err := os.Stat(p.receipt(p.newAccount(s, name))); isSystems && cmp.Or(err != nil, p.Named) {
		p.planAccount(s, name, "")
	}
}

func (p *planner) newAccount(s need.ServerNeed, service string) account {
	a := account{Account: s.Account, server: s, service: service, isOwn: s.Account.User == ""}
	if a.isOwn {
		a.User = p.Platform.UserName()
	}
	return a
}

// receipt is the file that says that an account has been seen to.
func (p *planner) receipt(a account) string {
	return filepath.Join(cmp.Or(p.Platform.StateDir(), host.SpareDir()), "accounts", gate.Digest(a.server.ID, a.server.Port, a.User, a.Database))
}

func (p *planner) planAccount(s need.ServerNeed, service, after string) {
	dialect, ok := dialectOf(s)
	a := p.newAccount(s, service)
	// Homebrew's servers run as this user, who has an account already.
	hasOwn := a.isOwn && a.Database == "" && p.SystemManager() == catalog.Brew
	if !ok || hasOwn {
		return
	}
	id, name, again := s.ID+need.AccountSuffix, s.Name+" account", p.again(s.Entry().ID)
	if isUnfit(a.Account) {
		p.settled = append(p.settled, install.Settle(id, name, install.NeedsMapping, p.adviceOnUnfit(s)))
		return
	}
	why := "the settings name no role, so the client logs in as this user"
	if a.Origin.Key != "" {
		why = a.Origin.String() + " names it"
	}
	p.jobs = append(p.jobs, install.Job{
		Item: install.Item{
			ID: id, Name: name, Description: a.summary(), WhyNeeded: why, NeedsTrust: a.Origin.Key != "" || a.Password.Reveal() != "",
			Notes: []string{"A role or a database that is there already is left as it is."},
		},
		Scope: install.System, Manager: install.NoManager, Steps: dialect.steps(p, a), After: after, Again: again,
		Question: "Create " + a.summary() + "?",
		Finish: func(_ context.Context, result install.Result, outcome gate.Outcome) install.Result {
			return p.judgeAccount(a, dialect, result, outcome)
		},
	})
}

func isUnfit(a need.Account) bool {
	return !isName(a.User) || !isName(a.Database) || strings.ContainsFunc(a.Password.Reveal(), unicode.IsControl)
}

func (p *planner) adviceOnUnfit(s need.ServerNeed) advice.Advice {
	return advice.New("The account near %s has a control character or too long a name. Mend that, then run: %s", s.Account.Origin, p.again(s.Entry().ID))
}

func isName(name string) bool {
	const longest = 63
	return len(name) <= longest && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

func (a account) summary() string {
	if a.Database == "" {
		return fmt.Sprintf("the role %q", a.User)
	}
	return fmt.Sprintf("the role %q and the database %q", a.User, a.Database)
}

// shownSQL stands for the SQL in a plan and in its digest. It holds all that the SQL is made of, but for the password.
func (a account) shownSQL(rights string) string {
	text := fmt.Sprintf("SQL that creates, where missing, the role %q (%s)", a.User, rights)
	if a.Password.Reveal() != "" {
		text += " with the password of " + a.PasswordOrigin.String()
	}
	if a.Database != "" {
		text += fmt.Sprintf(", and its database %q", a.Database)
	}
	return text
}

func (p *planner) judgeAccount(a account, dialect dialect, result install.Result, outcome gate.Outcome) install.Result {
	said := func(mark string) bool { return strings.Contains(outcome.Earlier+outcome.Output, mark) }
	again, loginFailed := p.again(a.server.Entry().ID), outcome.Failed != nil && said(doneMark)
	result.Output = withoutMarks(result.Output)
	switch {
	case outcome.Exit.Cancelled:
	case loginFailed && a.Password.Reveal() == "":
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The server wants a password, and the settings near %s have none. Name a new user and a password there, then run: %s",
			cmp.Or(a.Origin, a.server.Origin), again)
	case said(foreignOwnerMark):
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The database %q was there already, and prereq alters none. If %q is to have it, %s. Or name another database near %s, and run: %s",
			a.Database, a.User, dialect.grant(p, a), a.Origin, again)
	case loginFailed && said(keptRoleMark):
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The role %q was there already with another password or none, and prereq alters no role. To give it the one of %s, %s. Or name a new user and database there. Then run: %s",
			a.User, a.PasswordOrigin, dialect.setPassword(p, a), again)
	case loginFailed:
		result.Status, result.NextAction = install.VerificationFailed, advice.New("The server refuses the login. Mend what the output names, then run: %s", again)
	case result.Status == install.PermissionDenied:
		result.NextAction = advice.New("Have an administrator create %s. Or, in a terminal where sudo works, run: %s", a.summary(), again)
	case outcome.Failed == nil:
		if !said(createdMark) {
			result.Status, result.Scope = install.AlreadyPresent, install.NoScope
		}
		_ = host.WriteFile(p.receipt(a), nil, 0o600) // without it the next plan only asks again
	}
	return result
}

func withoutMarks(output string) string {
	var kept []string
	for line := range strings.SplitSeq(output, "\n") {
		if !strings.HasPrefix(line, "prereq:") {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// client returns a server's client program, which Homebrew may keep off PATH.
func (p *planner) client(a account, name string) string {
	if folder, ok := p.machine.Formula(a.service); ok && p.SystemManager() == catalog.Brew {
		return filepath.Join(folder, "bin", name)
	}
	return name
}

// triesLogin is true where the project logs in over TCP. By a socket it would be this user, and not the administrator, who has to try.
func (a account) triesLogin() bool { return a.ByTCP && a.server.Socket == "" }

// loopbackHost is the project's host as a name that no resolver can send elsewhere.
func (a account) loopbackHost() string { return a.server.Loopback()[0].String() }
