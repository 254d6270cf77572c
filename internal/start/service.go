package start

import (
	"os"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory/server"
)

// serviceManager is what keeps this machine's daemons running.
type serviceManager struct {
	definitions server.Definitions
	start       func(name string) *gate.Step
	// status is the command that tells why a service is not running, with %s for its name.
	status string
}

// serviceManager returns the one that runs the services of the system's packages.
func (p *planner) serviceManager() (serviceManager, bool) {
	if p.SystemManager() == catalog.Brew {
		// `start` would also register it for each login.
		return serviceManager{server.BrewFormulae, func(name string) *gate.Step { return asUser("brew", "services", "run", name) }, "brew services info %s"}, true
	}
	return p.initSystem()
}

func (p *planner) initSystem() (serviceManager, bool) {
	if p.Platform.OS != host.Linux {
		return serviceManager{}, false
	}
	if _, err := os.Stat(p.Platform.System("/run/systemd/system")); err == nil {
		return serviceManager{server.SystemdUnits, func(name string) *gate.Step { return p.asRoot("systemctl", "start", name) }, "systemctl status %s"}, true
	}
	if program, ok := p.adminProgram("rc-service"); ok {
		return serviceManager{server.InitScripts, func(name string) *gate.Step { return p.asRoot(program, name, "start") }, "rc-service %s status"}, true
	}
	// Only Debian's family still packages init scripts. Some leave their daemon in the caller's process group, which ends with the step.
	if program, ok := p.adminProgram("service"); ok && p.SystemManager() == catalog.Apt {
		return serviceManager{server.InitScripts, func(name string) *gate.Step { return p.asRoot("setsid", "--wait", program, name, "start") }, "service %s status"}, true
	}
	return serviceManager{}, false
}

// adminProgram finds a program that a user's PATH may lack, and returns it as a command has to name it.
func (p *planner) adminProgram(name string) (string, bool) {
	if _, onPath := p.Platform.LookPath(name, p.Root); onPath {
		return name, true
	}
	return p.Platform.LookPathOr(name, p.Root, p.Platform.System("/usr/sbin"), p.Platform.System("/sbin"))
}

// installedService returns the service of a server. Debian's postgresql-common brings one with no daemon behind it.
func (p *planner) installedService(services serviceManager, entry catalog.Server) (string, bool) {
	name, isDefined := p.defined(services, entry.ServiceNames(p.SystemManager())...)
	return name, isDefined && (p.SystemManager() != catalog.Apt || p.machine.HasDaemon(entry))
}

// defined returns the first of the names that the manager has a service for.
func (p *planner) defined(services serviceManager, names ...string) (string, bool) {
	i := slices.IndexFunc(names, func(name string) bool { return p.machine.HasService(services.definitions, name) })
	if i < 0 {
		return "", false
	}
	return names[i], true
}
