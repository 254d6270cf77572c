package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"prereq/internal/document"
	"prereq/internal/scan/generated"
	"prereq/internal/textfile"
)

// walker lists folders side by side. Each goroutine writes only to the folder that it lists.
type walker struct {
	source Source
	// byName and byExtension give the readers that a file marks, as indexes into their list.
	byName, byExtension map[string][]int
	entries, parsed     atomic.Int64
	spare               chan struct{}
	running             sync.WaitGroup
	inRepository        bool
}

func (s *scanner) walk(readers []Reader) {
	w := &walker{
		source: s.source, byName: map[string][]int{}, byExtension: map[string][]int{},
		spare: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)),
	}
	for i, reader := range readers {
		for _, marker := range reader.Markers {
			if extension, ok := strings.CutPrefix(marker, "*"); ok {
				w.byExtension[extension] = append(w.byExtension[extension], i)
			} else {
				w.byName[marker] = append(w.byName[marker], i)
			}
		}
	}
	_, err := fs.Stat(s.source.List, ".git")
	w.inRepository = err == nil
	if text, err := textfile.Read(s.source.Read, ".git/info/exclude", largestDocument); err == nil {
		s.root.ignore = parseIgnore(nil, ".", string(text))
	}
	w.list(s.root)
	w.running.Wait()
	for d := range s.root.Tree() {
		for name, err := range d.faults {
			s.warnUnread(name, err)
		}
	}
}

func (w *walker) list(d *Folder) {
	if d.Depth > deepestFolder {
		d.fail(d.Path, fmt.Errorf("more than %d folders deep", deepestFolder))
		return
	}
	if w.entries.Load() > mostEntries {
		d.fail(".", fmt.Errorf("more than %d files: the rest are not scanned", mostEntries))
		return
	}
	entries, err := fs.ReadDir(w.source.List, d.Path)
	if err != nil {
		d.fail(d.Path, err)
	}
	w.entries.Add(int64(len(entries)))
	if !w.leadsToFocus(d) && slices.ContainsFunc(entries, w.marksForeignFolder) {
		return
	}
	d.Files, d.listed = make([]string, 0, len(entries)), []string{}
	for _, entry := range entries {
		if entry.IsDir() {
			d.listed = append(d.listed, entry.Name())
		} else if !generated.Is(w.source.List, d.Path, entry) {
			w.addFile(d, entry.Name())
		}
	}
	w.readIgnore(d)
	w.descend(d, d.listed)
	if d.marked != nil {
		w.parseAhead(d)
	}
}

// numerousManifests are the manifests of which a monorepo has hundreds.
var numerousManifests = map[string]func(document.Text) (*document.Node, error){"package.json": document.ParseJSON, "Cargo.toml": document.ParseTOML, "pyproject.toml": document.ParseTOML, "pom.xml": document.ParseXML}

// parseAhead parses while the walk has all the cores. A file that fails is left to its reader, which warns of it.
func (w *walker) parseAhead(d *Folder) {
	const largest, costOfAttempt = 64 << 10, 256
	for name, parse := range numerousManifests {
		if !d.Has(name) || w.parsed.Load() > mostCached {
			continue
		}
		content, err := textfile.Read(w.source.Read, d.File(name), largest)
		w.parsed.Add(int64(len(content)) + costOfAttempt)
		if err != nil {
			continue
		}
		if parsed, err := parse(document.Text{At: d.At(name), Body: string(content)}); err == nil {
			d.parsed = append(d.parsed, parsedFile{name, parsed})
		}
	}
}

func (w *walker) addFile(d *Folder, name string) {
	d.Files = append(d.Files, name)
	for _, marks := range [...][]int{w.byName[name], w.byExtension[path.Ext(name)]} {
		for _, i := range marks {
			if !slices.Contains(d.marked, i) {
				d.marked = append(d.marked, i)
			}
		}
	}
}

func (w *walker) readIgnore(d *Folder) {
	if !d.Has(".gitignore") {
		return
	}
	name := d.File(".gitignore")
	text, err := textfile.Read(w.source.Read, name, largestDocument)
	if err != nil {
		d.fail(name, err)
		return
	}
	d.ignore = parseIgnore(d.ignore, d.Path, string(text))
	if d.ignore.count > mostIgnoreRules {
		d.ignore = d.ignore.outer
		d.fail(name, fmt.Errorf("more than %d ignore rules", mostIgnoreRules))
	}
}

func (w *walker) descend(d *Folder, names []string) {
	for _, name := range names {
		child := &Folder{scan: d.scan, Parent: d, Name: name, Path: d.File(name), Depth: d.Depth + 1, ignore: d.ignore}
		if !w.leadsToFocus(child) && w.leavesOut(child) {
			continue
		}
		child.sideByName = child.hasSideName()
		d.children = append(d.children, child)
		select {
		case w.spare <- struct{}{}:
			w.running.Go(func() {
				w.list(child)
				<-w.spare
			})
		default:
			w.list(child)
		}
	}
}

func (w *walker) leavesOut(d *Folder) bool {
	// Many a project ignores ".*", and tracks its CI all the same.
	isCI := d.Path == ".github" || d.Path == ".circleci"
	return d.foreignByName() || !isCI && d.ignore.matches(&d.scan.globs, d.Path, true) || w.excluded(d)
}

// leadsToFocus is true of the folders that are never left out, since the user stands in them.
func (w *walker) leadsToFocus(d *Folder) bool { return Within(w.source.Focus, d.Path) }

// marksForeignFolder recognises a submodule, a virtual environment and a build folder, whatever their names.
func (w *walker) marksForeignFolder(entry fs.DirEntry) bool {
	switch entry.Name() {
	case ".git":
		return w.inRepository
	case "pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG", "meson-private", "cookiecutter.json", ".template.config":
		return true
	}
	return false
}

func (w *walker) excluded(d *Folder) bool {
	return slices.ContainsFunc(w.source.Exclude, func(pattern string) bool { return d.scan.globs.folder(pattern, d.Path) })
}

func (d *Folder) fail(name string, err error) {
	if d.faults == nil {
		d.faults = map[string]error{}
	}
	d.faults[name] = err
}

// cause drops the operation and the path from an error, which the warning's place already gives.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
