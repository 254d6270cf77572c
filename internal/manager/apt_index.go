package manager

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// The table that prereq makes of apt's lists has these rows:
//
//	KEY           path     package                    a file, under its resolve.Key
//	pkg:NAME      version  dependencies  dependents   a package
//	virtual:NAME  package                             a name that a package provides
//	daemon:NAME   (empty)                             a package with a service and a program
const (
	packageKey = "pkg:"
	virtualKey = "virtual:"
	daemonKey  = "daemon:"
	// lastRow sorts after all others, so a table that has it is whole.
	lastRow = "~end"
)

// aptIndex answers from that table. apt itself can search its file lists only by reading them all.
type aptIndex struct {
	mutex sync.Mutex
	// opened is nil until there is a table, and made is when that was made.
	opened *table
	made   time.Time
	// cannotMake keeps a failed attempt from being repeated for each question.
	cannotMake bool
	packages   sync.Map
}

// aptTablePath holds the release, so that the table of an older one is not used after an upgrade. It is "" with no cache.
func aptTablePath(m Machine) string {
	if m.Platform.CacheDir() == "" {
		return ""
	}
	return filepath.Join(m.Platform.CacheDir(), "apt", "files-2-"+release(m.Platform))
}

// table opens the table, after making it from the machine's own Contents files where those are newer.
func (x *aptIndex) table(ctx context.Context, m Machine) (*table, bool) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.opened != nil && x.opened.damaged.Load() {
		_ = host.Remove(aptTablePath(m)) // so that the next run offers a new one at once
		x.opened, x.made = nil, time.Time{}
		x.packages.Clear()
	} else if x.opened == nil {
		x.open(aptTablePath(m))
		if own := aptListsIn(m, m.Platform.System(aptListsDir)); !x.cannotMake && newest(own.contents...).After(x.made) {
			x.makeFrom(ctx, m, own)
		}
	}
	return x.opened, x.opened != nil
}

func (x *aptIndex) open(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	if t := (&table{ReaderAt: file, size: info.Size()}); len(t.rows(lastRow, 1)) > 0 {
		x.opened, x.made = t, info.ModTime()
	} else {
		file.Close()
	}
}

func (x *aptIndex) makeFrom(ctx context.Context, m Machine, lists aptLists) {
	content, err := lists.distil(ctx, m)
	if x.cannotMake = err != nil; x.cannotMake {
		return
	}
	if path := aptTablePath(m); path != "" {
		_ = host.WriteFile(path, content, 0o644) // a cache that cannot be written only costs time
	}
	x.opened, x.made = tableOf(content), time.Now()
}

func (x *aptIndex) forget() {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.opened, x.made = nil, time.Time{}
	x.packages.Clear()
}

func newest(paths ...string) (latest time.Time) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

func (x *aptIndex) ready(ctx context.Context, m Machine) bool {
	_, ok := x.table(ctx, m)
	return ok
}

// aptPackage is a package with its versions, one for each source that has it.
type aptPackage struct {
	versions, depends []string
	dependents        int
}

func (x *aptIndex) describe(t *table, name string) aptPackage {
	if known, ok := x.packages.Load(name); ok {
		return known.(aptPackage)
	}
	var p aptPackage
	for _, fields := range t.rows(packageKey+name, 3) {
		p.versions, p.depends = append(p.versions, fields[0]), strings.Fields(fields[1])
		p.dependents, _ = strconv.Atoi(fields[2])
	}
	x.packages.Store(name, p)
	return p
}

// installedFor returns the package that apt installs for a name: itself, or the only one that provides it.
func (x *aptIndex) installedFor(t *table, name string) (string, bool) {
	if len(x.describe(t, name).versions) > 0 {
		return name, true
	}
	if providers := t.rows(virtualKey+name, 1); len(providers) == 1 {
		return providers[0][0], true
	}
	return "", false
}

func (x *aptIndex) find(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File {
	t, _ := x.table(ctx, m)
	var files []resolve.File
	for _, key := range distinctOf(lookups, func(l need.Lookup) []string { return []string{resolve.Key(l)} }) {
		rows := t.rows(key, 2)
		if len(rows) == 0 && need.ParseLookup(key).Kind == need.Program {
			rows = alternativesOf(t, key)
		}
		for _, fields := range rows {
			files = append(files, resolve.File{Path: fields[0], Package: fields[1], Dependents: x.describe(t, fields[1]).dependents})
		}
	}
	return files
}

func (x *aptIndex) brought(ctx context.Context, m Machine, packages []string) []string {
	t, ok := x.table(ctx, m)
	if !ok {
		return aptDepends(ctx, m, packages)
	}
	all, seen := slices.Clone(packages), map[string]bool{}
	for i := 0; i < len(all); i++ {
		for _, dependency := range x.describe(t, all[i]).depends {
			if !seen[dependency] {
				seen[dependency] = true
				if name, ok := x.installedFor(t, dependency); ok {
					all = append(all, name)
				}
			}
		}
	}
	return all
}

// isCurrent is false once apt has fetched lists that are newer than the table.
func (x *aptIndex) isCurrent(m Machine) bool {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return !hasAptLists(m) || !newest(m.Platform.System(aptListsDir)).After(x.made)
}

// versions leaves the answer to apt where its lists are newer, or where it has a choice of versions to make.
func (x *aptIndex) versions(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
	t, ok := x.table(ctx, m)
	if !ok || !x.isCurrent(m) {
		return aptVersions(ctx, m, names)
	}
	versions := map[string]string{}
	for _, name := range names {
		if provider, ok := x.installedFor(t, name); ok {
			offered := slices.Compact(slices.Clone(x.describe(t, provider).versions))
			if len(offered) > 1 && hasAptLists(m) {
				return aptVersions(ctx, m, names)
			}
			versions[name] = offered[0]
		}
	}
	return versions, true
}

// existing believes even an old table about the packages that it has, since apt takes a second to answer.
func (x *aptIndex) existing(ctx context.Context, m Machine, names []string) []string {
	t, ok := x.table(ctx, m)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !ok || len(x.describe(t, name).versions) == 0 })
}

func (x *aptIndex) daemons(ctx context.Context, m Machine, names []string) []string {
	t, _ := x.table(ctx, m)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(t.rows(daemonKey+name, 1)) == 0 })
}
