package cure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/store"
)

// nextProvider gets from another provider what one could not download or install.
func nextProvider(l *Loop, _ Failure) []Cure {
	c := Cure{Kind: Install, Avoid: map[string][]install.Manager{}, Local: true}
	for _, id := range slices.Sorted(maps.Keys(l.failed)) {
		results := l.failed[id]
		last := results[len(results)-1]
		if !couldNotGet(last) || need.ParseLookup(id).Kind == need.Server {
			continue
		}
		for _, result := range results {
			c.Avoid[id] = append(c.Avoid[id], result.Manager)
			c.Key += " " + string(result.Manager)
		}
		c = c.installing(need.New(id), id)
		c.Why = cmp.Or(c.Why, string(last.Manager)+" could not get it")
	}
	return ifInstalls(c)
}

func couldNotGet(r install.Result) bool {
	return len(r.Attempted) > 0 && (r.Status == install.Unreachable || r.Status == install.Failed && r.Reason == "" ||
		r.Status == install.PermissionDenied || r.Status == install.NeedsMapping)
}

// systemServers takes the system's server where a private one could not be downloaded.
func systemServers(l *Loop, _ Failure) (cures []Cure) {
	for _, id := range slices.Sorted(maps.Keys(l.failed)) {
		r := l.failed[id][0]
		if couldNotGet(r) && r.Manager == store.Channel && need.ParseLookup(id).Kind == need.Server && !strings.HasPrefix(r.Attempted[len(r.Attempted)-1], "start ") {
			cures = append(cures, Cure{
				Kind: Install, Key: id + " of the system", Why: store.Channel + " could not get it",
				Servers: []string{need.BareName(id)}, Avoid: map[string][]install.Manager{id: {r.Manager}},
			})
		}
	}
	return cures
}

// ifInstalls returns a cure unless it has nothing to install.
func ifInstalls(c Cure) []Cure {
	if len(c.Needs) == 0 {
		return nil
	}
	return []Cure{c}
}
