package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/need"
)

// layout is the project's services once every reader has run.
type layout struct {
	// all holds every service, and shown those that the report covers.
	all, shown []*Folder
	isShown    map[*Folder]bool
	// main holds the folders whose needs keep their level.
	main map[*Folder]bool
	// hasProject is set when there is a main project, rather than only tooling.
	hasProject bool
	names      map[*Folder]string
	// namedAs gives, for a folder with a project, the service that the report names for it.
	namedAs map[*Folder]*Folder
	// focus is the top of what the report covers.
	focus *Folder
}

func (s *scanner) layout() *layout {
	l := &layout{main: map[*Folder]bool{}, isShown: map[*Folder]bool{}}
	l.findServices(s.root, s.source.Focus)
	focus := s.focus(l.all)
	l.focus = focus
	l.markMain(s.root, focus, nil)
	hasMain := slices.ContainsFunc(l.all, func(d *Folder) bool { return l.main[d] })
	runsByCompose := slices.ContainsFunc(s.facts, func(f *Fact) bool { return f.ID == "compose" && f.Level == need.Required })
	l.hasProject = hasMain || runsByCompose
	if !hasMain && l.owner(s.root) == nil && len(s.facts) > 0 {
		s.root.Service("")
		l.all, l.namedAs[s.root] = slices.Insert(l.all, 0, s.root), s.root
	}
	l.shown = below(l.all, focus)
	for _, d := range l.shown {
		l.isShown[d] = true
	}
	l.names = serviceNames(l.all, filepath.Base(s.source.Root))
	return l
}

func (l *layout) findServices(root *Folder, focus string) {
	l.namedAs = map[*Folder]*Folder{}
	for d := range root.Tree() {
		folds := d.whole != nil && len(d.projects) == 1 && !Within(focus, d.Path)
		if folds {
			l.namedAs[d], l.namedAs[d.whole] = d.whole, d.whole
		} else if d.IsService() {
			l.namedAs[d] = d
		}
	}
	for d := range root.Tree() {
		if l.namedAs[d] == d {
			l.all = append(l.all, d)
		}
	}
}

// owner is the service that the report names for a folder, or nil.
func (l *layout) owner(d *Folder) *Folder {
	for ; d != nil; d = d.Parent {
		if service := l.namedAs[d]; service != nil {
			return service
		}
	}
	return nil
}

// focus is the folder that was asked about, or the closest above it that holds a service.
func (s *scanner) focus(services []*Folder) *Folder {
	d := s.root.Sub(s.source.Focus)
	if d == nil {
		return s.root
	}
	for d.Parent != nil && len(below(services, d)) == 0 {
		d = d.Parent
	}
	return d
}

// markMain goes down from the root until it meets a side project. whole is the closest project above.
func (l *layout) markMain(d, focus, whole *Folder) {
	if !Within(focus.Path, d.Path) && d.isSide(whole) {
		return
	}
	l.main[d] = true
	if d.IsService() || d.Workspace {
		whole = d
	}
	for _, child := range d.children {
		l.markMain(child, focus, whole)
	}
}

// inMainProject reports whether a file belongs to a main project that the report covers, or to a folder above one.
func (l *layout) inMainProject(file string) bool {
	holder := l.focus.Root()
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		child := holder.Sub(name)
		if child == nil {
			break
		}
		holder = child
	}
	covered := Within(holder.Path, l.focus.Path) || Within(l.focus.Path, holder.Path)
	return covered && l.main[holder]
}

// CProject marks the top folder of a C or C++ build.
const CProject = "c"

