package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/declared"
	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
)

// save adds to prereq.toml the checkout's cures that would hold on another machine. A failure is a note: the build stands.
func (s *session) save() (saved, notes []string) {
	path := filepath.Join(s.project.Root, declared.ConfigName)
	if destination, err := host.Destination(path); err != nil || !host.Within(destination, s.project.Root) {
		return nil, []string{declared.ConfigName + ": not saved: it is a link out of the project"}
	}
	scanned, _ := s.files()
	entries := s.entriesToSave(scanned)
	for _, entry := range entries {
		entry.Path = path
		change, err := entry.Edit()
		if err == nil {
			err = change.Apply()
		}
		if err != nil {
			return saved, []string{fmt.Sprintf("%s: not saved: %v", declared.ConfigName, err)}
		}
		if saved = append(saved, entry.Tool); entry.Table != "" {
			s.memory.Trust(env.Stack{env.Declared(entry.Tool, entry.Version, s.project.Root)})
		}
	}
	if len(scanned.Variables) == 0 && slices.ContainsFunc(entries, func(entry gate.Pin) bool { return entry.Table != "" }) {
		notes = []string{"prereq.toml now has [env], which an older prereq refuses to read."}
	}
	return saved, append(notes, s.remember()...)
}

// entriesToSave leaves out what the project's files say already.
func (s *session) entriesToSave(scanned need.Report) (entries []gate.Pin) {
	var layers env.Stack
	for _, c := range s.memory.Active() {
		if c.Local {
			continue
		}
		layers = append(layers, c.Env)
		for _, id := range slices.Sorted(maps.Keys(c.Names)) {
			name, wanted, _ := strings.Cut(c.Names[id], "@")
			i := scanned.Index(name)
			known := i >= 0 && cmp.Or(scanned.Needs[i].Essential() && wanted == "", scanned.Needs[i].Declared != nil)
			if !known && !slices.ContainsFunc(entries, func(entry gate.Pin) bool { return entry.Tool == name }) {
				entries = append(entries, gate.Pin{Tool: name, Version: cmp.Or(wanted, "*")})
			}
		}
	}
	variables := layers.Declaration(s.project.Root)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !slices.ContainsFunc(scanned.Variables, func(v need.Variable) bool { return v.Name == name }) {
			entries = append(entries, gate.Pin{Table: "env", Tool: name, Version: variables[name]})
		}
	}
	return entries
}
