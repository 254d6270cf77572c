package project

import (
	"cmp"
	"slices"

	"prereq/internal/need"
	"prereq/internal/version"
)

const mostConstraints = 200

// statement is a constraint with the services that it holds for. Equal ones from many services are one statement.
type statement struct {
	need.Constraint
	services map[*Folder]bool
	origin   origin
}

// origin says how a statement came about.
type origin int

const (
	written origin = iota
	implied
	// lowered is a hint that was a stronger constraint of a side project.
	lowered
)

// isRuntime reports whether a sub-project is written for a tool, and does not merely call it.
func isRuntime(id string, facts []*Fact) bool {
	return slices.ContainsFunc(facts, func(f *Fact) bool { return f.Folder.Is(id) })
}

// constraints gathers the constraints of one need's facts, strongest first, and warns of those that cannot be met together.
func (s *scanner) constraints(l *layout, n need.Need, facts []*Fact) []need.Constraint {
	statements := l.statements(n, facts)
	rank := []need.Strength{need.Binding, need.Pin, need.Hint}
	slices.SortStableFunc(statements, func(a, b *statement) int {
		return cmp.Compare(slices.Index(rank, a.Strength), slices.Index(rank, b.Strength))
	})
	if len(statements) > mostConstraints {
		s.root.Warn(statements[mostConstraints].Place, "%s: more than %d different version constraints: the rest are left out", n.Name, mostConstraints)
		statements = statements[:mostConstraints]
	}
	statements = withoutIdleImplied(s.withoutOutdatedPins(n, statements))
	s.warnOfConflicts(n, statements)
	s.warnOfDrift(n, statements)
	statements = withFewHints(n, statements)
	constraints := make([]need.Constraint, len(statements))
	for i, c := range statements {
		constraints[i] = c.Constraint
		if names := l.nameAll(c.services); len(names) < len(l.shown) && !holdsAll(names, n.Services) {
			constraints[i].Services = names
		}
	}
	return constraints
}

func holdsAll(sorted, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return !found
	})
}

func (l *layout) statements(n need.Need, facts []*Fact) []*statement {
	requiring, pinDepth := requirersAndPinDepths(facts)
	var statements []*statement
	type key struct {
		text     string
		strength need.Strength
	}
	known := map[key]*statement{}
	add := func(c need.Constraint, from origin, d *Folder) {
		k := key{c.Range, c.Strength}
		if known[k] == nil {
			known[k] = &statement{c, map[*Folder]bool{}, from}
			statements = append(statements, known[k])
		}
		known[k].services[d] = true
		if from < known[k].origin {
			known[k].Constraint, known[k].origin = c, from
		}
	}
	for _, f := range facts {
		for i, c := range slices.Concat(f.Constraints, f.implied) {
			from := written
			if i >= len(f.Constraints) {
				from = implied
			}
			for _, d := range f.Services {
				onlyAdvises := !requiring[d] || !l.main[f.Folder]
				switch {
				case !l.isShown[d]:
				case c.Strength == need.Pin && Within(d.Path, f.Folder.Path) && f.Folder.Depth < pinDepth[d]:
					// A version manager takes the nearest pin.
				case n.Level != need.Required || !onlyAdvises:
					add(c, from, d)
				case from == written:
					add(need.NewHint(c.Range, c.Place), lowered, d)
				}
			}
		}
	}
	// A hint that repeats a stronger statement says nothing new.
	return slices.DeleteFunc(statements, func(c *statement) bool {
		stated := known[key{c.Range, need.Binding}] != nil || known[key{c.Range, need.Pin}] != nil
		return c.Strength == need.Hint && stated
	})
}

// requirersAndPinDepths returns the services that require a need, and for each service the depth of its nearest pin.
func requirersAndPinDepths(facts []*Fact) (requiring map[*Folder]bool, pinDepth map[*Folder]int) {
	requiring, pinDepth = map[*Folder]bool{}, map[*Folder]int{}
	for _, f := range facts {
		pins := slices.ContainsFunc(f.Constraints, func(c need.Constraint) bool { return c.Strength == need.Pin })
		for _, d := range f.Services {
			if f.Level == need.Required {
				requiring[d] = true
			}
			if pins && Within(d.Path, f.Folder.Path) {
				pinDepth[d] = max(pinDepth[d], f.Folder.Depth)
			}
		}
	}
	return requiring, pinDepth
}

// withoutIdleImplied drops the implied constraints that rule out nothing more than the others do.
func withoutIdleImplied(statements []*statement) []*statement {
	kept := statements
	for i, c := range slices.Backward(statements) {
		if c.origin != implied {
			continue
		}
		others, idle := slices.Delete(slices.Clone(kept), i, i+1), true
		for d := range c.services {
			idle = idle && c.Allowed.Covers(allowedFor(d, others))
		}
		if idle {
			kept = others
		}
	}
	return kept
}

// allowedFor is the versions that meet the statements of one service.
func allowedFor(d *Folder, statements []*statement) (allowed version.Range) {
	for _, c := range statements {
		if c.services[d] {
			allowed = allowed.Intersect(c.Allowed)
		}
	}
	return allowed
}

// withFewHints keeps the first hint and those that name the oldest and the newest version, which steer an install.
func withFewHints(n need.Need, statements []*statement) []*statement {
	const few = 3
	first := slices.IndexFunc(statements, func(c *statement) bool { return c.Strength == need.Hint })
	if first < 0 || len(statements)-first <= few {
		return statements
	}
	var oldest, newest *statement
	var lowest, highest version.Version
	for _, c := range statements[first:] {
		for _, v := range n.HintedBy(c.Constraint) {
			if oldest == nil || version.Compare(v, lowest) < 0 {
				oldest, lowest = c, v
			}
			if newest == nil || version.Compare(v, highest) > 0 {
				newest, highest = c, v
			}
		}
	}
	kept := []*statement{statements[first], oldest, newest}
	return slices.DeleteFunc(statements, func(c *statement) bool { return c.Strength == need.Hint && !slices.Contains(kept, c) })
}
