package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"prereq/internal/fault"
	"prereq/internal/host"
)

const receiptsVersion = 1

// Receipt records an install outside the store: through the system's manager, mise or npm.
type Receipt struct {
	IDs     []string `json:"ids"`
	Manager string   `json:"manager"`
	// Packages were not there before. Automatic are those of them that came as dependencies.
	Packages  []string `json:"packages"`
	Automatic []string `json:"automatic,omitempty"`
	// Configured are those whose settings or data must outlive them.
	Configured []string `json:"configured,omitempty"`
	// Projects use it.
	Projects []string `json:"projects"`
}

// receiptsFile is a stored format.
type receiptsFile struct {
	Version  int       `json:"version"`
	Installs []Receipt `json:"installs"`
}

func (s Store) receiptsPath() string { return filepath.Join(s.DataDir(), "installs.json") }

// Receipts returns the record of installs. A file that cannot be read is an error, and is never written over.
func (s Store) Receipts() ([]Receipt, error) {
	content, err := os.ReadFile(s.receiptsPath())
	if errors.Is(err, fs.ErrNotExist) || s.DataDir() == "" {
		return nil, nil
	}
	var file receiptsFile
	if err == nil {
		err = json.Unmarshal(content, &file)
	}
	if err != nil {
		return nil, fault.New("Mend or remove it.", "cannot read %s: %w", s.receiptsPath(), err)
	} else if file.Version > receiptsVersion {
		return nil, fault.New("Upgrade prereq.", "%s is from a newer prereq", s.receiptsPath())
	}
	return file.Installs, nil
}

// ChangeReceipts writes the record if change alters it. The caller holds the install lock.
func (s Store) ChangeReceipts(change func([]Receipt) []Receipt) error {
	receipts, err := s.Receipts()
	if err != nil || s.DataDir() == "" {
		return err
	}
	before, _ := json.MarshalIndent(receiptsFile{receiptsVersion, receipts}, "", " ")
	receipts = slices.DeleteFunc(change(receipts), func(r Receipt) bool { return len(r.Packages) == 0 })
	after, _ := json.MarshalIndent(receiptsFile{receiptsVersion, receipts}, "", " ")
	switch {
	case len(receipts) == 0:
		return host.RemoveAll(s.receiptsPath())
	case string(before) == string(after):
		return nil
	}
	return host.WriteFile(s.receiptsPath(), after, 0o644)
}
