package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/textfile"
)

const largestSettings = 1 << 20

// An env-file step has the sample as its one input, and the settings file as its one output.
func sampleFile(step need.Step) string   { return path.Join(step.Dir, step.Inputs[0]) }
func settingsFile(step need.Step) string { return path.Join(step.Dir, step.Outputs[0]) }

// CopySample makes a settings file from its sample, or else empty, unless it is there. A failure is a note.
func (c *Checkout) CopySample(sample, settings string) {
	if sample == "" {
		_ = c.files.Create(settings, nil, 0o600) // else the step fails as before
		return
	}
	var said strings.Builder
	if !c.copySample(need.Step{Dir: ".", Inputs: []string{sample}, Outputs: []string{settings}}, &said).OK() {
		c.note("%s", said.String())
	}
}

// copySample does what the step's cp would, but never overwrites.
func (c *Checkout) copySample(step need.Step, log io.Writer) host.Exit {
	err := c.confined(func(files fs.FS) error {
		info, err := fs.Stat(files, sampleFile(step))
		if err != nil {
			return err
		}
		content, err := textfile.ReadBytes(files, sampleFile(step), largestSettings)
		if err != nil {
			return err
		}
		mode, left := info.Mode().Perm()|0o600, []string(nil)
		if name := path.Base(settingsFile(step)); strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") {
			var filled string
			if filled, left = filledIn(string(content), c.addresses); filled != string(content) {
				content, mode = []byte(filled), 0o600
			}
		}
		if err = c.files.Create(settingsFile(step), content, mode); err != nil {
			return err
		}
		if c.copied[settingsFile(step)] = string(content); len(left) > 0 {
			c.note("%s has no value yet for the keys of other services: %s.", settingsFile(step), someOf(left))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrExist) {
		fmt.Fprintln(log, "cp:", err)
		return host.Exit{Code: 1}
	}
	return host.Exit{}
}

var emptyValue = document.Regex(`^(?:export[ \t]+)?\w+[ \t]*=[ \t]*(?:""|'')?\r?$`)

// IsFreshCopy reports whether this run has made a settings file, and nothing has changed it since.
func (c *Checkout) IsFreshCopy(name string) bool {
	written, made := c.copied[name]
	return made && c.confined(func(files fs.FS) error {
		if now, err := textfile.ReadBytes(files, name, 2*largestSettings); err != nil || string(now) != written {
			return fs.ErrInvalid
		}
		return nil
	}) == nil
}

// DropEmptyValues makes comments of the keys without a value, in a fresh copy alone.
func (c *Checkout) DropEmptyValues(name string) {
	if !c.IsFreshCopy(name) {
		return
	}
	content := emptyValue().ReplaceAllString(c.copied[name], "# $0")
	if err := errors.Join(c.files.RemoveAll(name), c.files.Create(name, []byte(content), 0o600)); err != nil {
		c.note("%s could not be written again: %v", name, err)
	}
	c.copied[name] = content
}

var (
	// A key stands at the start of its line, so that the lines of a value are not taken for keys.
	settingKey = document.Regex(`^(?:export[ \t]+)?([A-Za-z_][\w.-]{0,63})[ \t]*(?:=|:[ \t]|:$)`)
	// A key that the user has commented out was not overlooked.
	mentionedKey = document.Regex(`^[ \t#;]*(?:export[ \t]+)?([A-Za-z_][\w.-]{0,63})[ \t]*[=:]`)
)

// LackedKeys returns the keys of a sample that the existing settings file of an env-file step lacks.
func (c *Checkout) LackedKeys(step need.Step) []string {
	if step.Kind != need.EnvFile || step.Declared {
		return nil
	}
	var sample, own []byte
	err := c.confined(func(files fs.FS) (err error) {
		if own, err = textfile.Read(files, settingsFile(step), largestSettings); err == nil {
			sample, err = textfile.Read(files, sampleFile(step), largestSettings)
		}
		return err
	})
	if err != nil {
		return nil
	}
	seen := map[string]bool{}
	for _, match := range (document.Text{Body: string(own)}).FindAll(mentionedKey) {
		seen[match.Value()] = true
	}
	var lacked []string
	for _, match := range (document.Text{Body: string(sample)}).FindAll(settingKey) {
		if name := match.Value(); !seen[name] {
			lacked, seen[name] = append(lacked, name), true
		}
	}
	return slices.Clip(lacked)
}

func (c *Checkout) noteOnSettings(step need.Step) string {
	lacked := c.LackedKeys(step)
	if len(lacked) == 0 {
		return ""
	}
	return step.Outputs[0] + " lacks " + someOf(lacked)
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	const most = 6
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
