package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/explain"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// mostRounds bounds how often one run cures a failure and tries again.
const mostRounds = 20

// Fix is one install that a failure led to.
type Fix struct {
	ID       string         `json:"id"`
	Packages []string       `json:"packages"`
	Status   install.Status `json:"status"`
	// NextAction is set when the install did not succeed.
	NextAction advice.Advice `json:"next_action,omitzero"`
	// name is what prereq.toml would have to list for the first plan to hold it.
	name string
}

// fixer cures the failures of one run. It remembers what it has tried, so that nothing is tried twice.
type fixer struct {
	// engine's PATH gains the folders of what gets installed off it.
	engine  Engine
	request InstallRequest
	watcher Watcher
	// tried holds the needs as they were asked for, and triedPackages what their installs named.
	tried, triedPackages  map[string]bool
	rounds                int
	triedList, triedLeads bool
	// unreachable holds, by id, the installs that failed for lack of a connection.
	unreachable map[string]install.Result
	// makeshifts holds the ids that only this machine's state called for. They say nothing of the project, and are not saved.
	makeshifts map[string]bool

	fixes []Fix
	// causes are what the last log named, and stop is why the last failure was not cured.
	causes []explain.Cause
	stop   advice.Advice
	// unpackaged is the first name in that log that the index was asked for, and no package has.
	unpackaged string
	// pending names the cure that nobody could be asked about.
	pending []string
	// pendingFromNPM is true when that cure was to come from npm.
	pendingFromNPM bool
}

func (e Engine) newFixer(request InstallRequest, watcher Watcher) *fixer {
	request.Tools, request.All, request.also, request.FetchList = nil, false, nil, false
	return &fixer{
		engine: e, request: request, watcher: watcher, fixes: []Fix{},
		tried: map[string]bool{}, triedPackages: map[string]bool{}, unreachable: map[string]install.Result{}, makeshifts: map[string]bool{},
	}
}

// cure reports whether it changed the machine, so that the command whose output log is should run again.
func (f *fixer) cure(ctx context.Context, step need.Step, log string) bool {
	f.stop = advice.Advice{}
	explained := f.explain(ctx, log)
	if f.rounds == mostRounds {
		f.stop = advice.New("It still fails after %d rounds of installs.", mostRounds)
		return false
	}
	f.rounds++
	if f.cureCertificates(ctx, log) || f.cureCauses(ctx, explained.Findings) || f.cureFromNPM(ctx) {
		return true
	}
	if f.stop.IsZero() && explained.ListWouldHelp && f.fetchList(ctx) && f.cureCauses(ctx, f.explain(ctx, log).Findings) {
		return true
	}
	if i := slices.IndexFunc(f.causes, f.cameBack); f.stop.IsZero() && i >= 0 {
		f.stop = advice.New("%s was installed, and the output still asks for it.", f.causes[i].Name)
	}
	for _, cause := range f.causes {
		f.stop = f.stop.Or(f.unreachable[cause.ID].NextAction)
	}
	return f.stop.IsZero() && isNativeFailure(step, log) && f.tryLeads(ctx)
}

func (f *fixer) explain(ctx context.Context, log string) explain.Report {
	request := ExplainRequest{Dir: f.request.Dir, Log: strings.NewReader(log)}
	if f.request.Manager != install.NixOSConfig {
		request.Manager = f.request.Manager
	}
	explained, _ := f.engine.Explain(ctx, request) // the folder was found before, and a string can be read
	f.causes, f.unpackaged = explained.Findings, ""
	if explained.Index == resolve.IndexReady && len(explained.Unmatched) > 0 {
		f.unpackaged = need.ParseLookup(explained.Unmatched[0].ID).Name
	}
	return explained
}

// noCure is for a failure whose log led to nothing that could be installed.
func (f *fixer) noCure() advice.Advice {
	if f.unpackaged != "" {
		return advice.New("prereq knows of no install that would cure this: the system has no package with %s.", f.unpackaged)
	}
	return advice.New("prereq knows of no install that would cure this.")
}

func (f *fixer) cameBack(cause explain.Cause) bool {
	return slices.ContainsFunc(f.fixes, func(fix Fix) bool { return fix.ID == cause.ID })
}

func (f *fixer) declined() bool {
	return slices.ContainsFunc(f.fixes, func(fix Fix) bool { return fix.Status == install.Cancelled })
}

// cureCauses installs, for each cause, the likeliest thing that it may mean and that has not been tried.
func (f *fixer) cureCauses(ctx context.Context, causes []explain.Cause) bool {
	for ctx.Err() == nil && f.stop.IsZero() {
		request, names := f.request, map[string]string{}
		for _, cause := range causes {
			meanings := f.meanings(cause)
			i := slices.IndexFunc(meanings, func(n need.Need) bool { return !f.tried[n.Asked()] })
			if i < 0 || !cause.Installable() {
				continue
			}
			n := meanings[i]
			f.tried[n.Asked()], names[n.ID], request.Needs = true, n.Asked(), append(request.Needs, n)
			if actions := cause.NextAction.Actions(); i == 0 && len(actions) > 0 && len(actions[0].IDs) > 0 {
				names[n.ID] = actions[0].IDs[0]
			}
		}
		if len(request.Needs) == 0 {
			return f.startServers(ctx, causes)
		}
		if f.install(ctx, request, names) {
			return true
		}
	}
	return false
}

// meanings ends with the system's package of a tool that mise could not download. It may be too old, but the build will tell.
func (f *fixer) meanings(cause explain.Cause) []need.Need {
	meanings := append([]need.Need{cause.Need}, cause.Alternatives...)
	if f.unreachable[cause.ID].Manager == install.Mise && cause.Problem == explain.Missing && len(cause.Packages) > 0 {
		return append(meanings, f.makeshift(cause.Packages[0], "mise could not download "+cause.Name+", and this one may do"))
	}
	return meanings
}

