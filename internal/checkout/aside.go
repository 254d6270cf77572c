package checkout

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/need"
)

// A folder that a step cannot go on with is moved aside, never deleted: the user may have worked in it.

// Renew makes the next install in a folder start from nothing.
func (c *Checkout) Renew(dir string) { c.renewed[dir] = true }

// Unfit says why some constraints rule out the runtime that a step's dependencies were installed with, or returns "".
func (c *Checkout) Unfit(step need.Step, constraints []need.Constraint) string {
	own := step.Installation
	tool, _ := catalog.FindTool(own.Runtime)
	made, ok := tool.ParseVersion(own.Release(c.text(path.Join(step.Dir, own.ReleaseFile), largestSettings)))
	if unmet := need.Unmet(constraints, made); ok && len(unmet) > 0 {
		return fmt.Sprintf("it has %s %s, and %s asks for %s", tool.Name, made, cmp.Or(unmet[0].File, "a cure"), unmet[0].Range)
	}
	return ""
}

// outdated returns the folder that has to give way to a step, and why.
func (c *Checkout) outdated(r record, step need.Step) (folder, why string) {
	if built := path.Join(step.Dir, step.BuildFolder); step.BuildFolder != "" && c.isFromElsewhere(r, step) {
		return built, "it was made when the checkout had another path"
	}
	own := step.Installation
	if own == nil || c.missing(path.Join(step.Dir, own.Folder)) {
		return "", ""
	}
	folder = path.Join(step.Dir, own.Folder)
	if c.renewed[step.Dir] {
		return folder, "a cure installs the dependencies afresh"
	}
	if own.Unfit != "" {
		return folder, own.Unfit
	}
	for _, name := range own.Programs {
		program := name
		if c.platform.OS == host.Windows {
			program = need.OnWindows(name) + ".exe"
		}
		if !host.Exists(c.abs(path.Join(step.Dir, program))) && !c.isEmpty(folder) {
			return folder, name + " is missing, or leads nowhere"
		}
	}
	return "", ""
}

func (c *Checkout) makeWay(r record, step need.Step) error {
	folder, why := c.outdated(r, step)
	if step.Installation != nil {
		delete(c.renewed, step.Dir)
	}
	if own := step.Installation; own != nil && (folder != "" || c.missing(path.Join(step.Dir, own.Folder))) {
		name := path.Join(step.Dir, own.Folder)
		if c.madeNow[name] { // nobody has worked in it yet
			return c.files.RemoveAll(name)
		}
		c.madeNow[name] = true
	}
	if folder == "" {
		return nil
	}
	aside := folder + ".old"
	for n := 2; c.exists(aside); n++ {
		aside = folder + ".old-" + strconv.Itoa(n)
	}
	if err := c.files.Rename(folder, aside); err != nil {
		return fmt.Errorf("cannot move %s aside (%s): %w", folder, why, err)
	}
	_ = c.files.Create(path.Join(aside, ".gitignore"), []byte("*\n"), 0o644) // it may have one
	c.note("Moved %s to %s, because %s. Delete that when you no longer need it.", folder, aside, why)
	return nil
}

// isFromElsewhere reports whether prereq's build folder came along in a copy or a move. It would build the sources at the old path.
func (c *Checkout) isFromElsewhere(r record, step need.Step) bool {
	mark := c.text(path.Join(step.Dir, step.BuildFolder, ownFolderMark), largestSettings)
	if _, madeAt, hasPath := strings.Cut(strings.TrimSuffix(mark, "\n"), "\n"); hasPath {
		return madeAt != c.root
	}
	// The first form of the mark has no path. The record is by path.
	return mark != "" && len(r.Attempts) == 0
}
