package install

import (
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/need"
)

// Status is how one item ended.
type Status string

// The statuses. The first eight are successes.
const (
	AlreadyPresent     Status = "already_present"
	InstalledLocal     Status = "installed_local"
	InstalledGlobal    Status = "installed_global"
	InstalledSystem    Status = "installed_system"
	InstalledPrivate   Status = "installed_private"
	Started            Status = "started"
	Stopped            Status = "stopped"
	Removed            Status = "removed"
	Cancelled          Status = "cancelled_by_user"
	NeedsMapping       Status = "needs_mapping"
	PermissionDenied   Status = "permission_denied"
	Unreachable        Status = "offline_or_repo_unreachable"
	Failed             Status = "install_failed"
	VerificationFailed Status = "verification_failed"
)

// OK reports whether the status is a success.
func (s Status) OK() bool {
	return slices.Contains([]Status{AlreadyPresent, InstalledLocal, InstalledGlobal, InstalledSystem, InstalledPrivate, Started, Stopped, Removed}, s)
}

// Reason narrows a status down. A verification's reason is the search's.
type Reason string

// The reasons.
const (
	Declined    Reason = "declined"
	CannotAsk   Reason = "cannot_ask"
	NeedsTrust  Reason = "needs_trust"
	Interrupted Reason = "interrupted"
	Locked      Reason = "locked"
	// Conflict means that the install would have removed another package.
	Conflict Reason = "conflict"
)

// NothingToDo is the next action of a result that leaves none.
const NothingToDo = "Nothing more to do: it is ready."

func nothingToDo() advice.Advice { return advice.New(NothingToDo) }

// Result is what became of one want.
type Result struct {
	ID             string        `json:"id"`
	Name           string        `json:"name"`
	Status         Status        `json:"status"`
	Reason         Reason        `json:"reason,omitempty"`
	Classification catalog.Class `json:"classification"`
	Scope          Scope         `json:"install_scope"`
	Manager        Manager       `json:"manager"`
	Attempted      []string      `json:"commands_attempted"`
	NextAction     advice.Advice `json:"next_action"`
	Candidates     []string      `json:"candidates"`
	Version        string        `json:"version,omitempty"`
	Path           string        `json:"path,omitempty"`
	PendingRebuild bool          `json:"pending_rebuild,omitempty"`
	// Hidden is true when the copy is off PATH.
	Hidden bool `json:"-"`
	// Output is the end of what the manager printed when it failed.
	Output string `json:"output,omitempty"`
}

// Report is a plan with what came of it.
type Report struct {
	Schema  int      `json:"schema"`
	Plan    Plan     `json:"plan"`
	Results []Result `json:"results"`
	// Unverified holds the ids whose declared check was not allowed to run, so that nothing was installed for them.
	Unverified []string       `json:"unverified"`
	Warnings   []need.Warning `json:"warnings"`
	// Note is said once for all the results: how new shells come to have what mise installed.
	Note string `json:"note,omitempty"`
	// ListFetched is true when the plan has downloaded the file list.
	ListFetched bool `json:"-"`
}

// OK reports whether every result is a success.
func (r Report) OK() bool {
	return !slices.ContainsFunc(r.Results, func(result Result) bool { return !result.Status.OK() })
}

// Preview is the report of a dry run: the plan, and the results that take no step.
func (p Plan) Preview() Report {
	return Report{Schema: need.Schema, Plan: p, Results: append([]Result{}, p.Settled...), Unverified: []string{}, Warnings: []need.Warning{}}
}

// Result returns a result for the want in which nothing was attempted.
func (w Want) Result(status Status, nextAction advice.Advice) Result {
	return Result{
		ID: w.ID, Name: w.Name, Status: status, Classification: w.Class, Scope: NoScope, Manager: NoManager,
		Attempted: []string{}, NextAction: nextAction, Candidates: []string{},
	}
}

// WarnOfFailedList turns a failed download of the file list into a warning, since what waited for it has results of its own.
func (r *Report) WarnOfFailedList() (failed bool) {
	i := slices.IndexFunc(r.Results, func(result Result) bool {
		return result.ID == FileListID && len(result.Attempted) > 0 && result.Reason != Interrupted
	})
	if i < 0 {
		return false
	}
	said := strings.Join(strings.Fields(r.Results[i].Output), " ")
	r.Warnings = append(r.Warnings, need.Warning{Message: "the file list could not be downloaded: " + said})
	r.Results = slices.Delete(r.Results, i, i+1)
	return true
}

// Join adds what came of a later plan. Its results take the place of the earlier ones with the same ids.
func (r Report) Join(later Report) Report {
	r.Results, r.Plan.Items = slices.Clone(r.Results), slices.Concat(r.Plan.Items, later.Plan.Items)
	for _, result := range later.Results {
		if i := slices.IndexFunc(r.Results, func(earlier Result) bool { return earlier.ID == result.ID }); i >= 0 {
			r.Results[i] = result
		} else {
			r.Results = append(r.Results, result)
		}
	}
	return r
}

// with adds what a search found, and its advice if it has any.
func (r Result) with(found need.Status) Result {
	r.Version, r.Path, r.Reason = found.Version, found.Path, Reason(found.Reason)
	r.Hidden = found.Hidden()
	r.NextAction = found.NextAction.Or(r.NextAction)
	return r
}
