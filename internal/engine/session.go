package engine

import (
	"slices"
	"sync"

	"prereq/internal/catalog"
	"prereq/internal/checkout"
	"prereq/internal/cure"
	"prereq/internal/instance"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// session is one project in one run. It scans once. It is not safe for concurrent use.
type session struct {
	Engine
	project  Project
	checkout *checkout.Checkout
	memory   *cure.Memory
	// files is the scan, and read holds the names of the files that it has opened.
	files func() (need.Report, error)
	read  *sync.Map
	// planned holds the cures that are not in effect yet, and that a plan counts on.
	planned []cure.Cure
	// inSetup is true while steps run, which make the folders that the environment names.
	inSetup bool
	// wants says which of the steps that setup only names this run takes. It may be nil.
	wants func(need.Step) bool
	// onHost asks for the native route. It is set before the scan.
	onHost bool
	// curing is true while the memory may be ahead of its file.
	curing bool
}

const memoryName = "cures.json"

// open returns the session of a folder, which is the engine's own if it has one.
func (e Engine) open(dir string) (*session, error) {
	project, err := e.Project(dir)
	if err != nil {
		return nil, err
	}
	return e.sessionOf(project), nil
}

// ScanningOnce returns an engine whose use cases share one scan of a folder. It is not safe for concurrent use.
func (e Engine) ScanningOnce(dir string) Engine {
	if s, err := e.open(dir); err == nil {
		return s.Engine
	}
	return e
}

func (e Engine) sessionOf(project Project) *session {
	if e.session != nil && e.session.project == project {
		return e.session
	}
	s := &session{Engine: e, project: project, checkout: checkout.Open(e.Platform, project.Root), read: &sync.Map{}}
	s.session, s.memory = s, cure.Recall(s.checkout.StateFile(memoryName), project.Root)
	s.files = sync.OnceValues(func() (need.Report, error) {
		return scanFiles(project, userFacts{e.Platform.Getenv, s.memory.Pinned, s.read, s.onHost || s.memory.OnHost})
	})
	return s
}

// cures returns those that are in effect.
func (s *session) cures() []cure.Cure { return slices.Concat(s.memory.Active(), s.planned) }

// report is the scan with what cures have learnt. The caller may change its lists.
func (s *session) report() (need.Report, error) {
	report, err := s.files()
	report.Needs = cure.Constrain(report.Needs, s.cures())
	report.AllSteps, report.Warnings = cure.EditSteps(report.AllSteps, s.cures()), slices.Clone(report.Warnings)
	for i, step := range report.AllSteps {
		if own := step.Installation; own != nil && own.Runtime != "" {
			needs := needsIn(report, step.Dir)
			if j := report.Index(own.Runtime); j >= 0 {
				judged := *own
				judged.Unfit, report.AllSteps[i].Installation = s.checkout.Unfit(step, needs[j].Constraints), &judged
			}
		}
	}
	report.Servers, report.UnlistedServers = s.home().Placed(cure.WithLogins(report.Servers, s.cures())), s.home().Placed(report.UnlistedServers)
	report.AllSteps = withWanted(report.AllSteps, s.wants)
	report.Steps = need.Listed(report.AllSteps)
	return report, err
}

// home holds what prereq runs for the checkout.
func (s *session) home() instance.Home { return instance.Open(s.Platform, s.project.Root) }

// rows returns the project's needs, or none where it has a fault: that is for the commands that read it to report.
func (s *session) rows() need.Report {
	if !s.isProject(s.project) {
		return need.Report{}
	}
	report, _ := s.report()
	return report
}

// judge marks as still to do the installs that were made for another release line than the one that was found.
func (s *session) judge(steps []need.Step, findings []need.Finding) {
	for i, step := range steps {
		j := slices.IndexFunc(findings, func(f need.Finding) bool { return f.ID == step.Runtime })
		if j < 0 || step.State != need.StepDone || findings[j].State == need.Unverified {
			continue
		}
		isMet := func(part need.Part) bool {
			return part.State == need.Present && !s.checkout.WasForOtherRuntime(step, releaseLine(step.Runtime, part.Version))
		}
		if !slices.ContainsFunc(findings[j].EachPart(), isMet) {
			steps[i].State = need.StepTodo
		}
	}
}

// releaseLine is "" for a version that cannot be read.
func releaseLine(id, printed string) string {
	tool, _ := catalog.FindTool(id)
	if v, ok := tool.ParseVersion(printed); ok {
		return tool.LineOf(v).String()
	}
	return ""
}

// stepNeeds returns the tools that prereq has chosen for the steps, as the project would have them.
func stepNeeds(report need.Report) (needs []need.Need) {
	for _, step := range report.Steps {
		for _, name := range step.Needs {
			n, _ := resolve.Typed(name, nil) // prereq wrote it
			n.Evidence = []need.Evidence{{Why: "a step runs it"}}
			if !slices.ContainsFunc(needs, n.Same) {
				needs = append(needs, inProjectsTerms(n, report, false))
			}
		}
	}
	return needs
}
