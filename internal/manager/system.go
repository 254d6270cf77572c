package manager

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// System is a manager on a machine. It is the resolve.Index of that machine.
// The zero value stands for no manager: it has no index, and nothing is installed.
type System struct {
	Manager
	machine Machine
	// offered holds the index's answers by name. Each question may take it a second.
	offered *sync.Map
}

// Open returns the manager of that name on a machine, or the zero System. It asks the machine nothing.
func Open(name catalog.Manager, machine Machine) (System, bool) {
	m, ok := Named(name)
	machine.Platform = machine.Platform.Outside(machine.Root)
	return System{m, machine, &sync.Map{}}, ok
}

// Target resolves packages for a manager: with the machine's index where the machine has that manager, else by the catalog alone.
func Target(name catalog.Manager, machine Machine) resolve.Target {
	target := resolve.Target{Manager: name, HasProgram: machine.hasProgram}
	if s, ok := Open(name, machine); ok && s.Present() {
		target.Index, target.Release = s, release(machine.Platform)
		target.Casks = machine.Platform.OS == host.MacOS && name == catalog.Brew
	}
	return target
}

// Present reports whether the manager's program is on PATH.
func (s System) Present() bool { return s.Program != "" && s.machine.hasProgram(s.Program) }

// Permitted reports whether the manager needs no root, or root is at hand.
func (s System) Permitted(ctx context.Context) bool { return s.AsUser || s.machine.hasRoot(ctx) }

// Install returns the steps that install packages in one transaction, which removes no package.
func (s System) Install(ctx context.Context, packages []string) []*gate.Step {
	packages = slices.Concat(packages, s.companions(ctx, packages))
	commands := s.install(s.machine, packages)
	if s.rehearse != nil {
		rehearsal := s.rehearse(s.machine, packages)
		rehearsal.Refusal = s.Signs.Removal
		commands = slices.Insert(commands, 0, rehearsal)
	}
	var steps []*gate.Step
	for _, command := range commands {
		if command.Transaction = true; s.AsUser {
			steps = append(steps, &gate.Step{Command: &command})
		} else {
			steps = append(steps, s.machine.AsRoot(command))
		}
	}
	return steps
}

// companions returns what the packages do not work without, and is not here. A source that lacks one must not stop the install.
func (s System) companions(ctx context.Context, packages []string) (names []string) {
	for _, name := range catalog.FactsOf(s.Name).CompanionsOf(packages) {
		name = strings.TrimSuffix(name, "?")
		if _, installed := s.Installed(ctx, name); !installed {
			names = append(names, s.ifOffered(s.machine, name))
		}
	}
	return names
}

// Daemons returns the packages that would start a daemon if these were installed: the catalog knows its own,
// and the file list any other, with its dependencies.
func (s System) Daemons(ctx context.Context, packages []string, inCatalog bool) []string {
	facts := catalog.FactsOf(s.Name)
	daemons := slices.DeleteFunc(slices.Clone(packages), func(name string) bool { return !slices.Contains(facts.Daemons, name) })
	if !inCatalog && s.files != nil && s.files.daemons != nil {
		daemons = s.files.daemons(ctx, s.machine, s.Brought(ctx, packages))
	}
	return slices.DeleteFunc(daemons, func(name string) bool {
		_, installed := s.Installed(ctx, name)
		return installed || slices.Contains(facts.Idle, name)
	})
}

// Installed asks the manager's database for a package. The version may be "" for one that is installed.
func (s System) Installed(ctx context.Context, name string) (version string, ok bool) {
	if s.installed == nil || !isPackageName(name) {
		return "", false
	}
	version, ok = s.installed(ctx, s.machine, name)
	return upstreamVersion(version), ok
}

