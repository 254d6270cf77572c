package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"prereq/internal/export"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/scan/generated"
	"prereq/internal/textfile"
)

// writeExport brings the output file up to date, in its own line ends.
func (e Engine) writeExport(project Project, request ExportRequest, exported Exported) (Exported, error) {
	const largest = 8 << 20
	if leadsOut(request.Output, project.Root) {
		return exported, fault.New("Name the file that you mean by its own path.", "%s is a link out of the project", request.Output)
	}
	change := gate.Edit{Path: request.Output, Mode: 0o644}
	if request.Format == export.Script {
		change.Mode = 0o755
	}
	stored, err := textfile.ReadBytes(os.DirFS(filepath.Dir(request.Output)), filepath.Base(request.Output), largest)
	if err == nil {
		change.OldHash = gate.Hash(stored)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return exported, fault.New("Name a new file, or one that prereq wrote.", "%w", err)
	}
	old, content := string(stored), exported.Content
	if strings.Contains(old, "\r\n") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	start, end, err := exportedPart(old, request)
	if err != nil {
		return exported, err
	}
	if request.Format == export.Markdown && old != "" {
		content = strings.TrimRight(content, "\r\n")
	}
	change.Content = []byte(old[:start] + content + old[end:])
	switch part := old[start:end]; {
	case old == string(change.Content):
		exported.Status = UpToDate
		return exported, nil
	case request.Check:
		exported.Status, exported.Diff = Stale, string(diff.Diff(request.Output, stored, "the export", change.Content))
		return exported, nil
	case generated.IsEdited(part):
		return exported, fault.New("See what differs with --check. To have it written anew, delete the file, or the lines between its marks.",
			"%s: what prereq wrote has been edited since, so it is left as it is", request.Output)
	case !generated.IsSigned(part) && !isEmptySection(part):
		exported.Kept = filepath.Join(cmp.Or(e.Platform.StateDir(), host.SpareDir()), "exports", change.OldHash[:12], filepath.Base(request.Output))
		if err := host.WriteFile(exported.Kept, stored, 0o600); err != nil {
			return exported, err
		}
	}
	exported.Status = Written
	return exported, change.Apply()
}

// exportedPart returns the stretch of a file that an export may replace.
func exportedPart(text string, request ExportRequest) (start, end int, err error) {
	start, end, hasSection := generated.Section(text)
	switch {
	case text == "" || request.Format == export.Markdown && hasSection:
		return start, end, nil
	case !generated.IsMarked([]byte(text)):
		return 0, 0, fault.New("Name a new file, or one that prereq wrote. In a Markdown file, first put the lines "+generated.SectionStart+
			" and "+generated.SectionEnd+" where the section belongs.", "%s: prereq did not write it, so it is left as it is", request.Output)
	case generated.FormatOf(text) != string(request.Format):
		return 0, 0, fault.New("Name another file.", "%s is an export in another format, so it is left as it is", request.Output)
	}
	return 0, len(text), nil
}

func isEmptySection(part string) bool {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(part, generated.SectionStart), generated.SectionEnd)) == ""
}

// leadsOut reports whether a path passes through the project, and then by one of its links to a file outside it.
func leadsOut(path, root string) bool {
	destination, err := host.Destination(path)
	if err == nil && host.Within(destination, root) {
		return false
	}
	absolute, _ := filepath.Abs(path)
	for dir := filepath.Dir(absolute); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if host.Within(host.RealPath(dir), root) {
			return true
		}
	}
	return false
}
