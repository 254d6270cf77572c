// Package steps works out the commands that lead from a clone to a working checkout. It runs nothing.
//
// It is called when the needs are known. A family of tools plans steps for a folder only where the scan requires that tool
// there, so that a step can run with what prereq installs, and a side project gets none.
package steps

import (
	"slices"
	"strings"

	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// Reader gives the report its steps.
func Reader() project.Reader {
	return project.Reader{Read: func(root *project.Folder) { root.PlanSteps(plan) }}
}

// families are in the order of their steps. JavaScript is installed late, since its packages may lie among another language's.
func families() []func(*part) {
	return []func(*part){
		planSubmodules, planLFS, planSettings,
		planC, planGo, planRust, planPython, planRuby, planPHP, planMaven, planGradle, planDotnet, planElixir, planZig, planDart, planOthers,
		planJavaScript, planTasks, planMigrations,
	}
}

// part is a folder with its steps so far.
type part struct {
	project.Part
	// steps are the folder's own, and whole is what all folders share.
	steps *[]need.Step
	whole *wholePlan
}

// wholePlan answers questions about all steps so far without going through them.
type wholePlan struct {
	kinds map[need.StepKind]bool
	// copies holds the samples that are copied, and the files that they become.
	copies map[string]bool
}

func plan(folders []project.Part) []need.Step {
	var steps []need.Step
	own, whole := make([][]need.Step, len(folders)), &wholePlan{map[need.StepKind]bool{}, map[string]bool{}}
	for _, family := range families() {
		for i, folder := range folders {
			first := len(own[i])
			family(&part{folder, &own[i], whole})
			if folder.Above {
				own[i] = append(own[i][:first], imposed(folder, own[i][first:])...)
			}
			for _, step := range own[i][first:] {
				steps, whole.kinds[step.Kind] = append(steps, step), true
			}
		}
	}
	// Programs in other languages embed the bundles.
	bundles := slices.DeleteFunc(slices.Clone(steps), func(step need.Step) bool { return !buildsBundle(step) })
	steps = append(bundles, slices.DeleteFunc(steps, buildsBundle)...)
	need.SortSteps(steps)
	return limited(steps)
}

func buildsBundle(step need.Step) bool {
	return step.Kind == need.Build && nodeLocks[step.Argv[0]] != nil
}

// imposed keeps, of a folder above the one that was asked about, what the projects below it cannot do without.
func imposed(folder project.Part, steps []need.Step) []need.Step {
	return slices.DeleteFunc(steps, func(step need.Step) bool {
		switch step.Kind {
		case need.Submodules, need.LFS:
			return false
		case need.EnvFile, need.Deps:
			return !folder.Workspace
		}
		return true
	})
}

// limited keeps a repository of a thousand projects from flooding the plan. Only steps that setup would merely name are dropped.
func limited(steps []need.Step) []need.Step {
	const mostNamed = 5
	count := map[need.StepKind]int{}
	return slices.DeleteFunc(steps, func(step need.Step) bool {
		count[step.Kind]++
		return !step.Kind.RunBySetup(true) && count[step.Kind] > mostNamed
	})
}

// step returns a step in this folder, which is yet to be added.
func (p *part) step(kind need.StepKind, why need.Evidence, argv ...string) need.Step {
	return need.NewStep(kind, p.Path, why, argv...)
}

func (p *part) add(steps ...need.Step) { *p.steps = append(*p.steps, steps...) }

// run adds a step that is no more than its command.
func (p *part) run(kind need.StepKind, why need.Evidence, argv ...string) {
	p.add(p.step(kind, why, argv...))
}

// withFallback adds the steps that first plans, with those of other, which may be nil, as their fallback.
func (p *part) withFallback(first, other func(*part)) {
	start := len(*p.steps)
	first(p)
	if other == nil {
		return
	}
	fallback := &need.Fallback{}
	other(&part{p.Part, &fallback.Steps, p.whole})
	for i := start; i < len(*p.steps); i++ {
		(*p.steps)[i].Fallback = fallback
	}
}

// planned reports whether this folder has a step of a kind already.
func (p *part) planned(kind need.StepKind) bool {
	return slices.ContainsFunc(*p.steps, func(step need.Step) bool { return step.Kind == kind && step.Dir == p.Path })
}

// plannedAnywhere is planned for the whole project.
func (p *part) plannedAnywhere(kind need.StepKind) bool {
	return p.whole.kinds[kind] || p.planned(kind)
}

// because is the evidence that a file here gives.
func (p *part) because(file, why string) need.Evidence {
	return need.Evidence{Place: p.At(file), Why: why}
}

// firstRequired returns the first of some tools that the folder requires, or "".
func (p *part) firstRequired(ids ...string) (string, need.Evidence) {
	for _, id := range ids {
		if why, required := p.Requires(id); required {
			return id, why
		}
	}
	return "", need.Evidence{}
}

// kept returns the first of the files that the project keeps in its repository, or "". One that git ignores was made here.
func (p *part) kept(names ...string) string {
	for _, name := range names {
		if p.Has(name) && !p.Ignored(name) {
			return name
		}
	}
	return ""
}

// locking makes a lock file an input where the project keeps one. Where it keeps none, the step must not leave one for git to see.
func (p *part) locking(step need.Step, lock string) need.Step {
	switch {
	case p.kept(lock) != "":
		step.Inputs = append(slices.Clone(step.Inputs), lock)
	case !p.Ignored(lock):
		step.Litter = []string{lock}
	}
	return step
}

// below returns the paths, from this folder, of the files of a name in it and in its members.
func (p *part) below(name string) []string {
	const most = 500
	var paths []string
	for d := range p.Tree() {
		belongs := d == p.Folder || d.Role == project.Member
		if belongs && d.Has(name) && len(paths) < most {
			paths = append(paths, p.relative(d.File(name)))
		}
	}
	return paths
}

// relative turns a path from the root, in or below this folder, into one from this folder.
func (p *part) relative(name string) string { return name[len(p.File("")):] }

// isMemberOf reports whether a folder above holds one of the files, and so installs and builds this one along with itself.
func (p *part) isMemberOf(manifests ...string) bool {
	return p.Role == project.Member && p.Parent.Nearest(manifests...) != nil
}

// isBuiltAbove is isMemberOf, but for the member that was asked about, which is built by itself.
func (p *part) isBuiltAbove(manifests ...string) bool {
	return p.isMemberOf(manifests...) && !p.AskedAbout
}

// asProgram returns a file's name as a command that runs it.
func asProgram(name string) string {
	if strings.Contains(name, "/") {
		return asArgument(name)
	}
	return "./" + name
}

// asArgument keeps a file's name from being read as an option.
func asArgument(name string) string {
	if name != "" && name[0] == '-' {
		return "./" + name
	}
	return name
}
