package lang

import (
	"slices"
	"strings"

	"prereq/internal/need"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// Ecosystem is all that the scan knows of one language.
type Ecosystem struct {
	Name need.Ecosystem
	// Manifests say which folders are its projects, and what they need. They may rely on those of the ecosystems before.
	Manifests []project.Reader
	// Native readers find what gets compiled, and against what. They run after all manifests have been read.
	Native []project.Reader
	Steps  steps.Planner
	// Makes is what its builds have to leave, if that can be told.
	Makes func(*steps.Part) need.Artifact
}

// ecosystems are in the order of their needs and their steps. JavaScript comes last, since its packages may lie among another language's.
func ecosystems() []Ecosystem {
	of := func(readers ...project.Reader) []project.Reader { return readers }
	return []Ecosystem{
		{Name: "c", Native: of(CBuilds()), Steps: planC, Makes: binariesIfSources},
		{Name: "go", Manifests: of(GoModules()), Native: of(CgoPackages()), Steps: planGo, Makes: always(need.Packages)},
		{Name: "rust", Manifests: of(RustCrates()), Native: of(NativeCrates(), CargoLinkers()), Steps: planRust, Makes: always(need.Binaries)},
		{Name: need.Maven, Manifests: of(MavenProjects()), Steps: planMaven, Makes: classesIfSources},
		{Name: "gradle", Manifests: of(GradleProjects(), AndroidBuilds()), Steps: planGradle, Makes: classesIfSources},
		{Name: "dotnet", Manifests: of(DotnetProjects()), Steps: planDotnet, Makes: always(need.Binaries)},
		{Name: "ruby", Manifests: of(RubyProjects()), Native: of(NativeGems()), Steps: planRuby},
		{Name: "php", Manifests: of(ComposerProjects()), Steps: planPHP},
		{Name: "elixir", Manifests: of(MixProjects()), Native: of(NativeHexPackages()), Steps: planElixir},
		{Name: "dart", Manifests: of(DartPackages()), Steps: planDart},
		{Name: "zig", Manifests: of(SwiftPackages(), HaskellPackages(), ZigPackages()), Steps: planZig},
		{Name: "others", Manifests: of(OtherLanguages(), HugoSites()), Steps: planOthers, Makes: classesOfAnt},
		{Name: need.Python, Manifests: of(PythonProjects(), PlatformIOProjects()), Native: of(NativePython()), Steps: planPython},
		{Name: "node", Manifests: of(NodePackages(), LockedVersions()), Native: of(NodeAddons()), Steps: planJavaScript},
	}
}

// All returns the readers and the planners of every ecosystem, in order.
func All() (readers []project.Reader, planners []steps.Planner) {
	var native []project.Reader
	for _, e := range ecosystems() {
		readers, native, planners = append(readers, e.Manifests...), append(native, e.Native...), append(planners, e.plan)
	}
	readers = slices.Concat(readers, native, []project.Reader{LoosePython(), LooseC()})
	for i := range readers {
		readers[i].ReadsManifests = true
	}
	return readers, planners
}

// plan marks a folder's steps and their fallbacks as the ecosystem's, and each build with what it has to leave.
func (e Ecosystem) plan(p *steps.Part) {
	if p.IsPlain() {
		return
	}
	p.Adjusting(func() { e.Steps(p) }, func(step *need.Step) {
		if step.Ecosystem = e.Name; e.Makes != nil && step.Compiles() {
			step.Makes = e.Makes(p)
		}
		for f := step.Fallback; f != nil; f = f.Next {
			for i := range f.Steps {
				if f.Steps[i].Ecosystem = e.Name; step.Makes != "" && f.Steps[i].Compiles() {
					f.Steps[i].Makes = step.Makes
				}
			}
		}
	})
}

// compilingOnly returns the proof that a step's tests compile. The option keeps them from running.
func compilingOnly(test need.Step, option string) need.Step {
	step := test.Running(slices.Insert(slices.Clone(test.Argv), 2, option)...)
	step.Kind, step.Role, step.Proves, step.OnlyWithTests = need.Prove, need.Collect, need.TestsLoad, true
	return step
}

func always(artifact need.Artifact) func(*steps.Part) need.Artifact {
	return func(*steps.Part) need.Artifact { return artifact }
}

// holdsSources looks outside the side folders, since a library of headers alone builds only its tests, if anything.
func holdsSources(p *steps.Part, extensions ...string) bool {
	for d := range p.Tree() {
		if d.InSideFolder() == p.InSideFolder() && len(d.WithExtension(extensions...)) > 0 {
			return true
		}
	}
	return false
}

func binariesIfSources(p *steps.Part) need.Artifact {
	if holdsSources(p, cSources...) || !holdsSources(p, ".h", ".hpp", ".hh") && hasAnyCSource(p) {
		return need.Binaries
	}
	return ""
}

var cSources = []string{".c", ".cc", ".cpp", ".cxx", ".C", ".f90", ".f", ".vala", ".m"}

func hasAnyCSource(p *steps.Part) bool {
	for d := range p.Root().Tree() {
		if len(d.WithExtension(cSources...)) > 0 {
			return true
		}
	}
	return false
}

func classesIfSources(p *steps.Part) need.Artifact {
	for d := range p.Tree() {
		if strings.Contains(d.Path+"/", "src/main/") && len(d.WithExtension(".java", ".kt", ".scala", ".groovy")) > 0 {
			return need.Classes
		}
	}
	return ""
}

func classesOfAnt(p *steps.Part) need.Artifact {
	if _, required := p.Requires("ant"); required {
		return need.Classes
	}
	return ""
}
