package conda

import (
	"slices"
	"strings"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/store"
	"prereq/internal/version"
)

// packages returns what to ask for, the first with its versions, and the line that was chosen.
func (p *provider) packages(w install.Want, entry catalog.Conda) (packages []string, line string, fits bool) {
	packages = slices.Clone(entry.Packages)
	if p.Platform.OS == host.Linux {
		packages = append(packages, entry.OnLinux...)
	}
	// The compilers of a project are one release, which the first of them has chosen.
	if need.Allowed(w.Constraints).Any() && slices.Contains(store.Compilers, w.ID) && p.store.Native(p.Root).Holds(store.Compilers...) {
		return packages, "", true
	}
	line, fits = resolve.Version(w.Tool, w.Need, p.DayFor(w))
	if line == "lts" && len(w.Tool.LongTerm) > 0 {
		line = w.Tool.LongTerm[0]
	}
	// No nightly is to be had, so this is the release that it became, two cycles after its branch was cut.
	if day, err := time.Parse("nightly-"+time.DateOnly, line); err == nil {
		line = w.Tool.Cadence.LineAt(day.AddDate(0, 0, 2*w.Tool.Cadence.Days+6))
	}
	allowed := need.Allowed(w.Constraints)
	if chosen, numeric := w.Tool.ParseVersion(line); numeric {
		// The channel has gaps, so this is the newest release up to the end of the line.
		chosen = w.Tool.LineOf(chosen)
		line, allowed = chosen.String(), allowed.Intersect(version.UpToEndOf(chosen))
	} else {
		line = ""
	}
	if w.Kind.IsLibrary() {
		// The newest meets any minimum, and a .pc file may number its releases otherwise.
		if allowed, fits = need.Allowed(w.Constraints), true; allowed.Unbounded() {
			return packages, "", true
		}
	}
	packages[0] += strings.Join(allowed.Highest(), ",")
	return packages, line, fits && !allowed.Empty()
}
