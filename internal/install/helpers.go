package install

import (
	"regexp"
)

// firstGroup returns what the first group of a multi-line pattern matches, or "".
func firstGroup(pattern, text string) string {
	if match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
