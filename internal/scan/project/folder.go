package project

import (
	"iter"
	"path"
	"slices"
	"strings"

	"prereq/internal/need"
)

// Folder is a listed folder, and all that a reader sees of the scan.
// Its methods for looking and reading accept a nil folder, which holds nothing.
type Folder struct {
	scan   *scanner
	Parent *Folder
	// Name is "", path is "." and depth is 0 for the root.
	Name, Path string
	Depth      int
	// sideByName is true where its name marks tests, examples or the like.
	sideByName bool
	// Files holds the names of its files, sorted. Readers must not change it.
	Files []string
	// children are sorted by name. Folders that are left out of the scan are not among them.
	children []*Folder
	// listed holds the names of all its folders, sorted. It is nil where the walk has not looked.
	listed []string
	// marked holds the indexes of the readers whose markers are here.
	marked []int
	ignore *ignoreFile
	faults map[string]error
	parsed []parsedFile

	// projects holds the ids of the runtimes that have a project here, which makes the folder a service.
	projects []string
	// Workspace is set on a folder whose manifest only gathers the projects below it.
	Workspace bool
	Role      Role
	// whole is the workspace that the report names in place of this folder, or nil.
	whole *Folder
}

// Role is what a reader found out about a folder's place in the whole. Without one, its name decides.
type Role int

const (
	// Member is a part of the project above it: a workspace member, say.
	Member Role = iota + 1
	// Optional is a sub-project that the ordinary build does without: all its needs are recommended.
	Optional
	// planned is a service that was named outright, so its name says nothing against it.
	planned
)

// Service marks the folder as a sub-project, written for a runtime or build tool.
func (d *Folder) Service(id string) {
	if !slices.Contains(d.projects, id) {
		d.projects = append(d.projects, id)
	}
}

// Adopt makes a folder, which may be nil, a part of this folder's project.
func (d *Folder) Adopt(part *Folder) {
	if part != nil && part != d && part.Role == 0 {
		part.Role = Member
	}
}

// FoldInto makes the report name a workspace in place of this member, which is no service on its own.
// That holds unless the folder has a project in another language too, or is the one that was asked about.
func (d *Folder) FoldInto(workspace *Folder) { d.whole = workspace }

// IsService reports whether a reader has found a project in the folder.
func (d *Folder) IsService() bool { return len(d.projects) > 0 }

// Is reports whether a reader has found a project of this runtime in the folder.
func (d *Folder) Is(id string) bool { return d != nil && slices.Contains(d.projects, id) }

// File returns the path from the root of a name in this folder.
func (d *Folder) File(name string) string {
	if d.Parent == nil {
		return name
	}
	return d.Path + "/" + name
}

// At is the first line of a file in this folder.
func (d *Folder) At(name string) need.Place {
	return need.Place{File: path.Clean(d.File(name)), Line: 1}
}

// Has reports whether the folder holds any of the files.
func (d *Folder) Has(names ...string) bool { return d.First(names...) != "" }

// First returns the first of the names that is a file here, or "". A name may lead through sub-folders.
func (d *Folder) First(names ...string) string {
	for _, name := range names {
		holder, base := d, name
		if i := strings.LastIndexByte(name, '/'); i >= 0 {
			holder, base = d.Sub(name[:i]), name[i+1:]
		}
		if holder == nil {
			continue
		}
		if _, found := slices.BinarySearch(holder.Files, base); found {
			return name
		}
	}
	return ""
}

// WithExtension returns the names of the files that end in any of the extensions, such as ".c".
func (d *Folder) WithExtension(extensions ...string) []string {
	if d == nil {
		return nil
	}
	var names []string
	for _, name := range d.Files {
		if slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(name, extension) }) {
			names = append(names, name)
		}
	}
	return names
}

// Sub returns the folder at a relative path, or nil when there is none or it is left out.
func (d *Folder) Sub(relative string) *Folder {
	for name := range strings.SplitSeq(relative, "/") {
		switch {
		case d == nil || name == "" || name == ".":
		case name == "..":
			d = d.Parent
		default:
			i, found := slices.BinarySearchFunc(d.children, name, func(c *Folder, name string) int { return strings.Compare(c.Name, name) })
			if !found {
				return nil
			}
			d = d.children[i]
		}
	}
	return d
}

// Nearest returns this folder or the closest one above it that holds any of the files, or nil.
func (d *Folder) Nearest(names ...string) *Folder {
	for d != nil && !d.Has(names...) {
		d = d.Parent
	}
	return d
}

// Tree yields the folder and all those below it, parents first.
func (d *Folder) Tree() iter.Seq[*Folder] {
	return func(yield func(*Folder) bool) { d.visit(yield) }
}

func (d *Folder) visit(yield func(*Folder) bool) bool {
	if d == nil {
		return true
	}
	return yield(d) && !slices.ContainsFunc(d.children, func(child *Folder) bool { return !child.visit(yield) })
}

// Ignored reports whether git ignores a file here, as it does generated ones.
func (d *Folder) Ignored(name string) bool {
	return d.ignore.matches(&d.scan.globs, d.File(name), false)
}

// Shared reports whether a file here is the repository's, and not this user's alone.
func (d *Folder) Shared(name string) bool {
	untracked := d.scan.source.Untracked
	return !d.Ignored(name) && (untracked == nil || !untracked(d.File(name)))
}

// IgnoredFolder is Ignored for a sub-folder.
func (d *Folder) IgnoredFolder(name string) bool {
	return d.ignore.matches(&d.scan.globs, d.File(name), true)
}

// Root returns the project's top folder.
func (d *Folder) Root() *Folder { return d.scan.root }

// ListedBy reports whether the globs of a workspace above take in this folder. One that starts with "!" leaves out.
func (d *Folder) ListedBy(workspace *Folder, globs []string) bool {
	relative, listed := strings.TrimPrefix(d.Path, workspace.File("")), false
	if d.scan.globs.exhausted() {
		return false
	}
	for _, glob := range globs {
		if pattern, negated := strings.CutPrefix(glob, "!"); d.scan.globs.folder(pattern, relative) {
			listed = !negated
		}
	}
	return listed
}

// Within reports whether a path is the folder or lies below it.
func Within(name, folder string) bool {
	if folder == "." || name == folder {
		return true
	}
	rest, hasPrefix := strings.CutPrefix(name, folder)
	return hasPrefix && rest[0] == '/'
}

// Folders returns the sub-folders that are scanned.
func (d *Folder) Folders() []*Folder {
	if d == nil {
		return nil
	}
	return d.children
}
