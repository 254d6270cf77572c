package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"golang.org/x/mod/module"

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
	test := p.Step(need.Test, why, "go", "test", "./...")
	p.Add(compilingOnly(test, "-exec=true"), test)
	if main := mainFile(p.Folder); main != "" {
		p.Run(need.Launch, p.Because(main, "the program"), "go", "run", ".")
	} else if main := p.First("cmd/server/main.go", "cmd/api/main.go", "cmd/web/main.go", "cmd/app/main.go", "cmd/main.go", "app/main.go", onlyProgram(p)); main != "" {
		p.Run(need.Launch, p.Because(main, "the program"), "go", "run", "./"+path.Dir(main))
	}
}

var helperProgram = document.Regex(`lint|check|migrat|seed|worker|client|ctl\z|(?:\A|[_-])(?:gen|generate|cli|tools?|reset)(?:[_-]|\z)`)

// onlyProgram returns the file of a module's one program under cmd or bin that is no helper of another, or "".
func onlyProgram(p *steps.Part) string {
	programs := slices.DeleteFunc(slices.Concat(p.Sub("cmd").Folders(), p.Sub("bin").Folders()), func(d *project.Folder) bool { return mainFile(d) == "" })
	if len(programs) > 1 {
		programs = slices.DeleteFunc(programs, func(d *project.Folder) bool { return helperProgram().MatchString(d.Name) })
	}
	if len(programs) != 1 {
		return ""
	}
	// A target knows the program's arguments.
	if target, _ := steps.MakeTarget(p.Makefile(), steps.LaunchTargets...); target != "" {
		return ""
	}
	return p.Relative(programs[0].File(mainFile(programs[0])))
}

// mainFile returns main.go, or the file that has main in a folder of few files, or "".
func mainFile(d *project.Folder) string {
	const most = 4
	if d.Has("main.go") {
		return "main.go"
	} else if files := d.WithExtension(".go"); len(files) <= most {
		for _, name := range files {
			if source := d.SourceFile(name); source.Contains("\nfunc main()") && !source.Contains("go:build") {
				return name
			}
		}
	}
	return ""
}

// foreignImport matches an import path that starts with a host's name, as no standard package's does.
var foreignImport = document.Regex(`^[ \t]*(?:import[ \t(]*)?(?:[\w.]+[ \t]+)?"[\w-]+\.[\w.-]+/[^"\n]*"[ \t)]*(?://.*)?$`)

// inGOPATH runs go with its arguments in a link to the checkout under the import path $0. That GOPATH is prereq's own.
const inGOPATH = `export GO111MODULE=off GOPATH="${XDG_CACHE_HOME:-$HOME/.cache}/prereq/gopath/$(pwd -P | cksum | cut -d' ' -f1)"; ` +
	`mkdir -p "$GOPATH/src/${0%/*}" && ln -sfn "$PWD" "$GOPATH/src/$0" && cd "$GOPATH/src/$0" && go "$@"`

// planGoWithoutModule builds a package from before modules. Go no longer fetches dependencies for one, so they have to be in vendor.
func planGoWithoutModule(p *steps.Part, why need.Evidence) {
	const most = 100
	sources := slices.DeleteFunc(p.WithExtension(".go"), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if p.Parent != nil || p.Workspace || len(sources) > most || !slices.ContainsFunc(sources, func(name string) bool { return isAlwaysCompiled(p, name) }) {
		return
	}
	var imports []string
	for _, name := range sources {
		for _, match := range p.SourceFile(name).FindAll(foreignImport) {
			imports = append(imports, strings.Split(match.Groups[0], `"`)[1])
		}
	}
	if len(imports) == 0 {
		p.Add(p.Step(need.Build, why, "go", "build", ".").WithEnv("GO111MODULE=off"))
		return
	}
	own := cmp.Or(p.Text("Godeps/Godeps.json").Capture(godepsPath).Body, p.YAML("glide.yaml").Get("package").Scalar())
	for _, name := range imports {
		if parts := strings.Split(name, "/"); len(parts) > 3 && !p.Exists("vendor/"+name) && p.Exists(strings.Join(parts[3:], "/")) {
			own = cmp.Or(own, strings.Join(parts[:3], "/"))
		}
	}
	if module.CheckImportPath(own) != nil || !strings.Contains(own, "/") {
		own = "project/main"
	}
	p.Run(need.Build, why, "sh", "-c", inGOPATH, own, "build", ".")
	p.Run(need.Test, why, "sh", "-c", inGOPATH, own, "test", "./...")
}

var godepsPath = document.Regex(`"ImportPath": *"([^"]+)"`)

var exampleName = document.Regex(`(?i)^(?:examples?|samples?|demos?)(?:[\d_-]|$)|[_-](?:examples|samples|demos)$`)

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
