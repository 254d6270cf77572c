// Package env describes a project's environment as a stack of layers, and builds a command's variables from it.
package env

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/host"
)

// Layer is a part of the environment, with its reason.
type Layer struct {
	Why string `json:"why" toml:"-"`
	// Path goes before PATH.
	Path []string `json:"path,omitempty" toml:"-"`
	// Prefixes are folders with include and lib, which builds are to search.
	Prefixes []string `json:"prefixes,omitempty" toml:"-"`
	// Set replaces a variable. Append adds words to one, and Prepend puts folders before a list such as PYTHONPATH.
	Set     map[string]string   `json:"set,omitempty" toml:"set"`
	Append  map[string]string   `json:"append,omitempty" toml:"append"`
	Prepend map[string][]string `json:"prepend,omitempty" toml:"-"`
	// Public is true when a tracked file has the values, so that they are no secret.
	Public bool `json:"public,omitempty" toml:"-"`
}

// Stack is layers in the order in which they apply: a later one wins.
type Stack []Layer

// searched holds the folders of a prefix that each of a build's search paths gets.
var searched = map[string][]string{
	"CPATH": {"include"}, "LIBRARY_PATH": {"lib"}, "PKG_CONFIG_PATH": {"lib/pkgconfig", "share/pkgconfig"}, "CMAKE_PREFIX_PATH": {"."},
}

// lists returns all that the layer puts before a list of folders.
func (l Layer) lists() map[string][]string {
	lists := map[string][]string{}
	maps.Copy(lists, l.Prepend)
	if len(l.Path) > 0 {
		lists["PATH"] = slices.Concat(l.Path, lists["PATH"])
	}
	for _, prefix := range l.Prefixes {
		for name, folders := range searched {
			for _, folder := range folders {
				lists[name] = append(slices.Clip(lists[name]), filepath.Join(prefix, folder))
			}
		}
	}
	return lists
}

// Names returns the variables that the layer changes, sorted.
func (l Layer) Names() []string {
	names := slices.Concat(slices.Collect(maps.Keys(l.Set)), slices.Collect(maps.Keys(l.Append)), slices.Collect(maps.Keys(l.lists())))
	slices.Sort(names)
	return slices.Compact(names)
}

// IsZero reports whether the layer changes nothing.
func (l Layer) IsZero() bool { return len(l.Names()) == 0 }

// Apply is the one function that builds a command's environment. Applying a stack twice changes nothing more.
func (s Stack) Apply(p host.Platform) host.Platform {
	for _, layer := range s {
		lists := layer.lists()
		for _, name := range layer.Names() {
			value, isSet := layer.Set[name]
			if !isSet {
				value = p.Getenv(name)
			}
			if words := layer.Append[name]; !strings.Contains(" "+value+" ", " "+words+" ") && words != "" {
				value = strings.TrimSpace(value + " " + words)
			}
			if first, isList := lists[name]; isList {
				value = putFirst(first, value, p.ListSeparator())
			}
			p.Env = p.Env.Without(name).With(name + "=" + value)
		}
	}
	return p
}

// putFirst moves some folders to the front of a list. A list cannot hold a name with its separator.
func putFirst(first []string, list, separator string) string {
	var dirs []string
	for _, dir := range first {
		if !strings.Contains(dir, separator) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for dir := range strings.SplitSeq(list, separator) {
		if list != "" && !slices.Contains(first, filepath.Clean(dir)) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, separator)
}
