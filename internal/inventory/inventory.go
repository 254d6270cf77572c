// Package inventory finds what the machine has, without running anything of the project's.
package inventory

import (
	"cmp"
	"context"
	"sync"

	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/store"
)

// Request is a search for some needs on behalf of a project.
type Request struct {
	Platform host.Platform
	// Root is the project, inside which nothing is run. Dir is the folder whose pins a shim would follow.
	Root, Dir string
	Needs     []need.Need
	// Recheck ignores the version cache, and NoShell skips the login shell.
	Recheck, NoShell bool
	// Container is the engine that the user chose, and ProjectContainer the one that the project calls: docker, podman or "".
	Container, ProjectContainer string
	// SpareEngine leaves a container engine unasked where the project can do without it, since its answer can take seconds.
	SpareEngine bool
	// FirstDirs are searched before PATH. A copy that is only there is not on PATH.
	FirstDirs []string
	// LastDirs, which may be nil, gives the project's folders of installed programs. A tool that comes with another may be there.
	LastDirs func() []string
	// Installed asks the system's package database. It is nil where there is none.
	Installed func(ctx context.Context, name string) (version string, ok bool)
}

// Result is what a search found.
type Result struct {
	// Findings has one entry for each need, in the same order.
	Findings     []need.Finding
	Orchestrator *need.Orchestrator
	Browser      *need.Browser
	// HiddenDirs are the folders to put before PATH so that the hidden copies are the ones that run.
	HiddenDirs []string
}

// search is the state of one call of Search.
type search struct {
	Request
	ctx context.Context
	// here is this process's environment. login is the login shell's, or nil when that gave none.
	here  *view
	login func() loginAnswer
	// inOrder holds each need's answer, and answers holds them by id, so that one need can wait for another.
	inOrder  []func() answer
	answers  map[string]func() answer
	examined memo[string, toolCopy]
	// slots bounds the probes that run at once.
	slots          chan struct{}
	containers     func() containerChoice
	browser        func() browserChoice
	libraryFolders func() libraryFolders
	developerTools func() bool
	usedEntries    func() []store.Entry
	phpExtensions  func() (php string, names []string)
}

// answer is a finding, with the copy that the project should run.
type answer struct {
	need.Status
	parts  []need.Part
	chosen toolCopy
	// name and provider are set where the machine decides which of several tools meets the need.
	name, provider string
}

const mostProbes = 16

// Search looks for every need. It is bounded in time, and safe to call concurrently.
func Search(ctx context.Context, request Request) Result { return newSearch(ctx, request).result() }

func (s *search) result() Result {
	var running sync.WaitGroup
	for _, answer := range s.inOrder {
		running.Go(func() { answer() })
	}
	running.Wait()

	result := Result{Findings: make([]need.Finding, len(s.Needs))}
	var chosen []toolCopy
	for i, n := range s.Needs {
		answer := s.inOrder[i]()
		result.Findings[i] = need.Finding{Need: n, Status: answer.Status, Provider: answer.provider, Parts: answer.parts}
		result.Findings[i].Name = cmp.Or(answer.name, n.Name)
		if answer.chosen.path != "" {
			chosen = append(chosen, answer.chosen)
		}
		switch n.Kind {
		case need.ContainerEngine, need.Compose:
			result.Orchestrator = s.containers().orchestrator()
		case need.WebBrowser:
			result.Browser = new(s.browser().Browser)
		}
	}
	result.HiddenDirs = hiddenDirs(s.Platform, chosen)
	return result
}

func newSearch(ctx context.Context, request Request) *search {
	s := &search{Request: request, ctx: ctx, answers: map[string]func() answer{}, slots: make(chan struct{}, mostProbes)}
	s.here = s.newView(request.Platform, "")
	s.login = sync.OnceValue(s.askLoginShell)
	s.containers = sync.OnceValue(s.chooseContainers)
	s.browser = sync.OnceValue(s.chooseBrowser)
	s.libraryFolders = sync.OnceValue(s.listLibraryFolders)
	s.usedEntries = sync.OnceValue(s.listUsedEntries)
	s.developerTools = sync.OnceValue(s.hasDeveloperTools)
	s.phpExtensions = sync.OnceValues(s.listPHPExtensions)
	for _, n := range request.Needs {
		found := sync.OnceValue(func() answer { return s.find(n) })
		s.inOrder = append(s.inOrder, found)
		if n.Exact == nil {
			s.answers[n.ID] = found
		}
	}
	return s
}

// eachDemand answers for a need whose sub-projects may ask for different versions. The worst answer stands for all.
func eachDemand(n need.Need, find func(need.Demand) answer) answer {
	demands := n.Demands()
	if len(demands) == 1 {
		return find(demands[0])
	}
	var whole answer
	served := false
	for i, demand := range demands {
		part := find(demand)
		whole.parts = append(whole.parts, need.Part{Services: demand.Services, Constraints: demand.Constraints, Status: part.Status})
		if i == 0 || severity(part.Status) > severity(whole.Status) {
			whole.Status = part.Status
		}
		// One PATH cannot serve them all: leave it alone if it serves any.
		if isBetter := !served || part.OnPath; part.State == need.Present && isBetter {
			whole.chosen, served = part.chosen, true
		}
	}
	return whole
}

func severity(status need.Status) int {
	switch {
	case status.State == need.Unknown:
		return 3
	case status.State == need.Mismatch:
		return 2
	case status.Hidden():
		return 1
	}
	return 0
}

// memo computes each key's value once, however many goroutines ask.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() V)()
}
