package manager

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func zypper() Manager {
	return Manager{
		Name: catalog.Zypper, Program: "zypper", Search: "zypper search", distributions: []string{"suse", "opensuse"},
		install:   func(_ Machine, packages []string) []gate.Command { return []gate.Command{zypperInstall(packages)} },
		rehearse:  func(_ Machine, packages []string) gate.Command { return zypperInstall(packages, "--dry-run") },
		installed: rpmInstalled,
		versions: func(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
			if !hasZypperCache(m) {
				return nil, false
			}
			info := queryZypper(ctx, m, append([]string{"info"}, names...))
			versions := pairs(`^Name\s*: (\S+)\nVersion\s*: (\S+)`, info.Stdout)
			if rest := without(names, versions); len(rest) > 0 { // zypper also installs a name that a package only provides
				maps.Copy(versions, pairs(`^ +provides: (\S+)(?: = (\S+))?`, zypperSearch(ctx, m, rest)))
			}
			return versions, info.OK() || info.Code == zypperFoundNothing
		},
		files: &fileList{
			// Its index has the files of a few folders only, and no headers.
			kinds: []need.Kind{need.Program, need.Executable, need.Module, need.CMakePackage, need.SharedObject, need.PHPExtension, need.PerlModule, need.PythonModule, need.Typelib},
			ready: func(_ context.Context, m Machine) bool { return hasZypperCache(m) },
			fetch: fetchAsRoot("zypper", "-n", "refresh"), find: zypperFind,
		},
		Signs: Signs{
			Locked:      `System management is locked`,
			Denied:      `Root privileges are required`,
			Unreachable: `Download \(curl\) error|Valid metadata not found`,
			Removal:     `going to be REMOVED:\n((?:.+\n)+)|deinstallation of (\S+)`,
			Unknown:     `No provider of '(\S+)' found`,
		},
	}
}

func zypperInstall(packages []string, options ...string) gate.Command {
	const installedButSkippedARepository = 106
	return gate.Command{
		Argv:      slices.Concat([]string{"zypper", "-n", "install", "--no-recommends", "--no-force-resolution"}, options, packages),
		Env:       []string{"ZYPP_LOCK_TIMEOUT=" + lockWaitSeconds()},
		Tolerated: installedButSkippedARepository,
	}
}

const zypperFoundNothing = 104

// hasZypperCache is asked first: as root, zypper fetches an index that it lacks even under --no-refresh.
func hasZypperCache(m Machine) bool { return m.hasFile("/var/cache/zypp/solv/[^@]*/solv") }

func queryZypper(ctx context.Context, m Machine, args []string) host.Output {
	return m.query(ctx, []string{"ZYPP_LOGFILE=/dev/null"}, append([]string{"zypper", "-n", "--no-refresh"}, args...)...)
}

// zypperSearch takes capabilities. It makes one expression of them, in which a "*" can stand for a version.
func zypperSearch(ctx context.Context, m Machine, words []string) string {
	return queryZypper(ctx, m, []string{"search", "--provides", "--verbose", "--type", "package", "/^" + anyOf(words) + "$/"}).Stdout
}

func zypperFind(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File {
	var found string
	if capabilities := distinctOf(lookups, rpmCapabilities); len(capabilities) > 0 {
		found = zypperSearch(ctx, m, capabilities)
	}
	programs := slices.DeleteFunc(slices.Clone(lookups), func(l need.Lookup) bool { return l.Kind != need.Program && l.Kind != need.Executable })
	if paths := distinctOf(programs, pathPatterns); len(paths) > 0 {
		found += queryZypper(ctx, m, append([]string{"search", "--provides", "--match-exact", "--verbose", "--type", "package"}, paths...)).Stdout
	}
	matches, owner := rpmMatches{lookups: lookups}, ""
	for _, match := range regexp.MustCompile(`(?m)^[^|\n]*\| (\S+) +\| package |^ +(?:provides|filelist): (.+)`).FindAllStringSubmatch(found, -1) {
		if owner = cmp.Or(match[1], owner); match[2] != "" {
			matches.addCapability(owner, match[2])
		}
	}
	return matches.files
}
