package lang

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// rarerBuilds are known by their file alone. One with no command takes a tool that prereq cannot get.
var rarerBuilds = []struct{ files, tool, command string }{
	{"MODULE.bazel WORKSPACE WORKSPACE.bazel", "bazel", "bazel build //..."},
	{"xmake.lua", "xmake", "xmake --yes --root"},
	{"premake5.lua", "premake5", "premake5 gmake2 && make"},
	{"premake4.lua", "premake4", "premake4 gmake && make"},
	{"Android.mk jni/Android.mk", "the Android NDK", ""},
	{"*.sln *.vcxproj *.dsp", "Visual Studio", ""},
	{"*.ino", "the Arduino tools", ""},
}

// LooseC reads a repository of C or C++ in which no other reader has found a project.
func LooseC() project.Reader {
	return project.Reader{Read: func(root *project.Folder) {
		for d := range root.Tree() {
			if d.IsService() && !d.InSideFolder() || d.Workspace {
				return
			}
		}
		sources, makefile := looseSources(root), bestMakefile(root)
		if len(sources) == 0 && makefile == "" || !holdsCCode(root) && makefile == "" && !root.HoldsCode(".h", ".hpp") {
			return
		}
		at := root.At(cmp.Or(makefile, append(sources, "")[0]))
		*project.PerFolder[CBuild](root) = CBuild{System: Loose, File: makefile}
		root.Service(project.CProject)
		if tool, command := rarerBuild(root); command != "" && makefile == "" {
			root.Require(tool, at, "runs the build")
		} else if tool != "" && makefile == "" {
			return
		}
		if root.Require("cc", at, "compiles the sources"); slices.ContainsFunc(sources, cbuild.IsCxxSource) || root.Text(makefile).Contains("g++", "CXX") {
			root.Require("cxx", at, "compiles the sources")
		}
		if _, command := rarerBuild(root); makefile != "" || strings.HasSuffix(command, "make") {
			root.Require("make", at, "runs the build")
		}
	}}
}

func rarerBuild(d *project.Folder) (tool, command string) {
	for _, build := range rarerBuilds {
		for name := range strings.FieldsSeq(build.files) {
			if extension, isPattern := strings.CutPrefix(name, "*"); isPattern && len(d.WithExtension(extension)) > 0 || !isPattern && d.Sub(path.Dir(name)).Has(path.Base(name)) {
				return build.tool, build.command
			}
		}
	}
	return "", ""
}

// looseSources returns those outside the side folders and those of other systems.
func looseSources(root *project.Folder) (names []string) {
	for d := range root.Tree() {
		for _, name := range d.WithExtension(cExtensions...) {
			if !d.InSideFolder() && !cbuild.NamesOtherSystem(d.File(name)) {
				names = append(names, d.File(name))
			}
		}
	}
	return names
}

var (
	ownSystemWords = project.Words(`linux unix posix gcc gnu`)
	processorWords = map[string]string{"x86": "amd64", "amd64": "amd64", "x64": "amd64", "aarch64": "arm64", "arm64": "arm64", "arm": "arm", "386": "386", "riscv64": "riscv64", "mips": "mips"}
)

// bestMakefile returns the one whose name and folder suit this system best, among those that compile something. It is "" without one.
func bestMakefile(root *project.Folder) (best string) {
	const deepest = 3
	bestScore := -deepest - 2
	for d := range root.Tree() {
		for _, name := range d.Files {
			lower, file := strings.ToLower(name), d.File(name)
			isMakefile := strings.HasPrefix(lower, "makefile") || strings.HasSuffix(lower, ".mak") || strings.HasSuffix(lower, "makefile")
			if !isMakefile || d.Depth > deepest || slices.Contains([]string{".am", ".in", ".inc", ".common", ".pl"}, path.Ext(lower)) || cbuild.NamesOtherSystem(file) {
				continue
			}
			score := -d.Depth
			for word := range strings.FieldsFuncSeq(strings.ToLower(file), func(r rune) bool { return strings.ContainsRune("/._-", r) }) {
				if processor, known := processorWords[word]; ownSystemWords.Has(word) || processor == runtime.GOARCH {
					score += 2
				} else if known || strings.HasPrefix(word, "doc") || strings.HasPrefix(word, "template") {
					score -= 10
				}
			}
			if score > bestScore && compiles().MatchString(d.SourceFile(name).Body) {
				best, bestScore = file, score
			}
		}
	}
	return best
}

var (
	compiles    = document.Regex(`\$[({](?:CC|CXX)[)}]|\b(?:gcc|clang|cc)\b|g\+\+`)
	definesMain = document.Regex(`^\s*(?:int|void|auto)?\s*main\s*\(`)
)

// compileAll builds, in its own folder, a library of the sources before "--" and a program of each one after it.
const compileAll = `out=$(dirname "$0") cc=$1; shift; objects= programs=
for source; do
  [ "$source" = -- ] && { programs=yes; [ -z "$objects" ] || ar rcs "$out/libproject.a" $objects || exit; continue; }
  name=$(echo "${source%.*}" | tr -c 'A-Za-z0-9\n' _); case $source in *.c) compiler=cc ;; *) compiler=c++ ;; esac
  $compiler -O2 -I. -Iinclude -Iinc -Isrc -c "$source" -o "$out/$name.o" || exit
  if [ -z "$programs" ]; then objects="$objects $out/$name.o"; else $cc "$out/$name.o" $objects -o "$out/$name" -lm -pthread || exit; fi
done`

