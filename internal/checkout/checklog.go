package checkout

import (
	"path"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var lacking = document.Regex(`^.*(?:fatal error: .*(?:No such file|not found)|cannot find -l|command not found|: not found$|No package '.*' found|was not found in the pkg-config).*`)

// LastCheck returns the line in which a configure script's own log names what its last check lacked, or "".
func (c *Checkout) LastCheck(step need.Step) string {
	const largest, lastCheck = 32 << 20, 8 << 10
	for _, name := range step.Logs {
		// Autoconf ends its log with all its variables.
		text, _, _ := strings.Cut(c.text(path.Join(step.Dir, name), largest), "## Cache variables")
		if lines := lacking().FindAllString(text[max(len(text)-lastCheck, 0):], -1); len(lines) > 0 {
			return lines[len(lines)-1] + "\n"
		}
	}
	return ""
}
