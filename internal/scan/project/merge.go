package project

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/need"
)

const mostEvidence = 4

// report merges the facts into needs.
func (s *scanner) report() need.Report {
	l := s.layout()
	report := need.Report{Schema: need.Schema, Root: s.source.Root, Services: []need.Service{}, Needs: []need.Need{}, ContainerTool: s.containerTool}
	for _, d := range l.shown {
		report.Services = append(report.Services, need.Service{Name: l.names[d], Path: d.Path})
	}
	byID, order := map[string][]*Fact{}, map[*Fact]int{}
	for i, f := range s.facts {
		byID[f.ID], order[f] = append(byID[f.ID], f), i
	}
	position := map[string]int{}
	for id, facts := range byID {
		facts = l.assign(facts)
		reasons := slices.DeleteFunc(slices.Clone(facts), func(f *Fact) bool {
			supplied := f.incidental && s.supplied[id]
			return f.ConstraintOnly || supplied
		})
		listed := slices.ContainsFunc(reasons, func(f *Fact) bool { return !f.unlisted || f.Level == need.Required })
		if !listed || slices.Contains(s.suppliedToBuild, id) {
			continue
		}
		// The first fact of the need's level, so that a runtime stays ahead of its package manager.
		position[id] = order[slices.MinFunc(reasons, func(a, b *Fact) int { return ahead(a.Level == need.Required, b.Level == need.Required) })]
		n := l.merge(id, reasons)
		n.Constraints, n.IsRuntime = s.constraints(l, n, facts), isRuntime(id, reasons)
		report.Needs = append(report.Needs, n)
	}
	slices.SortFunc(report.Needs, func(a, b need.Need) int {
		return cmp.Or(ahead(a.Level == need.Required, b.Level == need.Required), ahead(a.Set == need.Run, b.Set == need.Run),
			ahead(!strings.Contains(a.ID, ":"), !strings.Contains(b.ID, ":")), cmp.Compare(position[a.ID], position[b.ID]))
	})
	report.Steps = s.steps(l, report.Needs)
	report.Mentioned = s.unconfirmed(report)
	report.Servers, report.UnlistedServers = s.servers(l)
	report.Warnings, report.PartlyRead = s.sortedWarnings(l), s.sortedPartlyRead(l)
	return report
}

// ahead orders what is true before what is false.
func ahead(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// merge makes one need of its facts. Those of the highest level decide its set and its services.
func (l *layout) merge(id string, facts []*Fact) need.Need {
	slices.SortStableFunc(facts, func(a, b *Fact) int {
		return cmp.Or(ahead(a.Level == need.Required, b.Level == need.Required), ahead(!a.incidental, !b.incidental),
			ahead(!a.unlisted, !b.unlisted),
			ahead(a.Set == need.Run, b.Set == need.Run), ahead(l.main[a.Folder], l.main[b.Folder]),
			ahead(!a.fallback, !b.fallback), cmp.Compare(a.Folder.Depth, b.Folder.Depth))
	})
	n, best := need.New(id), facts[0]
	n.ID, n.Level, n.Set, n.RuntimeOnly = id, best.Level, best.Set, true
	services := map[*Folder]bool{}
	for _, f := range facts {
		if f.Level == n.Level {
			n.RuntimeOnly, n.Exact = n.RuntimeOnly && f.runtimeOnly, cmp.Or(n.Exact, f.exact)
		}
		// A service that only calls a recommended tool is not listed beside those that declare it.
		listsServices := !f.incidental || best.incidental || n.Level == need.Required
		if f.Level == n.Level && listsServices {
			for _, d := range f.Services {
				services[d] = true
			}
		}
		repeats := func(e need.Evidence) bool { return e.File == f.Evidence.File && e.Via == f.Evidence.Via }
		if len(n.Evidence) < mostEvidence && !slices.ContainsFunc(n.Evidence, repeats) {
			n.Evidence = append(n.Evidence, f.Evidence)
		}
	}
	if names := l.nameAll(services); len(names) < len(l.shown) || IsContainerTool(id) {
		n.Services = names
	}
	return n
}

// IsContainerTool reports whether an id is the container engine or Compose.
func IsContainerTool(id string) bool { return id == "docker" || id == "compose" }
