package manager

import (
	"context"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
)

func apt() Manager {
	index := &aptIndex{}
	return Manager{
		Name: catalog.Apt, Program: "apt-get", Search: "apt-cache search", distributions: []string{"debian", "ubuntu"},
		install: aptInstall, installed: dpkgInstalled, versions: index.versions, patternMatch: aptPatternMatch, repair: dpkgRepair,
		ifOffered: aptIfOffered, moreSources: ubuntuSources,
		files: &fileList{ready: index.ready, fetch: index.fetch, find: index.find, brought: index.brought, existing: index.existing, daemons: index.daemons},
		Signs: Signs{
			Locked:      `Could not get lock|is another process using it|lock (?:was|is) locked by another process`,
			Denied:      `are you root\?|requires superuser privilege`,
			Unreachable: `Failed to fetch|Unable to fetch some archives`,
			Unknown:     `Unable to locate package (\S+)|Package '(\S+)' has no installation candidate`,
			Removal:     `(?s)will be REMOVED:\n((?:  [^\n]+\n)+).*remove is disabled`,
			Unfinished:  `dpkg was interrupted`,
		},
	}
}

// ubuntuSources is for an Ubuntu without universe, which has most development packages.
func ubuntuSources(m Machine) string {
	if osRelease(m.Platform)["ID"] != "ubuntu" || m.hasFile(aptListsDir+"/*_universe_*") {
		return ""
	}
	return "Many packages are in universe. Enable it with `sudo add-apt-repository universe`."
}

// aptIfOffered is a pattern. By itself a name would also match other architectures' packages, even those that are only mentioned.
func aptIfOffered(m Machine, name string) string {
	pattern := "?exact-name(" + name + ")?not(?virtual)"
	if architectures, _ := os.ReadFile(m.Platform.System("/var/lib/dpkg/arch")); len(strings.Fields(string(architectures))) > 1 {
		pattern += "?architecture(" + strings.Fields(string(architectures))[0] + ")" // the machine's own is first
	}
	return pattern
}

const aptAsksNothing = "DEBIAN_FRONTEND=noninteractive"

func aptInstall(m Machine, packages []string) []gate.Command {
	install := slices.Concat([]string{"apt-get", "install", "-y"}, packages, []string{"--no-remove", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=" + lockWaitSeconds()})
	if slices.ContainsFunc(packages, readsAsAptPattern) {
		install = append(install, "-o", "APT::Cmd::Pattern-Only=true")
	}
	commands := []gate.Command{
		{Argv: []string{"apt-get", "update"}, Tolerated: 100}, // one dead repository must not stop the install
		{Argv: install, Env: []string{aptAsksNothing}},
	}
	if m.Fresh {
		return commands[1:]
	}
	return commands
}

// readsAsAptPattern is true of g++ too: apt takes such a name as a regular expression when no package has it.
func readsAsAptPattern(name string) bool { return strings.ContainsAny(name, ".+") }

func dpkgInstalled(ctx context.Context, m Machine, name string) (string, bool) {
	listed, _ := m.ask(ctx, "dpkg-query", "--show", "--showformat", `${db:Status-Status} ${Version}\n`, name)
	version := firstGroup(`^(?:installed|triggers-\w+) (\S+)`, listed)
	return version, version != ""
}

// dpkgRepair looks for what apt looks for, a journal that was not folded into the database, and for packages that were left unconfigured.
func dpkgRepair(m Machine) (gate.Command, bool) {
	status, _ := os.ReadFile(m.Platform.System("/var/lib/dpkg/status"))
	halfDone := regexp.MustCompile(`\nStatus: install \w+ (?:unpacked|half-configured)\n`).Match(status)
	return gate.Command{Argv: []string{"dpkg", "--configure", "-a"}, Env: []string{aptAsksNothing}}, halfDone || m.hasFile("/var/lib/dpkg/updates/[0-9]*")
}

func aptCache(ctx context.Context, m Machine, args ...string) (string, bool) {
	if !hasAptLists(m) {
		return "", false
	}
	// Without the empty cache names, root's query would write them.
	return m.ask(ctx, slices.Concat([]string{"apt-cache", "-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache="}, args)...)
}

func aptVersions(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
	policy, ok := aptCache(ctx, m, append([]string{"-o", "APT::Cmd::Pattern-Only=true", "policy"}, names...)...)
	versions := pairs(`^(\S+):\n.*\n  Candidate: (\S+)`, policy)
	for name, version := range versions {
		if version != "(none)" {
			continue
		}
		// apt installs a name such as libz-dev when just one package provides it.
		shown, _ := aptCache(ctx, m, "showpkg", name)
		_, providers, _ := strings.Cut(shown, "\nReverse Provides:")
		delete(versions, name)
		if only := slices.Collect(maps.Values(pairs(`^(\S+) (\S+) \(`, providers))); len(only) == 1 {
			versions[name] = only[0]
		}
	}
	return versions, ok
}

// aptDepends returns the packages with what they depend on directly.
func aptDepends(ctx context.Context, m Machine, packages []string) []string {
	listed, _ := aptCache(ctx, m, append([]string{"-o", "APT::Cmd::Pattern-Only=true", "depends", "--important"}, packages...)...)
	return slices.Concat(packages, slices.Sorted(maps.Keys(pairs(`^  Depends: (\w\S*)()$`, listed))))
}

func aptPatternMatch(ctx context.Context, m Machine, name string) string {
	if !readsAsAptPattern(name) {
		return ""
	}
	policy, _ := aptCache(ctx, m, "policy", name)
	if match := firstGroup(`^(\S+):$`, policy); match != name {
		return match
	}
	return ""
}
