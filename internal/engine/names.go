package engine

import (
	"slices"

	"prereq/internal/need"
	"prereq/internal/resolve"
)

// namedNeeds returns the needs that typed names stand for. rows gives the project's own, and is called only if a name is in doubt.
func namedNeeds(project Project, names []string, rows func() need.Report) (need.Report, error) {
	report := need.NewReport(project.Root)
	for _, name := range names {
		if isServerID(name) {
			s, err := namedServer(name, rows())
			if err != nil {
				return need.Report{}, err
			}
			if report.ServerIndex(s.ID) < 0 {
				report.Servers = append(report.Servers, s)
			}
			continue
		}
		n, err := resolve.Typed(name, func() []need.Need { return rows().Needs })
		if err != nil {
			return need.Report{}, err
		}
		if i := slices.IndexFunc(report.Needs, n.Same); i >= 0 {
			report.Needs[i].Constraints = append(report.Needs[i].Constraints, n.Constraints...)
		} else {
			report.Needs = append(report.Needs, n)
		}
	}
	return report, nil
}

// isProject is false for a home folder, whose many projects are not this one.
func (e Engine) isProject(project Project) bool {
	return e.Platform.InProject(project.Root, project.Root)
}

// IsProjectAt reports whether a folder exists, and belongs to one project.
func (e Engine) IsProjectAt(dir string) bool {
	project, err := e.Project(dir)
	return err == nil && e.isProject(project)
}
