package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/catalog"
)

// byHint routes a want by the package names that its declaration gives.
func (p *planner) byHint(ctx context.Context, r route) (route, bool) {
	if r.want.Declared == nil {
		return r, false
	}
	hints := r.want.Declared.Hints
	for _, manager := range p.managersForHints(r) {
		name := hints[namesOf(manager)]
		if name == "" {
			continue
		}
		r.hinted = !slices.Equal([]string{name}, packagesFor(r.tool.Packages, manager))
		r.class, r.unvouched = catalog.CLI, false
		switch manager {
		case Mise:
			r.hinted, r.tool.Mise = name != r.tool.Mise, name
			return p.byMise(ctx, r), true
		case NPM, PNPM:
		default:
			r.class = catalog.System
		}
		return r.via(manager, name), true
	}
	if r.class != Unclassified || len(hints) == 0 {
		return r, false
	}
	var candidates []string
	for manager, name := range hints {
		candidates = append(candidates, fmt.Sprintf("%s:%s", manager, name))
	}
	slices.Sort(candidates)
	return r.unmapped(candidates, "Its install hints are for managers that are not here (%s). Install one of those, then run this again.",
		strings.Join(candidates, ", ")), true
}

// managersForHints puts the managers that are here before those that the plan has yet to get.
func (p *planner) managersForHints(r route) []Manager {
	var managers []Manager
	if p.hasMise() && p.Scope != System {
		managers = append(managers, Mise)
	}
	managers = append(managers, p.system)
	for _, manager := range []Manager{catalog.Brew, NPM, PNPM} {
		if p.has(string(manager)) {
			managers = append(managers, manager)
		}
	}
	outsideCatalog := r.tool.Home == "" && r.class != catalog.CLI
	askedForMise := r.class == catalog.CLI && slices.Contains([]Scope{Local, Global}, p.Scope)
	if outsideCatalog || askedForMise {
		managers = append(managers, Mise)
	}
	if outsideCatalog && p.planned("node") {
		managers = append(managers, NPM)
	}
	return managers
}
