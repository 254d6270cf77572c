package report

import (
	"slices"
	"strings"

	"prereq/internal/explain"
	"prereq/internal/resolve"
)

// Explanation draws each finding with the line that shows it and the command that cures it.
func Explanation(s Screen, r explain.Report) {
	if r.PartlyRead {
		s.paragraph(yellow, 0, "This log has too many different errors, so it was read only in part. Give prereq the lines around the first one.")
	} else if len(r.Findings) == 0 {
		s.paragraph(normal, 0, "This log shows no missing tool, header or library that prereq knows.")
	}
	for i, finding := range r.Findings {
		if i > 0 {
			s.blank()
		}
		cause(s, finding)
	}
	others := r.Cures[min(len(r.Findings), len(r.Cures)):]
	for _, c := range others {
		s.cure(c.Why, c.Changes)
	}
	if len(r.Findings)+len(others)+len(r.Unmatched) == 0 && r.NextAction.IsZero() {
		s.paragraph(faint, 0, "Errors usually go to stderr: COMMAND 2>&1 | prereq explain")
	}
	unmatched(s, r)
	switch {
	case r.ListWouldHelp:
		s.blank()
		s.line(normal, "The list of each package's files may tell more. Download it with: %s", r.NextAction)
	case !r.NextAction.IsZero():
		s.paragraph(normal, 0, r.NextAction.String())
	}
}

func cause(s Screen, c explain.Cause) {
	cure := "Get it with"
	switch c.Problem {
	case explain.Missing:
		s.line(bold, "%s is missing", missingName(c))
	case explain.WrongVersion:
		s.line(bold, "%s %s is needed", c.Name, c.Wanted)
	case explain.NotRunning:
		s.line(bold, "%s is not running", c.Name)
		cure = "Start it with"
	case explain.NotSetUp:
		s.line(bold, "%s lacks a role or a database", c.Name)
		cure = "Create it with"
	case explain.StepTodo:
		s.line(bold, "%s has not been run", c.Name)
		cure = "Run it with"
	}
	s.line(faint, "  line %d: %s", c.Line, c.Text)
	// The system's package may be the very version that will not do.
	if len(c.Candidates) > 0 && c.Problem == explain.Missing {
		s.line(normal, "  Package: one of %s", strings.Join(c.Candidates, ", "))
	} else if len(c.Packages) > 0 && c.Problem == explain.Missing {
		s.line(normal, "  Package: %s", strings.Join(c.Packages, " "))
	}
	s.line(normal, "  %s: %s", cure, c.NextAction)
}

// missingName adds the very file or command where the rest of the tool or library may well be there.
func missingName(c explain.Cause) string {
	for _, action := range c.NextAction.Actions() {
		if exact := c.Need.Exact; exact != nil && !slices.Contains(action.IDs, c.ID) && exact.Name != c.Name {
			return exact.Name + " (" + c.Name + ")"
		}
	}
	return c.Name
}

func unmatched(s Screen, r explain.Report) {
	if len(r.Unmatched) == 0 {
		return
	}
	s.blank()
	if r.Index == resolve.IndexReady {
		s.line(normal, "No package has these, so they may be the project's own:")
	} else {
		s.line(normal, "The catalog does not know these:")
	}
	for _, u := range r.Unmatched {
		s.line(faint, "  %s, line %d", u.ID, u.Line)
	}
}
