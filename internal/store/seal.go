package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/textfile"
)

const stampsName = "files"

// Seal makes an entry whole, once its prefix is.
func (s Store) Seal(e Entry, m Manifest) error {
	m.Version = manifestVersion
	content, _ := json.Marshal(m) // it is plain data
	var stamps []byte
	err := s.bindInterpreters(e)
	if err == nil {
		stamps, err = e.protect()
	}
	if err == nil {
		err = host.WriteFile(e.path(stampsName), stamps, 0o644)
	}
	if err == nil {
		err = host.WriteFile(e.path(manifestName), content, 0o644)
	}
	draft := e.path("bin.draft")
	if err == nil {
		err = host.WriteFile(filepath.Join(draft, ".keep"), nil, 0o644)
	}
	for name, target := range s.programs(e, m) {
		if err == nil && s.OS == host.Windows {
			err = host.WriteFile(filepath.Join(draft, name+".cmd"), []byte("@\""+target+"\" %*\r\n"), 0o755)
		} else if err == nil {
			err = host.Link(target, filepath.Join(draft, name))
		}
	}
	if err != nil {
		return err
	}
	return host.Rename(draft, e.Bin())
}

// bindInterpreters makes each script start the interpreter that came with it, since the prefix's own bin is not on PATH.
func (s Store) bindInterpreters(e Entry) error {
	const largestScript, longestLine = 1 << 20, 120
	bin := filepath.Join(e.Prefix(), "bin")
	files, _ := os.ReadDir(bin)
	for _, file := range files {
		content, _ := textfile.ReadBytes(os.DirFS(bin), file.Name(), largestScript)
		match := envLine().FindSubmatch(content)
		if match == nil || !file.Type().IsRegular() {
			continue
		}
		interpreter, own := s.ExecutableIn(bin, string(match[1]))
		if !own || len(interpreter) > longestLine || strings.Contains(interpreter, " ") {
			continue
		}
		// The file is a hard link, which must not be written through.
		script := filepath.Join(bin, file.Name())
		if err := cmp.Or(host.Remove(script), host.WriteFile(script, slices.Concat([]byte("#!"+interpreter+"\n"), content[len(match[0]):]), 0o755)); err != nil {
			return err
		}
	}
	return nil
}

var envLine = document.Regex(`\A#! ?/usr/bin/env (\w[\w.]*) *\n`)

// programs returns those that were asked for, by name. Builds also call what their libraries bring, so a native entry adds
// the programs that hide none of the user's. An interpreter that came as a dependency is not for projects.
func (s Store) programs(e Entry, m Manifest) map[string]string {
	folders := []string{"bin", "lib/dotnet"}
	if s.OS == host.Windows {
		folders = []string{"bin", "Library/bin", "Scripts", "dotnet", "."}
	}
	programs := map[string]string{}
	for _, folder := range folders {
		dir := filepath.Join(e.Prefix(), folder)
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			name := file.Name()
			if s.OS == host.Windows {
				name = strings.TrimSuffix(name, filepath.Ext(name))
			}
			target, runs := s.ExecutableIn(dir, name)
			wanted := matchesAny(m.Programs, name)
			if !wanted && e.isNative() && !matchesAny([]string{"python*", "pip*", "node", "java"}, name) {
				own, found := s.LookPath(name, "")
				wanted = !found || host.Within(own, string(e))
			}
			if runs && wanted {
				programs[name] = target
			}
		}
	}
	return programs
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// protect lists the size and date of each file, and makes the programs and headers read-only: they are hard links that other entries share.
// Other files stay writable, since builds copy them with their mode.
func (e Entry) protect() (stamps []byte, err error) {
	err = fs.WalkDir(os.DirFS(e.Prefix()), ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || !file.Type().IsRegular() || strings.HasSuffix(name, ".pyc") { // Python 2 writes those beside the source
			if err == nil && file.IsDir() && slices.Contains([]string{"__pycache__", "conda-meta", "cache"}, file.Name()) {
				return fs.SkipDir
			}
			return err
		}
		info, err := file.Info()
		if err != nil {
			return err
		}
		stamps = fmt.Appendf(stamps, "%s %s\n", stamp(info), name)
		if top, _, _ := strings.Cut(name, "/"); top == "bin" || top == "include" || top == "lib" && strings.Contains(file.Name(), ".so") {
			return host.Protect(filepath.Join(e.Prefix(), name), info.Mode())
		}
		return nil
	})
	return stamps, err
}

// stamp has whole seconds, which is all that a container's image keeps.
func stamp(info fs.FileInfo) string { return fmt.Sprintf("%x.%x", info.Size(), info.ModTime().Unix()) }

// Changed returns a file that has been written or removed since the entry was sealed, or "".
func (e Entry) Changed() string {
	stamps, _ := os.ReadFile(e.path(stampsName))
	for line := range strings.Lines(string(stamps)) {
		was, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if info, err := os.Lstat(filepath.Join(e.Prefix(), name)); err != nil || stamp(info) != was {
			return name
		}
	}
	return ""
}
