package project

import (
	"io/fs"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/generated"
	"prereq/internal/scan/guide"
	"prereq/internal/textfile"
)

// guideFolders may hold guides, at any depth.
var guideFolders = Words(`.github doc docs documentation website site book contribute contributing contributor-docs developer-docs dev-docs dev devel development docker`)

type guideList []document.Text

// Guides returns what a folder tells a newcomer about working on it: its README, its guides for contributors, and those on installing.
// The closest to the folder come first.
func (d *Folder) Guides() []document.Text {
	const mostGuides = 12
	guides := PerFolder[guideList](d)
	if *guides != nil {
		return *guides
	}
	*guides = guideList{}
	for _, holder := range d.guideHolders() {
		for _, name := range holder.WithExtension(".md", ".mdx", ".rst", ".adoc", ".markdown", ".pod", "README", "HACKING") {
			if len(*guides) < mostGuides && guide.AudienceOf(strings.TrimPrefix(holder.File(name), d.File(""))) != guide.Nobody {
				*guides = append(*guides, holder.prose(name))
			}
		}
	}
	return *guides
}

// guideHolders returns the folder and those of its documentation, level by level.
func (d *Folder) guideHolders() []*Folder {
	const mostFolders, deepest = 300, 5
	holders := []*Folder{d}
	for i := 0; i < len(holders) && holders[i].Depth-d.Depth < deepest; i++ {
		for _, child := range holders[i].children {
			inDocs := i > 0 && !isTranslation(child.Name)
			holdsGuides := inDocs || guideFolders.Has(child.plainName())
			if holdsGuides && len(holders) < mostFolders {
				holders = append(holders, child)
			}
		}
	}
	return holders
}

// isTranslation reports whether a folder of the docs repeats them, in another language or for an older release.
func isTranslation(name string) bool {
	language, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	otherLanguage := len(language) == len("en") && language != "en"
	return otherLanguage || language == "i18n" || language == "versioned"
}

// Documented returns the place where the guides of a folder, or else of the root, hold one of the phrases.
func (d *Folder) Documented(phrases ...string) (need.Place, bool) {
	for _, holder := range []*Folder{d, d.scan.root} {
		for _, text := range holder.Guides() {
			if at, found := text.Index(phrases...); found {
				return at, true
			}
		}
	}
	return need.Place{}, false
}

// Documents reports whether Documented finds one of the phrases.
func (d *Folder) Documents(phrases ...string) bool {
	_, found := d.Documented(phrases...)
	return found
}

// prose reads a guide. One that cannot be read is no fault of the project, but one that is too long may hide a need.
func (d *Folder) prose(name string) document.Text {
	content, err := textfile.Read(d.scan.source.Read, d.File(name), largestDocument)
	if info, statErr := fs.Stat(d.scan.source.Read, d.File(name)); err != nil && statErr == nil && info.Size() > largestDocument {
		d.Warn(d.At(name), "not read: %v", cause(err))
	}
	return document.Text{At: d.At(name), Body: generated.WithoutSection(string(content))}
}

// SetupSection is a section of the root's guides that describes setting up.
type SetupSection struct {
	guide.Section
	// ForDevelopers is set where it is surely not for those who only install or deploy the project.
	ForDevelopers bool
}

type setupSections struct {
	read     bool
	sections []SetupSection
}

// SetupGuide returns the sections of the root's guides that describe setting up.
func (d *Folder) SetupGuide() []SetupSection {
	const mostSections = 200
	setup := PerScan[setupSections](d)
	if setup.read {
		return setup.sections
	}
	setup.read = true
	for _, text := range d.Root().Guides() {
		whole := guide.AudienceOf(text.At.File)
		for _, section := range guide.Sections(text) {
			if len(section.Lines) == 0 {
				continue
			}
			if audience := section.Audience(whole); audience != guide.Nobody && len(setup.sections) == mostSections {
				d.PastLimit(text.At, mostSections, "sections on setting up")
			} else if audience != guide.Nobody {
				setup.sections = append(setup.sections, SetupSection{section, audience == guide.Developers})
			}
		}
	}
	return setup.sections
}

// SetupCalls returns the place where the set-up guide shows a command that starts with one of the phrases, and not as a mere choice.
func (d *Folder) SetupCalls(phrases ...string) (need.Place, bool) {
	for _, section := range d.SetupGuide() {
		for _, command := range section.Commands() {
			starts := func(phrase string) bool { return strings.HasPrefix(command.Body, phrase) }
			if !command.Optional && slices.ContainsFunc(phrases, starts) {
				return command.At, true
			}
		}
	}
	return need.Place{}, false
}
