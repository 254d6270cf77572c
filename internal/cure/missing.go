package cure

import (
	"maps"
	"slices"

	"prereq/internal/env"
	"prereq/internal/explain"
	"prereq/internal/install"
	"prereq/internal/need"
)

// missing installs, for each thing that the log asks for, the likeliest candidate that has not been tried.
func missing(l *Loop, failure Failure) []Cure {
	c := Cure{Kind: Install, Why: "the output asks for it"}
	for _, cause := range failure.Explained.Findings {
		candidates := append([]need.Need{cause.Need}, cause.Alternatives...)
		i := slices.IndexFunc(candidates, func(n need.Need) bool { return !l.tried[n.Asked()] })
		// A virtual environment sees none of the system's modules.
		if i < 0 || !cause.Installable() || cause.Need.Kind == need.PythonModule && failure.step(need.Add).Argv != nil {
			continue
		}
		if _, inUse := failure.Versions[cause.ID]; inUse && cause.Wanted != "" {
			other := Cure{Key: cause.ID + " " + cause.Wanted, Why: "the output asks for another " + cause.Name}
			if other, possible := l.withVersions(other, failure, map[string]string{cause.ID: cause.Wanted}); possible {
				return []Cure{other}
			}
		}
		name := candidates[i].Asked()
		if actions := cause.NextAction.Actions(); i == 0 && len(actions) > 0 && len(actions[0].IDs) > 0 {
			name = actions[0].IDs[0]
		}
		c = c.installing(candidates[i], name)
	}
	return ifInstalls(c)
}

func isStopped(cause explain.Cause) bool {
	return cause.Problem == explain.NotRunning || need.ParseLookup(cause.ID).Kind == need.Server
}

// stoppedServers starts what the log found not to be running.
func stoppedServers(_ *Loop, failure Failure) (cures []Cure) {
	for _, cause := range failure.Explained.Findings {
		if isStopped(cause) {
			cures = append(cures, Cure{Kind: Install, Key: cause.ID, Why: "the output says that it does not answer", Servers: []string{need.BareName(cause.ID)}})
		}
	}
	return cures
}

// searchPaths is for a file that the log shows to be on the machine, in a folder where it was not looked for.
func searchPaths(_ *Loop, failure Failure) (cures []Cure) {
	folders := failure.Explained.SearchFolders
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		cures = append(cures, Cure{
			Kind: Variable, Key: name + "=" + folders[name], Why: "the output shows the missing file in " + folders[name], Local: true,
			Env: env.Layer{Prepend: map[string][]string{name: {folders[name]}}},
		})
	}
	return cures
}

// fileList changes nothing for the step, but the same log may then name a package.
func fileList(l *Loop, failure Failure) []Cure {
	if !failure.Explained.ListWouldHelp || !l.stop.IsZero() || !deadEnd(failure.Log).IsZero() {
		return nil
	}
	return []Cure{{Kind: Install, Key: install.FileListID, Why: "it may name the package that the output asks for", FileList: true}}
}
