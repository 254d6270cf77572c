package engine

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/env"
	"prereq/internal/need"
)

// Environment is a project's environment, as far as it may be shown.
type Environment struct {
	Schema int    `json:"schema"`
	Path   string `json:"path"`
	// Added are the folders that were put first on PATH.
	Added []string `json:"added"`
	// Variables holds all that differ from this process's own, but PATH, and Layers gives their reasons.
	Variables map[string]string `json:"variables"`
	Layers    env.Stack         `json:"layers"`
	// Withheld names the variables that hold a secret, and Untrusted those that wait for a trusted setup.
	Withheld  []string `json:"withheld,omitempty"`
	Untrusted []string `json:"untrusted,omitempty"`
	// Dirs is Path as a list.
	Dirs []string `json:"-"`
}

// Env returns the environment that run gives its commands, but for what Nix or mise would add: asking those may run the project's code.
func (e Engine) Env(ctx context.Context, request CheckRequest) (Environment, error) {
	s, err := e.open(request.Dir)
	if err != nil {
		return Environment{}, err
	}
	report, err := s.Scan(request.Selection)
	if err != nil {
		return Environment{}, err
	}
	layered := s.layers(ctx, request, report, s.project.focus())
	result := Environment{Schema: need.Schema, Path: layered.Stack.Apply(e.Platform).Getenv("PATH"), Layers: layered.Stack.Shown(), Added: []string{}, Untrusted: layered.Untrusted}
	result.Variables, result.Withheld = layered.Stack.Variables(e.Platform)
	delete(result.Variables, "PATH")
	result.Withheld = slices.DeleteFunc(result.Withheld, func(name string) bool { return name == "PATH" })
	result.Dirs = slices.DeleteFunc(strings.Split(result.Path, e.Platform.ListSeparator()), func(string) bool { return result.Path == "" })
	for _, dir := range result.Dirs {
		isAdded := func(l env.Layer) bool { return slices.Contains(l.Path, dir) || slices.Contains(l.Prepend["PATH"], dir) }
		if slices.ContainsFunc(layered.Stack, isAdded) {
			result.Added = append(result.Added, filepath.Clean(dir))
		}
	}
	return result, ctx.Err()
}

// Names returns the names of the variables, sorted.
func (e Environment) Names() []string { return slices.Sorted(maps.Keys(e.Variables)) }
