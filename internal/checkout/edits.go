package checkout

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/fault"
	"prereq/internal/host"
)

// NoGit is what a checkout without git has to be told before its steps run.
const NoGit = "This folder is no git checkout, so prereq cannot tell which files you have edited, and keeps no copy of them. A step may overwrite them."

// Begin readies the checkout for steps: it keeps other runs out, and copies the files that have uncommitted edits to the state folder.
// end names the tracked files that have changed since. prereq puts none back, since it cannot tell a step's change from the user's.
func (c *Checkout) Begin(ctx context.Context) (end func(), err error) {
	// Any other failure to lock means that there is no state folder, which matters only if there are edits.
	release, err := host.Lock(ctx, c.StateFile("lock"), time.Second)
	if errors.Is(err, host.ErrLocked) {
		return nil, fault.New("Wait for it to end, then run prereq again.", "another prereq is running a step in %s", c.root)
	} else if err != nil {
		release = func() {}
	}
	c.forgetIndex()
	before := c.snapshot(ctx)
	if err := c.keepEdits(before); err != nil {
		_ = host.RemoveAll(before.folder)
		release()
		return nil, fault.New("Make room there, set XDG_STATE_HOME to a folder that you can write, or commit the edits.",
			"no step was run, because your uncommitted edits could not be copied to %s: %w", c.StateFile(), err)
	}
	return func() {
		c.nameChanges(before)
		release()
	}, nil
}

// snapshot is the tracked files before the first step.
type snapshot struct {
	stamps map[string]string
	// edited holds the files that differ from the last commit, and folder their copies.
	edited map[string]bool
	folder string
}

func (c *Checkout) snapshot(ctx context.Context) snapshot {
	s := snapshot{map[string]string{}, map[string]bool{}, c.StateFile("edits", time.Now().UTC().Format("20060102-150405-")+rand.Text()[:4])}
	staged := c.staged(ctx)
	for _, entry := range c.index() {
		if entry.Submodule {
			continue
		}
		info := c.stat(entry.Name)
		s.stamps[entry.Name] = stamp(info)
		if info != nil && info.Mode().IsRegular() && (staged[entry.Name] || !entry.Holds(c.abs(entry.Name), info)) {
			s.edited[entry.Name] = true
		}
	}
	return s
}

// staged returns the files whose edits are in the index. Only git can tell, and where it does not, the index still holds them.
func (c *Checkout) staged(ctx context.Context) map[string]bool {
	names := map[string]bool{}
	git, found := c.platform.LookPath("git", c.root)
	if !found || !c.HasGit() {
		return names
	}
	output, _ := host.Capture(ctx, host.Command{
		Argv: []string{git, "-c", "core.fsmonitor=false", "diff-index", "--cached", "--name-only", "-z", "HEAD"},
		Dir:  c.root, Env: c.platform.Env, Timeout: time.Minute,
	}, 64<<20)
	for name := range strings.SplitSeq(output.Stdout, "\x00") {
		names[name] = true
	}
	return names
}

func (c *Checkout) keepEdits(s snapshot) error {
	for name := range s.edited {
		if err := c.files.CopyOut(name, filepath.Join(s.folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// nameChanges also drops the copies of the files that are as they were.
func (c *Checkout) nameChanges(before snapshot) {
	var changed, overwritten []string
	c.forgetIndex()
	for _, name := range slices.Sorted(maps.Keys(before.stamps)) {
		info := c.stat(name)
		switch {
		case before.edited[name] && (stamp(info) == before.stamps[name] || c.sameAs(name, info, filepath.Join(before.folder, name))):
			_ = host.Remove(filepath.Join(before.folder, name))
		case before.edited[name]:
			changed, overwritten = append(changed, name), append(overwritten, name)
		case stamp(info) != before.stamps[name] && !c.isAsInIndex(name, info):
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		c.note("Tracked files changed while the steps ran, and were left as they are: %s.", someOf(changed))
	}
	if len(overwritten) > 0 {
		c.note("Your uncommitted version of %s is kept in %s.", someOf(overwritten), before.folder)
	} else {
		_ = host.RemoveAll(before.folder)
	}
}

func (c *Checkout) isAsInIndex(name string, info fs.FileInfo) bool {
	entry, tracked := c.index().Find(name)
	return tracked && info != nil && info.Mode().IsRegular() && entry.Holds(c.abs(name), info)
}

// sameAs is false for a large file, which is not worth reading twice.
func (c *Checkout) sameAs(name string, info fs.FileInfo, other string) bool {
	const largest = 8 << 20
	kept, err := os.Stat(other)
	if info == nil || err != nil || info.Size() != kept.Size() || info.Size() > largest {
		return false
	}
	content, err := os.ReadFile(other)
	return err == nil && string(content) == c.text(name, largest)
}
