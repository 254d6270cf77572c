package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/mise/configfile"
	"prereq/internal/need"
	"prereq/internal/version"
)

// toolCopy is what is known of one copy of a tool.
type toolCopy struct {
	candidate
	// versions has several entries, newest first, for a copy that holds several, as dotnet holds SDKs.
	versions []string
	// reason is "" for a copy that works.
	reason need.Reason
	note   string
	// remedy is a command that would mend the copy.
	remedy string
	onPath bool
	// constrained is false when any other copy would do as well.
	constrained bool
	// passesOn marks a shim that leaves the command to the next copy on PATH.
	passesOn bool
	// runtime is the executable that the copy runs on, when PATH lacks it. lacksRuntime names one that is nowhere.
	runtime, lacksRuntime string
}

// mostTimeouts ends the search for a tool whose copies all hang.
const mostTimeouts = 2

// findTool stops at the first copy that meets the constraints. Failing that it reports the one that came closest.
func (s *search) findTool(q query) answer {
	best, closest := need.Status{State: need.Unknown, Reason: need.NotFound}, toolCopy{}
	var remedy string
	var hanging []string
	seen := map[string]bool{}
	for c := range s.candidates(q) {
		found := s.resolve(q, c)
		leavesItToAnother := found.passesOn && found.reason == ""
		if seen[found.key()] || leavesItToAnother || slices.Contains(hanging, host.RealPath(found.path)) {
			continue
		}
		seen[found.key()] = true
		if slices.Contains(runByPrereq, q.tool.ID) && s.isProjects(found.path) {
			found = found.failing(need.InProject, notRun)
		}
		found = s.examine(q.tool, found)
		found.constrained = !need.Allowed(q.constraints).Any()
		found.onPath = found.runtime == "" && s.isFirstOnPath(q, found)
		status := s.judge(q, found)
		if status.State == need.Present {
			if exact, ok := s.pinnedInMise(q, status); ok {
				return exact
			}
			return answerWith(q, status, found, c.path)
		}
		remedy = cmp.Or(remedy, found.remedy)
		if weight(status) > weight(best) {
			best, closest = status, found
		}
		if status.Reason == need.TimedOut {
			hanging = append(hanging, host.RealPath(found.path))
		}
		if len(hanging) == mostTimeouts {
			break
		}
	}
	if msvc, found := s.findMSVC(q); found {
		return answer{Status: msvc}
	} else if best.Reason == need.NotFound && best.Note == "" {
		best = s.explainAbsence(q)
	}
	closest.remedy = cmp.Or(closest.remedy, remedy)
	best.NextAction = adviseOnTool(q.id, q.tool, best, closest)
	return answer{Status: best}
}

// pinnedInMise returns the very release that a config of mise's pins, where the copy that was found is only on its line.
func (s *search) pinnedInMise(q query, found need.Status) (answer, bool) {
	v, _ := q.tool.ParseVersion(found.Version)
	pin, near := need.NearMiss(q.constraints, v)
	if _, isMises := configfile.Owner(pin.File); !near || !isMises && filepath.Base(pin.File) != ".tool-versions" {
		return answer{}, false
	}
	for _, c := range s.inInstalls(s.here, q) {
		if c.source != "mise" {
			continue
		}
		exact := s.examine(q.tool, s.resolve(q, c))
		if status := s.judge(q, exact); status.State == need.Present && status.Note == "" {
			exact.constrained = true
			return answerWith(q, status, exact, c.path), true
		}
	}
	return answer{}, false
}

// answerWith chooses a copy that meets the constraints. reachedAt is where the search met it, before any shim was followed.
func answerWith(q query, status need.Status, found toolCopy, reachedAt string) answer {
	if !found.onPath && found.source == "rustup" {
		// Its proxies are what to put on PATH: they follow each project's toolchain file, and cargo installs beside them.
		status.Path, found.path = reachedAt, reachedAt
	}
	if usual, renamed := usualName(q.tool, found.name); renamed {
		status.OnPath, status.UsualName, status.Note = false, usual, "installed as "+found.name
	}
	status.NextAction = adviseOnTool(q.id, q.tool, status, found)
	return answer{Status: status, chosen: found}
}

