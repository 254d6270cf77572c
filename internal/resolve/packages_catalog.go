package resolve

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

// claim is what the catalog says about a need, and the files by which the index can judge that.
type claim struct {
	packages []string
	renamed  string
	// proofs are the files that would each show the need to be met, the surest first.
	proofs []need.Lookup
	// companions are further files that the need stands for, which other packages may hold.
	companions []need.Lookup
	// guess is true when the packages are for the entry as a whole, and the catalog does not say that they have the file.
	guess bool
	// linked is true when the catalog's packages make the file as a link, which no file list shows.
	linked bool
	// ownNames, where set, are the only packages that the index may name. Another's program would be a namesake.
	ownNames []string
	// runtime is true for the packages that only load a library, whose names change with its version.
	runtime bool
	// development are the library's other packages, which depend on the run-time ones of this release.
	development []string
}

func (t Target) claimFor(n need.Need) claim {
	l := need.ParseLookup(n.ID)
	if !l.Valid() {
		return claim{}
	}
	if l.Kind == need.Package {
		return claim{packages: []string{l.Name}}
	}
	asked := l
	if n.Exact != nil && n.Exact.Valid() {
		asked = *n.Exact
	}
	part, isPart := catalog.FindPart(asked.String())
	if packages := part.Packages.For(t.Manager); len(packages) > 0 {
		return claim{packages: packages, proofs: Proofs(asked)[:1], runtime: isLoaded(asked)}
	}
	if isPart && part.Of != "" {
		l = need.ParseLookup(part.Of)
		if asked.Kind != need.Executable && asked.Kind != need.SharedObject { // the entry as a whole has it, under whatever name
			asked = l
		}
	}
	if library, ok := typedLibrary(l); ok {
		return t.libraryClaim(library, asked, n.RuntimeOnly)
	}
	if tool, ok := toolFor(l); ok {
		return t.toolClaim(tool, asked)
	}
	return claim{proofs: Proofs(asked)}
}

// typedLibrary is libraryFor, but an id may also be an alias.
func typedLibrary(l need.Lookup) (catalog.Library, bool) {
	if l.Kind == need.Module {
		return catalog.FindLibrary(l.Name)
	}
	return libraryFor(l)
}

func lookups(kind need.Kind, names []string, suffix string) []need.Lookup {
	var all []need.Lookup
	for _, name := range names {
		all = append(all, need.Lookup{Kind: kind, Name: name + suffix})
	}
	return all
}

func (t Target) libraryClaim(library catalog.Library, asked need.Lookup, runtimeOnly bool) claim {
	whole := asked.Kind == need.Module && (asked.Name == library.ID || !slices.Contains(library.PkgConfig, asked.Name))
	c := claim{packages: library.Packages.For(t.Manager), runtime: isLoaded(asked) || whole && runtimeOnly}
	if packages := library.RuntimePackages.For(t.Manager); c.runtime && len(packages) > 0 {
		c.packages, c.development = packages, c.packages
	}
	ownFiles := slices.Concat(
		lookups(need.Module, library.PkgConfig, ""),
		lookups(need.Header, library.Headers[:min(len(library.Headers), 1)], ""),
		lookups(need.SharedObject, library.SharedObjects[:min(len(library.SharedObjects), 1)], ".so"))
	switch {
	case asked.Kind == need.CMakePackage:
		c.proofs = append([]need.Lookup{asked}, ownFiles...)
	case !whole:
		c.proofs = Proofs(asked)[:1]
	case c.runtime && len(library.SharedObjects) > 0:
		c.proofs = lookups(need.SharedObject, library.SharedObjects[:1], ".so"+AnyVersion)
		if len(c.packages) > 1 {
			c.companions = lookups(need.SharedObject, library.SharedObjects[1:], ".so"+AnyVersion)
		}
	default:
		c.proofs = ownFiles
	}
	c.linked = anyAmong(c.proofs, library.Alternatives)
	return c
}

// isLoaded is true of libssl.so.3, which a program loads, and not of libssl.so, which a build links.
func isLoaded(l need.Lookup) bool {
	return l.Kind == need.SharedObject && strings.Contains(l.Name, ".so.")
}

func (t Target) toolClaim(tool catalog.Tool, asked need.Lookup) claim {
	c := claim{packages: tool.Packages.For(t.Manager)}
	if t.Casks && tool.Cask != "" { // the formula named docker is only a client
		return claim{packages: []string{tool.Cask}}
	}
	if len(c.packages) > 0 && strings.HasPrefix(t.Release, "ubuntu-") {
		if name, differs := catalog.FactsOf(t.Manager).OnUbuntu[c.packages[0]]; differs {
			return claim{packages: []string{name}}
		}
	}
	if len(tool.Executables) == 0 {
		return c
	}
	isProgram := asked.Kind == need.Program || asked.Kind == need.Executable
	oneCommand := asked.Name != tool.ID && slices.Contains(tool.Commands, asked.Name)
	whole := asked.Kind == need.Program && !oneCommand
	usualName := whole || asked.Name == tool.Executables[0]
	switch renamed := tool.Renamed[t.Manager]; {
	case !isProgram:
		c.proofs, c.guess = Proofs(asked), true
	case usualName && renamed != "":
		c.proofs, c.renamed = lookups(need.Program, []string{renamed}, ""), renamed
	case usualName && len(c.packages) == 0 && tool.Mise != "":
		// mise surely has it, while a program of that name in the index may be another one.
	case usualName && len(c.packages) == 0:
		c.proofs, c.ownNames = lookups(need.Program, tool.Executables[:1], ""), slices.Concat([]string{tool.ID}, tool.Aliases)
	case whole:
		c.proofs = lookups(need.Program, tool.Executables, "")
	default:
		c.proofs, c.guess = []need.Lookup{asked}, !usualName && !slices.Contains(tool.Commands, asked.Name)
	}
	c.linked = anyAmong(c.proofs, tool.Alternatives)
	return c
}

func anyAmong(proofs []need.Lookup, names []string) bool {
	return slices.ContainsFunc(proofs, func(l need.Lookup) bool { return slices.Contains(names, libraryStem(l.Name)) })
}

// narrow keeps the holders that the catalog's names point to: libssl3t64 where it says libssl3.
func (c claim) narrow(holders []holder) []holder {
	if c.ownNames != nil {
		return slices.DeleteFunc(holders, func(h holder) bool { return !slices.Contains(c.ownNames, h.Package) })
	}
	successors := slices.DeleteFunc(slices.Clone(holders), func(h holder) bool { return len(c.packages) == 0 || !strings.HasPrefix(h.Package, c.packages[0]) })
	if c.runtime && len(successors) > 0 {
		return successors
	}
	return holders
}
