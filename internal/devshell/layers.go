package devshell

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/env"
	"prereq/internal/host"
	"prereq/internal/inventory"
)

// With returns the shell with a project's layers on top of mise's. chosen holds the copies that have to be the ones that run.
func (s Shell) With(chosen []inventory.Copy, layers env.Stack) Shell {
	s.platform = append(env.Stack{s.miseWithout(chosen)}, layers...).Apply(s.platform)
	return s
}

func miseLayer(before host.Platform, variables []string) env.Layer {
	layer := env.Layer{Why: "mise", Set: map[string]string{}}
	for _, entry := range variables {
		if name, value, _ := strings.Cut(entry, "="); !strings.EqualFold(name, "PATH") {
			layer.Set[name] = value
		}
	}
	after := before
	after.Env = variables
	layer.Path = slices.DeleteFunc(after.PathDirs(), func(dir string) bool {
		return slices.Contains(before.PathDirs(), dir) && !strings.Contains(filepath.ToSlash(dir), "/installs/")
	})
	return layer
}

// miseWithout leaves out mise's copy of a tool, with its variables, where check has chosen another.
func (s Shell) miseWithout(chosen []inventory.Copy) env.Layer {
	layer := env.Layer{Set: maps.Clone(s.mise.Set)}
	for _, dir := range s.mise.Path {
		shadows := slices.ContainsFunc(chosen, func(c inventory.Copy) bool {
			path, found := s.platform.ExecutableIn(dir, c.Name)
			return c.Firm && found && !s.platform.InProject(dir, s.dir) && host.RealPath(path) != host.RealPath(c.Path)
		})
		if !shadows {
			layer.Path = append(layer.Path, dir)
			continue
		}
		maps.DeleteFunc(layer.Set, func(_, value string) bool { return filepath.Clean(value) == filepath.Dir(dir) })
	}
	return layer
}
