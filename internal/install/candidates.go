package install

import (
	"maps"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/need"
)

const mostCandidates = 5

// SearchAdvice says how to find a package's name with a command, and hand it to prereq.
func SearchAdvice(command, id string, class catalog.Class) advice.Advice {
	name, proof := need.BareName(id), id
	if tool, _ := catalog.FindTool(name); len(tool.Executables) > 0 && need.ParseLookup(id).Kind == need.Program {
		proof = tool.Executables[0]
	} else if !need.ValidName(id) {
		proof = name
	}
	return advice.New("Find the package with `%s %s`, then run: %s", command, name,
		advice.To(advice.Install, "PACKAGE").Set(advice.As, string(class)).Set(advice.Bin, proof))
}

// SystemSearch is SearchAdvice for the system's packages.
func (s Setting) SystemSearch(id string) advice.Advice {
	switch system := s.NewIndex(); system.Source {
	case NoManager:
		return advice.New("No package manager was found, so get it by hand.")
	case NixOSConfig:
		return SearchAdvice("nix search nixpkgs", id, catalog.System)
	default:
		return advice.New("%s%s", strings.TrimLeft(system.MoreSources()+" ", " "), SearchAdvice(system.Search, id, catalog.System))
	}
}

// NamesElsewhere are what other managers call a thing, as leads for a search.
func NamesElsewhere(id string) []string {
	tool, _ := catalog.FindTool(id)
	if asked := need.ParseLookup(id); asked.Kind == need.Module {
		library, _ := catalog.FindLibrary(asked.Name)
		return firstNames(library.Packages)
	}
	return firstNames(tool.Packages)
}

func firstNames(packages catalog.Packages) []string {
	var names []string
	for _, listed := range packages {
		names = append(names, listed[0])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// SimilarNames are the catalog's ids that name might be a slip for, or one of whose packages it is.
func SimilarNames(id string) []string {
	name := strings.ToLower(need.BareName(id))
	distances := map[string]int{}
	consider := func(candidate string, aliases []string, packages catalog.Packages) {
		distance := editDistance(name, need.BareName(candidate))
		for _, alias := range aliases {
			distance = min(distance, editDistance(name, alias))
		}
		if slices.Contains(firstNames(packages), name) {
			distance = 0
		}
		if candidate != id && distance <= min(len(name)/3, 2) {
			distances[candidate] = distance
		}
	}
	for _, tool := range catalog.Tools() {
		consider(tool.ID, slices.Concat(tool.Aliases, tool.Executables), tool.Packages)
	}
	for _, library := range catalog.Libraries() {
		consider(need.Lookup{Kind: need.Module, Name: library.ID}.String(), library.Aliases, library.Packages)
	}
	similar := slices.Sorted(maps.Keys(distances))
	slices.SortStableFunc(similar, func(a, b string) int { return distances[a] - distances[b] })
	return similar[:min(len(similar), mostCandidates)]
}

func editDistance(a, b string) int {
	previous := make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		current := []int{i + 1}
		for j := range len(b) {
			substitution := previous[j]
			if a[i] != b[j] {
				substitution++
			}
			current = append(current, min(substitution, previous[j+1]+1, current[j]+1))
		}
		previous = current
	}
	return previous[len(b)]
}
