package instance

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
)

// Process is the folder of something that prereq leaves running, with its log.
type Process string

const daemonName = "process.json"

func (p Process) path(name string) string { return filepath.Join(string(p), name) }

// Log is the file of its output.
func (p Process) Log() string { return p.path("log") }

// Daemon is the zero value for one that has been stopped.
func (p Process) Daemon() (d host.Daemon) {
	content, _ := os.ReadFile(p.path(daemonName))
	_ = json.Unmarshal(content, &d)
	return d
}

// Runs reports whether it is there.
func (p Process) Runs() bool { return p.Daemon().Runs() }

// Spawn starts it. The channel tells of its end.
func (p Process) Spawn(ctx context.Context, command host.Command, user *host.User) (<-chan host.Exit, error) {
	daemon, ended, err := host.Spawn(command, user, p.Log())
	if err != nil {
		return nil, err
	}
	content, _ := json.Marshal(daemon) // it is plain data
	if err := host.WriteFile(p.path(daemonName), content, 0o600); err != nil {
		daemon.Stop(ctx, "", 0) // nobody could stop it later
		return nil, err
	}
	return ended, nil
}

// Stop ends it, and all that it has started. An interrupt does not cut that short.
func (p Process) Stop(ctx context.Context, signal host.Signal, patience time.Duration) {
	p.Daemon().Stop(context.WithoutCancel(ctx), signal, patience)
	_ = host.Remove(p.path(daemonName))
}

// Application returns the process of one of the commands that start the checkout's application.
func (h Home) Application(key string) Process {
	return Process(filepath.Join(h.Dir, "application-"+gate.Digest(key)[:6]))
}

// Applications returns those that have been started and not stopped.
func (h Home) Applications() (processes []Process) {
	files, _ := filepath.Glob(filepath.Join(h.Dir, "application-*", daemonName))
	for _, file := range files {
		if h.Dir != "" {
			processes = append(processes, Process(filepath.Dir(file)))
		}
	}
	return processes
}

// StopApplication reports whether any part of it ran.
func (h Home) StopApplication(ctx context.Context) (ran bool) {
	for _, p := range h.Applications() {
		ran = ran || p.Runs()
		p.StopApplication(ctx)
	}
	return ran
}

// StopApplication is Stop with the patience that an application gets.
func (p Process) StopApplication(ctx context.Context) { p.Stop(ctx, "", 5*time.Second) }
