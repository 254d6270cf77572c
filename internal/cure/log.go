package cure

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/plain"
)

var (
	errorLine = document.Regex(`(?i:\berror\b[: ])|\bERR!|^FAIL|undefined reference|multiple definition|^E   |\w(?:Error|Exception): `)
	// boilerplate matches how tools end any failure.
	boilerplate = document.Regex(`^\[(?:ERROR|INFO)\]\s*(?:-*$|-> \[Help|\[Help \d|To see the full|Re-run Maven|For more information|After correcting|mvn <)|` +
		`^npm (?:ERR!|error)\s*(?:$|A complete log|/\S+\.log|This is (?:probably|most likely)|gyp info)|^> (?:Run with|Get more help)|^\* Try:|^(?:\[ERROR\] )?Picked up JAVA_TOOL|^\s+at `)
	// otherSpace matches those with which tools pad their labels. They would be shown escaped.
	otherSpace = document.Regex(`\p{Zs}`)
	// varying matches what differs between two runs that fail alike: times, and the names of temporary files.
	varying = document.Regex(`\S*/\.?tmp\S+|0x[0-9a-f]+|\d`)
)

func linesOf(log string) []string {
	return slices.DeleteFunc(strings.Split(plain.WithoutRedraws(log), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// WithoutListing leaves out the names of the tests that did load. They may be thousands, and hold any words.
func WithoutListing(step need.Step, log string) string {
	if step.Role != need.Collect || step.Ecosystem != need.Python {
		return log
	}
	return strings.Join(slices.DeleteFunc(strings.Split(log, "\n"), func(line string) bool {
		file, _, isTest := strings.Cut(line, "::")
		return isTest && !strings.Contains(file, " ")
	}), "\n")
}

// Signature is the same for two logs of one failure.
func Signature(log string) string {
	lines := linesOf(log)
	var errors []string
	for i, line := range lines {
		if strings.Contains(line, ": *** ") && i > 0 && len(errors) == 0 { // make only passes a failure on
			errors = append(errors, lines[i-1])
		}
		if errorLine().MatchString(line) {
			errors = append(errors, line)
		}
	}
	if len(errors) < 2 {
		errors = append(errors, lines[max(len(lines)-4, 0):]...)
	}
	slices.Sort(errors)
	return varying().ReplaceAllString(strings.Join(slices.Compact(errors), "\n"), "")
}

// Excerpt is the end of a log, after its first error where that lies further up, as in a parallel build.
func Excerpt(log string) string {
	const errorLines, endLines, widest = 5, 7, 300
	lines := slices.DeleteFunc(linesOf(log), boilerplate().MatchString)
	shown := lines[max(len(lines)-errorLines-endLines, 0):]
	if first := slices.IndexFunc(lines, errorLine().MatchString); first >= 0 && first < len(lines)-len(shown) {
		shown = slices.Concat(lines[first:first+errorLines], []string{"…"}, lines[len(lines)-endLines:])
	}
	for i, line := range shown {
		shown[i] = otherSpace().ReplaceAllString(line, " ")
		if runes := []rune(shown[i]); len(runes) > widest {
			shown[i] = string(runes[:widest]) + "…"
		}
	}
	return strings.Join(shown, "\n")
}
