// Package install turns missing needs into a plan of steps, and an approved plan into results. Its providers are in package provider.
package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

type planner struct {
	Setting
	// offers holds the one that was taken for each want, until it is in the plan.
	offers []Offer
	plan   Plan
}

// NewPlan plans the wants, which come with dependencies first. It works offline and changes nothing.
func NewPlan(ctx context.Context, setting Setting, wants []Want) (Plan, error) {
	p := &planner{Setting: setting, plan: Plan{Items: []Item{}, Checks: []gate.Check{}}}
	if p.Index.Program != "" && !p.Index.Present() {
		return Plan{}, fault.New("Leave --manager out, or name one that this machine has.", "%s is not on PATH", p.Index.Program)
	}
	for i, supply := range p.supplies(ctx, wants) {
		offer := p.choose(ctx, p.classify(ctx, wants[i], supply))
		if err := p.refusePattern(ctx, offer); err != nil {
			return Plan{}, err
		}
		p.offers = append(p.offers, offer)
		if wants[i].State == need.Unverified {
			p.plan.Checks = append(p.plan.Checks, *wants[i].Check)
		}
	}
	p.dropNeedlessBases()
	p.addRepair()
	// System packages come first, since another provider may need a compiler to build a tool.
	for _, needsTrust := range []bool{false, true} {
		p.addGroup(ctx, p.take(func(o Offer) bool {
			return o.Manager == p.Index.Source && o.joinsBatch() && o.needsTrust() == needsTrust
		}))
	}
	for len(p.offers) > 0 {
		first := p.offers[0]
		p.offers = p.offers[1:]
		p.addGroup(ctx, append([]Offer{first}, p.take(first.goesWith)...))
	}
	if len(p.plan.AwaitingList) > 0 || p.FetchList {
		p.addFileList(ctx, whyFileList(p.plan.AwaitingList))
	}
	p.plan.Digest = p.plan.digest(p.Root)
	return p.plan, ctx.Err()
}

func (p *planner) refusePattern(ctx context.Context, o Offer) error {
	if !o.Unvouched || o.Supply.Confirmed || len(o.Supply.Packages) == 0 || o.Settled != nil && o.Settled.Status.OK() {
		return nil
	}
	if match := p.Index.PatternMatch(ctx, o.Supply.Packages[0]); match != "" {
		return fault.New("Name the package exactly.", "%s would read %q as a pattern, which matches %s", p.Index.Source, o.Supply.Packages[0], match)
	}
	return nil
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
	target := p.Target()
	if target.Index != nil {
		target.Index = p.Index.System // which keeps the answers
	}
	for i, supply := range target.Packages(ctx, lacking) {
		supplies[positions[i]] = supply
		if versionMatters := lacking[i].Kind == need.Program || len(lacking[i].Constraints) > 0; versionMatters && len(supply.Packages) > 0 {
			versioned = append(versioned, supply.Packages[0])
		}
	}
	p.Index.Offers(ctx, versioned...)
	return supplies
}

// dropNeedlessBases leaves out a runtime that is wanted only for tools that are there, or whose install brings it.
func (p *planner) dropNeedlessBases() {
	for i, base := range slices.Backward(p.offers) {
		needed := slices.ContainsFunc(p.offers, func(o Offer) bool {
			isBrought := o.BringsBase && need.Allowed(base.Constraints).Any()
			return slices.Contains(base.For, o.ID) && o.Settled == nil && !isBrought
		})
		if isNeedless := base.State == need.Present || !needed; len(base.For) > 0 && isNeedless {
			p.offers = slices.Delete(p.offers, i, i+1)
		}
	}
}

// joinsBatch is false for a want that may yet be skipped on its own, or that has to wait for another:
// the command that runs must be the one that was shown.
func (o Offer) joinsBatch() bool {
	waits := o.Declared != nil && len(o.Declared.Requires) > 0
	mayBeSkipped := o.Foreign && o.needsTrust()
	return o.Batch != "" && o.Settled == nil && !mayBeSkipped && o.State != need.Unverified && !waits
}