func planLoose(p *steps.Part, build CBuild) {
	why := p.Because(build.File, "the build file")
	tool, command := rarerBuild(p.Folder)
	sources := looseSources(p.Folder)
	const mostSources = 60
	documented := p.DocumentedBuilds()
	// With no Makefile, only a command that makes one can be the build.
	standalone := slices.IndexFunc(documented, func(f *need.Fallback) bool { return !strings.HasPrefix(f.Steps[0].Command, "make") })
	p.WithFallbacks(func(p *steps.Part) {
		switch {
		case build.File != "":
			argv := []string{"make"}
			if name := path.Base(build.File); !slices.Contains(project.Makefiles, name) {
				argv = append(argv, "-f", steps.AsArgument(name))
			}
			p.Add(need.NewStep(need.Build, path.Dir(build.File), why, argv...))
		case strings.Contains(command, "&&"):
			p.Run(need.Build, why, "sh", "-c", command)
		case command != "":
			p.Run(need.Build, why, strings.Fields(command)...)
		case tool == "" && len(sources) > 0 && len(sources) <= mostSources:
			p.Add(compileDirectly(p, sources))
		case len(sources) > 0 && standalone >= 0:
			p.Add(documented[standalone].Steps...)
		case len(sources) > 0:
			unproven := need.Step{Kind: need.Prove, Dir: p.Path, Proves: need.Built, Note: "no build was found for " + sources[0]}
			if tool != "" {
				unproven.Note = "its build takes " + tool + ", which prereq cannot get"
			}
			p.Add(unproven)
		}
	}, documented...)
}

func compileDirectly(p *steps.Part, sources []string) need.Step {
	var parts, programs []string
	for _, name := range sources {
		if definesMain().MatchString(p.Text(name).Body) {
			programs = append(programs, steps.AsArgument(name))
		} else {
			parts = append(parts, steps.AsArgument(name))
		}
	}
	linker, script := "cc", buildFolder+"/compile.sh"
	if slices.ContainsFunc(sources, cbuild.IsCxxSource) {
		linker = "c++"
	}
	step := outOfTree(p, need.Build, p.Because(sources[0], "sources with no build file"), slices.Concat([]string{"sh", script, linker}, parts, []string{"--"}, programs)...)
	step.Files = []need.File{{Name: script, Text: compileAll + "\n"}}
	return step
}

var languageNames = project.Words(`tcl perl ruby python lua java php go js r matlab`)

// isSideBuild is true of a small build beside a much larger one, and of a binding's.
func isSideBuild(p *steps.Part) bool {
	if p.Parent == nil || p.AskedAbout {
		return false
	}
	count := func(top *project.Folder) (sources int) {
		for d := range top.Tree() {
			sources += len(d.WithExtension(cExtensions...))
		}
		return sources
	}
	own := count(p.Folder)
	return slices.ContainsFunc(p.Parent.Folders(), func(other *project.Folder) bool {
		isMain := other != p.Folder && other.Is(project.CProject) && !other.InSideFolder()
		return isMain && (languageNames.Has(p.Name) && !languageNames.Has(other.Name) || count(other) >= 4*own && !languageNames.Has(other.Name))
	})
}

var (
	defaultRule = document.Regex(`^(?:all|default)[ \t]*:([^=\n].*)`)
	testsFail   = document.Regex(`\*\*\* \[(?:.*: )?(?:test|tests|check)\] Error`)
)

// otherGoals are for a Makefile whose first goal builds nothing, or also runs the tests.
func otherGoals(p *steps.Part, build CBuild, why need.Evidence) (fallbacks []*need.Fallback) {
	if build.System != Make {
		return nil
	}
	add := func(reason string, when func(string) bool, arguments ...string) {
		f := p.Fallback(func(p *steps.Part) { p.Run(need.Build, why, append([]string{"make"}, arguments...)...) }, reason)
		f.When, fallbacks = when, append(fallbacks, f)
	}
	isIdle := func(log string) bool {
		return !strings.Contains(log, ": error") && !strings.Contains(log, "undefined reference") && !testsFail().MatchString(log)
	}
	if target, _ := steps.MakeTarget(p.Makefile(), "linux", "unix", "posix", "linux-gcc", "linux64"); target != "" {
		add("the Makefile has a goal for this system", isIdle, target)
	}
	if target, _ := steps.MakeTarget(p.Makefile(), "all", "build"); target != "" {
		add("the first goal builds nothing", func(log string) bool { return strings.Contains(log, need.Unproven) }, target)
	}
	if name := p.First("Makefile.linux", "Makefile.unix", "Makefile.gcc", "Makefile.posix", "makefile.unix", "makefile.gcc"); name != "" {
		add("there is a Makefile for this system", isIdle, "-f", name)
	}
	goals := strings.Fields(p.Makefile().Capture(defaultRule).Body)
	if kept := slices.DeleteFunc(slices.Clone(goals), func(goal string) bool { return goal == "check" || strings.HasPrefix(goal, "test") }); len(kept) > 0 && len(kept) < len(goals) && !strings.ContainsAny(strings.Join(kept, ""), "$\\#=-") {
		add("the first goal also runs the tests, which are a step of their own", testsFail().MatchString, kept...)
	}
	return fallbacks
}
