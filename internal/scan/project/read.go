package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/generated"
	"prereq/internal/textfile"
)

// fileCache keeps the scan's reading within its limits.
type fileCache struct {
	documents            map[string]*document.Node
	read, values, cached int
	// texts holds small files, since many readers ask for the same few.
	texts map[string]string
}

// Text reads a file of up to the size of a manifest. The name is relative to the folder, and may lead into one that is left out.
// A missing file is empty, and one that cannot be read is a warning as well.
func (d *Folder) Text(name string) document.Text { return d.read(name, largestDocument, true) }

// LockFile is text for a file that may be very large. Search it with index: regular expressions are slow at that size.
func (d *Folder) LockFile(name string) document.Text { return d.read(name, largestText, true) }

// SourceFile is text for a program's source. A very large one is generated or carried along, and is passed over in silence.
func (d *Folder) SourceFile(name string) document.Text { return d.read(name, largestDocument, false) }

func (d *Folder) read(name string, limit int64, matters bool) document.Text {
	listed := d.Has(name)
	if d == nil || !listed && (!strings.Contains(name, "/") || !d.mayHold(name)) {
		return document.Text{}
	}
	s, at := d.scan, d.At(name)
	if body, known := s.files.texts[at.File]; known {
		return document.Text{At: at, Body: body}
	} else if !fs.ValidPath(at.File) {
		return document.Text{}
	}
	if s.files.read > mostText {
		s.warnUnread(".", fmt.Errorf("more than %d MB of project files: the rest are not read", mostText>>20))
		return document.Text{}
	}
	content, err := textfile.Read(s.source.Read, at.File, limit)
	if err != nil {
		absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, textfile.ErrNotRegular)
		if matters && (listed || !absent) || errors.Is(err, fs.ErrPermission) {
			s.warnUnread(at.File, err)
		}
		return document.Text{}
	}
	s.files.read += len(content)
	body := string(content)
	if strings.EqualFold(path.Ext(name), ".md") {
		body = generated.WithoutSection(body)
	} else if generated.IsMarked(content) {
		return document.Text{}
	}
	const largestKept, mostKept = 8 << 10, 1_000
	if len(body) <= largestKept {
		if s.files.texts == nil || len(s.files.texts) == mostKept {
			s.files.texts = map[string]string{}
		}
		s.files.texts[at.File] = body
	}
	return document.Text{At: at, Body: body}
}

// Exists reports whether there is a file or folder at a relative path, also one that the walk left out. It asks the disk.
func (d *Folder) Exists(name string) bool {
	if !d.mayHold(name) {
		return false
	}
	_, err := fs.Stat(d.scan.source.Read, d.File(name))
	return err == nil
}

// mayHold is false where the walk has shown that a relative path leads nowhere, which spares asking the disk.
func (d *Folder) mayHold(name string) bool {
	first, _, _ := strings.Cut(path.Clean(name), "/")
	_, isFolder := slices.BinarySearch(d.listed, first)
	return d.listed == nil || isFolder || strings.Trim(first, ".") == "" || d.Has(first)
}

// List returns the names of the files and folders at a relative path, also those that the walk left out. It asks the disk.
func (d *Folder) List(folder string) (files, folders []string) {
	if !d.mayHold(folder) {
		return nil, nil
	}
	entries, _ := fs.ReadDir(d.scan.source.Read, path.Clean(d.File(folder)))
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, entry.Name())
		} else {
			files = append(files, entry.Name())
		}
	}
	return files, folders
}

// JSON parses a file. It returns nil for a missing file, and warns of a faulty one as well.
func (d *Folder) JSON(name string) *document.Node { return d.parse(name, "JSON", document.ParseJSON) }

// TOML is JSON for TOML.
func (d *Folder) TOML(name string) *document.Node { return d.parse(name, "TOML", document.ParseTOML) }

// YAML is JSON for the first document of a YAML file.
func (d *Folder) YAML(name string) *document.Node { return d.parse(name, "YAML", document.ParseYAML) }

// XML is JSON for the top element of an XML file.
func (d *Folder) XML(name string) *document.Node { return d.parse(name, "XML", document.ParseXML) }

// parsedFile is a manifest that the walk has parsed already.
type parsedFile struct {
	name     string
	document *document.Node
}

func (d *Folder) parse(name, format string, parse func(document.Text) (*document.Node, error)) *document.Node {
	if d == nil || name == "" {
		return nil
	}
	for _, ahead := range d.parsed {
		if ahead.name == name {
			return ahead.document
		}
	}
	if !d.Has(name) && !strings.Contains(name, "/") {
		return nil
	}
	cache, file := &d.scan.files, d.File(name)
	if parsed, seen := cache.documents[file]; seen {
		return parsed
	}
	if cache.values > mostValues {
		d.scan.warnUnread(".", fmt.Errorf("more than %d values in the manifests: the rest are not read", mostValues))
		return nil
	}
	content := d.Text(name)
	if content.At.File == "" {
		return nil
	}
	parsed, err := parse(content)
	cache.values += max(parsed.Size(), len(content.Body)/document.BytesOfValue)
	if err != nil {
		syntax, _ := errors.AsType[document.SyntaxError](err)
		d.Malformed(need.Place{File: content.At.File, Line: syntax.Line}, format, err)
		parsed = nil
	}
	if cache.documents == nil || cache.cached > mostCached {
		cache.documents, cache.cached = map[string]*document.Node{}, 0
	}
	cache.documents[file] = parsed
	cache.cached += len(content.Body)
	return parsed
}
