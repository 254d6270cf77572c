package start

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/checkout"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// containerPatience covers a database's first run in a new volume.
const containerPatience = 2 * time.Minute

// planCompose starts a server by the project's Compose service. It reports false where there is none, or nothing to run it.
func (p *planner) planCompose(ctx context.Context, s need.ServerNeed) bool {
	prefersSystem := p.Scope == install.System && !s.InContainers
	if s.Compose == nil || prefersSystem {
		return false
	}
	if p.containers == nil {
		p.containers = new(p.FindContainers(ctx, ""))
	}
	containers := *p.containers
	_, canStart := p.engineStep(containers)
	hasEngine := containers.Engine.State == need.Present || canStart
	if !hasEngine || containers.Compose.State != need.Present {
		return false
	}
	compose := append(strings.Fields(containers.ComposeCommand), composeFiles(*s.Compose)...)
	logs := plain.Command(slices.Concat(compose, []string{"logs", s.Compose.Service})...)
	dir := filepath.Join(p.Root, filepath.FromSlash(path.Dir(s.Compose.File)))
	job := p.serverJob(s, containerPatience, fmt.Sprintf("See what `%s` says in %s", logs, dir))
	if containers.Engine.State != need.Present {
		p.planEngine(containers, "it runs "+s.Name)
		job.After = containers.CLI
	}
	job.Scope, job.Dir, job.NeedsTrust = install.Local, dir, true
	job.Steps = append(p.copyEnvFile(*s.Compose), &gate.Step{Command: &gate.Command{Argv: append(compose, "up", "-d", s.Compose.Service), Dir: dir}})
	job.Notes = []string{fmt.Sprintf("%s comes from this repository, and a container can be given all of this machine. Read it first.", s.Compose.File)}
	p.jobs = append(p.jobs, tryingLogin(job, s, "Make the settings agree with the service, whose volume keeps the login that it first had."))
	return true
}

// copyEnvFile makes the .env that a service names, as setup would. It never overwrites one.
func (p *planner) copyEnvFile(service need.ComposeService) []*gate.Step {
	if !service.NamesEnvFile || service.EnvFile == "" {
		return nil
	}
	settings := path.Join(path.Dir(service.EnvFile), ".env")
	return []*gate.Step{{Task: &gate.Task{Text: plain.Command("cp", service.EnvFile, settings), Run: func(context.Context, func(string)) error {
		checkout.Open(p.Platform, p.Root).CopySample(service.EnvFile, settings) // Compose says so if it is not there
		return nil
	}}}}
}

// composeFiles names the files from their own folder. They start with "./" where they could read as an option.
func composeFiles(service need.ComposeService) []string {
	var options []string
	for _, file := range []struct{ option, name string }{{"--env-file", service.EnvFile}, {"-f", service.File}, {"-f", service.Override}} {
		if name := path.Base(file.name); strings.HasPrefix(name, "-") {
			options = append(options, file.option, "./"+name)
		} else if file.name != "" {
			options = append(options, file.option, name)
		}
	}
	return options
}

// getContainers says what stands between this machine and a server's Compose service.
func (p *planner) getContainers(s need.ServerNeed) advice.Advice {
	again := p.again(s.Entry().ID).Without("scope")
	switch c := p.containers; {
	case c == nil:
		return advice.New("To use the service in %s, run `%s`.", s.Compose.File, again)
	case c.Engine.Installable():
		return advice.New("To use the service in %s, run `%s`, then `%s`.", s.Compose.File, advice.To(advice.Install, "docker", "compose"), again)
	case c.Engine.Missing():
		return advice.New("The service in %s needs the container engine: %s", s.Compose.File, c.Engine.NextAction)
	default:
		return advice.New("The service in %s needs Compose: %s", s.Compose.File, c.Compose.NextAction)
	}
}
