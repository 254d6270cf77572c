package lang

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/cbuild/autoconf"
	"prereq/internal/scan/cbuild/cmake"
	"prereq/internal/scan/cbuild/makefile"
	"prereq/internal/scan/cbuild/meson"
	"prereq/internal/scan/cbuild/pyscript"
	"prereq/internal/scan/cbuild/qmake"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

var cExtensions = []string{".c", ".cc", ".cpp", ".cxx"}

func holdsCCode(d *project.Folder) bool { return d.HoldsCode(cExtensions...) }

func isCompiler(want cbuild.Want) bool {
	return want.ID == "cc" || want.ID == "cxx" || want.ID == "clang"
}

func runsBuild(tool string, at need.Place) cbuild.Want {
	return cbuild.Tool(tool, at, "runs the build")
}

// withBuilder adds the tool that runs what a build system generates. A file that starts no project gives nothing.
func withBuilder(wants []cbuild.Want, system, builder string, at need.Place) []cbuild.Want {
	if !slices.ContainsFunc(wants, func(want cbuild.Want) bool { return want.ID == system || isCompiler(want) }) {
		return nil
	}
	return slices.Concat([]cbuild.Want{cbuild.Tool(system, at, "configures the build")}, wants, []cbuild.Want{runsBuild(builder, at)})
}

func readMeson(d *project.Folder, file string) []cbuild.Want {
	return withBuilder(meson.Read(buildSolver(d), d.Path), "meson", "ninja", d.At(file))
}

func readCMake(d *project.Folder, file string) []cbuild.Want {
	return withBuilder(cmake.Read(buildSolver(d), d.Path), "cmake", "make", d.At(file))
}

func readAutotools(d *project.Folder, file string) []cbuild.Want {
	solver := buildSolver(d)
	wants := autoconf.Generators(solver, d.File(file))
	for i := range wants {
		// A configure script that is checked in needs none of them.
		wants[i].Required = !d.Has("configure") || d.Ignored("configure") || hasStubConfigure(d)
	}
	return slices.Concat(wants, autoconf.Read(solver, d.File(file)), grammarTools(d), []cbuild.Want{runsBuild("make", d.At(file))})
}

// hasStubConfigure reports whether the configure beside a configure.ac only tells its reader to generate the real one.
func hasStubConfigure(d *project.Folder) bool {
	const shortestGenerated = 2 << 10
	text := d.SourceFile("configure")
	return text.Body != "" && len(text.Body) < shortestGenerated && text.Contains("echo") && callsAutotools().MatchString(text.Body)
}

// grammarTools returns the generators of the grammars whose output is not checked in.
func grammarTools(d *project.Folder) (wants []cbuild.Want) {
	for holder := range d.Tree() {
		for _, name := range holder.WithExtension(".y", ".yy", ".ypp", ".l", ".ll", ".lpp") {
			base := name[:len(name)-len(path.Ext(name))]
			output := holder.First(base+".c", base+".cc", base+".cpp", base+".tab.c")
			checkedIn := output != "" && !holder.Ignored(output)
			if !checkedIn && !holder.InSideFolder() {
				tool := map[byte]string{'y': "bison", 'l': "flex"}[path.Ext(name)[1]]
				wants = append(wants, cbuild.Tool(tool, holder.At(name), "generates a parser"))
			}
		}
	}
	return wants
}

var (
	qmakeStatement = document.Regex(`^\s*(?:(?:TEMPLATE|QT|SOURCES|SUBDIRS)\s*[+*]?=|include\s*\(.*\.pri)`)
	namesQt6       = document.Regex(`(?i)qmake-?(?:qt)?6|qt6-base-dev`)
	namesQt5       = document.Regex(`(?i)qmake-qt5|qt5-qmake|qtbase5-dev|qt5-default`)
)

// qmakeProject returns the .pro file that the guides name, or that gathers the others, or else the longest.
// ProGuard and Prolog use that extension too.
func qmakeProject(d *project.Folder) (file string) {
	const gathers, documented = 1 << 20, 1 << 21
	best := 0
	for _, name := range d.WithExtension(".pro") {
		text := d.SourceFile(name)
		weight := len(text.Body)
		if text.Contains("SUBDIRS") {
			weight += gathers
		}
		if _, isQMake := text.Find(qmakeStatement); !isQMake {
			continue
		}
		if d.Documents(name) {
			weight += documented
		}
		if weight > best {
			file, best = name, weight
		}
	}
	return file
}

// readQMake takes Qt 5, whose qmake has that plain name, unless the guides name Qt 6 alone.
func readQMake(d *project.Folder, file string) []cbuild.Want {
	names := func(qt document.Pattern) bool {
		return slices.ContainsFunc(steps.BuildGuides(d), func(guide document.Text) bool { return qt().MatchString(guide.Body) })
	}
	major := "5"
	if names(namesQt6) && !names(namesQt5) {
		major = "6"
	}
	compiler := cbuild.Tool("cxx", d.At(file), "qmake project")
	wants := withBuilder(append([]cbuild.Want{compiler}, qmake.Read(buildSolver(d), d.File(file), major)...), "qmake", "make", d.At(file))
	if qtMajorOf(wants) == "5" {
		wants[0].Exact = "qmake" // qmake6 would not do
	}
	return wants
}

