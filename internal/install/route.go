package install

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// route is the way that one want will be got, before there are any commands.
type route struct {
	want   Want
	tool   catalog.Tool
	class  catalog.Class
	supply resolve.Supply
	// manager and packages say what to ask for. For mise that is one NAME@VERSION.
	manager  Manager
	packages []string
	// renamed is an executable that is to be linked to under the tool's usual name.
	renamed string
	// hinted is true when the names come from a declaration, and not from prereq's catalog.
	hinted bool
	// unvouched is true of a program or a package that is wanted on the word of whoever asked for it.
	unvouched bool
	// daemons are the packages among those that it brings which start a daemon.
	daemons []string
	// follows is the id of the want whose install brings this one.
	follows string
	// settled is set when there is nothing to run.
	settled *Result
}

func (r route) via(manager Manager, packages ...string) route {
	r.manager, r.packages = manager, packages
	return r
}

func (r route) settle(result Result) route {
	r.settled = &result
	return r
}

func (r route) unmapped(candidates []string, format string, args ...any) route {
	result := newResult(r.want, r.class, NeedsMapping, advice.New(format, args...))
	result.Candidates = append(result.Candidates, candidates...)
	return r.settle(result)
}

func (r route) needsTrust() bool {
	fromNamedCatalog := r.want.Declared != nil && r.want.Declared.Origin == need.FromCatalog
	repositoryChose := (r.unvouched || r.want.Doubtful || len(r.daemons) > 0) && !r.want.Typed
	isSomeoneElsesName := r.hinted || repositoryChose
	return isSomeoneElsesName && !fromNamedCatalog
}

func (p *planner) route(ctx context.Context, w Want, supply resolve.Supply) (route, error) {
	if w.Kind == need.EditorExtension && w.Installable() {
		return route{want: w, class: Unclassified}.unmapped(nil, "Install it from VS Code, or run: code --install-extension %s", need.BareName(w.ID)), nil
	}
	r := p.classify(ctx, w, supply)
	switch {
	case w.UsualName != "" && p.canLink():
		r.renamed = w.Path
		return r.via(p.system), nil
	case w.UsualName != "" && r.tool.Mise != "":
		return p.byMise(ctx, r), nil
	case w.State != need.Unverified && !w.Installable() && !p.isNamesake(ctx, r):
		return r.settle(alreadyThere(w, r.class, w.Status)), nil
	}
	if hinted, ok := p.byHint(ctx, r); ok {
		return hinted, nil
	}
	if r.unvouched && !r.supply.Confirmed && len(r.supply.Packages) > 0 {
		if match := p.packages().PatternMatch(ctx, r.supply.Packages[0]); match != "" {
			return r, fault.New("Name the package exactly.", "%s would read %q as a pattern, which matches %s", p.system, r.supply.Packages[0], match)
		}
	}
	switch {
	case r.class == Unclassified:
		return p.unclassified(r), nil
	case r.tool.ID == string(Mise) && p.system != NixOSConfig:
		return p.byMise(ctx, r), nil
	case p.FromNPM && IsOnNPM(r.tool.ID):
		return p.byNPM(ctx, r), nil
	case r.class == catalog.System || p.Scope == System:
		return p.bySystem(ctx, r), nil
	}
	return p.byCLI(ctx, r), nil
}

// isNamesake reports whether a file that was found off the beaten track is not the one that the index has in mind.
func (p *planner) isNamesake(ctx context.Context, r route) bool {
	if !r.want.Indirect || !r.supply.Confirmed || len(r.supply.Packages) == 0 {
		return false
	}
	_, installed := p.packages().Installed(ctx, r.supply.Packages[0])
	return !installed
}

// alreadyThere is for a copy that works, or that only needs starting, exposing or waiting for.
func alreadyThere(w Want, class catalog.Class, found need.Status) Result {
	status := AlreadyPresent
	if found.Reason == need.TimedOut {
		status = VerificationFailed
	}
	return newResult(w, class, status, nothingToDo()).with(found)
}

func (p *planner) unclassified(r route) route {
	w, name := r.want, need.BareName(r.want.ID)
	similar := similarNames(w.ID)
	if w.State != need.Unverified { // it may well be there
		p.plan.Questions = append(p.plan.Questions, Question{Which: WhichClass, Name: w.ID, Answers: []string{string(catalog.CLI), string(catalog.System)}})
	}
	if w.Typed && len(similar) > 0 {
		return r.unmapped(similar, "prereq does not know %s. If you meant %s, run: %s", name, similar[0], p.Origin.On(similar[0]))
	}
	named := p.Origin.On(name)
	return p.awaitingList(r.unmapped(similar, "prereq does not know %s. Say which kind it is: `%s` for a tool from mise, or `%s` for a system package.",
		name, named.Set(advice.As, string(catalog.CLI)), named.Set(advice.As, string(catalog.System))))
}

// awaitingList puts off a want that has no package yet, if the file list is still to be downloaded and might name one.
func (p *planner) awaitingList(r route) route {
	if r.supply.ListWouldHelp && !p.WithoutList && r.want.State != need.Unverified {
		p.plan.AwaitingList = append(p.plan.AwaitingList, r.want.ID)
		r.settled.NextAction = advice.New("%s's file list may know it: run `%s`, then this again. %s", p.system, advice.To(advice.Provides).With(advice.Update), r.settled.NextAction)
	}
	return r
}

