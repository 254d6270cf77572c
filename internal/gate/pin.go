package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"prereq/internal/edit"
	"prereq/internal/textfile"
)

// Pin sets one tool's version under [tools] in a TOML file, and keeps every other byte.
// Unlike an Edit it applies to the file as it then is, so that several items of a plan can share the file.
type Pin struct {
	Path, Tool, Version string
	// Table takes the place of tools, for an entry of another kind.
	Table string `json:",omitempty"`
}

// Edit returns the change to the file as it is now.
func (p Pin) Edit() (Edit, error) {
	change := Edit{Path: p.Path, Mode: 0o644}
	var old []byte
	switch info, err := os.Stat(p.Path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Edit{}, err
	case !info.Mode().IsRegular() || info.Size() > textfile.LargestTOML:
		return Edit{}, fmt.Errorf("%s is too large, or not a regular file", p.Path)
	default:
		if old, err = os.ReadFile(p.Path); err != nil {
			return Edit{}, err
		}
		change.OldHash = Hash(old)
	}
	var err error
	if change.Content, err = edit.SetVersion(old, cmp.Or(p.Table, "tools"), p.Tool, p.Version); err != nil {
		return Edit{}, fmt.Errorf("%s: %w", p.Path, err)
	}
	return change, nil
}

func (p Pin) apply() error {
	change, err := p.Edit()
	if err != nil {
		return err
	}
	return change.Apply()
}