// Offers asks the local index for packages, all in one query.
func (s System) Offers(ctx context.Context, names ...string) map[string]resolve.Offer {
	offers := map[string]resolve.Offer{}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isPackageName(name) })
	if s.versions == nil {
		return offers
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		offer, known := s.offered.Load(name)
		if known {
			offers[name], _ = offer.(resolve.Offer)
		}
		return known
	})
	if len(names) == 0 {
		return offers
	}
	versions, answered := s.versions(ctx, s.machine, names)
	for _, name := range names {
		version, exists := versions[name]
		offers[name] = resolve.Offer{Answered: answered, Exists: exists, Version: upstreamVersion(version)}
		s.offered.Store(name, offers[name])
	}
	return offers
}

// PatternMatch returns a package that the manager would take name to mean, though none has that very name.
func (s System) PatternMatch(ctx context.Context, name string) string {
	if s.patternMatch == nil {
		return ""
	}
	return s.patternMatch(ctx, s.machine, name)
}

// MoreSources is a sentence on which repositories to enable for a package that the index lacks, or "".
func (s System) MoreSources() string {
	if s.moreSources == nil {
		return ""
	}
	return s.moreSources(s.machine)
}

// NewDirs returns the folders in which the manager has put programs without adding them to this process's PATH.
func (s System) NewDirs(ctx context.Context) []string {
	if s.programDirs == nil {
		return nil
	}
	onPath := s.machine.Platform.PathDirs()
	return slices.DeleteFunc(s.programDirs(ctx, s.machine), func(dir string) bool { return slices.Contains(onPath, dir) })
}

// Repair returns the step that finishes an interrupted transaction, or nil when the database is in order.
// Until it has run, the manager installs nothing, and a package's files do not prove that it works.
func (s System) Repair() *gate.Step {
	if s.repair != nil {
		if command, needed := s.repair(s.machine); needed {
			command.Transaction = true
			return s.machine.AsRoot(command)
		}
	}
	return nil
}

// State says whether the manager can tell which package has a file.
func (s System) State(ctx context.Context) resolve.IndexState {
	switch {
	case s.files == nil:
		return resolve.IndexUnsupported
	case s.files.ready(ctx, s.machine):
		return resolve.IndexReady
	}
	return resolve.IndexMissing
}

// Fetch returns the steps that download the file list anew. There are none where the manager has no such list.
func (s System) Fetch(ctx context.Context) Fetch {
	if s.files == nil || s.files.fetch == nil {
		return Fetch{}
	}
	return s.files.fetch(ctx, s.machine)
}

// Lists reports whether the file list, once ready, has that kind of file.
func (s System) Lists(kind need.Kind) bool {
	if s.files == nil {
		return false
	}
	return s.files.kinds == nil || slices.Contains(s.files.kinds, kind)
}

// Find returns the files that may answer the lookups, and perhaps others. The lookups must be valid.
func (s System) Find(ctx context.Context, lookups []need.Lookup) []resolve.File {
	if s.files == nil {
		return nil
	}
	return slices.DeleteFunc(s.files.find(ctx, s.machine, lookups), func(f resolve.File) bool { return !isPackageName(f.Package) })
}

// Existing returns those of the packages that can be installed. It is not ok with no index to ask.
func (s System) Existing(ctx context.Context, names []string) (existing []string, ok bool) {
	if s.files != nil && s.files.existing != nil {
		existing = s.files.existing(ctx, s.machine, names)
	}
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(existing, name) })
	offers := s.Offers(ctx, rest...)
	for _, name := range rest {
		if !offers[name].Answered {
			return nil, false
		} else if offers[name].Exists {
			existing = append(existing, name)
		}
	}
	return existing, true
}

// Brought returns the packages with all that they depend on, as far as the index tells.
func (s System) Brought(ctx context.Context, packages []string) []string {
	if s.files == nil || s.files.brought == nil {
		return packages
	}
	return s.files.brought(ctx, s.machine, packages)
}

// isPackageName keeps a name that reads as an option or a pattern out of a query. Homebrew's may hold a version after "@".
// apt reads a "-" at the end as a removal.
func isPackageName(name string) bool { return packageName().MatchString(name) }

var packageName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w(?:[\w.+@-]*[\w+])?$`) })
