package report

import (
	"fmt"
	"strings"

	"prereq/internal/engine"
)

// Exported returns the view of an export. Warnings go to a screen of their own, so that the file can be piped.
func Exported(errors Screen) func(Screen, engine.Exported) {
	return func(s Screen, exported engine.Exported) {
		switch exported.Status {
		case engine.Printed:
			fmt.Fprint(s, exported.Content)
		case engine.Written:
			s.line(normal, "Wrote %s.", exported.Path)
			if exported.Kept != "" {
				s.line(normal, "In case it held edits of yours, the earlier file is kept as %s", exported.Kept)
			}
		case engine.UpToDate:
			s.line(normal, "%s is up to date.", exported.Path)
		case engine.Stale:
			for line := range strings.Lines(exported.Diff) {
				s.line(normal, "%s", strings.TrimRight(line, "\r\n"))
			}
			s.line(bold, "%s is stale. Run this again without --check.", exported.Path)
		}
		errors.warnings(exported.Warnings)
	}
}
