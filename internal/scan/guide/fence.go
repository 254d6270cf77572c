package guide

import "strings"

// Fence follows Markdown's fenced code blocks. The zero value stands outside one.
type Fence struct{ opening string }

// IsOpen reports whether the last line left a block open.
func (f *Fence) IsOpen() bool { return f.opening != "" }

// Follow takes the next line, and reports whether it opens or closes a block.
func (f *Fence) Follow(line string) bool {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return false
	}
	info := strings.TrimLeft(line, line[:1])
	signs := line[:len(line)-len(info)]
	switch {
	case !f.IsOpen() && !strings.Contains(info, "`"):
		f.opening = signs
	case f.IsOpen() && strings.HasPrefix(signs, f.opening) && info == "":
		f.opening = ""
	default:
		return false
	}
	return true
}