// usualName returns what projects call a tool that a manager has installed under another name.
func usualName(tool catalog.Tool, name string) (usual string, renamed bool) {
	return tool.Executables[0], slices.Contains(slices.Collect(maps.Values(tool.Renamed)), name)
}

// explainAbsence tells a user who has java, or whose login shell failed, why nothing was found.
func (s *search) explainAbsence(q query) need.Status {
	status := need.Status{State: need.Unknown, Reason: need.NotFound}
	if q.tool.ID == "java" {
		if jre, ok := s.here.executableAmong(s.here.cleanPath(), "java"); ok {
			status.Reason, status.Path, status.Note = need.WrongProgram, jre, "a JRE, without javac"
			return status
		}
	}
	if !q.skipShell {
		status.Note = s.login().failure
	}
	return status
}

// key is the same however a copy was reached. The folder counts, since a virtual environment is a link too.
func (f toolCopy) key() string {
	return filepath.Join(host.RealPath(filepath.Dir(f.path)), filepath.Base(f.path))
}

// isFirstOnPath reports whether typing the copy's name in this shell would run it.
func (s *search) isFirstOnPath(q query, found toolCopy) bool {
	for _, dir := range s.here.path {
		path, ok := s.here.ExecutableIn(dir, found.name)
		if !ok {
			continue
		}
		if path == found.path {
			return true
		}
		if first := s.resolve(q, candidate{view: s.here, name: found.name, path: path}); !first.passesOn {
			return host.RealPath(first.path) == host.RealPath(found.path)
		}
	}
	return false
}

// weight orders the outcomes short of present by how close they come to it.
func weight(status need.Status) int {
	if status.Reason == need.NotFound && status.Note == "" {
		return -1
	}
	// A copy that has not answered may yet meet the constraints, so it outweighs a mismatch, whose reason is "".
	return slices.Index([]need.Reason{need.NotFound, need.InProject, need.WrongProgram, need.Broken, "", need.TimedOut, need.NotReady}, status.Reason)
}

// judge holds one copy against the constraints.
func (s *search) judge(q query, found toolCopy) need.Status {
	status := need.Status{State: need.Unknown, Reason: found.reason, Path: found.path, OnPath: found.onPath, Source: found.source, Note: found.note}
	if found.reason == need.NotFound {
		return need.Status{State: need.Unknown, Reason: need.NotFound, Note: found.note}
	}
	if found.reason != "" {
		return status
	}
	status = withVersion(status, q.tool, q.constraints, found.versions...)
	if wanted, ok := fetchesItself(q, found); ok && status.State == need.Mismatch {
		status.State, status.Note = need.Present, "fetches "+wanted+" itself"
	}
	if status.State == need.Present {
		status.Note = cmp.Or(status.Note, olderThanHints(q, status.Version))
	}
	return status
}

// olderThanHints is the note on a copy that is older than all that the project's CI, images and guides use.
func olderThanHints(q query, printed string) string {
	line, at, hinted := need.Need{ID: q.tool.ID, Constraints: q.constraints}.OldestHint()
	if v, ok := q.tool.ParseVersion(printed); !ok || !hinted || !version.Below(line).Contains(v) {
		return ""
	}
	return fmt.Sprintf("older than the %s in %s", line, filepath.Base(at.File))
}

// withVersion completes the status of a copy that works with the first of its versions that meets the constraints.
func withVersion(status need.Status, tool catalog.Tool, constraints []need.Constraint, versions ...string) need.Status {
	status.State = need.Present
	for _, text := range versions {
		v, ok := tool.ParseVersion(text)
		switch {
		case !ok:
			status.Version = cmp.Or(status.Version, text)
		case len(need.Unmet(constraints, v)) > 0:
			status.State, status.Version = need.Mismatch, cmp.Or(status.Version, text)
		default:
			status.State, status.Version = need.Present, text
			if pin, near := need.NearMiss(constraints, v); near {
				status.Note = "pinned to " + pin.Pinned
			}
			return status
		}
	}
	unchecked := status.Version == "" || !need.Allowed(constraints).Any()
	if status.State == need.Present && unchecked {
		status.Note = cmp.Or(status.Note, "version unchecked")
	}
	return status
}
