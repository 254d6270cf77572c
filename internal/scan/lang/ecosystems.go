package lang

import (
	"slices"

	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// Ecosystem is all that the scan knows of one language.
type Ecosystem struct {
	// Manifests say which folders are its projects, and what they need. They may rely on those of the ecosystems before.
	Manifests []project.Reader
	// Native readers find what gets compiled, and against what. They run after all manifests have been read.
	Native []project.Reader
	Steps  steps.Planner
}

// ecosystems are in the order of their needs and their steps. JavaScript comes last, since its packages may lie among another language's.
func ecosystems() []Ecosystem {
	of := func(readers ...project.Reader) []project.Reader { return readers }
	return []Ecosystem{
		{Native: of(CBuilds()), Steps: planC},
		{of(GoModules()), of(CgoPackages()), planGo},
		{of(RustCrates()), of(NativeCrates(), CargoLinkers()), planRust},
		{Manifests: of(MavenProjects()), Steps: planMaven},
		{Manifests: of(GradleProjects(), AndroidBuilds()), Steps: planGradle},
		{Manifests: of(DotnetProjects()), Steps: planDotnet},
		{of(RubyProjects()), of(NativeGems()), planRuby},
		{Manifests: of(ComposerProjects()), Steps: planPHP},
		{of(MixProjects()), of(NativeHexPackages()), planElixir},
		{Manifests: of(DartPackages()), Steps: planDart},
		{Manifests: of(SwiftPackages(), HaskellPackages(), ZigPackages()), Steps: planZig},
		{Manifests: of(OtherLanguages(), HugoSites()), Steps: planOthers},
		{of(PythonProjects(), PlatformIOProjects()), of(NativePython()), planPython},
		{of(NodePackages(), LockedVersions()), of(NodeAddons()), planJavaScript},
	}
}

// All returns the readers and the planners of every ecosystem, in order.
func All() (readers []project.Reader, planners []steps.Planner) {
	var native []project.Reader
	for _, e := range ecosystems() {
		readers, native, planners = append(readers, e.Manifests...), append(native, e.Native...), append(planners, e.Steps)
	}
	readers = slices.Concat(readers, native)
	for i := range readers {
		readers[i].ReadsManifests = true
	}
	return readers, planners
}
