// Package install turns missing needs into a plan of steps, and an approved plan into results.
package install

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

type planner struct {
	Setting
	system Manager
	routes []route
	plan   Plan
	// offers remembers what the index said of each package.
	offers map[string]resolve.Offer
	// miseSteps get mise. They are made once, so that they run once.
	miseSteps []*gate.Step
}

func newPlanner(setting Setting) *planner {
	return &planner{
		Setting: setting, system: setting.SystemManager(), offers: map[string]resolve.Offer{},
		plan: Plan{Items: []Item{}, Checks: []gate.Check{}},
	}
}

// NewPlan plans the wants, which come with dependencies first. It works offline and changes nothing.
func NewPlan(ctx context.Context, setting Setting, wants []Want) (Plan, error) {
	p := newPlanner(setting)
	if m, ok := p.open(p.system); ok && !m.Present() {
		return Plan{}, fault.New("Leave --manager out, or name one that this machine has.", "%s is not on PATH", m.Program)
	}
	for i, supply := range p.supplies(ctx, wants) {
		r, err := p.route(ctx, wants[i], supply)
		if err != nil {
			return Plan{}, err
		}
		if r.manager == p.system && r.settled == nil {
			r.daemons = p.packages().Daemons(ctx, r.packages, r.tool.Home != "" && wants[i].Exact == nil)
		}
		p.routes = append(p.routes, r)
		if wants[i].State == need.Unverified {
			p.plan.Checks = append(p.plan.Checks, *wants[i].Check)
		}
	}
	p.dropNeedlessBases()
	p.addRepair()
	// System packages come first, since mise may need a compiler to build a tool.
	for _, needsTrust := range []bool{false, true} {
		for _, manager := range SystemManagers() {
			p.addGroup(ctx, p.take(func(r route) bool {
				return r.manager == manager && r.sharesTransaction() && r.needsTrust() == needsTrust
			}))
		}
	}
	for len(p.routes) > 0 {
		first := p.routes[0]
		p.routes = p.routes[1:]
		p.addGroup(ctx, append([]route{first}, p.take(func(r route) bool { return r.follows == first.want.ID })...))
	}
	if len(p.plan.AwaitingList) > 0 || p.FetchList {
		p.addFileList(ctx, whyFileList(p.plan.AwaitingList))
	}
	p.plan.Digest = p.plan.digest(p.Root)
	return p.plan, ctx.Err()
}

// supplies asks the index about all the wants at once, since each question to it may start a process.
func (p *planner) supplies(ctx context.Context, wants []Want) []resolve.Supply {
	supplies := make([]resolve.Supply, len(wants))
	var lacking []need.Need
	var positions []int
	for i, w := range wants {
		if w.State != need.Present || w.Indirect {
			lacking, positions = append(lacking, w.supplied()), append(positions, i)
		}
	}
	if len(lacking) == 0 {
		return supplies
	}
	var versioned []string
	for i, supply := range p.Target().Packages(ctx, lacking) {
		supplies[positions[i]] = supply
		if versionMatters := lacking[i].Kind == need.Program || len(lacking[i].Constraints) > 0; versionMatters && len(supply.Packages) > 0 {
			versioned = append(versioned, supply.Packages[0])
		}
	}
	maps.Copy(p.offers, p.packages().Offers(ctx, versioned...))
	return supplies
}

// dropNeedlessBases leaves out a runtime that is wanted only for tools that are there, or whose system packages bring it.
func (p *planner) dropNeedlessBases() {
	for i, base := range slices.Backward(p.routes) {
		needed := slices.ContainsFunc(p.routes, func(r route) bool {
			broughtBySystem := r.manager == p.system && need.Allowed(base.want.Constraints).Any()
			runsWithNPM := p.FromNPM && r.manager == NPM
			return slices.Contains(base.want.For, r.want.ID) && r.settled == nil && !broughtBySystem && !runsWithNPM
		})
		if isNeedless := base.want.State == need.Present || !needed; len(base.want.For) > 0 && isNeedless {
			p.routes = slices.Delete(p.routes, i, i+1)
		}
	}
}

// sharesTransaction is false for a want that may yet be skipped on its own, or that has to wait for another:
// the command that runs must be the one that was shown.
func (r route) sharesTransaction() bool {
	waits := r.want.Declared != nil && len(r.want.Declared.Requires) > 0
	mayBeSkipped := r.hinted && r.needsTrust()
	return r.settled == nil && !mayBeSkipped && r.want.State != need.Unverified && !waits
}

func (p *planner) nextGroup() int { return len(p.plan.Items) + len(p.plan.Settled) }

func (p *planner) take(matches func(route) bool) []route {
	taken := slices.DeleteFunc(slices.Clone(p.routes), func(r route) bool { return !matches(r) })
	p.routes = slices.DeleteFunc(p.routes, matches)
	return taken
}

