// Package gate is what stands between a plan and the machine: it runs what was shown, once consent is given.
package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"prereq/internal/host"
)

// ErrChanged means that a file is no longer the one that an edit was planned for.
var ErrChanged = errors.New("changed since it was read")

// Edit replaces the content of one file.
type Edit struct {
	Path string
	// OldHash is the Hash of the content that the edit was planned for, or "" for a new file.
	OldHash string
	Content []byte
	// Mode is for a new file; an existing one keeps its own.
	Mode fs.FileMode
	// Delete removes the file, in place of writing Content.
	Delete bool
}

// Hash identifies content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Check returns the reason why the edit may not be made: the file has changed meanwhile, or is read-only.
func (e Edit) Check() error {
	info, err := os.Stat(e.Path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && e.OldHash == "":
		return nil
	case missing, err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("%s %w", e.Path, ErrChanged)
	}
	current, err := os.ReadFile(e.Path)
	if err != nil {
		return err
	}
	if Hash(current) != e.OldHash {
		return fmt.Errorf("%s %w", e.Path, ErrChanged)
	}
	return host.Writable(e.Path)
}

// Apply makes the edit, if it passes Check.
func (e Edit) Apply() error {
	if err := e.Check(); err != nil {
		return err
	}
	if e.Delete {
		return host.Remove(e.Path)
	}
	return host.EditFile(e.Path, e.Content, e.Mode)
}
