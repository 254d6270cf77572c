package install

import (
	"cmp"
	"context"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// classify fills in what is known about a want: from the catalog, a provider's registry, the user, and the machine's index.
func (p *planner) classify(ctx context.Context, w Want, supply resolve.Supply) Want {
	w.Class = Unclassified
	supplied := w.supplied()
	asked := need.ParseLookup(supplied.ID)
	if !asked.Valid() { // a catalog's id may end in "-", which apt reads as a removal
		return w
	}
	w.Supply = supply
	if picked := p.Picks[w.ID]; slices.Contains(supply.Candidates, picked) {
		w.Supply = resolve.Supply{Packages: []string{picked}, Confirmed: true}
	}
	said := cmp.Or(p.Classes[w.ID], p.As)
	tool, isTool := catalog.FindTool(supplied.ID)
	switch {
	case isTool:
		w.Class, w.Tool = cmp.Or(said, tool.Class), tool
	case asked.Kind != need.Program:
		w.Class, w.Tool = catalog.System, catalog.Tool{Purpose: need.Purpose(supplied.ID), Home: need.HomePage(supplied.ID)}
		w.Unvouched = asked.Kind == need.Package || asked.Kind == need.Executable
	case said == catalog.System:
		w.Class, w.Supply, w.Unvouched = said, resolve.Supply{Packages: []string{asked.Name}}, true
	default:
		w = p.classifyProgram(ctx, w, asked.Name, said)
	}
	return w
}

// classifyProgram is for a bare name outside the catalog.
func (p *planner) classifyProgram(ctx context.Context, w Want, name string, said catalog.Class) Want {
	if tool, ok := p.lookup(ctx, name); ok {
		w.Class, w.Tool, w.Supply = catalog.CLI, tool, resolve.Supply{}
		return w
	}
	w.Unvouched = true
	switch {
	case said == catalog.CLI:
		w.Class, w.Tool.Mise, w.Supply = said, name, resolve.Supply{}
	case w.Typed && slices.Contains(w.Supply.Candidates, name):
		w.Class, w.Supply = catalog.System, resolve.Supply{Packages: []string{name}, Confirmed: true}
	case len(w.Supply.Packages)+len(w.Supply.Candidates) > 0:
		w.Class = catalog.System
	case w.OrPackage && p.isPackage(ctx, name):
		w.Class, w.Supply = catalog.System, resolve.Supply{Packages: []string{name}}
	}
	return w
}

// isPackage asks the index, and where there is none to ask, the catalog.
func (p *planner) isPackage(ctx context.Context, name string) bool {
	if offered := p.Index.Offer(ctx, name); offered.Answered {
		return offered.Exists
	}
	return len(catalog.LibrariesForPackage(NamesOf(p.Index.Source), name))+len(catalog.ToolsForPackage(NamesOf(p.Index.Source), name)) > 0
}

func (p *planner) lookup(ctx context.Context, name string) (catalog.Tool, bool) {
	for _, provider := range p.Providers {
		if registry, ok := provider.(Registry); ok {
			if tool, known := registry.Lookup(ctx, name); known {
				return tool, true
			}
		}
	}
	return catalog.Tool{}, false
}
