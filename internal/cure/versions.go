package cure

import (
	"cmp"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/version"
)

// otherVersions answers the rules that only know that a tool is too new or too old.
func otherVersions(l *Loop, failure Failure) (cures []Cure) {
	for _, r := range rules() {
		id := cmp.Or(r.Older, r.Newer)
		if id == "" || !r.pattern.MatchString(failure.Log) || !deadEnd(failure.Log).IsZero() {
			continue
		}
		for _, line := range l.otherLines(id, failure.Versions[id], r.Older != "") {
			c := Cure{Key: id + " " + line, Why: r.Why, Vouched: true}
			if r.Older != "" {
				c.Why += ". An old release may lack security fixes"
			}
			if c, possible := l.withVersions(c, failure, map[string]string{id: line}); possible {
				cures = append(cures, c)
			}
		}
	}
	return cures
}

// otherLines returns the ranges to try in place of a version: those of the project's CI, that of its commit's day, and the next.
func (l *Loop) otherLines(id, printed string, older bool) (ranges []string) {
	tool, _ := catalog.FindTool(id)
	used, known := tool.ParseVersion(printed)
	if !known {
		return nil
	} else if !older {
		return []string{">" + tool.LineOf(used).String()}
	}
	n := need.New(id)
	if i := l.Project.Index(id); i >= 0 {
		n = l.Project.Needs[i]
	}
	lines := n.WithoutFloorHints().Hints()
	slices.SortFunc(lines, func(a, b version.Version) int { return version.Compare(b, a) })
	for _, line := range append([]string{resolve.LineOfDay(tool, need.Allowed(n.Constraints), l.Day)}, tool.LongTerm...) {
		if v, ok := tool.ParseVersion(line); ok {
			lines = append(lines, v)
		}
	}
	const most = 2
	for _, v := range lines {
		line := tool.LineOf(v)
		if text := line.String() + ".x"; v.Depth() >= tool.LineDepth && version.Compare(line, tool.LineOf(used)) < 0 && !slices.Contains(ranges, text) && len(ranges) < most {
			ranges = append(ranges, text)
		}
	}
	return ranges
}
