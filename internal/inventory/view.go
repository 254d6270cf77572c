package inventory

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prereq/internal/host"
	"prereq/internal/store"
)

// view is an environment to look in: this process's own, or the login shell's.
type view struct {
	host.Platform
	// source names the view in a finding. It is "" for this process's.
	source string
	path   []string
	// cleanPath is path without the project's folders.
	cleanPath func() []string
	installs  func() []install
	// native is the project's private compilers and libraries, or "".
	native store.Entry
}

func (s *search) newView(platform host.Platform, source string) *view {
	v := &view{Platform: platform, source: source, path: platform.PathDirs()}
	v.cleanPath = sync.OnceValue(func() []string { return slices.DeleteFunc(slices.Clone(v.path), s.inProject) })
	if native := (store.Store{Platform: platform}).Native(s.Root); platform.DataDir() != "" && native.IsWhole() {
		v.native = native
	}
	v.installs = sync.OnceValue(v.listInstalls)
	return v
}

func (v *view) expand(place string) string { return v.Expand(place) }

func (v *view) firstSet(places ...string) string { return v.FirstSet(places...) }

// existing expands the places, and returns those that exist.
func (v *view) existing(places ...string) []string {
	var paths []string
	for _, place := range places {
		if path := v.expand(place); path != "" && !slices.Contains(paths, path) && exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// list returns the absolute folders in variables that are lists, as PATH is.
func (v *view) list(variables ...string) []string {
	var dirs []string
	for _, variable := range variables {
		for dir := range strings.SplitSeq(v.Getenv(variable), v.ListSeparator()) {
			if filepath.IsAbs(dir) {
				dirs = append(dirs, filepath.Clean(dir))
			}
		}
	}
	return dirs
}

// executableAmong returns the first executable of that name in the folders.
func (v *view) executableAmong(dirs []string, name string) (string, bool) {
	for _, dir := range dirs {
		if path, ok := v.ExecutableIn(dir, name); ok {
			return path, true
		}
	}
	return "", false
}
