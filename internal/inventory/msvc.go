package inventory

import (
	"prereq/internal/host"
	"prereq/internal/need"
)

// findMSVC returns Visual Studio's compiler. It stays off PATH: CMake, Cargo and node-gyp find it themselves, with the variables that it needs.
func (s *search) findMSVC(q query) (need.Status, bool) {
	if s.Platform.OS != host.Windows || !q.tool.FromMSVC {
		return need.Status{}, false
	}
	const compilers = "Microsoft Visual Studio/*/*/VC/Tools/MSVC/*/bin/Host*/*/cl.exe"
	var found []string
	for _, programs := range s.here.existing("$ProgramFiles(x86)", "$ProgramFiles") {
		found = append(found, glob(programs, compilers)...)
	}
	if path, ok := s.here.executableAmong(s.here.path, "cl"); ok && !s.isProjects(path) {
		found = append(found, path)
	}
	if len(found) == 0 {
		return need.Status{}, false
	}
	return need.Status{State: need.Present, Path: found[len(found)-1], OnPath: true, Source: "Visual Studio", Note: "MSVC, version unchecked"}, true
}
