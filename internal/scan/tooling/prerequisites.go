package tooling

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// prerequisite is an entry of a guide's list of what must be installed.
type prerequisite struct {
	// id is that of a tool or a library.
	id      string
	at      need.Place
	section project.SetupSection
}

type prerequisiteList struct {
	read    bool
	entries []prerequisite
}

// prerequisites returns the entries that the catalog knows.
func (s setup) prerequisites() []prerequisite {
	list := project.PerScan[prerequisiteList](s.root)
	if list.read {
		return list.entries
	}
	list.read = true
	for _, section := range s.root.SetupGuide() {
		for _, entry := range section.Prerequisites() {
			if id := needNamedBy(s.root, entry.Body); id != "" {
				list.entries = append(list.entries, prerequisite{id, entry.At, section})
			}
		}
	}
	return list.entries
}

// fillers may stand before the name in an entry, as in "the latest version of Node.js".
var fillers = project.Words(`a an the latest recent current stable working version versions of gnu`)

// needNamedBy returns the id of the tool or library that an entry of a list starts with, or "".
func needNamedBy(d *project.Folder, entry string) string {
	switch {
	case strings.HasPrefix(entry, "docker compose"):
		return "compose"
	case strings.HasPrefix(entry, "go to "):
		return ""
	}
	for name := range strings.FieldsFuncSeq(entry, func(r rune) bool { return strings.ContainsRune(" ,:(<>=", r) }) {
		if name = strings.TrimSuffix(name, "."); fillers.Has(name) {
			continue
		}
		// OpenSSL is a tool too, but a guide means its headers.
		if isTool(d, name) && name != "openssl" {
			tool, _ := catalog.FindTool(name)
			return tool.ID
		}
		if library, known := catalog.FindLibrary(name); known {
			return need.LibraryPrefix + library.ID
		}
		return packageContentOf(d, catalog.Apt, name).id
	}
	return ""
}

// requirePrerequisites requires what the guide lists as such.
func (s setup) requirePrerequisites() {
	const why = "a prerequisite in the set-up guide"
	for _, p := range s.prerequisites() {
		switch {
		case p.section.OffersContainers():
		case project.IsContainerTool(p.id):
			s.requireListedContainers(p, why)
		case strings.HasPrefix(p.id, need.LibraryPrefix):
			// A C project's build files have said what it needs.
			if p.section.ForDevelopers && !s.root.Is(project.CProject) && s.isUsedElsewhere(p.id, p.at.File) {
				s.root.Require(p.id, p.at, why).Inherited()
			}
		// What those who deploy the project are told counts only where CI or an image bears it out.
		case p.section.ForDevelopers, workTools.Has(p.id) && s.isUsedElsewhere(p.id, p.at.File):
			tool, _ := catalog.FindTool(p.id)
			s.requireTool(tool, p.at, why)
		}
	}
}

func (s setup) requireListedContainers(p prerequisite, why string) {
	if !p.section.ForDevelopers {
		return
	}
	// Where the guide only runs single containers, a Compose file is for those who deploy the project.
	runsSingly := slices.ContainsFunc(s.calls, call.runsContainer) && !slices.ContainsFunc(s.calls, call.usesComposeInDevelopment)
	hasComposeFile := composeFolder(s.root) != nil && !runsSingly
	usesCompose := p.id == "compose" || hasComposeFile
	s.requireContainers(p.at, usesCompose, need.Debug, why)
}

func (c call) runsContainer() bool {
	return c.isWrittenForDevelopers() && c.usesContainers() && slices.Index(c.words, "run") == 1
}

func (c call) usesComposeInDevelopment() bool { return c.origin.ForDevelopers && c.usesCompose() }
