package start

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/install"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// servicePatience is short, since a service manager returns when its daemon is about ready.
const servicePatience = 30 * time.Second

// planSystem starts a server as a service of this machine, and first installs its package where that is needed.
func (p *planner) planSystem(ctx context.Context, s need.ServerNeed) {
	entry, source := s.Entry(), p.SystemManager()
	services, hasServices := p.serviceManager()
	name, installed := "", false
	if hasServices {
		name, installed = p.installedService(services, entry)
	}
	if obstacle := p.obstacle(s, hasServices, installed); !obstacle.IsZero() {
		p.settle(s, install.NeedsMapping, "", obstacle)
		return
	}
	if !installed {
		name = entry.ServiceNames(source)[0]
	}
	look := fmt.Sprintf("See what `%s` says", fmt.Sprintf(services.status, name))
	if s.Port != entry.Port || s.Socket != "" {
		look = fmt.Sprintf("Its own port is %d unless it was set otherwise: make it agree with %s", entry.Port, s.Origin)
	}
	job := p.serverJob(s, servicePatience, look)
	if !installed {
		system, _ := manager.Open(source, p.ManagerMachine())
		job.Manager, job.Packages, job.Question = source, entry.Packages.For(source), "Install and start "+s.Name+"?"
		job.Steps = append(p.shared(system.Repair()), p.shared(system.Install(ctx, job.Packages)...)...)
	}
	if confine := entry.Confine[source.Source()]; confine != "" && !installed {
		job.Steps = slices.Insert(job.Steps, 0, p.asRoot("sh", "-c", confine))
	} else if slices.Contains(entry.OpenUnder, source.Source()) {
		job.NeedsTrust = !p.Named
		job.Notes = append(job.Notes, "Unless it was set otherwise, it listens on every address: other machines can reach it.")
	}
	if firstRun := entry.FirstRunFor(source); firstRun != "" && name == entry.ServiceNames(source)[0] {
		job.Steps = append(job.Steps, p.asRoot("sh", "-c", firstRun))
	}
	job.Steps = append(job.Steps, services.start(name))
	if _, getsAccount := dialectOf(s); !getsAccount {
		job = tryingLogin(job, s, "Give it that account, or take it out of the settings.")
	}
	p.jobs = append(p.jobs, job)
	p.planAccount(s, name, s.ID)
}

// systemSuits reports whether the system's server is installed already, and could take the project's login.
func (p *planner) systemSuits(ctx context.Context, s need.ServerNeed) bool {
	services, hasServices := p.serviceManager()
	if p.Scope == install.System {
		return true
	} else if !hasServices || p.Scope == install.Private {
		return false
	}
	_, installed := p.installedService(services, s.Entry())
	system, _ := manager.Open(p.SystemManager(), p.ManagerMachine())
	// prereq alters no account that is there, and gives none an empty password.
	isBarred := s.Entry().Relational && s.Account.ByTCP && (s.Account.User == "postgres" || s.Account.User == "root" || s.Account.Password.Reveal() == "")
	if _, getsAccount := dialectOf(s); !getsAccount {
		isBarred = s.Account.Password.Reveal() != "" && s.Account.User != "guest"
	}
	return installed && !isBarred && !s.InContainers && s.Port == s.Entry().Port && len(s.Extensions) == 0 && system.Permitted(ctx)
}

// obstacle says why the system cannot run a server for the project, and what to do instead.
func (p *planner) obstacle(s need.ServerNeed, hasServices, installed bool) advice.Advice {
	entry, source, again := s.Entry(), p.SystemManager(), p.again(s.Entry().ID)
	var why string
	switch {
	case s.InContainers && s.Compose == nil:
		return advice.New("%s names the host %s, which only containers reach. Set it to localhost in your own settings, and run: %s", s.Origin, s.Host, again)
	case s.InContainers:
		return advice.New("%s names the host %s, which only the project's containers reach. %s Or set it to localhost in your own settings, and run: %s",
			s.Origin, s.Host, p.getContainers(s), again)
	case installed:
		return advice.Advice{}
	case source == install.NixOSConfig && entry.NixOS != "":
		why = fmt.Sprintf("On NixOS a server belongs in the configuration: add `%s` and rebuild.", entry.NixOS)
	case len(entry.Packages.For(source)) == 0 && p.machine.Installed(s):
		why = "It is installed, but not as a service: start it as you usually do."
	case len(entry.Packages.For(source)) == 0:
		why = fmt.Sprintf("prereq knows no package of %s for this system.", s.Name)
	case !hasServices:
		why = "No service manager runs here."
	case s.Port != entry.Port:
		why = fmt.Sprintf("%s asks for port %d, and the system's package listens on %d: change that setting to use it.", s.Origin, s.Port, entry.Port)
	default:
		return advice.Advice{}
	}
	if s.Compose != nil {
		return advice.New("%s %s", why, p.getContainers(s))
	}
	return advice.New("%s", sentences(why, containerAdvice(s, entry.Container)))
}

// containerAdvice gives the command of a container that listens where the project looks, on loopback alone.
func containerAdvice(s need.ServerNeed, container catalog.Container) string {
	if s.Socket != "" {
		return ""
	}
	entry := s.Entry()
	argv := []string{"docker", "run", "-d", "--name", entry.ID, "-p", "127.0.0.1:" + strconv.Itoa(s.Port) + ":" + strconv.Itoa(entry.Port)}
	first := ""
	for _, variable := range container.Env {
		argv = append(argv, "-e", variable)
	}
	if unset := container.ToChoose(); len(unset) > 0 {
		first = "set " + strings.Join(unset, " and ") + ", then "
	}
	return fmt.Sprintf("For a container, %srun: %s", first, plain.Command(append(append(argv, container.Image), container.Args...)...))
}
