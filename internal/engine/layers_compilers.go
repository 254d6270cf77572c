package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
)

// wrapperLayer puts wrappers before the compilers, where a layer below has flags for them.
func (s *session) wrapperLayer(below env.Stack) env.Layer {
	if !below.WrapsCompilers() || s.Platform.CacheDir() == "" || s.Platform.OS == host.Windows {
		return env.Layer{}
	}
	wrappers := filepath.Join(s.Platform.CacheDir(), "compilers")
	platform := below.Apply(s.Platform)
	platform = platform.WithPath(slices.DeleteFunc(platform.PathDirs(), func(dir string) bool { return host.Within(dir, wrappers) }))
	scripts := map[string]string{}
	for name := range env.Compilers {
		actual := name
		if platform.Getenv(env.Compiler) == "clang" {
			actual = "clang" + strings.TrimLeft(name, "cglan")
		}
		if path, found := platform.LookPath(actual, s.project.Root); found {
			scripts[name] = env.Wrapper(name, path)
		}
	}
	dir := filepath.Join(wrappers, gate.Digest(scripts)[:12])
	for name, script := range scripts {
		if file := filepath.Join(dir, name); !host.Exists(file) && host.WriteFile(file, []byte(script), 0o755) != nil {
			return env.Layer{}
		}
	}
	return env.Layer{Why: "wrappers that pass the PREREQ_ variables to the compilers", Path: []string{dir}}
}
