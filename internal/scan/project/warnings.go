package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"prereq/internal/need"
)

// faultKind says how much of a file a warning leaves unknown.
type faultKind int

const (
	faultyValue faultKind = iota
	unreadFile
	unreadManifest
)

// Warn reports a fault in a project file, once.
func (d *Folder) Warn(at need.Place, format string, args ...any) {
	d.scan.addWarning(faultyValue, at, fmt.Sprintf(format, args...))
}

// PastLimit warns that a reader has stopped at one of its limits.
func (d *Folder) PastLimit(at need.Place, limit int, what string) {
	d.Warn(at, "read only in part: more than %d %s", limit, what)
}

// AtMost returns a folder's first items, and warns if there are more.
func AtMost[T any](d *Folder, limit int, what string, items []T) []T {
	if len(items) > limit {
		d.PastLimit(need.Place{File: d.Path}, limit, what)
	}
	return items[:min(len(items), limit)]
}

// Malformed warns of a file that a reader's own parser rejected as a whole.
func (d *Folder) Malformed(at need.Place, format string, err error) {
	d.scan.addWarning(unreadFile, at, fmt.Sprintf("invalid %s: %v", format, err))
}

// PartlyRead records a build file whose needs were only estimated. The report names those of main projects.
func (d *Folder) PartlyRead(name string) {
	d.scan.partlyRead = append(d.scan.partlyRead, d.At(name).File)
}

func (s *scanner) warnUnread(name string, err error) {
	s.addWarning(unreadFile, need.Place{File: path.Clean(name)}, fmt.Sprintf("not read: %v", cause(err)))
}

func (s *scanner) addWarning(kind faultKind, at need.Place, message string) {
	if kind == unreadFile && s.readingManifests {
		kind = unreadManifest
	}
	at.Line = max(at.Line, 1)
	warning := need.Warning{Place: at, Message: Shorten(message, 300)}
	s.warnings[warning] = max(s.warnings[warning], kind)
}

// sortedWarnings sets Unread on a main project's manifests, and on any other file that makes a need required.
func (s *scanner) sortedWarnings(l *layout) []need.Warning {
	requiring := map[string]bool{}
	for _, f := range s.facts {
		if f.Level == need.Required {
			requiring[f.Evidence.File] = true
		}
	}
	warnings := []need.Warning{}
	for w, kind := range s.warnings {
		showsNeed := kind == unreadFile && requiring[w.File]
		if kind == unreadManifest || showsNeed {
			w.Unread = l.inMainProject(w.File)
		}
		warnings = append(warnings, w)
	}
	slices.SortFunc(warnings, func(a, b need.Warning) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	if extra := len(warnings) - mostWarnings; extra > 0 {
		last := &warnings[mostWarnings]
		last.Message = fmt.Sprintf("%d more warnings, from this one on, are left out", extra)
		last.Unread = slices.ContainsFunc(warnings[mostWarnings:], func(w need.Warning) bool { return w.Unread })
		warnings = warnings[:mostWarnings+1]
	}
	return warnings
}

func (s *scanner) sortedPartlyRead(l *layout) []string {
	files := slices.DeleteFunc(s.partlyRead, func(file string) bool { return !l.inMainProject(file) })
	slices.Sort(files)
	return slices.Compact(files)
}

// Shorten keeps repository text from flooding a report.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
