// Package generated tells the files that prereq export wrote. They are no evidence: a need would otherwise keep itself alive.
package generated

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/scan/guide"
)

const (
	// Mark is in the first comment of an exported file.
	Mark = "Written by `prereq export"
	// SectionStart stands before what was exported into a Markdown file.
	SectionStart = "<!-- prereq:start -->"
	// SectionEnd stands after it.
	SectionEnd = "<!-- prereq:end -->"
	// markWithin is how far into a file the mark stands.
	markWithin = 64
)

// IsMarked reports whether a file's content is an export.
func IsMarked(content []byte) bool {
	return bytes.Contains(content[:min(len(content), markWithin)], []byte(Mark))
}

// Is reports whether a regular file is an export. It opens only those whose names an export is likely to have.
func Is(files fs.FS, dir string, entry fs.DirEntry) bool {
	name := entry.Name()
	byExtension := slices.Contains([]string{".sh", ".nix", ".dockerfile"}, path.Ext(name))
	byName := slices.ContainsFunc([]string{"Dockerfile", "Containerfile", "Brewfile", "devcontainer", "mise"}, func(part string) bool { return strings.Contains(name, part) })
	byFolder := strings.HasSuffix(dir, "/workflows") || strings.HasSuffix(dir, "mise")
	if likely := byExtension || byName || byFolder; !likely || !entry.Type().IsRegular() {
		return false
	}
	file, err := files.Open(path.Join(dir, name))
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, markWithin)) // what cannot be read is left to its reader to report
	return IsMarked(start)
}

// Section returns where the exported part of a Markdown text lies, with its marks. A mark counts at the start of a line
// outside a code block, so that a page may speak of it. Of several start marks, the one nearest the end mark counts.
func Section(text string) (start, end int, found bool) {
	if !strings.Contains(text, SectionStart) {
		return 0, 0, false
	}
	var fence guide.Fence
	offset := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	start = -1
	for line := range strings.Lines(text[offset:]) {
		switch isEdge := fence.Follow(line); {
		case isEdge || fence.IsOpen():
		case strings.HasPrefix(line, SectionStart):
			start = offset
		case strings.HasPrefix(line, SectionEnd) && start >= 0:
			return start, offset + len(SectionEnd), true
		}
		offset += len(line)
	}
	return 0, 0, false
}

// WithoutSection blanks the exported part, and keeps the numbers of the other lines.
func WithoutSection(text string) string {
	start, end, found := Section(text)
	if !found {
		return text
	}
	return text[:start] + strings.Repeat("\n", strings.Count(text[start:end], "\n")) + text[end:]
}
