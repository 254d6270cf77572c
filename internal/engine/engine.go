// Package engine holds the use cases that the CLI and the MCP server share. It neither prints nor prompts.
package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"prereq/internal/fault"
	"prereq/internal/host"
)

// Engine carries out use cases on one platform. It is safe for concurrent use.
type Engine struct {
	Platform host.Platform
	// session is set for the use cases that are parts of one run.
	session *session
}

// Project is where a request applies. Both paths are absolute, with links followed.
type Project struct {
	// Root is the git root above Dir, or Dir itself.
	Root string
	// Dir is the folder that was asked about.
	Dir string
	// system is the one that it is to be built on.
	system host.OS
}

// Project finds the project that a folder belongs to.
func (e Engine) Project(dir string) (Project, error) {
	const hint = "Name the project's folder, or run prereq inside it."
	absolute, err := filepath.Abs(cmp.Or(dir, "."))
	if err != nil {
		return Project{}, fault.New(hint, "%w", err)
	}
	switch info, err := os.Stat(absolute); {
	case errors.Is(err, fs.ErrNotExist):
		return Project{}, fault.New(hint, "no such folder: %s", absolute)
	case err != nil:
		return Project{}, fault.New(hint, "%w", err)
	case !info.IsDir():
		return Project{}, fault.New(hint, "not a folder: %s", absolute)
	}
	absolute = host.RealPath(absolute)
	return Project{Root: e.gitRoot(absolute), Dir: absolute, system: e.Platform.OS}, nil
}

// gitRoot stops below the home folder, whose repository of dotfiles is no project's root.
func (e Engine) gitRoot(dir string) string {
	home := host.RealPath(e.Platform.Home)
	for above := dir; above != home && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	return dir
}

// focus is Dir as the scan names it: relative to the root, with slashes.
func (p Project) focus() string {
	relative, _ := filepath.Rel(p.Root, p.Dir)
	return filepath.ToSlash(relative)
}
