package install

import (
	"maps"
	"time"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// Preferences are what the user said ahead of the plan.
type Preferences struct {
	// Manager overrides the system's package manager.
	Manager Manager
	// Scope decides between mise and system packages where both would do.
	Scope Scope
	// As classifies every name, and Classes single ones.
	As      catalog.Class
	Classes map[string]catalog.Class
	// Picks holds the package that was chosen for an id that several have.
	Picks map[string]string
	// Host is the NixOS host to validate. HostOnly asks for that host's own file.
	Host     string
	HostOnly bool
	// Build validates a NixOS edit by building, and Refresh updates pacman's database first.
	Build, Refresh bool
	// FetchList downloads the file list although no want waits for it. Fresh is true just after the index was updated.
	FetchList, Fresh bool
	// WithoutList plans as if there were no file list to be had, since its download has just failed.
	WithoutList bool
	// Avoid holds, by id, the providers that have failed to get it.
	Avoid map[string][]Manager
	// ForSetup is true when the installs are for a project's environment, and need not reach the user's own shell.
	ForSetup bool
	// AtTerminal is true when somebody could type sudo's password.
	AtTerminal bool
}

// Answered returns the preferences with the answer to a question. "" is no answer.
func (p Preferences) Answered(question Question, answer string) Preferences {
	switch {
	case answer == "":
	case question.Which == WhichHost:
		p.Host = answer
	case question.Which == WhichClass:
		p.Classes = withEntry(p.Classes, question.Name, catalog.Class(answer))
	default:
		p.Picks = withEntry(p.Picks, question.Name, answer)
	}
	return p
}

func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	extended := map[string]V{key: value}
	maps.Copy(extended, entries)
	return extended
}

// Setting is the machine and the project that a plan is for.
type Setting struct {
	Preferences
	// Platform's PATH holds nothing of the project's.
	Platform  host.Platform
	Root, Dir string
	// Day is the date of the checkout's commit. Without one it is today for a setup, and else zero.
	Day func() time.Time
	// Mise and NPM are what the search found for those two providers.
	Mise, NPM need.Status
	// Index and Providers are made anew for each plan.
	Index     Index
	Providers []Provider
	// Origin is the request that the plan answers. Advice asks again by way of it.
	Origin advice.Action
}

// DayFor is the date by which to choose a want's version. It is zero for what the user typed, who expects the newest.
func (s Setting) DayFor(w Want) time.Time {
	if s.Day == nil || w.Typed && !s.ForSetup {
		return time.Time{}
	}
	return s.Day()
}

// Has reports whether a program is on PATH.
func (s Setting) Has(program string) bool {
	_, ok := s.Platform.LookPath(program, s.Root)
	return ok
}

// SystemManager is the manager that system packages go through, or NoManager.
func (s Setting) SystemManager() Manager {
	if s.Manager != "" {
		return s.Manager
	}
	switch name, ok := manager.Detect(s.Platform); {
	case !ok:
		return NoManager
	case name == catalog.Nixpkgs:
		return NixOSConfig
	default:
		return name
	}
}

// ManagerMachine is the machine as a package manager sees it.
func (s Setting) ManagerMachine() manager.Machine {
	return manager.Machine{Platform: s.Platform, Root: s.Root, AtTerminal: s.AtTerminal, Refresh: s.Refresh, Fresh: s.Fresh}
}

// Target is where system packages are looked up.
func (s Setting) Target() resolve.Target {
	if system := s.SystemManager(); system != NixOSConfig {
		return manager.Target(system, s.ManagerMachine())
	}
	return resolve.Target{Manager: catalog.Nixpkgs}
}

// SystemManagers returns the values that --manager takes.
func SystemManagers() []Manager { return append(manager.Names(), NixOSConfig) }

// NamesOf is the manager under which the catalog and the hints list a manager's packages.
func NamesOf(manager Manager) Manager {
	if manager == NixOSConfig {
		return catalog.Nixpkgs
	}
	return manager.Source()
}
