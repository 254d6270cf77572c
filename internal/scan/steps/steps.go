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

// Planner adds one family's steps for a folder.
type Planner func(*Part)

// Reader gives the report its steps: those of each language, between those that any project may have.
func Reader(languages []Planner) project.Reader {
	families := slices.Concat([]Planner{planSubmodules, planLFS, planSettings}, languages, []Planner{planTasks, planMigrations, planApplication, planCompanions})
	return project.Reader{Read: func(root *project.Folder) {
		root.PlanSteps(func(folders []project.Part) []need.Step { return plan(families, folders) })
	}}
}

// Part is a folder with its steps so far.
type Part struct {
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

func plan(families []Planner, folders []project.Part) []need.Step {
	// A later family may change a step, so these are places in own.
	var order [][2]int
	own, whole := make([][]need.Step, len(folders)), &wholePlan{map[need.StepKind]bool{}, map[string]bool{}}
	for _, family := range families {
		for i, folder := range folders {
			first := len(own[i])
			family(&Part{folder, &own[i], whole})
			if folder.Above {
				own[i] = append(own[i][:first], imposed(folder, own[i][first:])...)
			}
			for j := first; j < len(own[i]); j++ {
				order, whole.kinds[own[i][j].Kind] = append(order, [2]int{i, j}), true
			}
		}
	}
	var steps []need.Step
	for _, at := range order {
		steps = append(steps, own[at[0]][at[1]])
	}
	// Where nothing compiles, the rest is worth having without a submodule. One that no guide asks for may be only for packagers.
	loadsTests := slices.ContainsFunc(steps, func(step need.Step) bool { return step.Proves == need.TestsLoad })
	if i := slices.IndexFunc(steps, func(step need.Step) bool { return step.Kind == need.Submodules }); i >= 0 {
		steps[i].BlocksNothing = loadsTests && !whole.kinds[need.Build]
		steps[i].Optional = steps[i].Optional && steps[i].BlocksNothing
	}
	// Programs in other languages embed the bundles.
	bundles := slices.DeleteFunc(slices.Clone(steps), func(step need.Step) bool { return !buildsBundle(step) })
	steps = append(bundles, slices.DeleteFunc(steps, buildsBundle)...)
	need.SortSteps(steps)
	return limited(steps)
}

func buildsBundle(step need.Step) bool { return step.Bundles }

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

// Step returns a step in this folder, which is yet to be added.
func (p *Part) Step(kind need.StepKind, why need.Evidence, argv ...string) need.Step {
	return need.NewStep(kind, p.Path, why, argv...)
}

// Add adds steps as they are.
func (p *Part) Add(steps ...need.Step) { *p.steps = append(*p.steps, steps...) }

// Run adds a step that is no more than its command.
func (p *Part) Run(kind need.StepKind, why need.Evidence, argv ...string) {
	p.Add(p.Step(kind, why, argv...))
}

// Fallback returns the steps that plan, which may be nil, would add. It is nil without any.
// why is "" for a fallback that the plan is to show.
func (p *Part) Fallback(plan func(*Part), why string) *need.Fallback {
	fallback := &need.Fallback{Why: why}
	if plan != nil {
		plan(&Part{p.Part, &fallback.Steps, p.whole})
	}
	if len(fallback.Steps) == 0 {
		return nil
	}
	return fallback
}

// WithFallbacks adds the steps that first plans, with some fallbacks in the order to try them. It leaves out the nil ones, and repeats.
func (p *Part) WithFallbacks(first func(*Part), fallbacks ...*need.Fallback) {
	start := len(*p.steps)
	first(p)
	own := (*p.steps)[start:]
	var head *need.Fallback
	seen, last := map[string]bool{(&need.Fallback{Steps: own}).Key(): true}, &head
	for _, f := range fallbacks {
		if f != nil && !seen[f.Key()] {
			seen[f.Key()], *last, last = true, f, &f.Next
		}
	}
	for i := range own {
		own[i].Fallback = head
	}
}

// Planned reports whether this folder has a step of a kind already.
func (p *Part) Planned(kind need.StepKind) bool {
	return slices.ContainsFunc(*p.steps, func(step need.Step) bool { return step.Kind == kind && step.Dir == p.Path })
}

// plannedAnywhere is planned for the whole project.
func (p *Part) plannedAnywhere(kind need.StepKind) bool {
	return p.whole.kinds[kind] || p.Planned(kind)
}

// Because is the evidence that a file here gives.
func (p *Part) Because(file, why string) need.Evidence {
	return need.Evidence{Place: p.At(file), Why: why}
}

// FirstRequired returns the first of some tools that the folder requires, or "".
func (p *Part) FirstRequired(ids ...string) (string, need.Evidence) {
	for _, id := range ids {
		if why, required := p.Requires(id); required {
			return id, why
		}
	}
	return "", need.Evidence{}
}

// Kept returns the first of the files that the project keeps in its repository, or "". One that git ignores was made here.
func (p *Part) Kept(names ...string) string {
	for _, name := range names {
		if p.Has(name) && !p.Ignored(name) {
			return name
		}
	}
	return ""
}

// Locking makes a lock file an input where the project keeps one. Where it keeps none, the step must not leave one for git to see.
func (p *Part) Locking(step need.Step, lock string) need.Step {
	switch {
	case p.Kept(lock) != "":
		step.Inputs = append(slices.Clone(step.Inputs), lock)
	case !p.Ignored(lock):
		step.Litter = []string{lock}
	}
	return step
}

// Below returns the paths, from this folder, of the files of a name in it and in its members.
func (p *Part) Below(name string) []string {
	const most = 500
	var paths []string
	for d := range p.Tree() {
		belongs := d == p.Folder || d.Role == project.Member
		if belongs && d.Has(name) && len(paths) < most {
			paths = append(paths, p.Relative(d.File(name)))
		}
	}
	return paths
}

// Relative turns a path from the root, in or below this folder, into one from this folder.
func (p *Part) Relative(name string) string { return name[len(p.File("")):] }

// IsMemberOf reports whether a folder above holds one of the files, and so installs and builds this one along with itself.
func (p *Part) IsMemberOf(manifests ...string) bool {
	return p.Role == project.Member && p.Parent.Nearest(manifests...) != nil
}

// IsBuiltAbove is isMemberOf, but for the member that was asked about, which is built by itself.
func (p *Part) IsBuiltAbove(manifests ...string) bool {
	return p.IsMemberOf(manifests...) && !p.AskedAbout
}

// AsProgram returns a file's name as a command that runs it.
func AsProgram(name string) string {
	if strings.Contains(name, "/") {
		return AsArgument(name)
	}
	return "./" + name
}

// AsArgument keeps a file's name from being read as an option.
func AsArgument(name string) string {
	if name != "" && name[0] == '-' {
		return "./" + name
	}
	return name
}

// Adjusting changes each step that plan adds.
func (p *Part) Adjusting(plan func(), adjust func(*need.Step)) {
	first := len(*p.steps)
	plan()
	for i := first; i < len(*p.steps); i++ {
		adjust(&(*p.steps)[i])
	}
}
