package lang

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/project"
	"prereq/internal/version"
)

// BuildSystem is one way to build C and C++.
type BuildSystem string

// The build systems.
const (
	Meson     BuildSystem = "meson"
	CMake     BuildSystem = "cmake"
	Autotools BuildSystem = "autotools"
	QMake     BuildSystem = "qmake"
	SCons     BuildSystem = "scons"
	Waf       BuildSystem = "waf"
	// Phpize builds an extension of PHP.
	Phpize BuildSystem = "phpize"
	// Configure is a configure script that was written by hand.
	Configure BuildSystem = "configure"
	Make      BuildSystem = "make"
	// Loose is code with none of these where its build would be expected.
	Loose BuildSystem = "loose"
)

// CBuild is how a folder's C or C++ code is built.
type CBuild struct {
	System BuildSystem
	// File is the build's main file, relative to the folder.
	File string
	// Supplier is "vcpkg" or "conan" where that brings the libraries.
	Supplier string
	// Qt is the major version that a qmake project is built with.
	Qt string
	// Unsettled holds the ids that a build asks for in code that was not followed, so that they may well be required.
	Unsettled []string
	// Others are the folder's other build systems, in the order of choice. Their files have not been read.
	Others []CBuild
}

// CBuildOf returns the build that was chosen for a folder, for the readers that run after CBuilds.
func CBuildOf(d *project.Folder) (CBuild, bool) {
	build := *project.PerFolder[CBuild](d)
	return build, build.System != ""
}

// CBuilds reads the builds of C and C++.
func CBuilds() project.Reader {
	var markers []string
	for _, reader := range buildReaders() {
		markers = append(markers, reader.files...)
	}
	return project.Reader{Markers: markers, Read: readCBuild}
}

var foreignSystemFolders = project.Words(`windows win32 android ios macos`)

func readCBuild(d *project.Folder) {
	for above := d; above != nil; above = above.Parent {
		if above.Is(project.CProject) || foreignSystemFolders.Has(above.Name) {
			return
		}
	}
	solver, routes := buildSolver(d), buildRoutes(d)
	if solver.Exhausted() || len(routes) == 0 {
		return
	}
	// A configure script may be kept apart from the code, and be run from the folder above.
	if routes[0].system == Configure && !holdsCCode(d) && d.Parent != nil {
		routes[0].file = d.Name + "/" + routes[0].file
		d, routes = d.Parent, routes[:1]
	}
	for i, route := range routes {
		if wants := route.read(d, route.file); len(wants) > 0 {
			recordBuild(d, route, wants)
			recordOtherRoutes(d, routes[i+1:])
			break
		}
	}
	for at, message := range solver.Faults() {
		d.Warn(at, "%s", message)
	}
	if clear(solver.Faults()); solver.Exhausted() {
		d.Warn(d.At(routes[0].file), "the build files take too long to follow: some needs may be missing")
		d.PartlyRead(routes[0].file)
	}
}

func recordOtherRoutes(d *project.Folder, routes []buildRoute) {
	build := project.PerFolder[CBuild](d)
	for _, route := range routes {
		build.Others = append(build.Others, CBuild{System: route.system, File: route.file})
		if route.tool != "" {
			d.Recommend(route.tool, d.At(route.file), "another way to build")
		}
	}
}

// pythonBuildTools are what pip fetches for a build backend that needs them.
var pythonBuildTools = project.Words(`cmake meson ninja make`)

func recordBuild(d *project.Folder, route buildRoute, wants []cbuild.Want) {
	backend := d.TOML("pyproject.toml").Get("build-system", "build-backend").Scalar()
	byPip := backend == "mesonpy" || backend == "scikit_build_core.build"
	builtByCargo := d.Is("rust") && !d.Documents("cmake", "meson", "./configure")
	// R compiles a package by itself, so its CMakeLists.txt is for an editor.
	alternative := d.Is("go") || d.Is("r") || builtByCargo
	d.Service(project.CProject)
	if byPip && !d.Is("python") {
		d.Require("python", d.At("pyproject.toml"), "Python extension")
		d.Require("pip", d.At("pyproject.toml"), "builds the extension")
	}
	build := project.PerFolder[CBuild](d)
	build.System, build.File = route.system, route.file
	wants, build.Supplier = withSupplier(d, wants)
	for _, want := range wants {
		fetchedByPip := byPip && pythonBuildTools.Has(want.ID) && !guideCalls(d, want.ID)
		recordWant(d, want, want.Required && !alternative && !fetchedByPip)
		if isEstimate := route.system == SCons || route.system == Waf; isEstimate && !want.Required {
			build.Unsettled = append(build.Unsettled, want.ID)
		}
	}
	if route.system == QMake && slices.ContainsFunc(wants, func(want cbuild.Want) bool { return strings.HasPrefix(want.ID, "lib:qt") }) {
		build.Qt = qtMajorOf(wants)
	}
	for _, file := range buildSolver(d).TakePartlyRead() {
		d.Root().PartlyRead(file)
	}
}

// guideCalls reports whether the set-up guide runs a build tool itself, and not only by way of pip.
func guideCalls(d *project.Folder, tool string) bool {
	_, found := d.SetupCalls(tool+" -", tool+" .")
	return found
}

// recordWant leaves out what the catalog lacks, unless it is required.
func recordWant(d *project.Folder, want cbuild.Want, required bool) {
	if want.Unlisted && !required {
		return
	}
	f := d.Need(project.LevelIf(required), want.ID, want.At, want.Why)
	if want.Exact != "" {
		f.Exactly(need.Lookup{Kind: need.Executable, Name: want.Exact})
	}
	if _, err := version.ParseRange(version.Pessimistic, want.Range); err == nil {
		f.Binding(version.Pessimistic, document.Text{At: want.At, Body: want.Range})
	}
}
