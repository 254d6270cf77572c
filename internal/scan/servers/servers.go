// Package servers works out which databases and the like a project needs running, and where it looks for them.
//
// It gathers signs from the development settings, the dependencies, Compose files, CI and the set-up guide. It then judges which servers
// the default settings use: one relational database at most for each project, and none when that is an embedded one.
package servers

import (
	"cmp"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// mostProjects bounds the work in a monorepo. Folders come parents first, so its top is always read.
const mostProjects = 1_000

// signs is all that the files say about servers.
type signs struct {
	byServer    map[string]*serverSigns
	connections []connection
	// inModules holds the addresses in the code that opens the database.
	inModules []connection
	// fileVariables holds the variables of the projects' env files.
	fileVariables []setting
	// embedsDatabase is true when a dependency is an embedded database.
	embedsDatabase bool
	// listsEveryServer is true for Laravel, whose sample has an address for each server that a project could use.
	listsEveryServer bool
	// inContainers is true for a project that is developed in containers, whose Compose file says what it runs with.
	inContainers bool
}

// serverSigns is what is known of one server, besides the settings.
type serverSigns struct {
	drivers, neededBy, aspire, inCI, inGuide []need.Evidence
	containers                               []container
	// images are those that CI runs, and extensions the keys of those that a dependency calls for.
	images, extensions []string
	// switchedOff is true when a setting says so, and commentedOut when a sample offers its address in a comment.
	switchedOff, commentedOut bool
}

// Reader finds the servers, once all the other readers have said which folders are projects.
func Reader() project.Reader {
	return project.Reader{Read: func(root *project.Folder) { root.FindServers(find) }}
}

func find(folders []*project.Folder) []need.ServerNeed {
	s := gather(folders)
	var servers []need.ServerNeed
	verdict := s.judge()
	for _, entry := range catalog.Servers() {
		servers = append(servers, verdict.describe(entry))
	}
	slices.SortStableFunc(servers, func(a, b need.ServerNeed) int { return falseFirst(a.Level != need.Required, b.Level != need.Required) })
	return servers
}

func gather(folders []*project.Folder) *signs {
	s := &signs{byServer: map[string]*serverSigns{}, inContainers: folders[0].Route() == project.InContainers}
	environments, projects := map[*project.Folder]*variables{}, 0
	for _, d := range folders {
		v := environments[d.Parent]
		isTop := d.Parent == nil || d.IsService() || d.Workspace
		if isTop && projects == mostProjects {
			d.PastLimit(need.Place{File: d.Path}, mostProjects, "projects to search for servers")
			break
		} else if isTop {
			projects++
			v = s.readProject(d, v)
		}
		environments[d] = v
		s.readSettingsFiles(d, v, isTop)
		s.readFrameworks(d)
	}
	if len(s.byServer) > 0 {
		s.readWorkflows(folders[0])
		s.readGuide(folders[0])
		s.readModules(folders)
	}
	found, _ := connections(environments[folders[0]].standard())
	s.add(folders[0], fromStandardVariable, found...)
	slices.SortStableFunc(s.connections, func(a, b connection) int { return cmp.Compare(a.rank, b.rank) })
	return s
}

// readProject reads what lies at the top of a project, and returns its environment.
func (s *signs) readProject(d *project.Folder, outer *variables) *variables {
	v := &variables{getenv: d.Getenv(), own: map[string]setting{}, outer: outer}
	ownFiles := map[string]bool{}
	// The folders for development are side folders, which are not among those given.
	aside := []*project.Folder{d.Sub("dev"), d.Sub(".config")}
	for _, holder := range append(aside, d) {
		for _, name := range envFilesOf(holder) {
			v.lay(holder.SourceFile(name))
			ownFiles[holder.File(name)] = holder.Ignored(name) && !parseFileName(name).isSample
		}
	}
	s.fileVariables = append(s.fileVariables, v.settings()...)
	found, off := connections(v.settings())
	for _, c := range found {
		switch file := cmp.Or(c.address.Origin, c.mention).File; {
		case file == "":
			s.add(d, fromEnvironment, c)
		case ownFiles[file]:
			s.add(d, fromOwnFile, c)
		default:
			s.add(d, fromEnvFile, c)
		}
	}
	s.switchOff(off)
	for _, name := range v.commentedOut {
		if f, before := split(words(name)); f == hostField && serverNamed(before) != "" {
			s.of(serverNamed(before)).commentedOut = true
		}
	}
	for _, holder := range aside {
		if holder != nil {
			s.readSettingsFiles(holder, v, true)
		}
	}
	s.listsEveryServer = s.listsEveryServer || d.Has("artisan")
	s.readDependencies(d)
	s.readCompose(d, v)
	return v
}

func envFilesOf(d *project.Folder) []string {
	if d == nil {
		return nil
	}
	return envFiles(d)
}

func (s *signs) readSettingsFiles(d *project.Folder, v *variables, isTop bool) {
	const mostFiles = 100
	for _, f := range project.AtMost(d, mostFiles, "settings files", settingsFiles(d, isTop)) {
		settings, whole := readSettings(d.SourceFile(f.name), syntaxes[f.extension], v, f.topic())
		if !whole {
			d.PastLimit(d.At(f.name), mostSettings, "settings")
		}
		found, off := connections(inUse(settings, f))
		for i := range found {
			found[i].inCode = programs.Has(f.extension) && !f.isSample
		}
		s.add(d, f.rank(d), found...)
		s.switchOff(off)
	}
}

func (s *signs) add(d *project.Folder, r rank, found ...connection) {
	for _, c := range found {
		c.owner, c.rank = cmp.Or(d.Owner(), d.Root()), r
		s.connections = append(s.connections, c)
	}
}

func (s *signs) switchOff(ids []string) {
	for _, id := range ids {
		s.of(id).switchedOff = true
	}
}

func (s *signs) of(id string) *serverSigns {
	if s.byServer[id] == nil {
		s.byServer[id] = &serverSigns{}
	}
	return s.byServer[id]
}

// settingsFor returns the project's own connections to a server, best first.
func (s *signs) settingsFor(id string) []connection {
	return slices.DeleteFunc(slices.Clone(s.connections), func(c connection) bool { return c.server != id || c.rank == fromStandardVariable })
}

// startsByDefault reports whether a plain `compose up` of a development file starts the server.
func (s *serverSigns) startsByDefault() bool {
	return slices.ContainsFunc(s.containers, func(c container) bool { return !c.onDemand })
}
