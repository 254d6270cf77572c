package cure

import (
	"maps"
	"slices"

	"prereq/internal/install"
	"prereq/internal/need"
)

// nextProvider gets from another provider what one could not download or install.
func nextProvider(l *Loop, _ Failure) []Cure {
	c := Cure{Kind: Install, Avoid: map[string][]install.Manager{}, Local: true}
	for _, id := range slices.Sorted(maps.Keys(l.failed)) {
		results := l.failed[id]
		last := results[len(results)-1]
		couldNotGet := last.Status == install.Unreachable || last.Status == install.Failed && last.Reason == "" ||
			last.Status == install.PermissionDenied || last.Status == install.NeedsMapping
		if !couldNotGet || len(last.Attempted) == 0 || need.ParseLookup(id).Kind == need.Server {
			continue
		}
		for _, result := range results {
			c.Avoid[id] = append(c.Avoid[id], result.Manager)
			c.Key += " " + string(result.Manager)
		}
		c = c.installing(need.New(id), id)
		c.Why = string(last.Manager) + " could not get it"
	}
	return ifInstalls(c)
}

// ifInstalls returns a cure unless it has nothing to install.
func ifInstalls(c Cure) []Cure {
	if len(c.Needs) == 0 {
		return nil
	}
	return []Cure{c}
}