func qtMajorOf(wants []cbuild.Want) string {
	if slices.ContainsFunc(wants, func(want cbuild.Want) bool { return want.ID == "lib:qt6core" }) {
		return "6"
	}
	return "5"
}

func readSCons(d *project.Folder, file string) []cbuild.Want {
	return append([]cbuild.Want{runsBuild("scons", d.At(file))}, pyscript.Read(buildSolver(d), d.File(file))...)
}

func readWaf(d *project.Folder, file string) []cbuild.Want {
	solver, python := buildSolver(d), runsBuild("python", d.At(file))
	if interpreter := solver.Interpreter(d.File("waf")); interpreter.ID != "" {
		python.Dependency, python.At = interpreter, d.At("waf")
	}
	wants := []cbuild.Want{python}
	// Most projects carry waf, or a script that fetches it.
	if !slices.ContainsFunc(solver.FilesBelow(d.Path), func(name string) bool { return strings.Contains(name, "waf") }) && len(solver.AbsentSubmodules()) == 0 {
		wants = append(wants, cbuild.Want{Dependency: solver.Program("waf"), At: d.At(file), Why: "runs the build", Required: true})
	}
	return append(wants, pyscript.Read(solver, d.File(file))...)
}

// readConfigure passes over a script that Autoconf made, or that only starts another build system, or is another language's.
func readConfigure(d *project.Folder, file string) []cbuild.Want {
	if !holdsCCode(d) || d.IsService() || d.Has("configure.ac", "configure.in") || d.Ignored(file) || d.Parent.Owner() != nil {
		return nil
	}
	script := d.SourceFile(file)
	for buildFile, tool := range map[string]string{"CMakeLists.txt": "cmake", "meson.build": "meson", "wscript": "waf"} {
		if d.Has(buildFile) && script.Contains(tool) {
			return nil
		}
	}
	return withCompiler(d, file, autoconf.ReadScript(buildSolver(d), d.Path, d.File(file)))
}

func readPhpize(d *project.Folder, file string) []cbuild.Want {
	// PHP's own tree builds the extensions in it.
	if !d.Text(file).Contains("PHP_NEW_EXTENSION") || d.Parent.Owner() != nil && d.Parent.Name == "ext" {
		return nil
	}
	wants := []cbuild.Want{runsBuild("phpize", d.At(file)), runsBuild("make", d.At(file)), runsBuild("cc", d.At(file))}
	if d.Text(file).Contains("PHP_REQUIRE_CXX") {
		wants = append(wants, runsBuild("cxx", d.At(file)))
	}
	return wants
}

// readPlainMake takes a Makefile for a C build when it compiles, or when there is C code and no other kind of project.
func readPlainMake(d *project.Folder, file string) []cbuild.Want {
	isGenerated := d.Has("Makefile.am", "Makefile.in") || d.Ignored(file)
	if isGenerated || d.Parent.Owner() != nil || !mayCompileC(d) {
		return nil
	}
	if d.Has("configure") && !d.Has("configure.ac", "configure.in") && !d.IsService() {
		// The Makefile is the second half of that script's route.
		return nil
	}
	solver := buildSolver(d)
	wants := makefile.Read(solver, d.Path)
	if at, isExtension := d.Text(file).Index("--pgxs"); isExtension {
		wants = append(wants, cbuild.Want{Dependency: cbuild.Dependency{ID: "lib:pgxs"}, At: at, Why: "an extension of PostgreSQL", Required: true})
	}
	if slices.ContainsFunc(wants, isCompiler) {
		return append(wants, runsBuild("make", d.At(file)))
	}
	if !holdsCCode(d) || d.IsService() || len(buildRoutes(d)) > 1 {
		return nil
	}
	solver.CannotFollow(d.File(file))
	return withCompiler(d, file, append(wants, solver.Solve(func(m *cbuild.Machine) { m.CompilesMostOf(d.Path, cbuild.AnySource) })...))
}

// mayCompileC looks deeper for sources in a root that is no project of another kind, so that its build comes before a sub-folder's.
func mayCompileC(d *project.Folder) bool {
	if holdsCCode(d) || d.IsService() || d.Parent != nil {
		return holdsCCode(d)
	}
	for holder := range d.Tree() {
		if !holder.InSideFolder() && len(holder.WithExtension(cExtensions...)) > 0 {
			return true
		}
	}
	return false
}

// withCompiler adds make, and a compiler where the build's own use of one was not seen.
func withCompiler(d *project.Folder, file string, wants []cbuild.Want) []cbuild.Want {
	if !slices.ContainsFunc(wants, func(want cbuild.Want) bool { return want.Required && isCompiler(want) }) {
		compiler := "cxx"
		if d.HoldsCode(".c") {
			compiler = "cc"
		}
		wants = append(wants, cbuild.Tool(compiler, d.At(file), "compiles the sources"))
	}
	return append(wants, runsBuild("make", d.At(file)))
}
