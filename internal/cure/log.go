package cure

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/plain"
)

var (
	errorLine = document.Regex(`(?i:\berror\b[: ])|\bERR!|^FAIL|undefined reference|multiple definition|^E   |\w(?:Error|Exception): `)
	// varying matches what differs between two runs that fail alike: times, and the names of temporary files.
	varying = document.Regex(`/tmp/\S+|\d`)
)

func linesOf(log string) []string {
	return slices.DeleteFunc(strings.Split(plain.WithoutRedraws(log), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// FirstError is the same for two logs of one failure.
func FirstError(log string) string {
	lines := linesOf(log)
	first := slices.IndexFunc(lines, errorLine().MatchString)
	if first < 0 {
		first = max(len(lines)-1, 0)
	} else if strings.Contains(lines[first], ": *** ") { // make only passes a failure on
		first = max(first-1, 0)
	}
	return varying().ReplaceAllString(strings.Join(lines[first:min(first+2, len(lines))], "\n"), "")
}

// Excerpt is the end of a log, after its first error where that lies further up, as in a parallel build.
func Excerpt(log string) string {
	const errorLines, endLines, widest = 5, 7, 300
	lines := linesOf(log)
	shown := lines[max(len(lines)-errorLines-endLines, 0):]
	if first := slices.IndexFunc(lines, errorLine().MatchString); first >= 0 && first < len(lines)-len(shown) {
		shown = slices.Concat(lines[first:first+errorLines], []string{"…"}, lines[len(lines)-endLines:])
	}
	for i, line := range shown {
		if runes := []rune(line); len(runes) > widest {
			shown[i] = string(runes[:widest]) + "…"
		}
	}
	return strings.Join(shown, "\n")
}
