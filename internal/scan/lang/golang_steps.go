package lang

import (
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// planGo plans each module by itself: ./... does not reach into another.
func planGo(p *steps.Part) {
	why, required := p.Requires("go")
	if !required {
		return
	}
	if !p.Has("go.mod") {
		planGoWithoutModule(p, why)
		return
	}
	if p.Text("go.mod").Contains("require") && !p.Exists("vendor/modules.txt") {
		download := p.Step(need.Deps, why, "go", "mod", "download")
		download.Inputs = []string{"go.mod"}
		p.Add(p.Locking(download, "go.sum"))
	}
	if !holdsGo(p.Folder) {
		return
	}
	if !steps.PlanDocumentedTask(p, "go build", "go install .", "go run") {
		p.Run(need.Build, why, append([]string{"go", "build"}, ownPackages(p)...)...)
	}
	p.Run(need.Test, why, "go", "test", "./...")
	if main := p.First("main.go"); main != "" {
		p.Run(need.Launch, p.Because(main, "the program"), "go", "run", ".")
	}
}

// foreignImport matches an import path that starts with a host's name, as no standard package's does.
var foreignImport = document.Regex(`^[ \t]*(?:import[ \t(]*)?(?:[\w.]+[ \t]+)?"[\w-]+\.[\w.-]+/[^"\n]*"[ \t)]*(?://.*)?$`)

// planGoWithoutModule builds a package from before modules, if the standard library is all that it needs. Go no longer fetches more for one.
func planGoWithoutModule(p *steps.Part, why need.Evidence) {
	const most = 100
	sources := slices.DeleteFunc(p.WithExtension(".go"), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if p.Parent != nil || p.Workspace || len(sources) > most || !slices.ContainsFunc(sources, func(name string) bool { return isAlwaysCompiled(p, name) }) {
		return
	}
	if !slices.ContainsFunc(sources, func(name string) bool { return len(p.SourceFile(name).Matches(foreignImport, 1)) > 0 }) {
		p.Add(p.Step(need.Build, why, "go", "build", ".").WithEnv("GO111MODULE=off"))
	}
}

var exampleName = document.Regex(`(?i)^(?:examples?|samples?|demos?)(?:[_-]|$)|[_-](?:examples|samples|demos)$`)

func isHiddenFromGo(p *steps.Part, folder string) bool {
	return strings.HasPrefix(folder, "_") || strings.HasPrefix(folder, ".") || p.Exists(folder+"/go.mod")
}

// ownPackages returns patterns for a module's packages without its examples, which are often loose files with imports of their own.
// Go has no pattern that leaves a folder out.
func ownPackages(p *steps.Part) []string {
	const most = 12
	all := []string{"./..."}
	_, folders := p.List(".")
	if !slices.ContainsFunc(folders, func(name string) bool { return exampleName().MatchString(name) && !isHiddenFromGo(p, name) }) {
		return all
	}
	var patterns []string
	if slices.ContainsFunc(p.WithExtension(".go"), func(name string) bool { return isAlwaysCompiled(p, name) }) {
		patterns = append(patterns, ".")
	}
	for _, d := range p.Folders() {
		if holdsGo(d) && !isHiddenFromGo(p, d.Name) && !exampleName().MatchString(d.Name) {
			patterns = append(patterns, "./"+d.Name+"/...")
		}
	}
	if len(patterns) == 0 || len(patterns) > most {
		return all
	}
	return patterns
}

// isAlwaysCompiled matters since go refuses a folder that is named outright and has nothing to compile.
func isAlwaysCompiled(p *steps.Part, name string) bool {
	return !strings.HasSuffix(name, "_test.go") && !p.SourceFile(name).Contains("//go:build")
}

// holdsGo tells a program from a module that only pins tools or a site's theme.
func holdsGo(top *project.Folder) bool {
	for d := range top.Tree() {
		if len(d.WithExtension(".go")) > 0 {
			return true
		}
	}
	return false
}
