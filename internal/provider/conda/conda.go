// Package conda installs runtimes, compilers and libraries from conda-forge into the private store. It needs no root.
package conda

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/store"
)

// Name is the manager's.
const Name install.Manager = store.Channel

type provider struct {
	install.Setting
	store store.Store
	// micromamba is looked for once, so that its download is one step.
	micromamba *store.Micromamba
}

// New returns the provider.
func New(s install.Setting) install.Provider {
	return &provider{Setting: s, store: store.Store{Platform: s.Platform.Outside(s.Root)}}
}

func (p *provider) Offer(_ context.Context, w install.Want, earlier []install.Offer) install.Offer {
	entry, known := catalog.FindConda(w.ID)
	mayInstall := (p.Scope == "" || p.Scope == install.Private) && p.Manager == "" && p.As != catalog.System && w.Executable == ""
	if !known || !mayInstall || entry.LinuxOnly && p.Platform.OS != host.Linux || w.Kind.IsLibrary() && p.Platform.OS == host.Windows || !p.store.Supported() {
		return install.Offer{}
	}
	taken := func(ids ...string) int {
		return slices.IndexFunc(earlier, func(o install.Offer) bool { return o.Manager == Name && o.Settled == nil && slices.Contains(ids, o.ID) })
	}
	if entry.With != "" {
		if i := taken(entry.With); i >= 0 {
			return w.Following(earlier[i])
		}
		return install.Offer{}
	}
	packages, line, fits := p.packages(w, entry)
	if !fits {
		return install.Offer{}
	}
	offer := w.Via(install.Fallback, Name, packages...)
	offer.Batch, offer.BringsCompanions, offer.BringsBase = string(p.store.Tool(w.ID, line, packages)), true, !entry.Alone
	if isNative(w, entry) {
		offer.Batch = string(p.store.Native(p.Root))
	}
	// A private compiler sees none of the system's libraries.
	servesPrivateCompiler := isNative(w, entry) && (taken(store.Compilers...) >= 0 || p.store.Native(p.Root).Holds(store.Compilers...))
	isPreferred := entry.Prefer == catalog.Always || entry.Prefer == catalog.AsRuntime && w.IsRuntime
	switch {
	case p.Scope == install.Private, servesPrivateCompiler, p.ForSetup && isPreferred:
		offer.Rank = install.Preferred
	case p.ForSetup:
		offer.Rank = install.Usual
	}
	return offer
}

func isNative(w install.Want, entry catalog.Conda) bool {
	return entry.Native || w.Kind != need.Program
}

func (p *provider) Options(ctx context.Context, offers []install.Offer) ([]install.Option, []string) {
	if p.micromamba == nil {
		p.micromamba = new(p.store.Micromamba(ctx, p.Root))
	}
	target := store.Entry(offers[0].Batch)
	manifest, megabytes := store.Manifest{}, 0
	if target == p.store.Native(p.Root) {
		manifest = p.native()
	}
	manifest.Manager = string(Name)
	for _, o := range offers {
		entry, _ := catalog.FindConda(o.ID)
		manifest = with(manifest, o, entry)
		megabytes += entry.Megabytes
	}
	steps := []*gate.Step{p.micromamba.Step(target, manifest)}
	notes := []string{"What conda-forge provides goes to " + p.store.DataDir() + ", for prereq's environments alone. To remove it: prereq uninstall"}
	if megabytes > 0 {
		notes = append(notes, fmt.Sprintf("%s: about %d MB to download.", offers[0].Name, megabytes))
	}
	if get := p.micromamba.Get; get != nil {
		steps, notes = append([]*gate.Step{get}, steps...), append(notes, "micromamba, which installs it, is downloaded first (18 MB), and its checksum is checked.")
	}
	option := install.NewOption(install.Private, Name, steps...)
	option.Dirs = func(context.Context) []string { return []string{target.Bin()} }
	option.Signs = manager.Signs{
		Unreachable: `Subdir \S+ not loaded|Download error|Transfer finalized, status: [45]`,
		Unknown:     `(?m)─ (\S+) .*does not exist|Could not solve for environment`,
	}
	option.Search = func(string) advice.Advice { return advice.New("The output says why. Another version may be there.") }
	return []install.Option{option}, notes
}

func (p *provider) native() store.Manifest { return p.store.Native(p.Root).Manifest() }

// with adds an offer to a manifest. A package that is asked for in a version takes the place of its earlier request.
func with(m store.Manifest, o install.Offer, entry catalog.Conda) store.Manifest {
	m.IDs, m.Alone = union(m.IDs, o.ID), m.Alone || entry.Alone
	m.Programs = union(m.Programs, slices.Concat(o.Tool.Executables, o.Tool.Commands, entry.Programs)...)
	if o.Kind.IsLibrary() {
		m.Programs = union(m.Programs, "*-config", "*_config")
	}
	for _, spec := range o.Packages {
		i := slices.IndexFunc(m.Packages, func(old string) bool { return nameOf(old) == nameOf(spec) })
		if i < 0 {
			m.Packages = append(slices.Clip(m.Packages), spec)
		} else if spec != nameOf(spec) {
			m.Packages = slices.Concat(m.Packages[:i], []string{spec}, m.Packages[i+1:])
		}
	}
	return m
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, more))))
}

func nameOf(spec string) string { return spec[:strings.IndexAny(spec+"=", "=<>")] }