func (o Offer) goesWith(other Offer) bool {
	inOneBatch := o.joinsBatch() && other.joinsBatch() && o.Batch == other.Batch && o.needsTrust() == other.needsTrust()
	return other.follows == o.ID || inOneBatch
}

func (p *planner) nextGroup() int { return len(p.plan.Items) + len(p.plan.Settled) }

func (p *planner) take(matches func(Offer) bool) []Offer {
	taken := slices.DeleteFunc(slices.Clone(p.offers), func(o Offer) bool { return !matches(o) })
	p.offers = slices.DeleteFunc(p.offers, matches)
	return taken
}

// addGroup adds the offers that one list of commands serves.
func (p *planner) addGroup(ctx context.Context, offers []Offer) {
	var options []Option
	var notes []string
	if len(offers) > 0 && offers[0].Settled == nil {
		options, notes = offers[0].provider.Options(ctx, offers)
	}
	group := p.nextGroup()
	for _, o := range offers {
		if o.Question != nil {
			p.plan.Questions = append(p.plan.Questions, *o.Question)
		}
		switch {
		case o.Settled == nil:
			p.plan.Items = append(p.plan.Items, o.item(group, options, notes))
		case o.State == need.Unverified:
			p.plan.awaiting = append(p.plan.awaiting, o)
		default:
			p.settle(o)
		}
	}
}

// settle puts off a want that has no package yet, if the file list is still to be downloaded and might name one.
func (p *planner) settle(o Offer) {
	if o.AwaitsList && o.Supply.ListWouldHelp && !p.WithoutList {
		p.plan.AwaitingList = append(p.plan.AwaitingList, o.ID)
		o.Settled.NextAction = advice.New("%s's file list may know it: run `%s`, then this again. %s",
			p.Index.Source, advice.To(advice.Provides).With(advice.Update), o.Settled.NextAction)
	}
	p.plan.Settled = append(p.plan.Settled, *o.Settled)
}

// PackagesOf returns the different packages of the offers that are not settled.
func PackagesOf(offers []Offer) []string {
	var packages []string
	for _, o := range offers {
		for _, name := range o.Packages {
			if o.Settled == nil && !slices.Contains(packages, name) {
				packages = append(packages, name)
			}
		}
	}
	return packages
}

func (o Offer) item(group int, options []Option, notes []string) Item {
	item := Item{
		ID: o.ID, Name: o.Name, Classification: o.Class, Group: group, NeedsTrust: o.needsTrust(), want: o.Want,
		Description: cmp.Or(callers(o.Description), o.Tool.Purpose, describeKind(o.Kind)),
		WhyNeeded:   cmp.Or(callers(o.Why), whyNeeded(o.Want)),
		Notes:       append([]string{}, notes...), Options: slices.Clone(options), Packages: append([]string{}, o.Packages...),
	}
	if o.Description != "" && o.Tool.Purpose != "" {
		item.Description = o.Tool.Purpose + "; " + item.Description
	}
	if o.Executable == "" && o.Tool.ID == "" && len(o.Tool.Executables) > 0 {
		item.want.Executable = o.Tool.Executables[0]
	}
	for i := range item.Options {
		item.Options[i].packages = o.Packages
	}
	if len(o.Daemons) > 0 {
		item.Notes = append(item.Notes, fmt.Sprintf("Installing %s starts a daemon.", strings.Join(o.Daemons, ", ")))
	}
	if names := strings.Join(o.Packages, ", "); item.NeedsTrust && (o.Unvouched || o.Foreign) {
		item.Notes = append(item.Notes, fmt.Sprintf("The name %s comes from this repository alone; prereq does not vouch for it.", names))
	} else if o.Foreign {
		item.Notes = append(item.Notes, fmt.Sprintf("The name %s comes from the catalog that you named.", names))
	}
	if o.State == need.Unverified {
		item.Notes = append(item.Notes, fmt.Sprintf("%s is installed only if its presence check says that it is absent.", o.Name))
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
