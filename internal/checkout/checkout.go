// Package checkout judges and runs the steps of one working copy.
//
// Judge only reads. Run keeps a record in prereq's state folder
// of what the files cannot tell: whether a step ran to its end, on which inputs, and which files are prereq's own.
package checkout

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"prereq/internal/gitindex"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// Checkout is one working copy. It is not safe for concurrent use.
type Checkout struct {
	// addresses go into the settings files that are made from samples.
	addresses map[string]string
	platform  host.Platform
	root      string
	files     host.Confined
	index     func() gitindex.Index
	runtime   string
	// madeNow holds the folders of dependencies that this run has made.
	madeNow map[string]bool
	// copied holds the settings files that this run has made, with what it wrote.
	copied map[string]string
	// renewed holds the folders whose dependencies are to be installed afresh.
	renewed map[string]bool
	notes   []string
}

// Open returns the checkout at an absolute path. It reads nothing yet.
func Open(platform host.Platform, root string) *Checkout {
	c := &Checkout{platform: platform, root: root, files: host.Confined(root)}
	c.madeNow, c.renewed, c.copied = map[string]bool{}, map[string]bool{}, map[string]string{}
	c.forgetIndex()
	return c
}

// UseRuntime names the release line of the next step's runtime, for the record.
func (c *Checkout) UseRuntime(line string) { c.runtime = line }

// Notes says what the user should know of the steps that have run.
func (c *Checkout) Notes() []string { return c.notes }

func (c *Checkout) note(format string, args ...any) {
	if text := plain.Text(fmt.Sprintf(format, args...)); !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *Checkout) forgetIndex() {
	c.index = sync.OnceValue(func() gitindex.Index { return gitindex.Read(c.root) })
}

// HasGit reports whether git can tell the user's edits from the project's files.
func (c *Checkout) HasGit() bool { return len(c.index()) > 0 }

// TracksAny reports whether git tracks a file, or any below a folder.
func (c *Checkout) TracksAny(name string) bool {
	return slices.ContainsFunc(c.index(), func(entry gitindex.Entry) bool { return within(entry.Name, name) })
}

// IsCommitted reports whether git tracks a file, and has it as it is now.
func (c *Checkout) IsCommitted(name string) bool {
	entry, tracked := c.index().Find(name)
	return tracked && c.exists(name) && entry.Holds(c.abs(name), c.stat(name))
}

// abs turns a path from the root into one for the system.
func (c *Checkout) abs(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

// stat returns nil where there is no such file. It does not follow a link.
func (c *Checkout) stat(name string) fs.FileInfo {
	info, _ := os.Lstat(c.abs(name))
	return info
}

func (c *Checkout) exists(name string) bool { return c.stat(name) != nil }

func (c *Checkout) missing(name string) bool { return !c.exists(name) }

// confined lends the checkout's files for reading, and refuses links that lead out of it.
func (c *Checkout) confined(read func(fs.FS) error) error {
	root, err := os.OpenRoot(c.root)
	if err != nil {
		return err
	}
	defer root.Close()
	return read(root.FS())
}

// fromRoot returns the paths from the root of names in a step's folder.
func fromRoot(step need.Step, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(step.Dir, name)
	}
	return paths
}
