// Package system installs the packages of the machine's own manager.
package system

import (
	"context"
	"path"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/plain"
)

type provider struct {
	install.Setting
	// onlyHints is set for a second manager, which is used only where a declaration names its package.
	onlyHints bool
}

// New returns the provider of the system's manager.
func New(s install.Setting) install.Provider { return provider{Setting: s} }

// NewHomebrew returns the provider of a Homebrew beside the system's own manager.
func NewHomebrew(s install.Setting) install.Provider {
	s.Manager = catalog.Brew
	s.Index = s.NewIndex()
	return provider{s, true}
}

func (p provider) Offer(ctx context.Context, w install.Want, _ []install.Offer) install.Offer {
	if p.Index.Source == install.NixOSConfig || p.onlyHints && (w.Hint(p.Index.Source) == "" || !p.Index.Present()) {
		return install.Offer{}
	}
	offer := Choose(ctx, p.Setting, w)
	if offer.Rank == install.NoOffer {
		return offer
	}
	if p.Scope == install.Private {
		return w.Unmapped(nil, "prereq has no private copy of it. The system has one: %s", p.Origin.On(w.ID).Set(advice.Scope, string(install.System)))
	}
	if p.Scope != install.System && w.UsualName == "" && p.Index.Present() && !p.Index.Permitted(ctx) {
		command := p.Index.Commands(offer.Packages)
		return w.Settle(w.Result(install.PermissionDenied, advice.New("It takes root, and prereq has no private copy of it. Have an administrator run: %s",
			plain.Command(command[len(command)-1].Argv...))))
	}
	if canLink := !p.Index.AsUser && p.Index.Permitted(ctx); canLink && w.UsualName != "" {
		offer = w.Via(install.Preferred, p.Index.Source)
		offer.Link, offer.Batch = w.Path, string(p.Index.Source)
	} else if w.UsualName != "" {
		return install.Offer{}
	} else if canLink && w.Supply.Renamed != "" && offer.Rank < install.Hinted {
		offer.Link = path.Join("/usr/bin", w.Supply.Renamed)
	}
	offer.Daemons = p.Index.Daemons(ctx, offer.Packages, w.Tool.Home != "" && w.Exact == nil)
	return offer
}

// Choose is the offer of the system's packages, however they get installed.
func Choose(ctx context.Context, s install.Setting, w install.Want) install.Offer {
	source, packages := s.Index.Source, w.Supply.Packages
	offer := w.Via(install.Usual, source, packages...)
	switch {
	case w.Hint(source) != "":
		offer = w.ByHint(install.HintedHere, source, catalog.System)
	case w.Class == install.Unclassified:
		return install.Offer{}
	case w.UsualName != "":
	case w.Class == catalog.System || s.Scope == install.System || w.Tool.Mise == "":
		if refusal := refuse(ctx, s, w); refusal.Settled != nil {
			return refusal
		}
	default:
		offer.Rank = rankOfTool(ctx, s, w)
	}
	offer.Batch, offer.BringsBase = string(source), true
	return offer
}

// rankOfTool is for a tool that a version manager has too.
func rankOfTool(ctx context.Context, s install.Setting, w install.Want) install.Rank {
	mayUse := s.Index.Source == install.NixOSConfig || s.Index.Present() && s.Index.Permitted(ctx)
	if len(w.Supply.Packages) == 0 || !mayUse {
		return install.NoOffer
	}
	// A version manager would install the tool again, and not the one command that its system package leaves out.
	lacksOneCommand := w.Exact != nil && w.Supply.Confirmed && len(w.Tool.Executables) > 0 && s.Has(w.Tool.Executables[0])
	switch offered := s.Index.Offer(ctx, w.Supply.Packages[0]); {
	case !offered.Meets(w.Tool, w.Need):
		return install.NoOffer
	case !offered.Suits(w.Tool, w.Need):
	case lacksOneCommand:
		return install.Preferred
	case s.Scope == "":
		return install.Usual
	}
	return install.Fallback
}

// refuse says why the system has no package for a want. It is the zero offer where it has one.
func refuse(ctx context.Context, s install.Setting, w install.Want) (offer install.Offer) {
	var byHand advice.Advice
	if w.Tool.Home != "" {
		byHand = advice.New(" Its makers are at %s.", w.Tool.Home)
	}
	source, packages, candidates := s.Index.Source, w.Supply.Packages, w.Supply.Candidates
	switch {
	case s.Platform.OS == host.MacOS && w.Tool.FromApple:
		offer = w.Unmapped(nil, "It comes with Apple's command line tools. Run: xcode-select --install")
	case s.Platform.OS == host.Windows && w.Tool.FromMSVC:
		offer = w.Unmapped(nil, `It comes with Visual Studio. Run: winget install Microsoft.VisualStudio.2022.BuildTools --override "--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"`)
	case source == install.NoManager:
		offer = w.Unmapped(install.NamesElsewhere(w.ID), "No package manager was found. Install one (Homebrew, on macOS), then run this again.%s", byHand)
	case len(packages) == 0 && len(candidates) > 0:
		offer = w.Unmapped(candidates, "Several packages have it. Choose one, such as: %s", s.Origin.On(need.Lookup{Kind: need.Package, Name: candidates[0]}.String()))
		offer.Question = &install.Question{Which: install.WhichPackage, Name: w.ID, Answers: candidates}
	case len(packages) == 0 || isOutdatedName(ctx, s, w):
		similar := install.NamesElsewhere(w.ID)
		if w.Kind == need.Module && w.Tool.Home == "" {
			similar = install.SimilarNames(w.ID)
		}
		offer = w.Unmapped(similar, "prereq knows no %s package for it.%s %s", source, byHand, s.SystemSearch(w.ID))
		offer.AwaitsList = true
	case !need.Allowed(w.Constraints).Any() && w.Provider == "":
		if offered := s.Index.Offer(ctx, packages[0]); offered.Version != "" && !offered.Meets(w.Tool, w.Need) {
			if w.Tool.Mise != "" && w.Tool.Home != "" {
				byHand = advice.New(" Or let mise get it: %s", advice.To(advice.Install, w.ID).Set(advice.As, string(catalog.CLI)))
			}
			offer = w.Unmapped(packages, "%s offers %s, and %s is needed. Add a package source that has it, then run this again.%s",
				source, offered.Version, w.UnmetBy(w.Constraints, offered.Version)[0].Range, byHand)
		}
	}
	return offer
}

// isOutdatedName reports whether this release lacks the catalog's package for a library, and the file list would name its own.
func isOutdatedName(ctx context.Context, s install.Setting, w install.Want) bool {
	if !w.Supply.ListWouldHelp || !w.Kind.IsLibrary() {
		return false
	}
	offered := s.Index.Offer(ctx, w.Supply.Packages[0])
	return offered.Answered && !offered.Exists
}

// Options is one transaction, and then a link for each tool that it installs under another name.
func (p provider) Options(ctx context.Context, offers []install.Offer) ([]install.Option, []string) {
	var steps []*gate.Step
	if packages := install.PackagesOf(offers); len(packages) > 0 {
		steps = p.Index.Install(ctx, packages)
	}
	for _, o := range offers {
		if o.Link != "" {
			link := gate.Command{Argv: []string{"ln", "-s", o.Link, "/usr/local/bin/" + o.Tool.Executables[0]}}
			steps = append(steps, p.ManagerMachine().AsRoot(link))
		}
	}
	option := install.NewOption(install.System, p.Index.Source, steps...)
	option.Search = p.SystemSearch
	return []install.Option{option}, nil
}
