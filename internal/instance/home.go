// Package instance keeps what prereq runs for a checkout: its private servers with their data, and its application.
//
// A checkout has a home for them, which it finds by an id that moves with it.
package instance

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/store"
	"prereq/internal/textfile"
)

// Home is the place of one checkout's instances. Dir is "" until it has any.
type Home struct {
	store.Store
	Root, Dir string
}

const ownerName = "checkout"

var validID = document.Regex(`\A[A-Z2-7]{12}\z`)

// Open finds a checkout's home. A copy of a checkout has none, and one that was moved keeps its own.
func Open(platform host.Platform, root string) Home {
	h := Home{Store: store.Store{Platform: platform.Outside(root)}, Root: root}
	id := idOf(root)
	if id == "" || h.DataDir() == "" {
		return h
	}
	dir := filepath.Join(h.homes(), id)
	if owner, err := os.ReadFile(filepath.Join(dir, ownerName)); err == nil && (string(owner) == root || idOf(string(owner)) != id) {
		h.Dir = dir
	}
	return h
}

func (h Home) homes() string { return filepath.Join(h.ServerHome(), "data") }

// idName is where `git clean` does not reach, if there is such a place.
func idName(root string) string {
	if info, err := os.Lstat(filepath.Join(root, ".git")); err == nil && info.IsDir() {
		return ".git/prereq-id"
	}
	return ".prereq/id"
}

func idOf(root string) string {
	for _, name := range []string{idName(root), ".prereq/id"} { // `git init` may have come later
		content, _ := textfile.Read(os.DirFS(root), name, 64)
		if id := strings.TrimSpace(string(content)); validID().MatchString(id) {
			return id
		}
	}
	return ""
}

// Watched returns the files whose change may change what the home holds.
func (h Home) Watched() []string {
	names := []string{filepath.Join(h.Root, idName(h.Root))}
	for _, s := range h.Servers() {
		names = append(names, s.path(recordName))
	}
	return append(names, h.Dir)
}

// Claim returns the checkout's home, which it makes if need be.
func (h Home) Claim() (Home, error) {
	if h = Open(h.Platform, h.Root); h.Dir != "" {
		return h, host.WriteFile(filepath.Join(h.Dir, ownerName), []byte(h.Root), 0o600)
	}
	id, name := rand.Text()[:12], idName(h.Root)
	h.Dir = filepath.Join(h.homes(), id)
	if err := host.MakeDir(h.Dir); err != nil {
		return h, err
	}
	if err := host.WriteFile(filepath.Join(h.Dir, ownerName), []byte(h.Root), 0o600); err != nil {
		return h, err
	}
	files := host.Confined(h.Root)
	if folder := filepath.Dir(name); folder != ".git" {
		_ = files.Create(folder+"/.gitignore", []byte("*\n"), 0o644) // it may be there
	}
	_ = files.RemoveAll(name)
	return h, files.Create(name, []byte(id+"\n"), 0o644)
}

// Tidy removes a home that holds no server.
func (h Home) Tidy() {
	if data, _ := filepath.Glob(filepath.Join(h.Dir, "*", dataName)); h.Dir != "" && len(data) == 0 && len(h.Applications()) == 0 {
		_ = host.RemoveAll(h.Dir)
		_ = host.Confined(h.Root).RemoveAll(idName(h.Root))
		if left, _ := os.ReadDir(filepath.Join(h.Root, ".prereq")); len(left) == 1 && left[0].Name() == ".gitignore" {
			_ = host.Confined(h.Root).RemoveAll(".prereq")
		}
	}
}

// Others returns the servers of the user's other checkouts.
func (h Home) Others() (servers []Server) {
	homes, _ := os.ReadDir(h.homes())
	for _, home := range homes {
		if dir := filepath.Join(h.homes(), home.Name()); dir != h.Dir && h.DataDir() != "" {
			owner, _ := os.ReadFile(filepath.Join(dir, ownerName))
			servers = append(servers, Home{h.Store, string(owner), dir}.Servers()...)
		}
	}
	return servers
}
