package guide

import (
	"slices"
	"strings"

	"prereq/internal/document"
)

// Command is a line of a code block or a span of code, which may be a shell command.
type Command struct {
	document.Text
	// Optional is set where the words around it offer it as a choice.
	Optional bool
}

var hedges = []string{
	"optional", "alternativ", "another option", "another way", "if you", "if not", "you can also", "you may", "you could", "you might", "instead",
	"prefer", "recommend", "only", "not required", "not needed", "no need", "not need", "for example", "e.g.", "either",
}

func isHedged(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(hedges, func(hedge string) bool { return strings.Contains(text, hedge) })
}

// startsWithChoice reports whether a sentence, which may be an item of a list, starts with "Or" or with a condition.
func startsWithChoice(text string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(text, "-+*>0123456789.) "), " ")
	return strings.EqualFold(first, "or") || strings.EqualFold(first, "if")
}

// Commands returns what the section shows as code, without prompts.
func (s Section) Commands() []Command {
	var found []Command
	hedged := false
	for _, line := range s.Lines {
		spans := strings.Split(strings.ReplaceAll(line.Text, "``", "`"), "`")
		startsLikeCommand := strings.ContainsAny(line.Text[:1], "$>./") || line.Text[0] >= 'a'
		indentedCode := line.Form == Indented && len(spans) == 1 && startsLikeCommand
		switch {
		case strings.HasPrefix(line.Text, ".. "):
			// A directive of reStructuredText stands between a sentence and its code.
		case line.Form == Code && line.Text[0] == '#':
			hedged = hedged || isHedged(line.Text)
		case line.Form == Code || indentedCode:
			found = append(found, Command{document.Text{At: line.At, Body: strings.TrimLeft(line.Text, "$>% ")}, hedged})
		default:
			hedged = isHedged(line.Text) || startsWithChoice(line.Text)
			// A table of commands is one to choose from.
			optional := hedged || line.Text[0] == '|'
			for i := 1; i < len(spans)-1; i += 2 {
				// One word is mostly a name, unless it is that of a script.
				if strings.ContainsAny(spans[i], " /") {
					found = append(found, Command{document.Text{At: line.At, Body: strings.TrimLeft(spans[i], "$ ")}, optional})
				}
			}
		}
	}
	return found
}
