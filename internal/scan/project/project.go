// Package project walks a project's folders, lends them to readers, and merges what the readers record into needs.
//
// A reader is a function of a [Folder]. It looks at files (Has, Sub, Nearest), reads them (Text, LockFile, JSON, TOML,
// YAML, XML), says what the folder is (Service, Workspace, Role) and records facts (Require, Recommend, Mention).
// Limits, warnings about unreadable files and side projects are handled for it. Its own state goes in [PerScan] or [PerFolder].
package project

import (
	"io/fs"
	"slices"

	"prereq/internal/need"
)

// Source is a project to scan.
type Source struct {
	// Root is the project's absolute path. It is only reported.
	Root string
	// List is for listing folders. Read is for reading files, and refuses links out of the project.
	List, Read fs.FS
	// Focus is the folder that was asked about, relative to the root: "." for the whole project.
	Focus string
	// Exclude holds glob patterns of the folders not to scan.
	Exclude []string
	// LacksAppleTools is set on a system where Xcode does not run.
	LacksAppleTools bool
	// Getenv is the environment that the project would run in. When it is nil, the user's own settings files are left out too.
	Getenv func(name string) string
	// Untracked, which may be nil, reports whether git has an index that lacks a file.
	Untracked func(path string) bool
	// Portable asks for steps that need no tool beyond the project's own, and no file that prereq writes.
	Portable bool
	// OnHost asks for the native route, also of a project that is developed in containers.
	OnHost bool
	// PinnedHere, which may be nil, reports whether prereq has written this version of a tool to a config of mise's.
	PinnedHere func(id, version string) bool
}

// Reader reads one kind of project file.
type Reader struct {
	// Markers are file names, or "*.ext".
	Markers []string
	// Read is called once for each folder that holds any marker, parents first. With no markers it is called for the root.
	Read func(*Folder)
	// ReadsManifests is set where the files decide what the build needs, so that a project is not ready while one is unreadable.
	ReadsManifests bool
	// ReadsOtherMachines is set where the files describe CI jobs, images or packages. What only they recommend gets no row, since a contributor mostly does without it.
	ReadsOtherMachines bool
}

// scanner is the state of one scan.
type scanner struct {
	source   Source
	root     *Folder
	facts    []*Fact
	warnings map[need.Warning]faultKind
	// These two are the settings of the reader at work.
	readingManifests, readingOtherMachines bool

	partlyRead []string
	mentions   []need.Mention
	files      fileCache
	globs      globber
	// ids remembers the id of each name. It is "" for an invalid one.
	ids map[string]string
	// supplied holds the ids of the tools that a wrapper or a development dependency brings.
	supplied        map[string]bool
	suppliedToBuild []string
	containerTool   string
	// foundProgram is nil until HasProgram is first asked.
	foundProgram *bool
	memos        map[memoKey]any
}

func newScanner(source Source) *scanner {
	s := &scanner{
		source: source, warnings: map[need.Warning]faultKind{}, ids: map[string]string{}, supplied: map[string]bool{}, memos: map[memoKey]any{},
	}
	s.root = &Folder{scan: s, Path: "."}
	return s
}

// Scan walks a project, runs the readers in their order, and merges their facts.
func Scan(source Source, readers []Reader) need.Report {
	s := newScanner(source)
	s.walk(readers)
	folders := slices.Collect(s.root.Tree())
	for i, reader := range readers {
		s.readingManifests, s.readingOtherMachines = reader.ReadsManifests, reader.ReadsOtherMachines
		if reader.Markers == nil {
			reader.Read(s.root)
		}
		for _, d := range folders {
			if slices.Contains(d.marked, i) {
				reader.Read(d)
			}
		}
	}
	if s.globs.exhausted() {
		s.root.Warn(need.Place{File: "."}, "the ignore and workspace patterns take too long to match: some were passed over")
	}
	return s.report()
}

// Planned is Scan for services that have no files yet. describe records the facts of names[i] in an empty folder.
func Planned(root string, names []string, describe func(i int, d *Folder)) need.Report {
	s := newScanner(Source{Root: root, Focus: "."})
	for i, name := range names {
		d := &Folder{scan: s, Parent: s.root, Name: name, Path: name, Depth: 1, Role: planned}
		s.root.children = append(s.root.children, d)
		describe(i, d)
	}
	return s.report()
}