func (p *planner) bySystem(ctx context.Context, r route) route {
	var byHand advice.Advice
	if r.tool.Home != "" {
		byHand = advice.New(" Its makers are at %s.", r.tool.Home)
	}
	packages, candidates := r.supply.Packages, r.supply.Candidates
	switch {
	case p.Platform.OS == host.MacOS && r.tool.FromApple:
		return r.unmapped(nil, "It comes with Apple's command line tools. Run: xcode-select --install")
	case p.system == NoManager:
		return r.unmapped(namesElsewhere(r.want.ID), "No package manager was found. Install one (Homebrew, on macOS), then run this again.%s", byHand)
	case len(packages) == 0 && len(candidates) > 0:
		p.plan.Questions = append(p.plan.Questions, Question{Which: WhichPackage, Name: r.want.ID, Answers: candidates})
		return r.unmapped(candidates, "Several packages have it. Choose one, such as: %s", p.Origin.On(need.Lookup{Kind: need.Package, Name: candidates[0]}.String()))
	case len(packages) == 0 || p.isOutdatedName(ctx, r):
		leads := namesElsewhere(r.want.ID)
		if r.want.Kind == need.Module && r.tool.Home == "" {
			leads = similarNames(r.want.ID)
		}
		return p.awaitingList(r.unmapped(leads, "prereq knows no %s package for it.%s %s", p.system, byHand, p.mappingAdvice(p.system, r.want.ID)))
	}
	if !need.Allowed(r.want.Constraints).Any() && r.want.Provider == "" {
		if offered := p.offer(ctx, packages[0]); offered.Version != "" && !offered.Meets(r.tool, r.want.Need) {
			if r.tool.Mise != "" && r.tool.Home != "" {
				byHand = advice.New(" Or let mise get it: %s", advice.To(advice.Install, r.want.ID).Set(advice.As, string(catalog.CLI)))
			}
			return r.unmapped(packages, "%s offers %s, and %s is needed. Add a package source that has it, then run this again.%s",
				p.system, offered.Version, r.want.UnmetBy(r.want.Constraints, offered.Version)[0].Range, byHand)
		}
	}
	return p.viaSystem(r)
}

// isOutdatedName reports whether this release lacks the catalog's package for a library, and the file list would name its own.
func (p *planner) isOutdatedName(ctx context.Context, r route) bool {
	if !r.supply.ListWouldHelp || !r.want.Kind.IsLibrary() {
		return false
	}
	offered := p.offer(ctx, r.supply.Packages[0])
	return offered.Answered && !offered.Exists
}

func (p *planner) viaSystem(r route) route {
	if r.supply.Renamed != "" && p.canLink() {
		r.renamed = path.Join("/usr/bin", r.supply.Renamed)
	}
	return r.via(p.system, r.supply.Packages...)
}

// canLink reports whether a link can be put in the system's own bin folder.
func (p *planner) canLink() bool {
	system := p.packages()
	return system.Present() && !system.AsUser && system.Permitted()
}

func (p *planner) byCLI(ctx context.Context, r route) route {
	bringer := slices.IndexFunc(p.routes, func(o route) bool { return o.tool.ID == r.tool.ComesWith && o.manager == Mise })
	anyCopyWillDo := r.tool.Mise == "" || need.Allowed(r.want.Constraints).Unbounded()
	if r.tool.ComesWith != "" && bringer >= 0 && anyCopyWillDo {
		r.follows, r.hinted = p.routes[bringer].want.ID, p.routes[bringer].hinted
		return r.via(Mise, p.routes[bringer].packages...)
	}
	// mise would install the tool again, and not the one command that its system package leaves out.
	lacksOneCommand := r.want.Exact != nil && r.supply.Confirmed && len(r.tool.Executables) > 0 && p.has(r.tool.Executables[0])
	withoutMise := !p.hasMise() && p.Scope == ""
	packaged := len(r.supply.Packages) > 0 && p.mayUse(p.system)
	if packaged && cmp.Or(withoutMise, lacksOneCommand) && p.offer(ctx, r.supply.Packages[0]).Suits(r.tool, r.want.Need) {
		return p.viaSystem(r)
	}
	if r.tool.Mise == "" {
		return p.bySystem(ctx, r)
	}
	return p.byMise(ctx, r)
}

func (p *planner) byMise(ctx context.Context, r route) route {
	if p.mustGetMise(r) && len(p.getMise(ctx)) == 0 {
		return r.unmapped(nil, "It comes through mise, which prereq cannot get for this machine. Install mise from %s, then run this again.", need.HomePage(string(Mise)))
	}
	if r.tool.ID == string(Mise) || strings.Contains(strings.Replace(r.tool.Mise, ":@", ":", 1), "@") {
		return r.via(Mise, r.tool.Mise)
	}
	chosen, ok := resolve.MiseVersion(r.tool, r.want.Need)
	if !ok {
		return r.unmapped(r.tool.Lines, "No version that prereq knows meets all that is asked (see `%s`). Name one: %s",
			advice.To(advice.Why, r.want.ID), p.Origin.On(r.want.ID+"@VERSION"))
	}
	return r.via(Mise, r.tool.Mise+"@"+chosen)
}

func (p *planner) offer(ctx context.Context, name string) resolve.Offer {
	offered, known := p.offers[name]
	if !known {
		offered = p.packages().Offers(ctx, name)[name]
		p.offers[name] = offered
	}
	return offered
}

func (p *planner) planned(id string) bool {
	return slices.ContainsFunc(p.routes, func(r route) bool { return r.tool.ID == id && r.settled == nil })
}
