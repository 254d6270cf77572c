package checkout

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"prereq/internal/need"
	"prereq/internal/textfile"
)

// readsSources reports whether a step depends on all the sources in its folder. Any of them may be a declared line's script.
func readsSources(step need.Step) bool {
	return step.Compiles() || step.Declared || step.Kind == need.Prove
}

// inputDigest covers the content of a step's inputs.
func (c *Checkout) inputDigest(step need.Step) string {
	const largestInput = 64 << 20
	hash := sha256.New()
	if isKnownByRole(step) {
		fmt.Fprintln(hash, step.Command)
	}
	for _, file := range step.Files {
		fmt.Fprintf(hash, "%q %q\n", file.Name, file.Text)
	}
	_ = c.confined(func(files fs.FS) error {
		for _, name := range fromRoot(step, step.Inputs) {
			content, _ := textfile.ReadBytes(files, name, largestInput)
			fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(content))
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}

// sourceDigest covers the size and date of each source in a folder.
func (c *Checkout) sourceDigest(dir string) string {
	hash := sha256.New()
	for _, name := range c.sources(dir) {
		fmt.Fprintf(hash, "%q %s\n", name, stamp(c.stat(name)))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// holds reports whether a step has succeeded on the files as they are now, and what it made is still there.
func (c *Checkout) holds(last attempt, step need.Step) bool {
	if last.Outcome != succeeded || slices.ContainsFunc(last.Products, c.missing) || last.Inputs != c.inputDigest(step) {
		return false
	}
	if last.Configured != nil {
		return false
	}
	return !readsSources(step) || last.Sources == c.sourceDigest(step.Dir)
}

// WasForOtherRuntime reports whether a step last succeeded on another release line of its runtime.
func (c *Checkout) WasForOtherRuntime(step need.Step, line string) bool {
	last := c.load().Attempts[key(step)].Runtime
	return last != "" && line != "" && last != line
}

// filled returns what an install has put into its folders.
func (c *Checkout) filled(step need.Step) []string {
	var names []string
	for _, pattern := range step.Fills {
		matches, _ := fs.Glob(os.DirFS(c.abs(step.Dir)), pattern)
		names = append(names, fromRoot(step, matches)...)
	}
	return names
}

// currentBuilds returns the keys of the builds in or around a folder whose sources have not changed.
func (c *Checkout) currentBuilds(r record, dir string) (keys []string) {
	for name, a := range r.Attempts {
		if a.Sources != "" && overlap(a.Dir, dir) && a.Sources == c.sourceDigest(a.Dir) {
			keys = append(keys, name)
		}
	}
	return keys
}

func overlap(a, b string) bool { return within(a, b) || within(b, a) }

// sources returns the tracked files below a folder, and the new files beside them that have one of their extensions.
// Without git every file counts.
func (c *Checkout) sources(dir string) []string {
	var names []string
	extensions := map[string][]string{}
	for _, entry := range c.index() {
		if name := entry.Name; within(name, dir) && !entry.Submodule {
			names = append(names, name)
			if folder, extension := path.Dir(name), path.Ext(name); extension != "" && !slices.Contains(extensions[folder], extension) {
				extensions[folder] = append(extensions[folder], extension)
			}
		}
	}
	if len(names) == 0 {
		return slices.DeleteFunc(c.nearestFiles(dir), c.inOwnFolder)
	}
	for folder, known := range extensions {
		entries, _ := os.ReadDir(c.abs(folder))
		for _, entry := range entries {
			if !entry.IsDir() && slices.Contains(known, path.Ext(entry.Name())) {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Checkout) inOwnFolder(name string) bool {
	top, _, inFolder := strings.Cut(name, "/")
	return inFolder && c.exists(path.Join(top, ownFolderMark))
}

// Files returns the project's own files.
func (c *Checkout) Files() []string { return c.sources(".") }

// nearestFiles lists a folder level by level, up to a limit. It leaves out caches, and what is hidden but for CI's files.
func (c *Checkout) nearestFiles(dir string) []string {
	const most = 20_000
	var names []string
	for queue, seen := []string{dir}, 0; len(queue) > 0 && seen < most; queue = queue[1:] {
		entries, _ := os.ReadDir(c.abs(queue[0]))
		seen += len(entries)
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name[0] == '.' && name != ".github" || name == "node_modules" || name == "__pycache__":
			case entry.IsDir():
				queue = append(queue, path.Join(queue[0], name))
			default:
				names = append(names, path.Join(queue[0], name))
			}
		}
	}
	return names
}

// products returns files whose loss undoes a step that has just succeeded, as after make clean.
func (c *Checkout) products(step need.Step, started time.Time, earlier []string) []string {
	const most = 200
	names := slices.Concat(fromRoot(step, step.Proofs), c.filled(step))
	if step.Compiles() {
		// A build with nothing to do writes nothing.
		names = append(names, earlier...)
		for _, name := range c.nearestFiles(step.Dir) {
			if info := c.stat(name); info != nil && !info.ModTime().Before(started) && !slices.Contains(names, name) {
				names = append(names, name)
			}
			if len(names) > most {
				break
			}
		}
	}
	return slices.DeleteFunc(names, c.missing)
}

// within reports whether a path from the root is a folder or lies below it.
func within(name, dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }
