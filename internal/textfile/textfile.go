// Package textfile is the one place where a file that a user wrote becomes text.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// LargestTOML bounds a file for toml.Unmarshal, whose time grows with the square of a table's keys.
const LargestTOML = 64 << 10

// ErrNotRegular is returned for a folder, a pipe or a device, which could block a read for ever.
var ErrNotRegular = errors.New("not a regular file")

// Read returns a regular file of at most limit bytes as Decode does.
func Read(files fs.FS, name string, limit int64) ([]byte, error) {
	content, err := ReadBytes(files, name, limit)
	if err != nil {
		return nil, err
	}
	return Decode(content)
}

// ReadBytes returns a regular file of at most limit bytes as it is.
func ReadBytes(files fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	return fs.ReadFile(files, name)
}

// ReadAll returns a stream of at most limit bytes as Decode does.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(content)) > limit {
		return nil, tooLarge(limit)
	}
	return Decode(content)
}

// Decode returns UTF-8 with LF line ends and no byte order mark, from UTF-8 or marked UTF-16.
func Decode(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(decoder(), content)
	// Replacing copies the text, which may be a lock file of megabytes.
	if bytes.IndexByte(text, '\r') < 0 {
		return text, err
	}
	for _, lineEnd := range []string{"\r\n", "\r"} {
		text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
	}
	return text, err
}

// Stream decodes input that is too long to hold. It leaves line ends as they are.
func Stream(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

func decoder() transform.Transformer { return unicode.BOMOverride(unicode.UTF8.NewDecoder()) }

// LineAt returns the line, counted from 1, that holds a byte offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))
}

func tooLarge(limit int64) error {
	if limit < 1<<20 {
		return fmt.Errorf("larger than the limit of %d KB", limit>>10)
	}
	return fmt.Errorf("larger than the limit of %d MB", limit>>20)
}
