package checkout

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"prereq/internal/document"
)

var failedTarget = document.Regex(`make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]*: )?([^\]\s]+)\] Error`)

// ExpireHalfMade keeps make from taking what a failed attempt left as made, such as the empty file of "xxd -i > table.h".
// It loses no content: it deletes only an empty file that the log names, and backdates the target of a rule that failed.
func (c *Checkout) ExpireHalfMade(dir, log string, started time.Time) {
	var targets []string
	for _, match := range (document.Text{Body: log}).FindAll(failedTarget) {
		targets = append(targets, path.Base(match.Value()))
	}
	if len(targets) == 0 {
		return
	}
	// A pipeline hides the failure of its first program, so only the rule's own words name its target.
	named := map[string]bool{}
	for line := range strings.Lines(log) {
		if !strings.Contains(line, "touch ") {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n>'\";", r) }) {
				named[path.Base(word)] = true
			}
		}
	}
	for _, name := range c.nearestFiles(dir) {
		isTarget := slices.Contains(targets, path.Base(name))
		if !isTarget && !named[path.Base(name)] {
			continue
		}
		switch info := c.stat(name); {
		case info == nil || !info.Mode().IsRegular() || info.ModTime().Before(started.Add(-tick)):
		case info.Size() == 0 && !c.index().Has(name):
			_ = c.files.RemoveAll(name)
		case isTarget:
			_ = c.files.Backdate(name)
		}
	}
}

// tick is how far a file's date can lag behind the clock.
const tick = 20 * time.Millisecond

// ExpireObjects makes the next build compile again, by backdating the object files that git does not track.
func (c *Checkout) ExpireObjects() {
	_ = fs.WalkDir(os.DirFS(c.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		} else if err == nil && slices.Contains([]string{".o", ".lo", ".os", ".obj"}, path.Ext(name)) && entry.Type().IsRegular() && !c.index().Has(name) {
			_ = c.files.Backdate(name)
		}
		return nil
	})
}
