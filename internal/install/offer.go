package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/need"
)

// Provider is one source of installs.
type Provider interface {
	// Offer says how it would get a want, or why it cannot. earlier holds the offers that were taken for the wants before it.
	Offer(ctx context.Context, w Want, earlier []Offer) Offer
	// Options returns the ways to carry out offers that go together, the recommended one first. It may settle some of them instead.
	Options(ctx context.Context, offers []Offer) (options []Option, notes []string)
}

// Registry is a provider that knows programs beyond the catalog.
type Registry interface {
	Lookup(ctx context.Context, name string) (catalog.Tool, bool)
}

// Rank says how well a provider suits a want. The highest wins, and among equals the first provider.
type Rank int

// The ranks.
const (
	NoOffer Rank = iota
	// Fallback is for when no other provider will do, or the others have failed.
	Fallback
	Usual
	Preferred
	// Hinted and HintedHere take a name from the want's declaration. The second is a provider that the machine has already.
	Hinted
	HintedHere
)

// Offer is the way that one want will be got, before there are any commands.
type Offer struct {
	Want
	Rank    Rank
	Manager Manager
	// Packages are what to ask the provider for, in its own spelling.
	Packages []string
	// Batch is shared by the offers that one transaction serves. It is "" for an offer that goes alone.
	Batch string
	// BringsCompanions is true when the install includes the tools that come with this one, as npm comes with Node.js.
	BringsCompanions bool
	// BringsBase is true when the install includes the tool that this one runs on.
	BringsBase bool
	// Link is an executable that is to be linked to under the tool's usual name.
	Link string
	// Foreign is true when the names come from a declaration, and are not the catalog's.
	Foreign bool
	// Daemons are the packages among those that it brings which start a daemon.
	Daemons []string
	// Settled is set when there is nothing to run. Question, or the file list where AwaitsList is set, may change that.
	Settled    *Result
	Question   *Question
	AwaitsList bool

	provider Provider
	// follows is the id of the want whose install brings this one.
	follows string
}

// Via returns an offer of packages.
func (w Want) Via(rank Rank, manager Manager, packages ...string) Offer {
	return Offer{Want: w, Rank: rank, Manager: manager, Packages: packages}
}

// Following returns the offer of a want that another's install brings.
func (w Want) Following(bringer Offer) Offer {
	bringer.Want, bringer.follows, bringer.Rank = w, bringer.ID, Preferred
	return bringer
}

// Settle returns the offer of a want that takes no step.
func (w Want) Settle(result Result) Offer { return Offer{Want: w, Settled: &result} }

// Unmapped returns the offer of a provider that has no package for the want.
func (w Want) Unmapped(candidates []string, format string, args ...any) Offer {
	result := w.Result(NeedsMapping, advice.New(format, args...))
	result.Candidates = append(result.Candidates, candidates...)
	return w.Settle(result)
}

// Hint is the name that the want's declaration gives for a manager, or "".
func (w Want) Hint(manager Manager) string {
	if w.Declared == nil {
		return ""
	}
	return w.Declared.Hints[NamesOf(manager)]
}

// ByHint returns an offer of the name that the declaration gives, in which the want is of that provider's class.
func (w Want) ByHint(rank Rank, manager Manager, class catalog.Class) Offer {
	w.Class, w.Unvouched = class, false
	offer := w.Via(rank, manager, w.Hint(manager))
	offer.Foreign = !slices.Equal(offer.Packages, w.Tool.Packages[NamesOf(manager)])
	return offer
}

func (o Offer) needsTrust() bool {
	fromNamedCatalog := o.Declared != nil && o.Declared.Origin == need.FromCatalog
	repositoryChose := (o.Unvouched || o.Doubtful || len(o.Daemons) > 0) && !o.Typed
	return (o.Foreign || repositoryChose) && !fromNamedCatalog
}

// choose takes the best offer for a want. With none, it takes the first provider's reason.
func (p *planner) choose(ctx context.Context, w Want) Offer {
	if w.Kind == need.EditorExtension && w.Installable() {
		return w.Unmapped(nil, "Install it from VS Code, or run: code --install-extension %s", need.BareName(w.ID))
	}
	onlyLacksName := w.UsualName != "" && !p.ForSetup // a project's environment has the name
	if w.State != need.Unverified && !w.Installable() && !onlyLacksName && !p.isNamesake(ctx, w) {
		return w.Settle(alreadyThere(w, w.Status))
	}
	var best, refusal Offer
	for _, provider := range p.Providers {
		offer := provider.Offer(ctx, w, p.offers)
		if offer.provider = provider; offer.Rank > best.Rank && !slices.Contains(p.Avoid[w.ID], offer.Manager) {
			best = offer
		} else if refusal.Settled == nil && offer.Rank == NoOffer {
			refusal = offer
		}
	}
	bringer := slices.IndexFunc(p.offers, func(o Offer) bool { return o.Tool.ID != "" && o.Tool.ID == w.Tool.ComesWith && o.BringsCompanions })
	anyCopyWillDo := w.Tool.Mise == "" || need.Allowed(w.Constraints).Unbounded()
	switch {
	case bringer >= 0 && anyCopyWillDo && best.Rank < Hinted:
		follower := w.Following(p.offers[bringer])
		follower.provider = p.offers[bringer].provider
		return follower
	case best.Rank != NoOffer:
		return best
	case onlyLacksName:
		return w.Settle(alreadyThere(w, w.Status))
	case w.Class == Unclassified:
		return p.unclassified(w)
	case refusal.Settled != nil:
		return refusal
	}
	return w.Unmapped(nil, "prereq knows no other way to get it here. Its makers are at %s.", cmp.Or(w.Tool.Home, "an address that prereq does not know"))
}

// isNamesake reports whether a file that was found off the beaten track is not the one that the index has in mind.
func (p *planner) isNamesake(ctx context.Context, w Want) bool {
	if !w.Indirect || !w.Supply.Confirmed || len(w.Supply.Packages) == 0 {
		return false
	}
	_, installed := p.Index.Installed(ctx, w.Supply.Packages[0])
	return !installed
}

// alreadyThere is for a copy that works, or that only needs starting, exposing or waiting for.
func alreadyThere(w Want, found need.Status) Result {
	status := AlreadyPresent
	if found.Reason == need.TimedOut {
		status = VerificationFailed
	}
	return w.Result(status, nothingToDo()).with(found)
}

func (p *planner) unclassified(w Want) Offer {
	if w.Declared != nil && len(w.Declared.Hints) > 0 {
		var candidates []string
		for manager, name := range w.Declared.Hints {
			candidates = append(candidates, fmt.Sprintf("%s:%s", manager, name))
		}
		slices.Sort(candidates)
		return w.Unmapped(candidates, "Its install hints are for managers that are not here (%s). Install one of those, then run this again.",
			strings.Join(candidates, ", "))
	}
	name, similar := need.BareName(w.ID), SimilarNames(w.ID)
	named := p.Origin.On(name)
	offer := w.Unmapped(similar, "prereq does not know %s. Say which kind it is: `%s` for a tool from mise, or `%s` for a system package.",
		name, named.Set(advice.As, string(catalog.CLI)), named.Set(advice.As, string(catalog.System)))
	offer.AwaitsList = true
	if w.Typed && len(similar) > 0 {
		offer = w.Unmapped(similar, "prereq does not know %s. If you meant %s, run: %s", name, similar[0], p.Origin.On(similar[0]))
	}
	if w.State != need.Unverified { // it may well be there
		offer.Question = &Question{Which: WhichClass, Name: w.ID, Answers: []string{string(catalog.CLI), string(catalog.System)}}
	}
	return offer
}
