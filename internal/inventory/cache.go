package inventory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/host"
)

// cacheEntry is the place of one executable's version. Each has a file of its own, replaced in one step,
// so that processes share the cache with no lock. The zero value keeps nothing.
type cacheEntry struct {
	path string
	// stamp changes with the executable and with the way that it is probed.
	stamp string
	file  executable
	view  *view
	// packaged is the version of the Python or Node.js package that a script belongs to.
	packaged string
}

// launchers are the binaries that choose, each time they start, which program to run.
var launchers = []string{
	"snap", "flatpak", "ccache", "sccache", "distcc", "icecc", "aqua-proxy", "proto-shim", "bazelisk", "bazel", "tenv",
	"elan", "julialauncher", "swiftly", "py", "pymanager", "rustup", "mise", "volta-shim", "dotnet",
}

func (s *search) cacheEntry(tool catalog.Tool, found toolCopy, file executable) cacheEntry {
	identity, err := host.Identity(file.real)
	if err != nil || s.Platform.CacheDir() == "" || s.isLauncher(found, file) {
		return cacheEntry{}
	}
	entry := cacheEntry{path: filepath.Join(s.Platform.CacheDir(), "versions", digest(tool.ID, found.name, file.real)), file: file, view: found.view}
	if file.script != "" {
		fromPython, _ := distribution(filepath.Join(file.real, "../.."), tool.ID)
		entry.packaged = cmp.Or(fromPython, dependencyVersion(found, file))
	}
	entry.stamp = digest(identity, entry.packaged, tool.Probe, tool.Pattern, tool.Namesake, found.view.Getenv("LD_LIBRARY_PATH"))
	return entry
}

// isLauncher reports whether a binary's identity says nothing about the program that answers.
func (s *search) isLauncher(found toolCopy, file executable) bool {
	dir, name := filepath.Dir(file.real), stem(file.real)
	switch {
	case slices.Contains(launchers, name):
		return !slices.Contains([]string{"mise", "rustup"}, found.name) // asked for their own version
	case filepath.Base(dir) == "shims" || isStoreAlias(found.path) || s.isAppleStub(found.candidate):
		return true
	}
	return strings.EqualFold(filepath.Base(filepath.Dir(dir)), "chocolatey") || exists(dir, "tenv")
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

func (e cacheEntry) read() (string, bool) {
	if e.path == "" {
		return "", false
	}
	// The first line has the stamp and the version, and each other one a library that the program needs.
	text, current := strings.CutPrefix(readText(e.path), e.stamp+" ")
	text, whole := strings.CutSuffix(text, "\n")
	lines := strings.Split(text, "\n")
	return lines[0], current && whole && !slices.ContainsFunc(lines[1:], func(library string) bool { return !exists(library) })
}

// write keeps what a probe found, and forgets the old answer of one that failed. A read-only cache is no error.
func (e cacheEntry) write(versions []string) {
	if e.path == "" {
		return
	}
	mayChangeUnseen := len(versions) > 0 && e.file.isWrapper(versions[0]) && e.packaged != versions[0]
	if len(versions) == 0 || mayChangeUnseen {
		_ = host.Remove(e.path)
	} else if old, ok := e.read(); !ok || old != versions[0] {
		lines := append([]string{e.stamp + " " + versions[0]}, e.view.linkedLibraries(e.file.real)...)
		_ = host.WriteFile(e.path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
	}
}

// isWrapper is true of any script but one that holds its version itself and hands its arguments to no other program.
func (e executable) isWrapper(version string) bool {
	handsOn := slices.ContainsFunc([]string{"$@", "${@", "$*", "%*", "exec "}, func(sign string) bool { return strings.Contains(e.script, sign) })
	isArchive := strings.Contains(e.script, "__HALT_COMPILER") // PHP's, which holds the whole program
	holdsProgram := !handsOn && strings.Contains(e.script, version)
	return e.script != "" && !isArchive && !holdsProgram
}
