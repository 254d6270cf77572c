package project

import (
	"slices"

	"prereq/internal/need"
)

// Part is a folder of a main project that the report covers, as it stands when all facts are in.
type Part struct {
	*Folder
	// AskedAbout is set on the top of what the report covers, and Above on the folders above it.
	AskedAbout, Above bool
	tools             map[string]need.Evidence
	needs             []need.Need
	service           string
}

// Constraints returns what the folder's project asks of a tool's version.
func (p Part) Constraints(id string) []need.Constraint {
	i := slices.IndexFunc(p.needs, func(n need.Need) bool { return n.ID == id })
	if i < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.needs[i].Constraints), func(c need.Constraint) bool {
		return len(c.Services) > 0 && !slices.Contains(c.Services, p.service)
	})
}

// Portable is the source's.
func (p Part) Portable() bool { return p.scan.source.Portable }

// Requires reports whether the folder's own manifests require a tool, and why.
func (p Part) Requires(id string) (need.Evidence, bool) {
	evidence, required := p.tools[id]
	return evidence, required
}

// stepPlanner turns parts, parents first, into steps.
type stepPlanner func([]Part) []need.Step

// PlanSteps names the function that gives the report its steps. It is called last, since only then is it known
// which projects are side projects and which tools are required.
func (d *Folder) PlanSteps(plan func([]Part) []need.Step) { *PerScan[stepPlanner](d) = plan }

func (s *scanner) steps(l *layout, needs []need.Need) []need.Step {
	plan := *PerScan[stepPlanner](s.root)
	if plan == nil {
		return []need.Step{}
	}
	tools := map[*Folder]map[string]need.Evidence{}
	for _, f := range s.facts {
		if f.Level != need.Required || f.ConstraintOnly || f.incidental {
			continue
		}
		if tools[f.Folder] == nil {
			tools[f.Folder] = map[string]need.Evidence{}
		}
		if _, known := tools[f.Folder][f.ID]; !known {
			tools[f.Folder][f.ID] = f.Evidence
		}
	}
	var parts []Part
	for d := range s.root.Tree() {
		inside := Within(d.Path, l.focus.Path)
		covered := inside || Within(l.focus.Path, d.Path)
		if covered && l.main[d] {
			parts = append(parts, Part{Folder: d, AskedAbout: d == l.focus, Above: !inside, tools: tools[d], needs: needs, service: l.names[d]})
		}
	}
	return append([]need.Step{}, plan(parts)...)
}

// IsPlain is true of a folder that only holds sources, as most do: no reader found a project there, or a need.
func (p Part) IsPlain() bool {
	return p.tools == nil && !p.IsService() && !p.Workspace && !p.AskedAbout && p.Parent != nil
}
