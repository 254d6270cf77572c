package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/store"
)

// UninstallRequest asks for what prereq has installed for a project to be removed: all of it, or the named Tools.
type UninstallRequest struct {
	InstallRequest
	// System removes the system's packages too, and Data that of the checkout's private servers.
	System, Data bool
}

// Uninstallation is a plan of removals, with what it leaves.
type Uninstallation struct {
	Proposal
	// Left says, in a sentence each, what stays and why.
	Left    []string
	session *session
	ids     []string
}

// UninstallReport is a plan of removals with what came of it.
type UninstallReport struct {
	install.Report
	Left []string `json:"left"`
}

// recordUse notes which installs the project relies on, so that another project's uninstall leaves them.
func (s *session) recordUse(ctx context.Context) {
	report := s.rows()
	if len(s.store().All()) > 0 {
		s.markUsed(s.layers(ctx, CheckRequest{NoShell: true}, report, s.project.focus()).Choice)
	}
	isNew := func(r store.Receipt) bool {
		return !slices.Contains(r.Projects, s.project.Root) && slices.ContainsFunc(r.IDs, func(id string) bool { return report.Index(id) >= 0 })
	}
	if receipts, _ := s.store().Receipts(); !slices.ContainsFunc(receipts, isNew) {
		return
	}
	if release, err := gate.LockInstalls(ctx, s.Platform); err == nil {
		defer release()
		_ = s.store().ChangeReceipts(func(receipts []store.Receipt) []store.Receipt {
			for i, r := range receipts {
				if isNew(r) {
					receipts[i].Projects = append(r.Projects, s.project.Root)
				}
			}
			return receipts
		})
	}
}

// PlanUninstall works offline and changes nothing.
func (e Engine) PlanUninstall(ctx context.Context, request UninstallRequest) (Uninstallation, error) {
	s, err := e.open(request.Dir)
	if err != nil {
		return Uninstallation{}, err
	}
	receipts, err := s.store().Receipts()
	if err != nil {
		return Uninstallation{}, err
	}
	u := Uninstallation{session: s, Left: []string{}}
	for _, name := range request.Tools {
		if entry, isServer := need.FindServer(name); isServer {
			if own, _ := s.home().Server(entry); own.Exists() {
				u.ids = append(u.ids, need.NewServer(entry).ID)
				continue
			}
		}
		u.ids = append(u.ids, need.Canonical(name))
		isFor := func(ids []string) bool { return slices.Contains(ids, need.Canonical(name)) }
		if !slices.ContainsFunc(receipts, func(r store.Receipt) bool { return isFor(r.IDs) }) &&
			!slices.ContainsFunc(s.store().All(), func(entry store.Entry) bool { return isFor(entry.Manifest().IDs) }) {
			return u, fault.New("See what it has with: prereq uninstall --dry-run", "prereq has not installed %s", name)
		}
	}
	setting := s.setting(request.InstallRequest, s.project)
	jobs := slices.Concat(u.instanceJobs(request), u.privateJobs(request.Origin), u.systemJobs(ctx, request, setting.NewIndex(), receipts))
	for _, step := range s.rows().Steps {
		for _, made := range slices.Concat(step.Outputs, step.Fills) {
			folder := path.Join(step.Dir, strings.SplitN(made, "/", 2)[0])
			sentence := folder + " stays in the project: you may have worked in it."
			if host.Exists(filepath.Join(s.project.Root, folder)) && len(u.ids) == 0 && (step.Kind == need.Deps || step.BuildFolder != "") && !slices.Contains(u.Left, sentence) {
				u.Left = append(u.Left, sentence)
			}
		}
	}
	u.Proposal = Proposal{Plan: install.PlanJobs(s.project.Root, jobs, nil), request: request.InstallRequest, setting: setting}
	return u, nil
}

// covers reports whether the request is about an install for some ids.
func (u *Uninstallation) covers(ids []string) bool {
	return len(u.ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(u.ids, id) })
}

func (u *Uninstallation) others(projects []string) []string {
	return slices.DeleteFunc(slices.Clone(projects), func(root string) bool { return root == u.session.project.Root || !host.Exists(root) })
}

func namesOf(ids []string) string {
	var names []string
	for _, id := range ids {
		if server, known := need.FindServer(id); known && isServerID(id) {
			names = append(names, server.Name)
		} else {
			names = append(names, need.New(id).Name)
		}
	}
	return strings.Join(names, ", ")
}

func removal(id, name string, scope install.Scope, manager install.Manager, again advice.Action, steps ...*gate.Step) install.Job {
	return install.Job{
		Item:  install.Item{ID: id, Name: name, Description: "installed by prereq", WhyNeeded: "no other project uses it"},
		Scope: scope, Manager: manager, Steps: steps, Question: "Remove " + name + "?", Again: again, Finish: ending(install.Removed),
	}
}

// ending gives a job's success a status.
func ending(status install.Status) func(context.Context, install.Result, gate.Outcome) install.Result {
	return func(_ context.Context, result install.Result, outcome gate.Outcome) install.Result {
		if outcome.Failed == nil {
			result.Status, result.NextAction = status, nothingLeft()
		}
		return result
	}
}

