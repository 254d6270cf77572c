package project

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/mise/configfile"
	"prereq/internal/need"
	"prereq/internal/version"
)

// warnOfConflicts names the pairs of constraints that one service is under and no version can meet.
func (s *scanner) warnOfConflicts(n need.Need, statements []*statement) {
	for i, later := range statements {
		if later.Allowed.Empty() {
			s.root.Warn(later.Place, "no version of %s meets %s", n.Name, later.Range)
			continue
		}
		for _, earlier := range statements[:i] {
			if !earlier.Allowed.Empty() && earlier.Allowed.Intersect(later.Allowed).Empty() && overlap(earlier.services, later.services) {
				s.root.Warn(later.Place, "no version of %s meets both %s (%s) and %s (%s)", n.Name, later.Range, later.Place, earlier.Range, earlier.Place)
				break
			}
		}
	}
}

func overlap(a, b map[*Folder]bool) bool {
	for d := range a {
		if b[d] {
			return true
		}
	}
	return false
}

// warnOfDrift names the pins, CI jobs and images whose version a binding range rules out.
func (s *scanner) warnOfDrift(n need.Need, statements []*statement) {
	for _, c := range statements {
		for _, v := range namedVersions(n, c) {
			binding := rulingOut(v, c, statements)
			// A pin on another release line is a conflict, and has had its warning.
			if binding != nil && !binding.Allowed.Intersect(c.Allowed).Empty() {
				s.root.Warn(c.Place, "%s %s is used here, but %s asks for %s", n.Name, v, binding.Place, binding.Range)
				break
			}
		}
	}
}

// namedVersions returns the versions that a pin or a hint puts to use. A hint that is a range uses none in particular.
func namedVersions(n need.Need, c *statement) []version.Version {
	tool, _ := catalog.FindTool(n.ID)
	if v, ok := tool.ParseVersion(c.Pinned); ok {
		return []version.Version{v}
	}
	if c.origin != written || strings.ContainsAny(c.Range, "^~<>+") {
		return nil
	}
	return slices.DeleteFunc(n.HintedBy(c.Constraint), func(v version.Version) bool { return v.Depth() < tool.LineDepth })
}

// rulingOut returns a binding statement that rules v out, provided that each of c's services has one:
// a workflow at the root may be meant for just one of them.
func rulingOut(v version.Version, c *statement, statements []*statement) *statement {
	first, releases := len(statements), version.Prefix(v)
	for d := range c.services {
		i := slices.IndexFunc(statements, func(other *statement) bool {
			return other.Strength == need.Binding && other.services[d] && other.Allowed.Intersect(releases).Empty()
		})
		if i < 0 {
			return nil
		}
		first = min(first, i)
	}
	return statements[first]
}

// withoutOutdatedPins lets a line that an install wrote to mise's config yield to what the project itself now asks for.
func (s *scanner) withoutOutdatedPins(n need.Need, statements []*statement) []*statement {
	isOwn := func(c *statement) bool {
		if _, isMises := configfile.Owner(c.File); !isMises {
			return false
		}
		return s.source.PinnedHere != nil && s.source.PinnedHere(n.ID, c.Pinned) || s.source.Untracked != nil && s.source.Untracked(c.File)
	}
	return slices.DeleteFunc(slices.Clone(statements), func(c *statement) bool {
		conflicts := slices.ContainsFunc(statements, func(other *statement) bool {
			return other.File != c.File && other.Allowed.Intersect(c.Allowed).Empty() && overlap(other.services, c.services)
		})
		return conflicts && (isOwn(c) || s.isOutvoted(n, c, statements))
	})
}

// isOutvoted reports whether the build file rules a pin out, and the project's CI sides with the build file. It warns of that.
func (s *scanner) isOutvoted(n need.Need, pin *statement, statements []*statement) bool {
	for _, binding := range statements {
		if pin.Strength != need.Pin || binding.Strength != need.Binding || !overlap(binding.services, pin.services) || !binding.Allowed.Intersect(pin.Allowed).Empty() {
			continue
		}
		agrees := func(hint *statement) bool {
			return hint.origin == written && slices.ContainsFunc(n.HintedBy(hint.Constraint), func(v version.Version) bool { return !binding.Allowed.Intersect(version.Prefix(v)).Empty() })
		}
		if slices.ContainsFunc(statements, agrees) {
			s.root.Warn(pin.Place, "%s %s is passed over: %s asks for %s, and CI agrees", n.Name, pin.Range, binding.Place, binding.Range)
			return true
		}
	}
	return false
}
