package resolve

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/version"
)

// Version returns the release of a tool to install, as a version manager takes it: the one typed or pinned; else the
// newest line that the project's CI or images use; else the line of a day, which may be zero; else the newest that fits.
func Version(tool catalog.Tool, n need.Need, day time.Time) (string, bool) {
	allowed := need.Allowed(n.Constraints)
	fits := func(text string) bool {
		v, ok := tool.ParseVersion(text)
		return ok && !allowed.Intersect(version.Prefix(v)).Empty()
	}
	for _, c := range n.Constraints {
		v, numeric := tool.ParseVersion(c.Pinned)
		isChannel := !numeric && allowed.Unbounded()
		namesNoLine := numeric && v.Depth() < tool.LineDepth && !day.IsZero() // as Python 3
		if pinned := installable(c.Pinned); pinned != "" && !namesNoLine && cmp.Or(fits(pinned), isChannel) {
			return pinned, true
		}
	}
	// CI also tries lines before they are out, when few dependencies have builds for them.
	isUnreleased := func(line version.Version) bool {
		return !day.IsZero() && tool.Released[line.String()] > day.Format("2006-01")
	}
	if hinted := slices.DeleteFunc(hintedLines(tool, n.WithoutFloorHints()), isUnreleased); len(hinted) > 0 && tool.Unpinned != catalog.Current {
		return hinted[len(hinted)-1].String(), true
	}
	if floor, ok := allowed.Floor(); ok && tool.Unpinned == catalog.Minimum && holdsNewest(tool, allowed, tool.LineOf(floor).String()) {
		return tool.LineOf(floor).String(), true
	}
	if line := LineOfDay(tool, allowed, day); line != "" && tool.Unpinned == "" {
		return line, true
	}
	if allowed.Unbounded() {
		return "latest", true
	}
	lines := slices.Concat(tool.LongTerm, tool.Lines)
	floor, hasFloor := allowed.Floor()
	if hasFloor {
		lines = append(lines, tool.LineOf(floor).String())
	}
	if i := slices.IndexFunc(lines, func(line string) bool { return holdsNewest(tool, allowed, line) }); i >= 0 {
		return lines[i], true
	}
	return floor.String(), hasFloor && fits(floor.String())
}

// LineOfDay returns the newest line that fits and had been out for half a year, else the oldest that fits. It is "" where no dates are known.
func LineOfDay(tool catalog.Tool, allowed version.Range, day time.Time) (line string) {
	if line := tool.Cadence.LineAt(day); line != "" {
		return line
	}
	lines := slices.Collect(maps.Keys(tool.Released))
	slices.SortFunc(lines, func(a, b string) int { return strings.Compare(tool.Released[b], tool.Released[a]) })
	for _, each := range lines {
		if day.IsZero() || !holdsNewest(tool, allowed, each) {
			continue
		}
		if line = each; tool.Released[each] <= day.AddDate(0, -6, 0).Format("2006-01") {
			break
		}
	}
	return line
}

// MiseVersion is Version with the vendor, for a tool that several build.
func MiseVersion(tool catalog.Tool, n need.Need, day time.Time) (string, bool) {
	chosen, ok := Version(tool, n, day)
	if _, numeric := tool.ParseVersion(chosen); !ok || !numeric || tool.Vendor == "" {
		return chosen, ok
	}
	vendor := tool.Vendor
	if i := slices.IndexFunc(n.Constraints, func(c need.Constraint) bool { return c.Pinned == chosen }); i >= 0 {
		vendor = cmp.Or(tool.Vendors[n.Constraints[i].Vendor], vendor)
	}
	return vendor + "-" + chosen, true
}

// hintedLines returns the release lines that the hints name and the other constraints allow, oldest first.
// The hints of a tool that a build only calls, such as the Python of a C project's CI, say nothing of what it needs.
func hintedLines(tool catalog.Tool, n need.Need) []version.Version {
	var lines []version.Version
	for _, v := range n.Hints() {
		line := tool.LineOf(v)
		if n.IsRuntime && v.Depth() >= tool.LineDepth && holdsNewest(tool, need.Allowed(n.Constraints), line.String()) {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, version.Compare)
	return lines
}

// holdsNewest is false for a range that ends inside the line, since it is the line's newest release that gets installed.
func holdsNewest(tool catalog.Tool, allowed version.Range, line string) bool {
	newest, ok := tool.ParseVersion(line + ".99999")
	return ok && allowed.Contains(newest)
}

// installable drops a pin that is no release, such as system, path:/opt/node or ref:main.
func installable(pinned string) string {
	if pinned == "lts/*" {
		return "lts"
	}
	if pinned == "system" || !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]*$`).MatchString(pinned) {
		return ""
	}
	return pinned
}

// Meets reports whether the package on offer meets a need's constraints. With no index to ask, only no constraint is met.
func (o Offer) Meets(tool catalog.Tool, n need.Need) bool {
	allowed := need.Allowed(n.Constraints)
	switch v, ok := tool.ParseVersion(o.Version); {
	case o.Answered && !o.Exists:
		return false
	case allowed.Any():
		return true
	default:
		return ok && allowed.Contains(v)
	}
}

// Suits is Meets for a package that is also not older than every hint.
func (o Offer) Suits(tool catalog.Tool, n need.Need) bool {
	hinted := hintedLines(tool, n)
	v, ok := tool.ParseVersion(o.Version)
	tooOld := ok && len(hinted) > 0 && version.Compare(v, hinted[0]) < 0
	return o.Meets(tool, n) && !tooOld
}