// isSide reports whether the project above can do without this folder. In doubt it can.
func (d *Folder) isSide(whole *Folder) bool {
	holdsProject := d.IsService() || d.Workspace
	switch {
	case d.Role == planned:
		return false
	case d.Role == Optional || d.sideByName || d.accompaniesServer():
		return true
	case d.Role == Member || whole == nil || !holdsProject:
		return false
	}
	// A package of a JavaScript workspace may carry a helper in another language, such as the server of its image.
	if whole.Role == Member && whole.Is("node") && !d.Is("node") && d.Root().Has("Dockerfile", "docker-compose.yml", "compose.yaml") {
		return true
	}
	// A C project switches its parts in other languages on by options.
	insideC := whole.Is(CProject) && len(whole.projects) == 1
	return insideC || !d.namedAsPart(whole)
}

func below(services []*Folder, top *Folder) []*Folder {
	if top.Parent == nil {
		return services
	}
	return slices.DeleteFunc(slices.Clone(services), func(d *Folder) bool { return !Within(d.Path, top.Path) })
}

// Owner is the service that a folder is, or lies in.
func (d *Folder) Owner() *Folder {
	for d != nil && !d.IsService() {
		d = d.Parent
	}
	return d
}

// serviceNames names each service by its folder, and by its path where two folders share a name.
func serviceNames(services []*Folder, rootName string) map[*Folder]string {
	names, uses := map[*Folder]string{}, map[string]int{}
	for _, d := range services {
		names[d] = d.Name
		if d.Parent == nil {
			names[d] = rootName
		}
		uses[names[d]]++
	}
	for _, d := range services {
		// The root keeps its name, unless that is the path of another service.
		keepsName := d.Parent == nil && !slices.ContainsFunc(services, func(other *Folder) bool { return other.Path == rootName })
		if uses[names[d]] > 1 && !keepsName {
			names[d] = d.Path
		}
	}
	return names
}

// assign gives each of one need's facts its services and its final level, and returns those that the report covers.
func (l *layout) assign(facts []*Fact) []*Fact {
	var users []*Folder
	uses := map[*Folder]bool{}
	for _, f := range facts {
		unusedFallback := f.fallback && l.hasProject
		f.Level = LevelIf(f.Level == need.Required && l.main[f.Folder] && !unusedFallback)
		if !l.main[f.Folder] && f.Evidence.Via != "" {
			// What a side project's dependencies need would bury the main project's rows.
			f.unlisted = true
		}
		if unusedFallback && f.appleOnly && f.Folder.scan.source.LacksAppleTools {
			f.ConstraintOnly = true
		}
		for i, service := range f.Services {
			f.Services[i] = cmp.Or(l.owner(service), service)
		}
		owner := l.owner(f.Folder)
		onlyGathers := f.Folder.Workspace && owner != f.Folder
		if owner != nil && f.Services == nil && !f.inherited && !onlyGathers {
			f.Services = []*Folder{owner}
			if !f.ConstraintOnly && !f.incidental && !uses[owner] {
				users, uses[owner] = append(users, owner), true
			}
		}
	}
	reach := map[*Folder][]*Folder{}
	for _, f := range facts {
		if f.Services != nil {
			continue
		}
		if _, known := reach[f.Folder]; !known {
			reach[f.Folder] = l.reach(f.Folder, users)
		}
		f.Services = reach[f.Folder]
	}
	return slices.DeleteFunc(facts, func(f *Fact) bool {
		return !slices.ContainsFunc(f.Services, func(d *Folder) bool { return l.isShown[d] })
	})
}

// reach returns the services that a folder imposes a need on: those below it that use the tool, or else all below it.
// For a folder with no service in or around it, such as .github, those of the folder above count.
func (l *layout) reach(d *Folder, users []*Folder) []*Folder {
	for ; d != nil; d = d.Parent {
		if using := below(users, d); len(using) > 0 {
			return using
		}
		if all := below(l.all, d); len(all) > 0 {
			return all
		}
	}
	return nil
}

// nameAll returns the sorted names of the shown services among some.
func (l *layout) nameAll(services map[*Folder]bool) []string {
	names := make([]string, 0, len(services))
	for d := range services {
		if l.isShown[d] {
			names = append(names, l.names[d])
		}
	}
	slices.Sort(names)
	return names
}
