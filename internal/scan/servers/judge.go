package servers

import (
	"cmp"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// verdict is the signs with the databases that the projects use by default.
type verdict struct {
	*signs
	// databases holds ids, and embedded.
	databases []string
}

func (s *signs) judge() verdict {
	v := verdict{signs: s}
	if started := s.startedDatabases(); s.inContainers && len(started) == 1 {
		v.databases = started
		return v
	}
	byOwner := map[*project.Folder][]connection{}
	var owners []*project.Folder
	for _, c := range s.connections {
		if isDatabase(c.server) && c.rank != fromStandardVariable {
			if byOwner[c.owner] == nil {
				owners = append(owners, c.owner)
			}
			byOwner[c.owner] = append(byOwner[c.owner], c)
		}
	}
	for _, owner := range owners {
		// The root's settings are the whole project's.
		if id := s.chooseDatabase(byOwner[owner]); id != "" && owner.Parent == nil {
			v.databases = []string{id}
			break
		} else if id != "" {
			v.databases = append(v.databases, id)
		}
	}
	if id := s.onlyDatabase(); len(v.databases) == 0 && id != "" {
		v.databases = []string{id}
	}
	if v.uses("mongodb") {
		v.databases = slices.DeleteFunc(v.databases, s.isRivalOfMongoDB)
	}
	return v
}

// isRivalOfMongoDB reports whether only a settings file speaks for a relational database, in a project that keeps its data in MongoDB.
// It is then another choice of store, or a source that the project can read.
func (s *signs) isRivalOfMongoDB(id string) bool {
	settings := s.settingsFor(id)
	onlyInPlainFiles := len(settings) > 0 && settings[0].rank == fromFile
	return id != embedded && onlyInPlainFiles && !s.of(id).startsByDefault()
}

// chooseDatabase returns the default among one project's connections to databases, or "".
func (s *signs) chooseDatabase(all []connection) string {
	doubt := func(c connection) int {
		// A sample that names a container is written for deployment, where the project has another default.
		forContainers := c.rank > fromOwnFile && c.address.Host != "" && !c.address.IsLocal()
		return slices.Index([]bool{c.optional, c.conditional, !c.chosen, forContainers, true}, true)
	}
	best := slices.MinFunc(all, func(a, b connection) int {
		return cmp.Or(-cmp.Compare(doubt(a), doubt(b)), cmp.Compare(a.rank, b.rank))
	})
	rivals := slices.DeleteFunc(slices.Clone(all), func(c connection) bool { return c.rank != best.rank || doubt(c) != doubt(best) })
	hasEmbedded := slices.ContainsFunc(rivals, func(c connection) bool { return c.server == embedded })
	// An env file also holds the variables of the Compose file's own containers.
	server := s.of(best.server)
	forProfile := best.address.Origin.Key == "" && len(server.containers) > 0 && !server.startsByDefault()
	isOnlyOffered := best.optional
	if !best.chosen {
		isOnlyOffered = best.optional || best.inCode || forProfile
	}
	switch {
	// A program that can choose an embedded database falls back on it.
	case hasEmbedded && best.inCode:
		return embedded
	case isOnlyOffered, best.conditional && s.embedsDatabase:
		return ""
	}
	return best.server
}

// onlyDatabase is for a project whose settings choose none: the one that it has a driver for, if another sign bears that out.
func (s *signs) onlyDatabase() string {
	var driven, guided []string
	started, namesDatabase := s.startedDatabases(), len(s.settingsFor("")) > 0
	for _, entry := range catalog.Servers() {
		if entry.Relational && len(s.of(entry.ID).drivers) > 0 {
			driven = append(driven, entry.ID)
		}
		if entry.Relational && s.of(entry.ID).isGuided() {
			guided = append(guided, entry.ID)
		}
	}
	switch {
	case len(guided) == 1:
		return guided[0]
	case s.embedsDatabase:
		return embedded
	case len(started) == 1 && s.bearsOut(started[0], driven):
		return started[0]
	case len(driven) != 1:
		return ""
	}
	server := s.of(driven[0])
	underProfile := len(server.containers) > 0 && !server.startsByDefault()
	named := slices.ContainsFunc(s.settingsFor(driven[0]), func(c connection) bool { return !c.optional })
	borneOut := len(server.inCI) > 0 || named
	usedByDefault := borneOut && !underProfile
	if usedByDefault || namesDatabase {
		return driven[0]
	}
	return ""
}

// bearsOut reports whether another sign shows that the project uses the one database that Compose starts.
func (s *signs) bearsOut(started string, driven []string) bool {
	if len(driven) > 0 {
		return slices.Contains(driven, started)
	}
	return s.servesBuild(started) || len(s.settingsFor("")) > 0
}

// startedDatabases returns the databases that a plain `compose up` starts.
func (s *signs) startedDatabases() []string {
	var started []string
	for _, entry := range catalog.Servers() {
		if entry.Relational && s.of(entry.ID).startsByDefault() {
			started = append(started, entry.ID)
		}
	}
	return started
}

func (s *signs) servesBuild(id string) bool {
	return slices.ContainsFunc(s.of(id).containers, func(c container) bool { return c.servesBuild && !c.onDemand })
}

// level returns how much a server matters, which is unspecified for one that is not worth a row.
func (v verdict) level(id string) need.Level {
	server := v.of(id)
	required := len(server.aspire) > 0 || slices.Contains(v.databases, id)
	if !isDatabase(id) {
		required = required || v.uses(id)
	}
	hasOtherDatabase := isDatabase(id) && v.requiresDatabase()
	testedInCI := len(server.drivers) > 0 && len(server.inCI) > 0
	mentioned := len(server.containers) > 0 || len(v.settingsFor(id)) > 0 || testedInCI
	isOption := mentioned && !hasOtherDatabase
	if !required && !isOption {
		return need.Unspecified
	}
	return project.LevelIf(required)
}

func (v verdict) requiresDatabase() bool {
	return slices.ContainsFunc(v.databases, func(id string) bool { return id != embedded })
}

// uses reports whether the default settings use a server that is not a relational database.
func (v verdict) uses(id string) bool {
	server, settings := v.of(id), v.settingsFor(id)
	firm := slices.DeleteFunc(slices.Clone(settings), func(c connection) bool { return c.optional || c.conditional })
	calledOptional := slices.ContainsFunc(settings, func(c connection) bool { return c.optional })
	hasDriver, isSelfContained := len(server.drivers) > 0, slices.Equal(v.databases, []string{embedded})
	switch {
	case slices.ContainsFunc(firm, func(c connection) bool { return c.chosen }):
		return true
	case v.inContainers && len(server.containers) == 0 && len(v.startedDatabases()) > 0:
		// Compose starts all that the project runs with.
		return false
	case id == "mongodb" && v.requiresDatabase() && len(settings) == 0 && !server.startsByDefault():
		// The project offers either store, and its settings choose the other.
		return false
	case server.switchedOff, calledOptional && len(firm) == 0:
		return false
	case len(server.neededBy) > 0, server.isGuided(), v.inContainers && server.startsByDefault():
		return true
	case isSelfContained || v.listsEveryServer:
		return false
	case len(firm) > 0:
		// A dependency may bring the driver, so its absence counts only beside other drivers.
		onlySign := firm[0].rank <= fromEnvFile && !v.hasAnyDriver()
		return hasDriver || server.startsByDefault() || onlySign
	}
	// With no database at all it is rather a library, and its Compose file is for the tests of its back ends.
	isApplication := len(v.databases) > 0 || v.servesBuild(id)
	unreadBuild := v.servesBuild(id) && !v.hasAnyDriver()
	mayHaveDriver := hasDriver || unreadBuild
	return mayHaveDriver && server.startsByDefault() && isApplication && !server.commentedOut && id != "minio"
}

func (s *signs) hasAnyDriver() bool {
	return slices.ContainsFunc(catalog.Servers(), func(entry catalog.Server) bool { return len(s.of(entry.ID).drivers) > 0 })
}