// privateJobs also takes the entries that no project uses any more, and those that were cut off.
func (u *Uninstallation) privateJobs(again advice.Action) (jobs []install.Job) {
	for _, entry := range u.session.store().All() {
		m, others := entry.Manifest(), u.others(entry.Users())
		if !u.covers(m.IDs) {
			continue
		} else if len(others) > 0 {
			if entry.IsUsedBy(u.session.project.Root) {
				u.Left = append(u.Left, fmt.Sprintf("prereq keeps %s, for %s.", namesOf(m.IDs), others[0]))
			}
			continue
		}
		id, name := filepath.Base(string(entry)), "an install that was cut off"
		if len(m.IDs) > 0 {
			id, name = m.IDs[0], strings.TrimSpace(namesOf(m.IDs)+" "+entry.Line())
		}
		jobs = append(jobs, removal(id, name, install.Private, install.Manager(cmp.Or(m.Manager, store.Channel)), again, &gate.Step{Task: &gate.Task{
			Text: "delete " + plain.Word(string(entry)), Run: func(context.Context, func(string)) error { return entry.Remove() },
		}}))
	}
	return jobs
}

// systemJobs removes only what was not there before, and what nothing that stays has come to need.
func (u *Uninstallation) systemJobs(ctx context.Context, request UninstallRequest, index install.Index, receipts []store.Receipt) []install.Job {
	var ids, candidates, configured []string
	database := index.Packages()
	for _, r := range receipts {
		switch others := u.others(r.Projects); {
		case !u.covers(r.IDs) || len(others) > 0 && !slices.Contains(r.Projects, u.session.project.Root):
		case len(others) > 0:
			u.Left = append(u.Left, fmt.Sprintf("prereq keeps %s, for %s.", namesOf(r.IDs), others[0]))
		case len(u.ids) > 0 && slices.ContainsFunc(r.IDs, func(id string) bool { return !slices.Contains(u.ids, id) }):
			u.Left = append(u.Left, fmt.Sprintf("%s came in one transaction. To remove them, name them all.", strings.Join(r.IDs, ", ")))
		case r.Manager != string(index.Source) || database == nil:
			u.Left = append(u.Left, fmt.Sprintf("prereq keeps %s. Only %s can remove that.", strings.Join(r.Packages, ", "), r.Manager))
		default:
			// The user has asked for a dependency by name since.
			isUsers := func(name string) bool { return slices.Contains(r.Automatic, name) && !database[name].Automatic }
			ids, candidates, configured = append(ids, r.IDs...), append(candidates, slices.DeleteFunc(slices.Clone(r.Packages), isUsers)...), append(configured, r.Configured...)
		}
	}
	going := manager.Unneeded(database, slices.Compact(slices.Sorted(slices.Values(candidates))))
	if needed := slices.DeleteFunc(candidates, func(name string) bool { return slices.Contains(going, name) || !database[name].Installed }); len(needed) > 0 {
		u.Left = append(u.Left, "Other packages need these, which stay: "+strings.Join(needed, ", "))
	}
	if len(going) == 0 {
		return nil
	} else if !request.System {
		u.Left = append(u.Left, fmt.Sprintf("%d packages of %s stay, for %s. To remove them too, add --system.", len(going), index.Source, namesOf(ids)))
		return nil
	}
	steps, safe := index.Removal(ctx, going, configured)
	if !safe {
		u.Left = append(u.Left, fmt.Sprintf("%d packages stay, because %s would remove or add others with them.", len(going), index.Source))
		return nil
	}
	job := removal(string(index.Source), fmt.Sprintf("%d packages of %s, for %s", len(going), index.Source, namesOf(ids)), install.System, index.Source, request.Origin, steps...)
	job.Packages = going
	return []install.Job{job}
}

// Preview is the report of a dry run.
func (u Uninstallation) Preview() UninstallReport { return UninstallReport{u.Plan.Preview(), u.Left} }

// ApplyUninstall carries out a decision, and then forgets what is gone.
func (e Engine) ApplyUninstall(ctx context.Context, u Uninstallation, decision install.Decision, watcher Watcher) UninstallReport {
	report, s := UninstallReport{e.apply(ctx, u.Proposal, decision, watcher.Progress), u.Left}, u.session
	if !report.OK() || !u.Plan.Asks() && !decision.Accepted() {
		return report
	}
	release, err := gate.LockInstalls(ctx, e.Platform)
	if err != nil {
		return report
	}
	for _, entry := range s.store().All() {
		if u.covers(entry.Manifest().IDs) {
			_ = entry.Release(s.project.Root)
		}
	}
	database := u.setting.NewIndex().Packages()
	_ = s.store().ChangeReceipts(func(receipts []store.Receipt) []store.Receipt {
		for i, r := range receipts {
			if others := u.others(r.Projects); u.covers(r.IDs) && len(others) > 0 {
				receipts[i].Projects = others
			} else if database != nil && r.Manager == string(u.setting.SystemManager()) {
				receipts[i].Packages = slices.DeleteFunc(r.Packages, func(name string) bool { return !database[name].Installed })
			}
		}
		return receipts
	})
	release()
	if len(u.ids) == 0 {
		s.tidy()
	}
	return report
}

// tidy removes prereq's record of the checkout, and the folders that are empty then. Copies of the user's edits stay.
func (s *session) tidy() {
	s.checkout.Forget(memoryName)
	s.home().Tidy()
	data, state := s.Platform.DataDir(), s.Platform.StateDir()
	if data == "" || state == "" {
		return
	}
	if len(s.store().All()) == 0 {
		_ = s.store().DropDownloads()
		_ = host.Remove(filepath.Join(state, "install.lock"))
	}
	for _, dir := range []string{filepath.Join(data, "tools"), filepath.Join(data, "native"), filepath.Join(data, "servers"), filepath.Join(data, "data"), s.checkout.StateFile("edits")} {
		for ; host.Within(dir, s.Platform.Home) && dir != s.Platform.Home || host.Within(dir, data) || host.Within(dir, state); dir = filepath.Dir(dir) {
			if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || host.Remove(dir) != nil) {
				break
			}
		}
	}
}
