package project

import (
	"slices"

	"prereq/internal/need"
)

// Route is how a project is meant to be developed.
type Route int

// The routes.
const (
	// Native is with the machine's own toolchains. It is assumed where nothing says otherwise.
	Native Route = iota
	// InContainers is with the toolchains in containers too, or at least one of them.
	InContainers
)

// Route returns the whole project's route. It is known once the set-up guide has been read.
func (d *Folder) Route() Route { return *PerScan[Route](d) }

// OnHost reports whether the scan was asked for the native route.
func (d *Folder) OnHost() bool { return d.scan.source.OnHost }

// TakeRoute records the whole project's route.
func (d *Folder) TakeRoute(route Route) { *PerScan[Route](d) = route }

// MoveIntoContainers lowers what the manifests require, since an image supplies it, except for the facts that stay on this machine.
// Only the runtimes keep a row, since an editor has use for them.
func (d *Folder) MoveIntoContainers(stays func(*Fact) bool) {
	for _, f := range d.scan.facts {
		inScript := f.incidental && f.Level == need.Required && !IsContainerTool(f.ID)
		builds := f.fromManifest || inScript
		if builds && f.Set == need.Run && !stays(f) {
			isRuntime := f.Folder.Is(f.ID)
			f.Level, f.ConstraintOnly = need.Recommended, f.ConstraintOnly || !isRuntime
		}
	}
}

// Facts returns what the readers have recorded so far about a need, anywhere in the project.
func (d *Folder) Facts(id string) []*Fact {
	var found []*Fact
	for _, f := range d.scan.facts {
		if f.ID == id {
			found = append(found, f)
		}
	}
	return found
}

// Supplied reports whether a wrapper or a development dependency brings a tool.
func (d *Folder) Supplied(id string) bool { return d.scan.supplied[id] }

// Runtimes returns the ids of the runtimes and build tools that the folder's projects are written for.
func (d *Folder) Runtimes() []string { return slices.Clone(d.projects) }

// MainProjects returns the services that are no side projects, as far as the readers have found out.
func (d *Folder) MainProjects() []*Folder {
	l, root := &layout{main: map[*Folder]bool{}}, d.Root()
	l.markMain(root, root, nil)
	var found []*Folder
	for service := range root.Tree() {
		if service.IsService() && l.main[service] {
			found = append(found, service)
		}
	}
	return found
}
