package inventory

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/store"
	"prereq/internal/version"
)

// query is a search for one copy of a tool.
type query struct {
	// id is the need that advice names.
	id          string
	tool        catalog.Tool
	constraints []need.Constraint
	// dir is the folder whose pins a shim would follow.
	dir       string
	skipShell bool
}

// candidate is an executable that may be a copy of the tool.
type candidate struct {
	view       *view
	name, path string
	source     string
}

func (s *search) newQuery(id string, demand need.Demand) query {
	tool, known := catalog.FindTool(id)
	if !known {
		tool = catalog.Tool{ID: id, Name: id, Executables: []string{id}}
	}
	if filepath.Base(id) != id {
		tool.Executables = nil // a path is no command name
	}
	q := query{id: id, tool: tool, constraints: demand.Constraints, dir: cmp.Or(s.Dir, s.Root)}
	for _, c := range demand.Constraints {
		// A sub-project's own pin is followed by the shims that run there.
		if dir := filepath.Join(s.Root, filepath.Dir(c.File)); c.Strength == need.Pin && c.File != "" && host.Within(dir, q.dir) {
			q.dir = dir
		}
	}
	return q
}

// candidates yields the executables in the order of the search. Each step is taken only when it is reached.
func (s *search) candidates(q query) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		steps := []func() []candidate{
			func() []candidate { return s.here.inFolders(s.FirstDirs, q.tool) },
			func() []candidate { return s.inUse(q) },
			func() []candidate { return s.here.inFolders(s.here.path, q.tool) },
			func() []candidate { return s.here.inFolders(s.here.path, byVersionedNames(q)) },
			func() []candidate { return s.inInstalls(s.here, q) },
			func() []candidate {
				if s.LastDirs == nil || q.tool.ComesWith == "" {
					return nil
				}
				return s.here.inFolders(s.LastDirs(), q.tool)
			},
			func() []candidate {
				if q.skipShell || s.login().view == nil {
					return nil
				}
				login := s.login().view
				return append(login.inFolders(login.path, q.tool), s.inInstalls(login, q)...)
			},
		}
		for _, step := range steps {
			for _, c := range step() {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// inUse returns the private copies that a setup has given this project. It keeps to those, whatever is installed later.
func (s *search) inUse(q query) (found []candidate) {
	for _, entry := range s.usedEntries() {
		// A tool that comes with another is taken from the copy that was chosen for that one.
		if bringer, needed := s.answers[q.tool.ComesWith]; needed && !host.Within(bringer().chosen.path, string(entry)) && !entry.Holds(q.tool.ID) {
			continue
		}
		for _, c := range s.here.inFolders([]string{entry.Bin()}, q.tool) {
			c.source = store.Source
			found = append(found, c)
		}
	}
	return found
}

func (s *search) listUsedEntries() (used []store.Entry) {
	var dirs []string
	for _, entry := range (store.Store{Platform: s.Platform}).Entries("tools") {
		if entry.IsUsedBy(s.Root) {
			dirs = append(dirs, string(entry))
		}
	}
	for _, dir := range append([]string{string(s.here.native)}, newestFirst(dirs)...) {
		if dir != "" {
			used = append(used, store.Entry(dir))
		}
	}
	return used
}

// byVersionedNames returns the tool under names such as python3.12, for the lines that fit.
func byVersionedNames(q query) catalog.Tool {
	var named catalog.Tool
	for _, line := range q.tool.Lines {
		if v, ok := q.tool.ParseVersion(line); ok && q.tool.Versioned != "" && !need.Allowed(q.constraints).Intersect(version.Prefix(v)).Empty() {
			named.Executables = append(named.Executables, q.tool.Versioned+line)
		}
	}
	return named
}

func (v *view) inFolders(dirs []string, tool catalog.Tool) []candidate {
	var found []candidate
	for _, name := range tool.Executables {
		for _, dir := range dirs {
			if path, ok := v.ExecutableIn(dir, name); ok {
				found = append(found, candidate{v, name, path, v.source})
			}
		}
	}
	return found
}

// inInstalls returns the managers' copies, those first that are likeliest to be wanted.
func (s *search) inInstalls(v *view, q query) []candidate {
	var byRank [3][]candidate
	for _, in := range slices.Concat(v.installs(), v.otherJDKs(q.tool), v.packageFolders(q.tool)) {
		if s.belongsToAnotherCopy(v, q, in) {
			continue
		}
		for _, name := range q.tool.Executables {
			if path, ok := v.executableInInstall(in.dir, q.tool, name); ok {
				rank := s.rank(q, in)
				byRank[rank] = append(byRank[rank], candidate{v, name, path, in.source})
				break
			}
		}
	}
	return slices.Concat(byRank[:]...)
}

// belongsToAnotherCopy is true of the npm of a Node.js that was not chosen: no PATH has the one without the other.
func (s *search) belongsToAnotherCopy(v *view, q query, in install) bool {
	bringer, needed := s.answers[q.tool.ComesWith]
	if !needed || bringer().chosen.path == "" || host.Within(bringer().chosen.path, in.dir) || need.Allowed(q.constraints).Any() {
		return false
	}
	_, holdsOne := v.executableInInstall(in.dir, catalog.Tool{}, bringer().chosen.name)
	return holdsOne
}

// rank is 0 for the very version asked for, or the npm of the chosen Node.js; 1 for one that fits; else 2.
func (s *search) rank(q query, in install) int {
	if bringer, needed := s.answers[q.tool.ComesWith]; needed && host.Within(bringer().chosen.path, in.dir) {
		return 0
	}
	wantsFreeThreaded := slices.ContainsFunc(q.constraints, func(c need.Constraint) bool { return isFreeThreaded(c.Pinned) })
	if isFreeThreaded(filepath.Base(in.dir)) != wantsFreeThreaded {
		return 2
	}
	v, ok := folderVersion(in.dir)
	if ok && len(need.Unmet(q.constraints, v)) > 0 {
		return 2
	}
	if _, near := need.NearMiss(q.constraints, v); ok && !near && q.tool.ComesWith == "" && len(q.constraints) > 0 {
		return 0
	}
	return 1
}

// otherJDKs are those beside the one on PATH, wherever that lies.
func (v *view) otherJDKs(tool catalog.Tool) []install {
	if tool.ID != "java" {
		return nil
	}
	path, _ := v.executableAmong(v.path, "java")
	var jdks []install
	for dir := range upward(host.RealPath(path)) {
		if filepath.Base(dir) == "jvm" {
			for _, jdk := range newestFirst(glob(dir, "*")) {
				jdks = append(jdks, install{"JDK folder", jdk})
			}
		}
	}
	return jdks
}

// packageFolders are where the system's packages put a tool off PATH.
func (v *view) packageFolders(tool catalog.Tool) []install {
	var folders []install
	for _, pattern := range tool.Folders {
		start, rest, _ := strings.Cut(pattern, "/")
		top := v.expand(start + "/")
		if top == "" {
			continue
		}
		dirs := glob(top, rest)
		for _, dir := range slices.Backward(dirs) {
			folders = append(folders, install{"system folder", dir})
		}
	}
	return folders
}
