package steps

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// runner is make or just, with its file.
type runner struct {
	program string
	file    document.Text
}

func (p *Part) runners() []runner {
	return []runner{{"make", p.Makefile()}, {"just", p.SourceFile(p.First(project.Justfiles...))}}
}

// PlanDocumentedTask adds the build that the guides do through a task runner that the scan requires, and reports whether there is one.
// It adds none where they also show one of the plain commands.
func PlanDocumentedTask(p *Part, plain ...string) bool {
	for _, r := range p.runners() {
		if _, required := p.Requires(r.program); !required || r.file.Body == "" || p.GuideShows(plain...) {
			continue
		}
		_, isForRelease := r.file.Find(buildForOtherSystems)
		if target, _ := MakeTarget(r.file, "build"); target != "" && !isForRelease {
			if why, found := p.GuideCommand(func(text string) bool { return text == r.program+" build" }); found {
				p.Run(need.Build, why, r.program, "build")
				return true
			}
		}
		// A guide may also say `make` as the name of a tool, so the first target has to be a build.
		if why, found := p.GuideCommand(func(text string) bool { return text == r.program }); found && buildTargets.Has(firstTarget(r.file)) {
			p.Run(need.Build, why, r.program)
			return true
		}
	}
	return false
}

var (
	// buildForOtherSystems is a build target that makes the files of a release.
	buildForOtherSystems = document.Regex(`^build[ \t]*:.*\b(?:darwin|windows|macos|freebsd)\b`)

	buildTargets = project.Words(`all build compile default`)
	setupScripts = strings.Fields(`bin/setup script/setup script/bootstrap scripts/setup scripts/setup.sh scripts/bootstrap.sh scripts/dev-setup.sh setup.sh`)
)

// LaunchTargets are the usual names of the target that starts a project, the best first.
var LaunchTargets = []string{"dev", "run", "serve", "start"}

// planTasks adds what the project's own scripts and targets do, where its languages gave no such step.
func planTasks(p *Part) {
	if p.Parent != nil && !p.AskedAbout {
		if p.IsService() && p.Planned(need.Deps) {
			planTarget(p, need.Launch, LaunchTargets...)
		}
		return
	}
	if !p.plannedAnywhere(need.Build) && !p.plannedAnywhere(need.Deps) {
		PlanDocumentedTask(p)
	}
	if script := p.First(setupScripts...); script != "" {
		p.Run(need.Script, p.Because(script, "the project's set-up script"), AsProgram(script))
	}
	// In a C project these names are as likely to be programs that it builds.
	if !p.Is(project.CProject) {
		planTarget(p, need.Script, "setup", "bootstrap")
		planTarget(p, need.Launch, LaunchTargets...)
	}
}

// planTarget adds the first of some targets, unless the folder has a step of that kind.
func planTarget(p *Part, kind need.StepKind, targets ...string) {
	for _, r := range p.runners() {
		target, why := MakeTarget(r.file, targets...)
		if target == "" || p.Planned(kind) {
			continue
		}
		if lacksEngine := p.OnHost() && containsAny(recipeOf(r.file, target), "docker", "podman"); !lacksEngine {
			p.Run(kind, why, r.program, target)
		}
	}
}