func (f *fixer) fetchList(ctx context.Context) bool {
	if f.triedList {
		return false
	}
	f.triedList = true
	proposal, err := f.engine.planFileList(ctx, f.request)
	if err != nil || !proposal.Plan.Asks() {
		return false
	}
	decision, asked := f.decide(ctx, proposal, nil)
	if !asked {
		return false
	}
	report := f.engine.apply(ctx, proposal, decision, f.watcher.Progress)
	f.watcher.applied(report)
	return report.ListFetched
}

// install plans, asks and applies. names holds what to call an id in prereq.toml, where that is not the id.
func (f *fixer) install(ctx context.Context, request InstallRequest, names map[string]string) (changed bool) {
	request.vouched = f.makeshifts
	proposal, err := f.plan(ctx, request)
	if err != nil {
		f.stop = advice.New("%v", err)
		return false
	}
	if len(proposal.Plan.Items) == 0 {
		return false
	}
	decision, asked := f.decide(ctx, proposal, names)
	if !asked {
		return false
	}
	report := f.engine.ApplyInstall(ctx, proposal, decision, f.watcher)
	report.Results = slices.DeleteFunc(report.Results, func(r install.Result) bool { return r.Manager == install.NoManager && r.Status != install.Cancelled })
	f.watcher.applied(report)
	for _, result := range report.Results {
		fix := Fix{ID: result.ID, Packages: report.Plan.PackagesOf(result.ID), Status: result.Status, name: names[result.ID]}
		if !result.Status.OK() {
			fix.NextAction = result.NextAction
		}
		f.fixes = append(f.fixes, fix)
		// A package whose files prereq could not find may still be what the build wants.
		changed = changed || result.Status.OK() || result.Status == install.VerificationFailed
	}
	f.learn(report)
	if !changed && len(report.Results) > 0 {
		f.stop = report.Results[0].NextAction
	}
	return changed
}

// plan leaves out what would only install the same packages again. With nobody to ask, it settles a tie by trying.
func (f *fixer) plan(ctx context.Context, request InstallRequest) (Proposal, error) {
	watcher := f.watcher
	if watcher.Answer == nil {
		watcher.Answer = f.likeliestPackage
	}
	proposal, err := f.engine.PlanInstallAsking(ctx, request, watcher)
	request = proposal.request
	for _, item := range proposal.Plan.Items {
		isAnotherSource := request.FromNPM && install.IsOnNPM(item.ID) // mise and npm spell a release alike
		if len(item.Packages) > 0 && !slices.ContainsFunc(item.Packages, f.isUntried) && !isAnotherSource {
			request.skip = append(request.skip, item.ID)
		}
	}
	if err != nil || len(request.skip) == 0 {
		return proposal, err
	}
	return f.engine.PlanInstall(ctx, request)
}

func packageID(name string) string { return need.Lookup{Kind: need.Package, Name: name}.String() }

func (f *fixer) isUntried(packageName string) bool { return !f.triedPackages[packageName] }

// likeliestPackage prefers the candidate that the project's own guide or packaging names.
func (f *fixer) likeliestPackage(_ context.Context, question install.Question) (string, error) {
	if question.Which != install.WhichPackage {
		return "", nil
	}
	leads := f.leads()
	for _, name := range question.Answers {
		if slices.ContainsFunc(leads, func(n need.Need) bool { return n.ID == packageID(name) }) {
			return name, nil
		}
	}
	return question.Answers[0], nil
}

// learn takes note of an install's packages, and puts what it installed off PATH within reach of the next command.
func (f *fixer) learn(report install.Report) {
	f.triedList = f.triedList || slices.ContainsFunc(report.Plan.Items, func(item install.Item) bool { return item.ID == install.FileListID })
	f.request.Fresh = f.request.Fresh || slices.ContainsFunc(report.Results, func(r install.Result) bool { return r.Status == install.InstalledSystem })
	for _, result := range report.Results {
		if !result.Status.OK() && result.Status != install.NeedsMapping {
			f.tried[result.ID] = true
		}
		if result.Status == install.Unreachable {
			f.unreachable[result.ID] = result
		}
		for _, name := range report.Plan.PackagesOf(result.ID) {
			f.triedPackages[name] = true
		}
		if result.Manager == install.Mise && result.Status.OK() && result.Path != "" {
			platform := f.engine.Platform
			f.engine.Platform = platform.WithPath(append([]string{filepath.Dir(result.Path)}, platform.PathDirs()...))
		}
	}
}

// decide asks about a cure. Where nobody can be asked it keeps the cure as pending, and stops the run.
func (f *fixer) decide(ctx context.Context, proposal Proposal, names map[string]string) (decision install.Decision, asked bool) {
	if decision = f.watcher.decide(ctx, proposal); decision.Instead == nil {
		return decision, true
	}
	for _, item := range proposal.Plan.Items {
		f.pending = append(f.pending, cmp.Or(names[item.ID], item.ID))
	}
	f.pendingFromNPM = proposal.request.FromNPM
	cure := advice.To(advice.Provides).With(advice.Update)
	if ids := slices.DeleteFunc(slices.Clone(f.pending), func(id string) bool { return id == install.FileListID }); len(ids) > 0 {
		cure = f.request.Origin.On(ids...).With(advice.Yes)
	}
	f.stop = advice.New("Nobody could be asked about the cure. Once the user agrees to it, run: %s", cure)
	return decision, false
}
