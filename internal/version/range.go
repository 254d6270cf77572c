package version

import "slices"

// Range is a set of versions. The zero value holds every version.
type Range struct {
	limited bool
	spans   []span
}

// A span's end is unbounded when its version has no numbers.
type span struct{ low, high end }

type end struct {
	at       Version
	included bool
}

func (e end) unbounded() bool { return len(e.at.numbers) == 0 }

func between(low, high end) Range { return Range{limited: true, spans: []span{{low, high}}} }

// AtLeast holds v and everything later. A prerelease of v counts as v, so a nightly passes.
func AtLeast(v Version) Range {
	if v.prerelease == "" {
		v = v.earliest()
	}
	return between(end{v, true}, end{})
}

// Below holds everything before v, without v's own prereleases.
func Below(v Version) Range {
	if v.prerelease == "" {
		v = v.earliest()
	}
	return between(end{}, end{v, false})
}

// Prefix holds the versions that begin with v: 3.12 holds 3.12.7.
func Prefix(v Version) Range { return upToNextLine(v, v.Depth()) }

func upToNextLine(v Version, depth int) Range {
	return AtLeast(v).Intersect(Below(v.nextLine(max(depth, 1))))
}

func exactly(v Version) Range { return between(end{v, true}, end{v, true}) }

// Contains reports whether v is in the range.
func (r Range) Contains(v Version) bool { return !r.Intersect(exactly(v)).Empty() }

// Empty reports whether no version can meet the range.
func (r Range) Empty() bool { return r.limited && len(r.spans) == 0 }

// Any reports whether the range sets no limit.
func (r Range) Any() bool { return !r.limited }

// Unbounded reports whether the range has no upper end, so that the latest release fits.
func (r Range) Unbounded() bool {
	return !r.limited || slices.ContainsFunc(r.spans, func(s span) bool { return s.high.unbounded() })
}

// Covers reports whether every version of other is in the range.
func (r Range) Covers(other Range) bool {
	if !r.limited || !other.limited {
		return !r.limited
	}
	return !slices.ContainsFunc(other.spans, func(inner span) bool {
		return !slices.ContainsFunc(r.spans, func(outer span) bool {
			return strictness(inner.low, outer.low, 1) >= 0 && strictness(inner.high, outer.high, -1) >= 0
		})
	})
}

// Floor is the lowest release that the range names, if it has a lower end.
func (r Range) Floor() (Version, bool) {
	if len(r.spans) == 0 || slices.ContainsFunc(r.spans, func(s span) bool { return s.low.unbounded() }) {
		return Version{}, false
	}
	lowest := slices.MinFunc(r.spans, func(a, b span) int { return Compare(a.low.at, b.low.at) })
	return Version{numbers: lowest.low.at.numbers}, true
}

// Union holds the versions of either range.
func (r Range) Union(other Range) Range {
	if !r.limited || !other.limited {
		return Range{}
	}
	return Range{limited: true, spans: slices.Concat(r.spans, other.spans)}.merged()
}

// Intersect holds the versions of both ranges.
func (r Range) Intersect(other Range) Range {
	if !r.limited {
		return other
	}
	if !other.limited {
		return r
	}
	both := Range{limited: true}
	for _, a := range r.spans {
		for _, b := range other.spans {
			if s := (span{tighter(a.low, b.low, 1), tighter(a.high, b.high, -1)}); !s.empty() {
				both.spans = append(both.spans, s)
			}
		}
	}
	return both
}

// merged joins overlapping spans, which keeps repeated intersections from multiplying them.
func (r Range) merged() Range {
	slices.SortFunc(r.spans, func(a, b span) int { return -strictness(b.low, a.low, 1) })
	var spans []span
	for _, s := range r.spans {
		last := len(spans) - 1
		if last < 0 || (span{s.low, spans[last].high}).empty() {
			spans = append(spans, s)
		} else if strictness(s.high, spans[last].high, -1) < 0 {
			spans[last].high = s.high
		}
	}
	return Range{limited: true, spans: spans}
}

// strictness is positive when a lets in less than b. Direction is 1 for low ends and -1 for high ones.
func strictness(a, b end, direction int) int {
	if a.unbounded() || b.unbounded() {
		return count(b.unbounded()) - count(a.unbounded())
	}
	if order := Compare(a.at, b.at); order != 0 {
		return order * direction
	}
	return count(b.included) - count(a.included)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func tighter(a, b end, direction int) end {
	if strictness(a, b, direction) > 0 {
		return a
	}
	return b
}

func (s span) empty() bool {
	if s.low.unbounded() || s.high.unbounded() {
		return false
	}
	order := Compare(s.low.at, s.high.at)
	if order == 0 {
		return !s.low.included || !s.high.included
	}
	return order > 0
}

// UpToEndOf is all versions before the line after v's.
func UpToEndOf(v Version) Range { return Below(v.nextLine(v.Depth())) }

// Highest returns the comparisons, such as >=3.9 and <3.13, that describe the highest of the range's parts. A prerelease counts as its release.
func (r Range) Highest() (terms []string) {
	if len(r.spans) == 0 {
		return nil
	}
	top := r.spans[len(r.spans)-1]
	spell := func(e end, sign string) {
		if e.included {
			sign += "="
		}
		if !e.unbounded() {
			terms = append(terms, sign+Version{numbers: e.at.numbers}.String())
		}
	}
	spell(top.low, ">")
	spell(top.high, "<")
	return terms
}
