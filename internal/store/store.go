// Package store holds the private installs: a folder for each tool, which projects share, and one for each project's compilers and libraries.
//
// An entry is whole once it has its bin folder, which is made last. That holds links to the entry's own programs, and is all that goes on PATH.
package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/gate"
	"prereq/internal/host"
)

// Source is what a finding calls the store.
const Source = "prereq"

// Compilers are the ids whose private copy sees none of the system's libraries.
var Compilers = []string{"cc", "cxx", "gfortran"}

// Store is a user's private installs.
type Store struct{ host.Platform }

// Entry is the folder of one install.
type Entry string

// Manifest says what an entry holds, and how to make it again. It is a stored format.
type Manifest struct {
	Version int `json:"version"`
	// IDs are the needs that it was installed for.
	IDs     []string `json:"ids"`
	Manager string   `json:"manager"`
	// Packages are as the manager takes them. Alone leaves out their dependencies.
	Packages []string `json:"packages"`
	Alone    bool     `json:"alone,omitempty"`
	// Programs holds patterns for the programs to link.
	Programs []string `json:"programs"`
}

const (
	manifestVersion = 1
	manifestName    = "manifest.json"
)

// Tool is the entry of a tool. Its name holds the version, which orders a search.
func (s Store) Tool(id, version string, packages []string) Entry {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:@`, r) {
			return '_'
		}
		return r
	}, strings.TrimSuffix(id+"-"+version, "-"))
	return Entry(filepath.Join(s.DataDir(), "tools", name+"-x"+gate.Digest(packages)[:6]))
}

// Native is the entry of a project's compilers, libraries and the programs that go with them. They must share a prefix to find each other.
func (s Store) Native(root string) Entry {
	return Entry(filepath.Join(s.DataDir(), "native", gate.Digest(root)[:12]))
}

// ServerHome holds the servers' programs and their data. Root's servers run as another user, who cannot enter root's home.
func (s Store) ServerHome() string {
	if s.IsRoot && host.Within(s.DataDir(), s.System("/root")) {
		return s.System("/var/lib/prereq")
	}
	return s.DataDir()
}

// Server is the entry of a server's programs.
func (s Store) Server(id, line string, packages []string) Entry {
	return Entry(filepath.Join(s.ServerHome(), "servers", filepath.Base(string(s.Tool(id, line, packages)))))
}

// Entries returns those of a kind, "tools", "native" or "servers", whole or not.
func (s Store) Entries(kinds ...string) (entries []Entry) {
	for _, kind := range kinds {
		dir := filepath.Join(s.DataDir(), kind)
		if kind == "servers" {
			dir = filepath.Join(s.ServerHome(), kind)
		}
		folders, _ := os.ReadDir(dir)
		for _, folder := range folders {
			if s.DataDir() != "" && folder.IsDir() {
				entries = append(entries, Entry(filepath.Join(dir, folder.Name())))
			}
		}
	}
	return entries
}

// All returns every entry.
func (s Store) All() []Entry { return s.Entries("tools", "native", "servers") }

// Holding returns the entry that a path lies in.
func (s Store) Holding(path string) (Entry, bool) {
	relative, err := filepath.Rel(s.DataDir(), path)
	parts := strings.Split(filepath.ToSlash(relative), "/")
	if err != nil || s.DataDir() == "" || len(parts) < 3 || parts[0] != "tools" && parts[0] != "native" {
		return "", false
	}
	return Entry(filepath.Join(s.DataDir(), parts[0], parts[1])), true
}

func (e Entry) path(elements ...string) string {
	return filepath.Join(append([]string{string(e)}, elements...)...)
}

// Bin holds the links to its programs.
func (e Entry) Bin() string { return e.path("bin") }

// Prefix is where the manager has put its files.
func (e Entry) Prefix() string { return e.path("prefix") }

// Line is the release line in the entry's name, or "".
func (e Entry) Line() string {
	if match := lineInName().FindStringSubmatch(filepath.Base(string(e))); match != nil {
		return match[1]
	}
	return ""
}

var lineInName = document.Regex(`-(\d[\d.]*)-x\w+\z`)

// IsWhole is false for an install that was cut off.
func (e Entry) IsWhole() bool { return host.Exists(e.Bin()) }

func (e Entry) isNative() bool { return filepath.Base(filepath.Dir(string(e))) == "native" }

// Manifest is the zero value for an entry that has never been whole.
func (e Entry) Manifest() (m Manifest) {
	if content, err := os.ReadFile(e.path(manifestName)); err != nil || json.Unmarshal(content, &m) != nil {
		return Manifest{}
	}
	return m
}

// Holds reports whether the entry is whole, and was installed for one of some needs.
func (e Entry) Holds(ids ...string) bool {
	return e.IsWhole() && slices.ContainsFunc(e.Manifest().IDs, func(id string) bool { return slices.Contains(ids, id) })
}

func (e Entry) userFile(root string) string { return e.path("users", gate.Digest(root)[:12]) }

// Use records that a project uses the entry.
func (e Entry) Use(root string) error {
	if e.IsUsedBy(root) {
		return nil
	}
	return host.WriteFile(e.userFile(root), []byte(root), 0o644)
}

// Release is the reverse of Use.
func (e Entry) Release(root string) error { return host.RemoveAll(e.userFile(root)) }

// IsUsedBy reports whether Use was called for a project.
func (e Entry) IsUsedBy(root string) bool { return host.Exists(e.userFile(root)) }

// Users returns the projects that use the entry, and still exist.
func (e Entry) Users() (roots []string) {
	files, _ := os.ReadDir(e.path("users"))
	for _, file := range files {
		if root, err := os.ReadFile(e.path("users", file.Name())); err == nil && host.Exists(string(root)) {
			roots = append(roots, string(root))
		}
	}
	return roots
}

// Unseal marks the entry as not whole, in one step.
func (e Entry) Unseal() error {
	if err := host.RemoveAll(e.path("bin.draft")); err != nil || !e.IsWhole() {
		return err
	}
	if err := host.Rename(e.Bin(), e.path("bin.draft")); err != nil {
		return err
	}
	return host.RemoveAll(e.path("bin.draft"))
}

// Remove deletes the entry. If that is cut off, the rest is not taken for whole.
func (e Entry) Remove() error {
	if err := e.Unseal(); err != nil {
		return err
	}
	return host.RemoveAll(string(e))
}
