// Package server says whether the servers that a project needs are running.
//
// It contacts only loopback and Unix sockets. A check sends only the fixed bytes of the catalog's greetings.
package server

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/instance"
	"prereq/internal/need"
)

// Machine is where servers are looked for.
type Machine struct {
	Platform host.Platform
	// Root is the project, whose executables are never run.
	Root string
}

// FindAll greets the servers side by side.
func (m Machine) FindAll(ctx context.Context, servers []need.ServerNeed) []need.ServerFinding {
	findings := make([]need.ServerFinding, len(servers))
	var finding sync.WaitGroup
	for i, s := range servers {
		finding.Go(func() { findings[i] = need.ServerFinding{ServerNeed: s, Status: m.Find(ctx, s)} })
	}
	finding.Wait()
	return findings
}

// Find returns the state of one server.
func (m Machine) Find(ctx context.Context, s need.ServerNeed) need.Status {
	switch {
	case s.StartedBy != "":
		return need.Status{State: need.Unverified, Note: s.StartedBy + " starts it with the project"}
	case s.InContainers && s.Compose == nil:
		return need.Status{State: need.Unknown, Reason: need.NotFound, NextAction: advice.Do(ToStart(s))}
	case s.InContainers:
		return m.findContainer(ctx, s)
	case !s.IsLocal():
		return need.Status{State: need.Unverified, Note: "on another machine, which prereq does not contact"}
	}
	status := need.Status{State: need.Unknown}
	if own, isOwn := instance.Open(m.Platform, m.Root).Serving(s); isOwn && !own.Runs() || !isOwn && m.OtherCheckout(s) != "" {
		status.Reason, status.NextAction = need.NotRunning, advice.Do(ToStart(s))
		return status
	}
	switch m.greet(ctx, s) {
	case answered:
		status.State, status.OnPath = need.Present, true
	case accepted:
		status.State, status.Note = need.Unverified, "a program has the port, but prereq speaks no TLS to it"
	case foreign:
		status.Reason = need.WrongProgram
		status.NextAction = advice.New("Another program answers at %s. Stop it, or %s, then run `%s`.", s.Where(), changePort(s), ToStart(s))
	case silent:
		status.Reason = need.TimedOut
		status.NextAction = advice.New("A program accepts connections at %s and does not answer. Let it finish starting, or restart it, then run `%s`.",
			s.Where(), advice.To(advice.Check, s.ID))
	default:
		status.Reason, status.NextAction = need.NotFound, advice.Do(ToStart(s))
		byCompose := s.Compose != nil && len(m.engines()) > 0
		if byCompose || m.Installed(s) {
			status.Reason = need.NotRunning
		}
	}
	return status
}

// OtherCheckout returns the root of the checkout whose private server runs at an address, or "".
func (m Machine) OtherCheckout(s need.ServerNeed) string {
	for _, other := range instance.Open(m.Platform, m.Root).Others() {
		if other.Port == s.Port && s.Socket == "" && other.Runs() {
			return other.Home.Root
		}
	}
	return ""
}

// ToStart is the action that starts a server.
func ToStart(s need.ServerNeed) advice.Action { return advice.To(advice.Start, s.Entry().ID) }

func changePort(s need.ServerNeed) string {
	if s.Origin.Key == "" {
		return "give the project another port"
	}
	return "change " + s.Origin.String()
}

// Installed reports whether the machine has the server's program, or a service for it.
func (m Machine) Installed(s need.ServerNeed) bool {
	return m.HasDaemon(s.Entry()) || slices.ContainsFunc(s.Entry().AllServiceNames(), m.hasAnyService)
}

// HasDaemon reports whether one of a server's programs is on PATH, or in its usual place.
func (m Machine) HasDaemon(entry catalog.Server) bool {
	isThere := func(program string) bool {
		if strings.Contains(program, "/") {
			matches, _ := filepath.Glob(m.Platform.System(program))
			return len(matches) > 0
		}
		_, found := m.Platform.LookPathOr(program, m.Root, m.Platform.System("/usr/sbin"))
		return found
	}
	return slices.ContainsFunc(entry.Programs, isThere)
}
