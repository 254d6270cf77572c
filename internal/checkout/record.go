package checkout

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/textfile"
)

// record is what prereq remembers of a checkout. Losing it only makes steps run again.
type record struct {
	// Attempts holds the last run of each step, by its key.
	Attempts map[string]attempt `json:"attempts"`
	// Made holds the caches and proofs that prereq's steps wrote, each with its stamp, which is "" while a step runs.
	// One that has changed since is the user's.
	Made map[string]string `json:"made"`
	// Submodules holds the commit at which a step left each one.
	Submodules map[string]string `json:"submodules,omitempty"`
}

// outcome is how an attempt ended.
type outcome string

const (
	// unfinished is recorded before a step starts, so that it stands if prereq is killed.
	unfinished outcome = "unfinished"
	failed     outcome = "failed"
	succeeded  outcome = "succeeded"
)

type attempt struct {
	Kind    need.StepKind `json:"kind"`
	Dir     string        `json:"dir"`
	Outcome outcome       `json:"outcome"`
	// Ended is zero while the step runs.
	Ended time.Time `json:"ended"`
	// Inputs and Sources are digests, and Products are some of the files that the step left.
	Inputs   string   `json:"inputs,omitempty"`
	Sources  string   `json:"sources,omitempty"`
	Products []string `json:"products,omitempty"`
	// Detail is what a proof found.
	Detail string `json:"detail,omitempty"`
	// Runtime is the release line that an install was made for.
	Runtime string `json:"runtime,omitempty"`
	// Configured is only in the records of the release that put tracked files back. Such a step's work is gone from the files.
	Configured json.RawMessage `json:"configured,omitempty"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// key names a step in the record.
func key(step need.Step) string {
	if step.Kind == need.Submodules && !step.Declared {
		return string(step.Kind) // its command names only those that are missing
	}
	if isKnownByRole(step) {
		return fmt.Sprintf("%s %q (%s)", step.Kind, step.Dir, step.Role)
	}
	return fmt.Sprintf("%s %q %s", step.Kind, step.Dir, step.Command)
}

// isKnownByRole is true of an install that prereq has composed. Its command is among its inputs, so that it runs again when a cure is dropped.
func isKnownByRole(step need.Step) bool { return step.Role != "" && len(step.Needs) > 0 }

// StateFile returns a path in this checkout's part of the state folder.
func (c *Checkout) StateFile(elements ...string) string {
	state := cmp.Or(c.platform.StateDir(), host.SpareDir())
	return filepath.Join(slices.Concat([]string{state, "checkouts", digest(c.root)}, elements)...)
}

const recordName = "steps.json"

func (c *Checkout) load() record {
	const largest = 16 << 20
	var r record
	content, err := textfile.ReadBytes(os.DirFS(c.StateFile()), recordName, largest)
	if err != nil || json.Unmarshal(content, &r) != nil || r.Attempts == nil || r.Made == nil {
		return record{Attempts: map[string]attempt{}, Made: map[string]string{}}
	}
	return r
}

// Forget deletes the record, and other files beside it.
func (c *Checkout) Forget(others ...string) {
	for _, name := range append(others, recordName, "lock") {
		_ = host.Remove(c.StateFile(name))
	}
}

// save may fail, as under a read-only home. The steps then run again next time, which is no reason to stop them now.
func (c *Checkout) save(r record) {
	if content, err := json.Marshal(r); err == nil {
		_ = host.WriteFile(c.StateFile(recordName), content, 0o600)
	}
}

// stamp changes when a file is written.
func stamp(info fs.FileInfo) string {
	if info == nil {
		return "none"
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return fmt.Sprint("link ", info.Size())
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}

// made reports whether a file is still as one of prereq's steps left it.
func (c *Checkout) made(r record, name string) bool {
	recorded, known := r.Made[name]
	return known && slices.Contains([]string{"", stamp(c.stat(name))}, recorded)
}

// configuredByUser reports whether a configuring step has been taken by hand, perhaps with options that a second run would lose.
func (c *Checkout) configuredByUser(r record, step need.Step) bool {
	return step.Configures && slices.ContainsFunc(fromRoot(step, step.Proofs), func(name string) bool { return c.exists(name) && !c.made(r, name) })
}

// hasFailure reports whether the last run of a step of this kind and folder failed.
func (r record) hasFailure(step need.Step) bool {
	for _, a := range r.Attempts {
		if a.Outcome == failed && a.Kind == step.Kind && a.Dir == step.Dir {
			return true
		}
	}
	return false
}
