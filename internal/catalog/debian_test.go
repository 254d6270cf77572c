package catalog_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"prereq/internal/catalog"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/testbed"
)

// debian holds the entries against Debian 12's file list.
type debian struct {
	*testing.T
	index resolve.Index
}

func TestEntriesAgainstDebiansFileList(t *testing.T) {
	target := manager.Target(catalog.Apt, manager.Machine{Platform: testbed.FileListPlatform(t)})
	if target.Release != catalog.CheckedRelease {
		testbed.Unavailable(t, "the entries are written for "+catalog.CheckedRelease)
	}
	d := debian{t, target.Index}
	for _, tool := range catalog.Tools() {
		d.checkTool(tool)
	}
	for _, library := range catalog.Libraries() {
		d.checkLibrary(library)
	}
	for _, part := range catalog.Parts() {
		l, brought := need.ParseLookup(part.ID), d.brought(part.ID, part.Packages)
		holders, held := d.holders(l.Kind, l.Name, brought)
		if len(brought) > 0 && !held && l.Kind != need.M4Macro { // a macro's file has another name
			t.Errorf("%s: its packages do not bring it (see %v)", part.ID, holders)
		}
	}
}

// brought is what installing an entry's packages gives, each of which must exist under that very name.
func (d debian) brought(id string, packages catalog.Packages) []string {
	names := packages.For(catalog.Apt)
	if existing, _ := d.index.Existing(d.Context(), names); len(existing) < len(names) {
		d.Errorf("%s: of %v, Debian has only %v", id, names, existing)
	}
	return d.index.Brought(d.Context(), names)
}

// holders returns the packages that have a file, and whether one of them is among those given.
func (d debian) holders(kind need.Kind, name string, among []string) (holders []string, held bool) {
	holders = resolve.Holders(d.Context(), d.index, need.Lookup{Kind: kind, Name: name})
	return holders, slices.ContainsFunc(holders, func(holder string) bool { return slices.Contains(among, holder) })
}

// requireEach wants the first name in the packages. Another may be one that only other systems use, but never another package's.
func (d debian) requireEach(id string, kind need.Kind, names []string, suffix string, brought, alternatives []string) {
	partKind := kind
	if kind == need.Program {
		partKind = need.Executable
	}
	for i, name := range names {
		holders, held := d.holders(kind, name+suffix, brought)
		_, isPart := catalog.FindPart(need.Lookup{Kind: partKind, Name: name + suffix}.String())
		switch linked := slices.Contains(alternatives, name); {
		case held || linked || isPart:
		case len(holders) > 0:
			d.Errorf("%s: its packages do not bring %s, which is in %v", id, name+suffix, holders)
		case i == 0:
			d.Errorf("%s: no package has %s", id, name+suffix)
		}
	}
}

func (d debian) checkTool(tool catalog.Tool) {
	brought := d.brought(tool.ID, tool.Packages)
	if len(brought) == 0 || len(tool.Executables) == 0 {
		return
	}
	usual := cmp.Or(tool.Renamed[catalog.Apt], tool.Executables[0])
	switch {
	case len(tool.Folders) > 0: // it lies off PATH, where the list does not go
	case tool.Category == "Browser": // any one of them will do
		d.requireEach(tool.ID, need.Program, tool.Packages.For(catalog.Apt), "", brought, nil)
	case tool.ID == "magick": // its own name came with version 7
		d.requireEach(tool.ID, need.Program, append(tool.Executables[1:], tool.Commands...), "", brought, tool.Alternatives)
	default:
		d.requireEach(tool.ID, need.Program, append([]string{usual}, tool.Commands...), "", brought, tool.Alternatives)
	}
}

func (d debian) checkLibrary(l catalog.Library) {
	brought := d.brought(l.ID, l.Packages)
	d.requireEach(l.ID, need.Module, l.PkgConfig, "", brought, l.Alternatives)
	if !slices.ContainsFunc(l.Headers, func(name string) bool { return strings.Contains(name, "*") }) { // the list takes no patterns
		d.requireEach(l.ID, need.Header, l.Headers, "", brought, l.Alternatives)
	}
	d.requireEach(l.ID, need.SharedObject, l.SharedObjects, ".so", brought, l.Alternatives)
	if loaded := d.brought(l.ID, l.RuntimePackages); len(loaded) > 0 {
		d.requireEach(l.ID, need.SharedObject, l.SharedObjects[:1], ".so"+resolve.AnyVersion, loaded, l.Alternatives)
	}
	for _, alias := range append([]string{l.ID}, l.Aliases...) {
		if holders, held := d.holders(need.Module, alias, brought); len(holders) > 0 && !held {
			d.Errorf("%s: the name %s is a module of %v", l.ID, alias, holders)
		}
	}
}

func TestPackageFactsAgainstDebiansFileList(t *testing.T) {
	apt, _ := manager.Open(catalog.Apt, manager.Machine{Platform: testbed.FileListPlatform(t)})
	facts := catalog.FactsOf(catalog.Apt)
	for name, companions := range facts.Companions {
		names := slices.DeleteFunc(append([]string{name}, companions...), func(name string) bool { return strings.HasSuffix(name, "?") })
		if existing, _ := apt.Existing(t.Context(), names); len(existing) < len(names) {
			t.Errorf("of %v, Debian has only %v", names, existing)
		}
	}
	var names []string
	for _, tool := range catalog.Tools() {
		names = append(names, tool.Packages.For(catalog.Apt)...)
	}
	for _, library := range catalog.Libraries() {
		names = append(names, library.Packages.For(catalog.Apt)...)
	}
	for _, name := range names {
		if daemons := apt.Daemons(t.Context(), []string{name}, false); len(daemons) > 0 && !slices.Contains(facts.Daemons, name) {
			t.Errorf("%s starts a daemon (%v), and is not listed", name, daemons)
		}
	}
}
