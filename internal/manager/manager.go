// Package manager is all that prereq knows about the system's package managers: how each installs,
// how it fails, and what its database and its index say. Each manager is one file.
package manager

import (
	"context"
	"os"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// All returns the managers in order of preference. It is the only list of them.
func All() []Manager {
	return []Manager{apt(), dnf(catalog.Dnf), dnf(catalog.Yum), pacman(), brew(), apk(), zypper(), winget()}
}

// Manager is what prereq knows about one package manager. A function is nil where the manager cannot do that offline.
type Manager struct {
	Name    catalog.Manager
	Program string
	// AsUser is true for a manager that must not be run with sudo.
	AsUser bool
	// Search is the command that finds a package by a word.
	Search string
	Signs  Signs

	// distributions are the ids in os-release of the systems whose own manager it is.
	distributions []string
	// install returns the commands that install packages in one transaction.
	install func(m Machine, packages []string) []gate.Command
	// ifOffered spells a name so that an install passes over it where no source has it. A manager with companions has it.
	ifOffered func(m Machine, name string) string
	// rehearse returns a command that only prints the transaction, for a manager with no option that forbids removals.
	rehearse func(m Machine, packages []string) gate.Command
	// installed returns the version of a package that the manager's database lists.
	installed func(ctx context.Context, m Machine, name string) (version string, ok bool)
	// versions returns the version on offer of each name that the index has. It is not ok with no index to ask.
	versions func(ctx context.Context, m Machine, names []string) (versions map[string]string, ok bool)
	// patternMatch returns a package that name would select as a pattern, when none has that very name.
	patternMatch func(ctx context.Context, m Machine, name string) string
	// repair returns the command that finishes an interrupted transaction, if there is one.
	repair func(m Machine) (gate.Command, bool)
	// programDirs returns where its programs are, for a manager that does not put them in a folder on PATH.
	programDirs func(ctx context.Context, m Machine) []string
	// moreSources says which repositories to enable for a package that the index lacks.
	moreSources func(m Machine) string
	files       *fileList
}

// fileList is a manager's knowledge of which package has which file.
type fileList struct {
	// kinds are all that it lists, or nil for every kind.
	kinds []need.Kind
	ready func(ctx context.Context, m Machine) bool
	fetch func(ctx context.Context, m Machine) Fetch
	// find returns the files that may answer the lookups.
	find func(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File
	// brought returns the packages with all that they depend on.
	brought func(ctx context.Context, m Machine, packages []string) []string
	// existing returns, without starting the manager, some of the packages that exist.
	existing func(ctx context.Context, m Machine, names []string) []string
	// daemons returns those of the packages that start a daemon as they are installed.
	daemons func(ctx context.Context, m Machine, names []string) []string
}

// Fetch is how a file list is downloaded.
type Fetch struct {
	Steps []*gate.Step
	// Bytes is the size of the download, or 0 when that cannot be known offline.
	Bytes int64
}

// Signs are patterns for a manager's failures, in the C locale. The groups of Unknown capture the name.
type Signs struct {
	Locked, Denied, Unreachable, Unknown string
	// Removal matches a transaction that takes installed packages away. Its groups capture their names.
	Removal string
	// Unfinished is the refusal to go on after an interrupted transaction. System.Repair cures it.
	Unfinished string
}

// Names returns the managers' names in order of preference.
func Names() []catalog.Manager {
	var names []catalog.Manager
	for _, m := range All() {
		names = append(names, m.Name)
	}
	return names
}

// Sources returns the keys under which the catalog and install hints list packages.
func Sources() []catalog.Manager {
	return append(slices.DeleteFunc(Names(), func(name catalog.Manager) bool { return name != name.Source() }), catalog.Nixpkgs)
}

// Named returns a manager by its name.
func Named(name catalog.Manager) (Manager, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(m Manager) bool { return m.Name == name }); i >= 0 {
		return all[i], true
	}
	return Manager{}, false
}

// Commands returns the commands that install packages on a system that has just been made, whatever this machine is like.
func (m Manager) Commands(packages []string) []gate.Command {
	fresh := Machine{Platform: host.Platform{SystemRoot: os.DevNull}}
	for _, name := range catalog.FactsOf(m.Name).CompanionsOf(packages) {
		if bare, inSomeReleases := strings.CutSuffix(name, "?"); inSomeReleases {
			name = m.ifOffered(fresh, bare)
		}
		packages = append(slices.Clip(packages), name)
	}
	return m.install(fresh, packages)
}
