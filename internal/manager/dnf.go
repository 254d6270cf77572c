package manager

import (
	"cmp"
	"context"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// dnf also serves yum, which takes the same commands and is today a link to it.
func dnf(name catalog.Manager) Manager {
	program := string(name)
	install := func(m Machine, answer string, packages []string) gate.Command {
		return gate.Command{
			Argv:      slices.Concat([]string{program, "install", answer}, packages, []string{"--setopt=install_weak_deps=0", "--setopt=exit_on_lock=1"}),
			LockFiles: []string{m.Platform.System("/var/lib/dnf/rpmdb_lock.pid"), m.Platform.System("/var/cache/dnf/metadata_lock.pid")},
			WaitMark:  "Waiting for a lock on the system repository", // dnf5 has no exit_on_lock
		}
	}
	return Manager{
		Name: name, Program: program, Search: program + " search", installed: rpmInstalled, distributions: []string{"fedora", "rhel", "centos"},
		install: func(m Machine, packages []string) []gate.Command { return []gate.Command{install(m, "-y", packages)} },
		// Even without --allowerasing, dnf replaces a package that another one obsoletes.
		rehearse: func(m Machine, packages []string) gate.Command {
			command := install(m, "--assumeno", packages)
			command.Tolerated = 1
			return command
		},
		versions: func(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
			return dnfVersions(ctx, m, program, names)
		},
		files: &fileList{
			ready: func(_ context.Context, m Machine) bool { return hasDnfCache(m) },
			fetch: fetchAsRoot(program, "makecache", "-y", "--setopt=optional_metadata_types=filelists"),
			find: func(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File {
				return dnfFind(ctx, m, program, lookups)
			},
		},
		moreSources: enterpriseSources,
		Signs: Signs{
			Locked: `already locked by|holding the yum lock|Failed to obtain rpm transaction lock`,
			// dnf5 also says "replacing" of an upgrade, under another heading.
			Removal:     `(?m)^(?:Installing[^:\n]*:\n(?: .*\n)*? +replacing +|Removing[^:\n]*:\n +)(\S+?)(?:\.(?:noarch|x86_64|aarch64|i686))? |conflicts with \S+ provided by (\S+)`,
			Denied:      `superuser privileges|need to be root`,
			Unreachable: `Failed to download (?:metadata|packages)|Curl error|Cannot download|Cannot find a valid baseurl|Librepo error|Usable URL not found`,
			Unknown:     `No match for argument: (\S+)|No package (\S+) available`,
		},
	}
}

// hasDnfCache is asked first, because dnf answers alike for an empty cache and for a package that it lacks.
func hasDnfCache(m Machine) bool {
	return m.hasFile("/var/cache/dnf/[^@]*.solv", "/var/cache/libdnf5/*/solv/*.solv")
}

func dnfQuery(m Machine, program string, args []string) []string {
	logs := "--setopt=logdir=" + cmp.Or(m.Platform.CacheDir(), os.TempDir())
	return slices.Concat([]string{program, "--cacheonly", "-q", logs}, args)
}

func dnfVersions(ctx context.Context, m Machine, program string, names []string) (map[string]string, bool) {
	if !hasDnfCache(m) {
		return nil, false
	}
	found, ok := m.ask(ctx, dnfQuery(m, program, append([]string{"repoquery", "--latest-limit=1", "--qf", `%{name} %{version}\n`}, names...))...)
	versions := pairs(`^(\S+) (\S+)$`, found)
	if rest := without(names, versions); ok && len(rest) > 0 { // dnf also installs a name that a package only provides, such as java-devel
		for _, capability := range dnfProviders(ctx, m, program, rest) {
			if name, version, _ := strings.Cut(capability, " = "); slices.Contains(rest, name) {
				versions[name] = version
			}
		}
	}
	return versions, ok
}

// dnfProviders yields the packages that have one of the capabilities, with each of theirs. dnf5's `provides` does not print the one that matched.
func dnfProviders(ctx context.Context, m Machine, program string, capabilities []string) iter.Seq2[string, string] {
	return func(yield func(owner, capability string) bool) {
		if len(capabilities) == 0 {
			return
		}
		query := []string{"repoquery", "--latest-limit=1", "--qf", `@%{name}\n%{provides}\n`, "--whatprovides", strings.Join(capabilities, ",")}
		owner := ""
		for line := range strings.SplitSeq(m.query(ctx, nil, dnfQuery(m, program, query)...).Stdout, "\n") {
			if name, isOwner := strings.CutPrefix(line, "@"); isOwner {
				owner = name
			} else if line != "" && !yield(owner, line) {
				return
			}
		}
	}
}

// dnfFind asks for paths apart from capabilities, since dnf5 may have no file lists to search.
func dnfFind(ctx context.Context, m Machine, program string, lookups []need.Lookup) []resolve.File {
	matches := rpmMatches{lookups: lookups}
	for owner, capability := range dnfProviders(ctx, m, program, distinctOf(lookups, rpmCapabilities)) {
		matches.addCapability(owner, capability)
	}
	if paths := distinctOf(lookups, pathPatterns); len(paths) > 0 {
		line := regexp.MustCompile(`(?m)^(\S+)-[^-\s]+-[^-\s]+ +: |^(?:Provide|Filename) +: (.+)`)
		// The exit code is passed over: one path that finds nothing may fail the whole command.
		found := m.query(ctx, nil, dnfQuery(m, program, append([]string{"provides"}, paths...))...)
		owner := ""
		for _, match := range line.FindAllStringSubmatch(found.Stdout, -1) {
			if owner = cmp.Or(match[1], owner); match[2] != "" {
				matches.addCapability(owner, match[2])
			}
		}
	}
	return matches.files
}

// enterpriseSources is for Red Hat's system and its rebuilds, whose first repositories lack most development packages.
func enterpriseSources(m Machine) string {
	fields := osRelease(m.Platform)
	major, _, _ := strings.Cut(fields["VERSION_ID"], ".")
	switch {
	case fields["ID"] == "rhel":
		return "Many packages are in CodeReady Builder or EPEL. Enable the first with `sudo subscription-manager repos --enable codeready-builder-for-rhel-" +
			major + "-$(arch)-rpms`; for EPEL see https://docs.fedoraproject.org/en-US/epel/."
	case !slices.Contains([]string{"rocky", "almalinux", "centos"}, fields["ID"]):
		return ""
	}
	builder := "crb"
	if major == "8" {
		builder = "powertools"
	}
	return "Many packages are in CRB or EPEL. Enable them with `sudo dnf install -y dnf-plugins-core epel-release && sudo dnf config-manager --set-enabled " +
		builder + " && sudo dnf makecache`."
}
