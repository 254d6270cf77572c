package inventory

import (
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/host"
)

// hiddenDirs returns the folders of the hidden copies. A folder holds more than the one tool, so they are
// ordered, and joined by folders of PATH, until each chosen copy is the first of its name wherever that can be.
func hiddenDirs(platform host.Platform, chosen []toolCopy) []string {
	dirs := []string{}
	// PATH cannot hold a folder with its separator in the name.
	chosen = slices.DeleteFunc(chosen, func(f toolCopy) bool { return strings.Contains(f.path+f.runtime, platform.ListSeparator()) })
	add := func(path string) {
		if dir := filepath.Dir(path); path != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, found := range chosen {
		if !found.onPath {
			add(found.path)
		}
	}
	for _, found := range chosen {
		add(found.runtime)
	}
	shadowed := func(order []string) (losers []toolCopy) {
		for _, found := range chosen {
			first, ok := (&view{Platform: platform}).executableAmong(order, found.name)
			mustBeFirst := found.constrained || !found.onPath
			if ok && mustBeFirst && host.RealPath(first) != host.RealPath(found.path) {
				losers = append(losers, found)
			}
		}
		return losers
	}
	for _, loser := range shadowed(dirs) {
		own := filepath.Dir(loser.path)
		order := append([]string{own}, slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == own })...)
		before := shadowed(dirs)
		newLoser := slices.ContainsFunc(shadowed(order), func(after toolCopy) bool {
			return !slices.ContainsFunc(before, func(f toolCopy) bool { return f.path == after.path })
		})
		if !newLoser {
			dirs = order
		}
	}
	return dirs
}
