package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PathDirs returns the folders of PATH in order, without repeats and relative entries.
func (p Platform) PathDirs() []string {
	var dirs []string
	for dir := range strings.SplitSeq(p.Getenv("PATH"), p.ListSeparator()) {
		if dir = filepath.Clean(strings.Trim(dir, `"`)); filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// LacksAnyOf reports whether one of some folders is not on PATH.
func (p Platform) LacksAnyOf(dirs []string) bool {
	have := p.PathDirs()
	return slices.ContainsFunc(dirs, func(dir string) bool { return filepath.IsAbs(dir) && !slices.Contains(have, filepath.Clean(dir)) })
}

// ExecutableIn returns the file that a command name stands for in one folder.
func (p Platform) ExecutableIn(dir, name string) (string, bool) {
	for _, suffix := range p.executableSuffixes(name) {
		path := filepath.Join(dir, name+suffix)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			continue
		}
		if p.OS == Windows || info.Mode()&0o111 != 0 {
			return path, true
		}
	}
	return "", false
}

func (p Platform) executableSuffixes(name string) []string {
	if p.OS != Windows {
		return []string{""}
	}
	suffixes := strings.Split(strings.ToLower(cmp.Or(p.Getenv("PATHEXT"), ".COM;.EXE;.BAT;.CMD")), ";")
	suffixes = slices.DeleteFunc(suffixes, func(suffix string) bool { return suffix == "" })
	if slices.Contains(suffixes, strings.ToLower(filepath.Ext(name))) {
		return []string{""}
	}
	return suffixes
}

// LookPath returns the first executable of that name on PATH that the project did not supply.
func (p Platform) LookPath(name, project string) (string, bool) {
	for _, dir := range p.PathDirs() {
		if path, ok := p.ExecutableIn(dir, name); ok && !p.InProject(path, project) {
			return path, true
		}
	}
	return "", false
}

// InProject reports whether path, links followed, lies inside the project.
// A home folder, and any folder above it, is not a project in this sense.
func (p Platform) InProject(path, project string) bool {
	if project == "" {
		return false
	}
	project = RealPath(project)
	if filepath.Dir(project) == project || !Within(RealPath(path), project) {
		return false
	}
	return p.Home == "" || !Within(RealPath(p.Home), project)
}

// RealPath follows the links in path, as far as it exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Within reports whether path is dir or lies below it, by their names alone.
func Within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// LookPathOr is LookPath, and then looks where the program's installer puts it.
func (p Platform) LookPathOr(name, project string, usualDirs ...string) (string, bool) {
	return p.WithPath(append(p.PathDirs(), usualDirs...)).LookPath(name, project)
}

// Exists reports whether a path leads to a file or a folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
