package steps

import (
	"iter"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/project"
)

// guideCommand is a piece of a guide that may be a command: a line, a part of one between && or ;, or a span of code.
type guideCommand struct {
	at   need.Place
	text string
	// isCode is set where the guide marks it as code: by a fence, backticks, an indent or a prompt.
	isCode bool
}

type guideCommands []guideCommand

// guides are the folder's own, since a command in the root's guides is for the root.
func guides(d *project.Folder) []document.Text {
	if d.Parent == nil {
		return BuildGuides(d)
	}
	return d.Guides()
}

func commandsOf(d *project.Folder) guideCommands {
	const longestLine, most = 400, 20_000
	commands := project.PerFolder[guideCommands](d)
	if *commands != nil {
		return *commands
	}
	*commands = guideCommands{}
	for _, guide := range guides(d) {
		fenced := false
		for at, line := range guide.Lines() {
			if strings.HasPrefix(strings.TrimSpace(line), "```") {
				fenced = !fenced
			} else if len(line) <= longestLine && len(*commands) < most {
				*commands = appendCommands(*commands, at, line, fenced)
			}
		}
	}
	return *commands
}

func appendCommands(commands guideCommands, at need.Place, line string, fenced bool) guideCommands {
	line, _, _ = strings.Cut(line, " # ")
	isCode := fenced || strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "$ ")
	for i, span := range strings.Split(strings.ReplaceAll(line, "``", "`"), "`") {
		for piece := range strings.FieldsFuncSeq(span, func(r rune) bool { return r == ';' || r == '&' }) {
			if text := strings.TrimLeft(strings.TrimSpace(piece), "$%> \t"); text != "" {
				commands = append(commands, guideCommand{at, text, isCode || i%2 == 1})
			}
		}
	}
	return commands
}

// GuideCommand returns the first command of the guides that matches.
func (p *Part) GuideCommand(matches func(text string) bool) (need.Evidence, bool) {
	for _, command := range commandsOf(p.Folder) {
		if matches(command.text) {
			return need.Evidence{Place: command.at, Why: "the guide says so"}, true
		}
	}
	return need.Evidence{}, false
}

// GuideShows reports whether a command of the guides starts with the words of one of these.
func (p *Part) GuideShows(commands ...string) bool {
	_, found := p.GuideCommand(func(text string) bool {
		return slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(text+" ", command+" ") })
	})
	return found
}

var buildGuideNames = project.Words(`install installation installing build building compile compiling compilation`)

type buildGuideList []document.Text

// BuildGuides returns the guides of a folder and of the root: their README, then what they say on installing from source, then the rest.
func BuildGuides(d *project.Folder) []document.Text {
	const mostGuides = 20
	guides := project.PerFolder[buildGuideList](d)
	if *guides != nil {
		return *guides
	}
	isReadme := func(guide document.Text) bool { return strings.Contains(strings.ToLower(guide.At.File), "readme") }
	*guides = slices.DeleteFunc(append(buildGuideList{}, d.Guides()...), func(guide document.Text) bool { return !isReadme(guide) })
	for _, holder := range []*project.Folder{d, d.Sub("docs"), d.Sub("doc")} {
		for _, name := range holder.WithExtension(".md", ".rst", ".adoc", ".txt", "INSTALL", "BUILD", "BUILDING", "COMPILING") {
			if words := cbuild.Words(name); len(*guides) < mostGuides && buildGuideNames.Has(words[0]) && !cbuild.NamesOtherSystem(name) {
				guide := holder.SourceFile(name)
				// Automake puts the same INSTALL into every project.
				if !guide.Contains("Free Software Foundation") {
					*guides = append(*guides, guide)
				}
			}
		}
	}
	for _, guide := range d.Guides() {
		if !slices.ContainsFunc(*guides, func(other document.Text) bool { return other.At == guide.At }) {
			*guides = append(*guides, guide)
		}
	}
	if d.Parent != nil {
		*guides = append(*guides, BuildGuides(d.Root())...)
	}
	return *guides
}

// LinuxLines yields the lines of the guides, but not those under a heading that names only other systems.
func LinuxLines(d *project.Folder) iter.Seq2[need.Place, string] {
	return func(yield func(need.Place, string) bool) {
		for _, guide := range BuildGuides(d) {
			// skipping is the level of the heading whose section is passed over.
			skipping, fenced := 0, false
			for at, line := range guide.Lines() {
				fenced = fenced != strings.HasPrefix(line, "```")
				level := len(line) - len(strings.TrimLeft(line, "#"))
				if endsSection := skipping == 0 || level <= skipping; level > 0 && !fenced && endsSection {
					if skipping = 0; IsForOtherSystems(line) {
						skipping = level
					}
				}
				if skipping == 0 && !yield(at, strings.TrimSpace(line)) {
					return
				}
			}
		}
	}
}

var linuxWords = project.Words(`linux unix posix debian ubuntu`)

// IsForOtherSystems is true of a heading or a name that speaks of other systems, and not of Linux.
func IsForOtherSystems(text string) bool {
	namesOther := cbuild.NamesOtherSystem(text) || strings.Contains(text, "Visual Studio")
	return namesOther && !slices.ContainsFunc(cbuild.Words(text), linuxWords.Has)
}