// addGroup adds the routes that one list of commands serves.
func (p *planner) addGroup(ctx context.Context, routes []route) {
	var options []Option
	var notes []string
	switch {
	case len(routes) == 0 || routes[0].settled != nil:
	case routes[0].manager == Mise:
		options, notes = p.miseOptions(ctx, routes[0])
	case routes[0].manager == NPM || routes[0].manager == PNPM:
		options = []Option{nodeOption(routes[0])}
	case routes[0].manager == NixOSConfig:
		options = p.nixOSOptions(routes)
	default:
		options = []Option{p.systemOption(ctx, routes)}
	}
	group := p.nextGroup()
	for _, r := range routes {
		if r.settled != nil && r.want.State != need.Unverified {
			p.plan.Settled = append(p.plan.Settled, *r.settled)
		} else if r.settled != nil {
			p.plan.awaiting = append(p.plan.awaiting, r)
		} else {
			p.plan.Items = append(p.plan.Items, r.item(group, options, notes))
		}
	}
}

// systemOption is one transaction, and then a link for each tool that it installs under another name.
func (p *planner) systemOption(ctx context.Context, routes []route) Option {
	system, _ := p.open(routes[0].manager)
	var steps []*gate.Step
	if packages := packagesOf(routes); len(packages) > 0 {
		steps = system.Install(ctx, packages)
	}
	for _, r := range routes {
		if r.renamed != "" {
			link := gate.Command{Argv: []string{"ln", "-s", r.renamed, "/usr/local/bin/" + r.tool.Executables[0]}}
			steps = append(steps, p.ManagerMachine().AsRoot(link))
		}
	}
	return newOption(System, system.Name, steps...)
}

func packagesOf(routes []route) []string {
	var packages []string
	for _, r := range routes {
		for _, name := range r.packages {
			if r.settled == nil && !slices.Contains(packages, name) {
				packages = append(packages, name)
			}
		}
	}
	return packages
}

func nodeOption(r route) Option {
	verb := "install"
	if r.manager == PNPM {
		verb = "add"
	}
	return newOption(Global, r.manager, &gate.Step{Command: &gate.Command{Argv: []string{string(r.manager), verb, "-g", r.packages[0]}}})
}

func (r route) item(group int, options []Option, notes []string) Item {
	w := r.want
	item := Item{
		ID: w.ID, Name: w.Name, Classification: r.class, Group: group, NeedsTrust: r.needsTrust(), want: w,
		Description: cmp.Or(callers(w.Description), r.tool.Purpose, describeKind(w.Kind)),
		WhyNeeded:   cmp.Or(callers(w.Why), whyNeeded(w)),
		Notes:       append([]string{}, notes...), Options: slices.Clone(options), Packages: append([]string{}, r.packages...),
	}
	if w.Description != "" && r.tool.Purpose != "" {
		item.Description = r.tool.Purpose + "; " + item.Description
	}
	if w.Executable == "" && r.tool.ID == "" && len(r.tool.Executables) > 0 {
		item.want.Executable = r.tool.Executables[0]
	}
	for i := range item.Options {
		item.Options[i].packages = r.packages
	}
	if len(r.daemons) > 0 {
		item.Notes = append(item.Notes, fmt.Sprintf("Installing %s starts a daemon.", strings.Join(r.daemons, ", ")))
	}
	if names := strings.Join(r.packages, ", "); item.NeedsTrust && (r.unvouched || r.hinted) {
		item.Notes = append(item.Notes, fmt.Sprintf("The name %s comes from this repository alone; prereq does not vouch for it.", names))
	} else if r.hinted {
		item.Notes = append(item.Notes, fmt.Sprintf("The name %s comes from the catalog that you named.", names))
	}
	if w.State == need.Unverified {
		item.Notes = append(item.Notes, fmt.Sprintf("%s is installed only if its presence check says that it is absent.", w.Name))
	}
	return item
}

// describeKind stands in for the description of what the catalog lacks.
func describeKind(kind need.Kind) string {
	return cmp.Or(map[need.Kind]string{
		need.Module: "a pkg-config module", need.CMakePackage: "a CMake package", need.Header: "a header", need.SharedObject: "a library",
		need.PHPExtension: "an extension of PHP", need.PerlModule: "a module of Perl", need.PythonModule: "a module of Python",
		need.Typelib: "a library's introspection data", need.M4Macro: "an autoconf macro", need.Package: "a system package",
	}[kind], "prereq has no description of it")
}

// callers marks words that prereq cannot vouch for.
func callers(words string) string {
	if words == "" {
		return ""
	}
	return "the caller says: " + words
}

func whyNeeded(w Want) string {
	why := "you asked for it"
	if len(w.Evidence) > 0 {
		why = strings.TrimSuffix(fmt.Sprintf("%s (%s)", w.Evidence[0].Why, w.Evidence[0].Place), " ()")
	}
	if w.UsualName != "" {
		why += fmt.Sprintf("; it is here only as %s", filepath.Base(w.Path))
	}
	if unmet := w.UnmetBy(w.Constraints, w.Version); w.State == need.Mismatch && len(unmet) > 0 {
		why += fmt.Sprintf("; %s is here, and %s is needed", w.Version, unmet[0].Range)
	}
	return why
}
