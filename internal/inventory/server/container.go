package server

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory"
	"prereq/internal/need"
)

// engines returns the paths of the container engines' command lines.
func (m Machine) engines() []string {
	var paths []string
	for _, name := range []string{"docker", "podman"} {
		if path, ok := m.Platform.LookPath(name, m.Root); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// findContainer judges a server that only the project's containers reach, by the labels that Compose gives its container.
func (m Machine) findContainer(ctx context.Context, s need.ServerNeed) need.Status {
	platform := m.Platform.Outside(m.Root).WithCleanPath(m.Root)
	if inventory.AnyEngineIsRemote(platform) {
		return need.Status{State: need.Unverified, Note: "its container engine is on another machine, which prereq does not contact"}
	}
	status := need.Status{State: need.Unknown, Reason: need.NotFound, NextAction: advice.Do(ToStart(s))}
	folder := filepath.Dir(filepath.Join(m.Root, filepath.FromSlash(s.Compose.File)))
	for _, engine := range m.engines() {
		const listTime = 5 * time.Second
		output, err := host.Capture(ctx, host.Command{
			Argv: []string{
				engine, "ps", "--format", "{{.Status}}",
				"--filter", "label=com.docker.compose.service=" + s.Compose.Service,
				"--filter", "label=com.docker.compose.project.working_dir=" + folder,
			},
			Dir: gate.Elsewhere(m.Root), Env: platform.Env, Timeout: listTime,
		}, longestReply)
		switch state := output.Stdout; {
		case err != nil || !output.OK() || !strings.HasPrefix(state, "Up"):
			status.Reason = need.NotRunning
		case strings.Contains(state, "starting)") || strings.Contains(state, "unhealthy)") || strings.Contains(state, "Paused)"):
			status.Reason, status.Note = need.NotRunning, "its container is up, but not healthy"
			return status
		default:
			return need.Status{State: need.Present, OnPath: true, Note: "its container is up"}
		}
	}
	return status
}

// ServiceRuns reports whether the project's own Compose service for a server is up.
func (m Machine) ServiceRuns(ctx context.Context, s need.ServerNeed) bool {
	return s.Compose != nil && m.findContainer(ctx, s).State == need.Present
}
