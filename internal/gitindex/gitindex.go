// Package gitindex reads git's index. git may not be installed, and would run the programs that a repository's configuration names.
package gitindex

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/textfile"
)

// Entry is a tracked file, or a submodule.
type Entry struct {
	// Name is the path from the root, with slashes.
	Name      string
	Submodule bool
	object    []byte
	size      uint32
	// modified is zero where the date proves nothing, since the file was written in the same instant as the index.
	modified time.Time
}

// Index is the entries of a repository and of its submodules, sorted by name.
type Index []Entry

// Read returns a checkout's index. It is empty without git.
func Read(root string) Index {
	const deepestSubmodule = 4
	index := readBelow(root, deepestSubmodule)
	// Of two entries with one name, that of the main index file comes first, and is the newer.
	slices.SortStableFunc(index, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(index, func(a, b Entry) bool { return a.Name == b.Name })
}

// Find returns the entry of a name.
func (x Index) Find(name string) (Entry, bool) {
	i, found := slices.BinarySearchFunc(x, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return Entry{}, false
	}
	return x[i], true
}

// Has reports whether git tracks a name.
func (x Index) Has(name string) bool {
	_, found := x.Find(name)
	return found
}

// Commit is the one that a submodule should be at.
func (e Entry) Commit() string { return hex.EncodeToString(e.object) }

// Holds reports whether a regular file has the content that the index records. One that git filters may count as different.
func (e Entry) Holds(path string, info fs.FileInfo) bool {
	if uint32(info.Size()) == e.size && info.ModTime().Equal(e.modified) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha1.New()
	if len(e.object) == sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", info.Size())
	_, err = io.Copy(hash, file)
	return err == nil && bytes.Equal(hash.Sum(nil), e.object)
}

// DetachedHead returns the commit that a checkout is at, or "" when it is on a branch.
func DetachedHead(root string) string {
	head, _ := textfile.Read(os.DirFS(gitFolder(root)), "HEAD", 1<<10)
	if bytes.HasPrefix(head, []byte("ref:")) {
		return ""
	}
	return strings.TrimSpace(string(head))
}

func readBelow(root string, depth int) Index {
	var index Index
	for _, entry := range readFiles(gitFolder(root)) {
		if !fs.ValidPath(entry.Name) || entry.Name == "." {
			continue
		}
		index = append(index, entry)
		if entry.Submodule && depth > 0 {
			for _, inner := range readBelow(filepath.Join(root, entry.Name), depth-1) {
				inner.Name = entry.Name + "/" + inner.Name
				index = append(index, inner)
			}
		}
	}
	return index
}

// gitFolder follows the .git file of a submodule or a linked work tree.
func gitFolder(root string) string {
	pointer, _ := textfile.Read(os.DirFS(root), ".git", 4<<10)
	folder, isPointer := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	switch {
	case !isPointer:
		return filepath.Join(root, ".git")
	case filepath.IsAbs(folder):
		return folder
	}
	return filepath.Join(root, folder)
}

func readFiles(gitFolder string) []Entry {
	const largest = 256 << 20
	folder := os.DirFS(gitFolder)
	// A split index keeps most of its entries in a second file.
	shared, _ := fs.Glob(folder, "sharedindex.*")
	var entries []Entry
	for _, name := range append([]string{"index"}, shared...) {
		content, _ := textfile.ReadBytes(folder, name, largest)
		// The index does not say which hash it uses, but only the right size gives names of the stated lengths.
		parsed, ok := parseIndex(content, sha1.Size)
		if !ok {
			parsed, _ = parseIndex(content, sha256.Size)
		}
		written, err := fs.Stat(folder, name)
		for _, entry := range parsed {
			if err != nil || !entry.modified.Before(written.ModTime()) {
				entry.modified = time.Time{}
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// parseIndex reads versions 2 to 4 of the format that gitformat-index(5) describes.
func parseIndex(content []byte, hashSize int) (entries []Entry, ok bool) {
	const (
		headerSize, statSize               = 12, 40
		timeOffset, modeOffset, sizeOffset = 8, 24, 36
		extendedFlag, lengthMask           = 0x4000, 0xfff
		submoduleType                      = 0b1110
	)
	if len(content) < headerSize || string(content[:4]) != "DIRC" {
		return nil, false
	}
	compressed := binary.BigEndian.Uint32(content[4:]) == 4
	rest, previous := content[headerSize:], ""
	for range binary.BigEndian.Uint32(content[8:]) {
		start := statSize + hashSize + 2
		if len(rest) < start+2 {
			return nil, false
		}
		flags := binary.BigEndian.Uint16(rest[start-2:])
		if flags&extendedFlag != 0 {
			start += 2
		}
		prefix := ""
		if compressed {
			dropped, size := offsetNumber(rest[start:])
			prefix, start = previous[:max(0, len(previous)-dropped)], start+size
		}
		suffix, _, ended := bytes.Cut(rest[start:], []byte{0})
		name, end := prefix+string(suffix), start+len(suffix)+1
		if !compressed {
			end = (end + 7) &^ 7
		}
		if !ended || end > len(rest) || len(name) > lengthMask || len(name) != int(flags&lengthMask) {
			return nil, false
		}
		number := func(offset int) uint32 { return binary.BigEndian.Uint32(rest[offset:]) }
		entries = append(entries, Entry{
			Name: name, Submodule: number(modeOffset)>>12 == submoduleType, object: rest[statSize : statSize+hashSize],
			size: number(sizeOffset), modified: time.Unix(int64(number(timeOffset)), int64(number(timeOffset+4))),
		})
		rest, previous = rest[end:], name
	}
	return entries, true
}

// offsetNumber decodes git's variable-length number.
func offsetNumber(content []byte) (number, size int) {
	for _, b := range content[:min(len(content), 8)] {
		number, size = number<<7|int(b&0x7f), size+1
		if b&0x80 == 0 {
			break
		}
		number++
	}
	return number, size
}
