package lang

import (
	"cmp"
	"math"
	"slices"

	"prereq/internal/document"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/cbuild/autoconf"
	"prereq/internal/scan/cbuild/makefile"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// buildReader reads one build system.
type buildReader struct {
	system BuildSystem
	// tool is recommended where the project is built another way.
	tool  string
	files []string
	// command finds the line by which a guide tells its reader to use the system.
	command document.Pattern
	// read returns nothing for a file that turns out to build no C or C++.
	read func(d *project.Folder, file string) []cbuild.Want
}

var (
	mesonCommand     = document.Regex(`\bmeson (setup|\S*build|\.|-)`)
	cmakeCommand     = document.Regex(`\bcmake (-[^-]|--preset|\.|"?\$)`)
	configureCommand = document.Regex(`/configure\b|autogen\.sh|\bautoreconf\b|\./bootstrap\b`)
	qmakeCommand     = document.Regex(`(^|[$&;\x60] ?)qmake`)
	sconsCommand     = document.Regex(`(^|[$&;\x60] ?)scons\b`)
	wafCommand       = document.Regex(`\bwaf (configure|build)`)
	phpizeCommand    = document.Regex(`\bphpize\b`)
	makeCommand      = document.Regex(`^([$%] )?make( -j\S*| all)?( +[&#].*)?$|\x60make\x60`)
)

// buildReaders are in the order of choice where a project has several systems and its guides name none.
func buildReaders() []buildReader {
	return []buildReader{
		{Phpize, "phpize", []string{"config.m4"}, phpizeCommand, readPhpize},
		{Meson, "meson", []string{"meson.build"}, mesonCommand, readMeson},
		{CMake, "cmake", []string{"CMakeLists.txt"}, cmakeCommand, readCMake},
		{Autotools, "autoconf", []string{"configure.ac", "configure.in"}, configureCommand, readAutotools},
		{QMake, "qmake", []string{"*.pro"}, qmakeCommand, readQMake},
		{SCons, "scons", []string{"SConstruct", "Sconstruct", "sconstruct"}, sconsCommand, readSCons},
		{Waf, "", []string{"wscript"}, wafCommand, readWaf},
		{Configure, "", []string{"configure"}, configureCommand, readConfigure},
		{Make, "make", makefile.Names, makeCommand, readPlainMake},
	}
}

// buildRoute is a build system that a folder has.
type buildRoute struct {
	buildReader
	file string
}

// buildRoutes returns a folder's build systems, the one that its guides name first at the front.
func buildRoutes(d *project.Folder) (routes []buildRoute) {
	for _, reader := range buildReaders() {
		file := d.First(reader.files...)
		if reader.system == QMake {
			file = qmakeProject(d)
		}
		if file != "" {
			routes = append(routes, buildRoute{reader, file})
		}
	}
	if len(routes) < 2 {
		return routes
	}
	rank := map[BuildSystem]int{}
	for _, route := range routes {
		rank[route.system] = rankOf(d, route)
	}
	slices.SortStableFunc(routes, func(a, b buildRoute) int { return cmp.Compare(rank[a.system], rank[b.system]) })
	return routes
}

// rankOf is how far into the guides a route's command stands.
func rankOf(d *project.Folder, route buildRoute) int {
	position := 0
	for _, line := range steps.LinuxLines(d) {
		if position++; route.command().MatchString(line) {
			return position
		}
	}
	// Beside a script that starts the Autotools, CMake is mostly there for Windows.
	isKeptUp := route.system == Autotools && d.Has(autoconf.BootstrapScripts...)
	if route.system == Meson || route.system == Phpize || isKeptUp {
		return math.MaxInt - 1
	}
	return math.MaxInt
}
