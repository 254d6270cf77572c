package manager

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func apk() Manager {
	return Manager{
		Name: catalog.Apk, Program: "apk", Search: "apk search", distributions: []string{"alpine"},
		install: func(_ Machine, packages []string) []gate.Command {
			// Alpine's container images come with no index, and --no-cache fetches one for this run.
			return []gate.Command{{Argv: slices.Concat([]string{"apk", "add", "--no-cache", "--wait", lockWaitSeconds()}, packages)}}
		},
		// apk swaps out a package that is only there as a dependency.
		rehearse: func(_ Machine, packages []string) gate.Command {
			return gate.Command{Argv: slices.Concat([]string{"apk", "add", "--no-cache", "--simulate"}, packages)}
		},
		installed: func(ctx context.Context, m Machine, name string) (string, bool) {
			listed, ok := m.ask(ctx, "apk", "info", "--no-network", "--installed", "--verbose", name)
			return firstGroup(`-(\d[^-]*)-r\d+$`, listed), ok
		},
		versions: func(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
			if !hasApkIndex(m) {
				return nil, false
			}
			found, ok := m.ask(ctx, slices.Concat([]string{"apk", "search", "--no-network", "--exact"}, names)...)
			versions := pairs(apkPackage, found)
			for _, name := range without(names, versions) { // for a name that a package only provides, apk prints that package
				if provider, _ := m.ask(ctx, "apk", "search", "--no-network", "--exact", name); provider != "" {
					versions[name] = firstGroup(`-(\d[^-]*)-r\d+$`, provider)
				}
			}
			return versions, ok
		},
		files: &fileList{
			kinds: []need.Kind{need.Program, need.Executable, need.Module, need.SharedObject},
			ready: func(_ context.Context, m Machine) bool { return hasApkIndex(m) },
			fetch: fetchAsRoot("apk", "update"), find: apkFind,
		},
		Signs: Signs{
			Locked:      `Unable to lock database: (?:temporary error|Resource temporarily|Interrupted)`,
			Denied:      `(?m)^doas: `,
			Unreachable: `temporary error \(try again later\)|network error|DNS lookup error|DNS: |(?i:connection (?:refused|timed out|aborted)|(?:host|network) is unreachable|could not connect|remote server returned error)`,
			Removal:     `(?m)^\( *\d+/\d+\) Purging (\S+)`,
			Unknown:     `(\S+) \(no such package\)`,
		},
	}
}

// apkPackage matches a line of apk's search, such as jq-1.7.1-r0.
const apkPackage = `^(\S+)-(\d[^-\s]*)-r\d+$`

func hasApkIndex(m Machine) bool {
	return m.hasFile("/var/cache/apk/APKINDEX.*", "/etc/apk/cache/APKINDEX.*")
}

// apkFind asks once for each lookup, since apk does not say which word a package matched. It answers in milliseconds.
func apkFind(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File {
	prefixes := map[need.Kind]string{need.Program: "cmd:", need.Executable: "cmd:", need.Module: "pc:", need.SharedObject: "so:"}
	var files []resolve.File
	for _, l := range lookups {
		found, _ := m.ask(ctx, "apk", "search", "--no-network", "--quiet", "--exact", prefixes[l.Kind]+l.Name)
		for owner := range strings.FieldsSeq(found) {
			files = append(files, resolve.File{Path: resolve.UsualPath(l), Package: owner})
		}
	}
	return files
}
