package resolve

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

// search is what the index has said about a batch of needs.
type search struct {
	Target
	state IndexState
	files fileSet
	// lacking holds the catalog's packages that the index does not have. It is nil when there was no index to ask.
	lacking map[string]bool
}

// askExistence leaves out a package that was just seen to hold a file, which mostly saves the question.
func (s *search) askExistence(ctx context.Context, claims []claim) {
	if s.Index == nil {
		return
	}
	var names []string
	for _, c := range claims {
		for _, name := range c.packages {
			if !s.anyHolds([]string{name}, c.proofs) {
				names = append(names, name)
			}
		}
	}
	if existing, ok := s.Index.Existing(ctx, names); ok {
		s.lacking = map[string]bool{}
		for _, name := range names {
			s.lacking[name] = !slices.Contains(existing, name)
		}
	}
}

func (s *search) anyHolds(packages []string, proofs []need.Lookup) bool {
	return slices.ContainsFunc(proofs, func(l need.Lookup) bool {
		return slices.ContainsFunc(s.files.holders(l), func(h holder) bool { return slices.Contains(packages, h.Package) })
	})
}

func (s *search) supply(ctx context.Context, c claim) Supply {
	existing := slices.DeleteFunc(slices.Clone(c.packages), func(name string) bool { return s.lacking[name] })
	mainExists := len(c.packages) > 0 && !s.lacking[c.packages[0]]
	if s.state != IndexReady {
		if successors := s.successors(ctx, c); len(successors) > 0 {
			return Supply{Packages: successors, Confirmed: true}
		}
		return s.withoutList(c, mainExists)
	}
	if mainExists && s.bearsOut(ctx, c, existing) {
		return Supply{Packages: existing, Confirmed: true, Renamed: c.renamed}
	}
	supply := s.fromIndex(ctx, c)
	switch {
	case len(supply.Packages) > 0 && !c.guess:
		supply.Packages, supply.Renamed = s.withCompanions(ctx, supply.Packages, c), c.renamed
	case len(supply.Packages)+len(supply.Candidates) > 0:
	case mainExists && !s.onlyInOtherVersions(c.proofs):
		supply = Supply{Packages: existing, Confirmed: len(c.proofs) == 0 && s.lacking != nil, Renamed: c.renamed}
	}
	return supply
}

// bearsOut reports whether the catalog's packages hold or bring what was asked for.
func (s *search) bearsOut(ctx context.Context, c claim, packages []string) bool {
	proofs := s.deciding(c.proofs)
	if c.linked || s.anyHolds(packages, proofs) {
		return true
	}
	return !c.guess && s.anyHolds(s.Index.Brought(ctx, packages), proofs)
}

// deciding narrows a CMake package's proofs to its config file, where some package has that in place.
func (s *search) deciding(proofs []need.Lookup) []need.Lookup {
	if len(proofs) > 0 && proofs[0].Kind == need.CMakePackage {
		if found := s.files.holders(proofs[0]); len(found) > 0 && found[0].distance == 0 {
			return proofs[:1]
		}
	}
	return proofs
}

// withoutList keeps the catalog's names even where the package index lacks them: an install refreshes that index first.
func (s *search) withoutList(c claim, mainExists bool) Supply {
	if len(c.proofs) == 0 && len(c.packages) == 0 {
		return Supply{}
	}
	mayHaveChanged := c.runtime && s.lacking == nil && s.Release != catalog.CheckedRelease &&
		slices.ContainsFunc(c.packages, func(name string) bool { return strings.ContainsAny(name, "0123456789") })
	doubt := !mainExists || c.guess || mayHaveChanged
	listed := s.state == IndexMissing && len(c.proofs) > 0 && s.Index.Lists(c.proofs[0].Kind)
	return Supply{Packages: c.packages, Renamed: c.renamed, ListWouldHelp: listed && doubt, Confirmed: len(c.proofs) == 0 && s.lacking != nil && mainExists}
}

// successors finds this release's names for run-time packages with no file list: libicu-dev depends on libicu76, where the catalog says libicu72.
func (s *search) successors(ctx context.Context, c claim) []string {
	if len(c.development) == 0 || !slices.ContainsFunc(c.packages, func(name string) bool { return s.lacking[name] }) {
		return nil
	}
	brought := s.Index.Brought(ctx, c.development)
	var names []string
	for _, name := range c.packages {
		at := slices.IndexFunc(brought, func(other string) bool { return family(strings.TrimSuffix(other, "t64")) == family(name) })
		if !s.lacking[name] {
			names = append(names, name)
		} else if at >= 0 {
			names = append(names, brought[at])
		} else {
			return nil
		}
	}
	// Where one version was asked for, a package's name must show it.
	_, version, _ := strings.Cut(c.proofs[0].Name, ".so.")
	if version != "*" && !slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, "t64"), version) }) {
		return nil
	}
	return names
}

const mostCandidates = 6

// fromIndex answers by the first proof that a package has in place, or failing that by the nearest file of any.
func (s *search) fromIndex(ctx context.Context, c claim) Supply {
	var holders []holder
	for _, proof := range c.proofs {
		found := c.narrow(s.files.holders(proof))
		if len(found) > 0 && (len(holders) == 0 || found[0].distance < holders[0].distance) {
			holders = found
		}
	}
	if len(holders) == 0 {
		return Supply{}
	}
	ranked, best := rank(ctx, s.Index, holders)
	if best == 1 {
		return Supply{Packages: []string{ranked[0].name}, Confirmed: true}
	}
	supply := Supply{Confirmed: true}
	for _, h := range ranked[:min(best, mostCandidates)] {
		supply.Candidates = append(supply.Candidates, h.name)
	}
	return supply
}

// withCompanions adds what the catalog installs beside the main package, under this system's names.
func (s *search) withCompanions(ctx context.Context, packages []string, c claim) []string {
	others := slices.Clone(c.packages[min(len(c.packages), 1):])
	for _, companion := range c.companions {
		others = append(others, s.fromIndex(ctx, claim{proofs: []need.Lookup{companion}}).Packages...)
	}
	for _, name := range others {
		if !s.lacking[name] && !slices.Contains(packages, name) {
			packages = append(packages, name)
		}
	}
	return packages
}

// onlyInOtherVersions is true of libicuuc.so.70 on a system that has 72: the catalog's package would not cure that.
func (s *search) onlyInOtherVersions(proofs []need.Lookup) bool {
	if len(proofs) != 1 || !isLoaded(proofs[0]) {
		return false
	}
	anyVersion := need.Lookup{Kind: need.SharedObject, Name: libraryStem(proofs[0].Name) + ".so" + AnyVersion}
	return len(s.files.holders(anyVersion)) > 0
}

// settleTogether breaks a tie for what the other needs' packages bring anyway.
func (s *search) settleTogether(ctx context.Context, supplies []Supply) {
	isOpen := func(supply Supply) bool { return len(supply.Candidates) > 0 }
	if !slices.ContainsFunc(supplies, isOpen) {
		return
	}
	var settled []string
	for _, supply := range supplies {
		if !isOpen(supply) {
			settled = append(settled, supply.Packages...)
		}
	}
	brought := s.Index.Brought(ctx, settled)
	for i, supply := range supplies {
		choices := supply.Candidates
		if at := slices.IndexFunc(choices, func(name string) bool { return slices.Contains(brought, name) }); at >= 0 {
			supplies[i] = Supply{Packages: []string{choices[at]}, Confirmed: true}
		}
	}
}
