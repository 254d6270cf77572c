package inventory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/need"
)

// findLibrary looks at files alone: a library's .pc file, else its header, or what a program would load.
func (s *search) findLibrary(n need.Need, name string, demand need.Demand) need.Status {
	library, known := catalog.FindLibrary(name)
	if !known {
		library = catalog.Library{PkgConfig: []string{name}, SharedObjects: []string{name, "lib" + name}}
	}
	status, settled := s.besideInterpreter(library, demand)
	headersDoNotMatter := n.RuntimeOnly && status.State == need.Unknown
	if !settled || headersDoNotMatter {
		status = s.inLibraryFolders(library, demand, n.RuntimeOnly)
	}
	switch {
	case status.State == need.Mismatch:
		status.NextAction = upgradeAdvice(n.ID)
	case status.State == need.Unknown:
		status.NextAction = advice.New("%s (or, if you have it, add its folder to PKG_CONFIG_PATH and run `%s`)", toInstall(n.ID), toRecheck(n.ID))
	case !status.OnPath:
		status.NextAction = advice.New("Builds find it under `%s`, and once you have applied `%s`.", advice.To(advice.Run), advice.To(advice.Env))
	}
	return status
}

func upgradeAdvice(id string) advice.Advice {
	return advice.New("%s (if the system offers a version that fits)", toInstall(id))
}

// inLibraryFolders prefers what a build finds by itself, such as macOS's own zlib, to one of Homebrew's keg-only copies.
func (s *search) inLibraryFolders(library catalog.Library, demand need.Demand, runtimeOnly bool) need.Status {
	folders := s.libraryFolders()
	usual := folders.find(library, demand, runtimeOnly)
	if usual.State == need.Present && usual.Note == "" {
		return usual
	}
	keg := folders.kegs.find(library, demand, runtimeOnly)
	keg.OnPath, keg.Source = runtimeOnly, "Homebrew"
	fitsForSure := keg.State == need.Present && keg.Note == ""
	nothingElse := usual.State == need.Unknown && keg.State != need.Unknown
	if fitsForSure || nothingElse {
		return keg
	}
	return usual
}

func (f libraryFolders) find(library catalog.Library, demand need.Demand, runtimeOnly bool) need.Status {
	present := func(path string, versions ...string) need.Status {
		return withVersion(need.Status{Path: path, OnPath: true}, catalog.Tool{}, demand.Constraints, versions...)
	}
	best := need.Status{State: need.Unknown, Reason: need.NotFound}
	for _, name := range library.PkgConfig {
		for _, path := range f.pkgConfig[strings.ToLower(name)] {
			text := readText(path)
			if text == "" {
				continue
			}
			status := present(path, pkgConfigVersion(text))
			if status.State == need.Present {
				return status
			}
			if best.State == need.Unknown {
				best = status
			}
		}
	}
	if best.State == need.Mismatch {
		return best
	}
	path := f.header(library)
	sharedObjectCounts := runtimeOnly || len(library.Headers)+len(library.PkgConfig) == 0
	if path == "" && sharedObjectCounts {
		path = f.sharedObject(library.SharedObjects, !runtimeOnly)
	}
	if path == "" {
		return best
	}
	status := present(path)
	if need.Allowed(demand.Constraints).Any() {
		status.Note = ""
	}
	return status
}

// pkgConfigVersion reads the Version field, with its variables filled in.
func pkgConfigVersion(text string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, "Version:"); ok {
			value, _, _ = strings.Cut(value, "#")
			const mostNesting, longest = 4, 200
			for i := 0; i < mostNesting && len(value) < longest; i++ {
				value = os.Expand(value, func(name string) string { return setting(text, name) })
			}
			return strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return ""
}

// interpreterHeaders are the headers that belong to one copy of an interpreter, by pattern below its prefix.
var interpreterHeaders = []struct {
	header, tool string
	// patterns have LINE for the interpreter's release line, such as 3.12.
	patterns []string
}{
	{"Python.h", "python", []string{"include/pythonLINE*/Python.h", "include/pypyLINE/Python.h", "include/Python.h"}},
	{"ruby.h", "ruby", []string{"include/ruby-LINE*/ruby.h", "include/ruby.h"}},
}

// besideInterpreter settles the headers of Python and Ruby, which only count when they are the chosen interpreter's own.
func (s *search) besideInterpreter(library catalog.Library, demand need.Demand) (status need.Status, settled bool) {
	for _, known := range interpreterHeaders {
		if !slices.Contains(library.Headers, known.header) {
			continue
		}
		found := s.interpreter(known.tool, demand)
		file := openExecutable(found.chosen.path)
		v, ok := catalog.Tool{}.ParseVersion(found.Version)
		if found.State != need.Present || !ok {
			break
		}
		bin := filepath.Dir(file.real)
		if base := setting(readText(bin, "../pyvenv.cfg"), "home"); base != "" {
			bin = host.RealPath(base)
		}
		for _, prefix := range []string{filepath.Dir(bin), bin} {
			for _, pattern := range known.patterns {
				if headers := glob(prefix, strings.Replace(pattern, "LINE", v.Line(2).String(), 1)); len(headers) > 0 {
					return withVersion(need.Status{Path: headers[0], OnPath: true, Source: found.Source}, catalog.Tool{}, demand.Constraints, found.Version), true
				}
			}
		}
		// Behind a wrapper the interpreter's place is not known, and Apple keeps the headers in its SDK.
		isApples := s.Platform.OS == host.MacOS && bin == s.here.expand("/usr/bin")
		settled = file.script == "" && !s.isLauncher(found.chosen, file) && !isApples
		return need.Status{State: need.Unknown, Reason: need.NotFound, Note: fmt.Sprintf("none for %s %s", known.tool, found.Version)}, settled
	}
	return need.Status{}, false
}

// interpreter is the project's own copy when it needs one, else one that is at hand.
func (s *search) interpreter(id string, demand need.Demand) answer {
	if needed, ok := s.answers[id]; ok {
		return needed()
	}
	q := s.newQuery(id, demand)
	q.skipShell = true
	return s.findTool(q)
}
