package lang

import (
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
)

const buildFolder = "build"

func planC(p *steps.Part) {
	build, found := CBuildOf(p.Folder)
	if !found || isBuiltByInstaller(p) {
		return
	} else if build.System == Loose {
		planLoose(p, build)
		return
	}
	// Where the scan only recommends the tool, the build is a second route beside another language's.
	tool, why := p.FirstRequired(map[BuildSystem][]string{
		Meson: {"meson"}, CMake: {"cmake"}, SCons: {"scons"}, Waf: {"python", "waf"},
	}[build.System]...)
	if tool == "" && !p.Is("rust") {
		tool, why = p.FirstRequired("make")
	}
	if tool == "" {
		return
	}
	var other func(*steps.Part)
	if i := slices.IndexFunc(build.Others, func(b CBuild) bool { return standsAlone(p, b, build.System) }); i >= 0 {
		other = func(p *steps.Part) { planCBuild(p, build.Others[i], why) }
	}
	fallbacks := []*need.Fallback{p.Fallback(other, "")}
	if !p.Portable() {
		fallbacks = slices.Concat(fallbacks, otherGoals(p, build, why), p.DocumentedBuilds())
	}
	isAside := isSideBuild(p)
	p.Adjusting(func() { p.WithFallbacks(func(p *steps.Part) { planCBuild(p, build, why) }, fallbacks...) }, func(step *need.Step) {
		step.Optional, step.BlocksNothing = isAside, isOneOfMany(p)
	})
}

// isOneOfMany is true in a collection of builds that nothing at the top ties together.
func isOneOfMany(p *steps.Part) bool {
	return p.Parent != nil && !p.Root().IsService()
}

// standsAlone tells a second build system from a script or a Makefile that belongs to the first, or only calls it.
func standsAlone(p *steps.Part, other CBuild, first BuildSystem) bool {
	if other.System != Configure && other.System != Make {
		return true
	}
	writesThem := first == Autotools || first == Configure
	return !writesThem && p.Kept(other.File) != "" && !p.SourceFile(other.File).Contains(string(first))
}

func planCBuild(p *steps.Part, build CBuild, why need.Evidence) {
	if build.System != Make {
		why = p.Because(build.File, "the build file")
	}
	switch build.System {
	case Meson:
		planMeson(p, why)
	case CMake:
		planCMake(p, why, build.Supplier)
	case Autotools:
		planAutotools(p)
	case QMake:
		planQMake(p, why, build)
	case SCons:
		planSCons(p, why)
	case Waf:
		planWaf(p, why)
	case Phpize:
		planPhpize(p, why)
	case Configure:
		planConfigure(p, build.File)
	case Make:
		steps.PlanMake(p, why)
	}
}

// isBuiltByInstaller reports whether another language's tool compiles the folder's C.
func isBuiltByInstaller(p *steps.Part) bool {
	backend := p.TOML("pyproject.toml").Get("build-system", "build-backend").Scalar()
	byPip := backend == "mesonpy" || backend == "scikit_build_core.build"
	byNpm := p.Has("binding.gyp") && p.Has("package.json")
	return byPip || byNpm || p.Is("go") || p.Is("r")
}

// outOfTree returns a step of a build that happens in the build folder.
func outOfTree(p *steps.Part, kind need.StepKind, why need.Evidence, argv ...string) need.Step {
	step := p.Step(kind, why, argv...)
	step.BuildFolder, step.Outputs = buildFolder, []string{buildFolder}
	step.BuildSigns = []string{"CMakeCache.txt", "build.ninja"}
	return step
}

var cmakeTests = document.Regex(`(?i)^[ \t]*(?:enable_testing|add_test|include[ \t]*\([ \t]*CTest)\b`)

// withVcpkg configures the folder $0. Only a shell can find vcpkg's toolchain file on any machine.
const withVcpkg = `cmake -S . -B "$0" --toolchain "${VCPKG_ROOT:-$(dirname "$(realpath "$(command -v vcpkg)")")}/scripts/buildsystems/vcpkg.cmake"`

func planCMake(p *steps.Part, why need.Evidence, supplier string) {
	configure := outOfTree(p, need.Build, why, "cmake", "-S", ".", "-B", buildFolder)
	switch supplier {
	case "vcpkg":
		configure = configure.Running("sh", "-c", withVcpkg, buildFolder)
	case "conan":
		configure = configure.Running(append(configure.Argv, "-DCMAKE_BUILD_TYPE=Release", "--toolchain", planConan(p, why))...)
	}
	configure.Configures, configure.Inputs, configure.Role = true, []string{"CMakeLists.txt"}, need.Configure
	configure.Outputs = []string{buildFolder + "/CMakeCache.txt"}
	configure.Caches, configure.Proofs = configure.Outputs, []string{buildFolder + "/cmake_install.cmake"}
	p.Add(configure, outOfTree(p, need.Build, why, "cmake", "--build", buildFolder))
	if tests, found := p.Text("CMakeLists.txt").Find(cmakeTests); found {
		p.Add(outOfTree(p, need.Test, need.Evidence{Place: tests.At, Why: "has tests"}, "ctest", "--test-dir", buildFolder, "--output-on-failure"))
	}
}

// planConan installs the libraries, and returns the toolchain file that leads CMake to them.
func planConan(p *steps.Part, why need.Evidence) string {
	manifest := p.First("conanfile.txt", "conanfile.py")
	p.Run(need.Deps, why, "conan", "profile", "detect", "--exist-ok")
	install := outOfTree(p, need.Deps, why, "conan", "install", ".", "--build=missing", "--output-folder", buildFolder)
	install.Inputs = []string{manifest, "conan.lock"}
	p.Add(install)
	if p.Text(manifest).Contains("cmake_layout") {
		return buildFolder + "/build/Release/generators/conan_toolchain.cmake"
	}
	return buildFolder + "/conan_toolchain.cmake"
}

var mesonTests = document.Regex(`^[ \t]*(?:test\(|subdir\('tests?')`)

func planMeson(p *steps.Part, why need.Evidence) {
	configure := outOfTree(p, need.Build, why, "meson", "setup", buildFolder)
	configure.Configures, configure.Inputs, configure.Role = true, []string{"meson.build"}, need.Configure
	configure.Logs = []string{buildFolder + "/meson-logs/meson-log.txt"}
	configure.Outputs, configure.Caches = []string{buildFolder + "/build.ninja"}, []string{buildFolder + "/meson-private/coredata.dat"}
	configure.Proofs = configure.Outputs
	p.Add(configure, outOfTree(p, need.Build, why, "meson", "compile", "-C", buildFolder))
	if tests, found := p.Text("meson.build").Find(mesonTests); found {
		p.Add(outOfTree(p, need.Test, need.Evidence{Place: tests.At, Why: "has tests"}, "meson", "test", "-C", buildFolder, "--print-errorlogs"))
	}
}

// planQMake makes a shadow build, which cannot overwrite a tracked Makefile.
func planQMake(p *steps.Part, why need.Evidence, build CBuild) {
	qmake := "qmake"
	if build.Qt == "6" {
		qmake = "qmake6"
	}
	configure := outOfTree(p, need.Build, why, qmake, "-o", buildFolder+"/Makefile", steps.AsArgument(build.File))
	configure.Configures, configure.Inputs = true, []string{build.File}
	configure.Outputs = []string{buildFolder + "/Makefile"}
	configure.Proofs, configure.Caches = configure.Outputs, []string{buildFolder + "/.qmake.stash"}
	p.Add(configure, outOfTree(p, need.Build, why, "make", "-C", buildFolder))
}

// planSCons avoids --config=force, under which the checks fill a copy of the environment that many a project never reads.
func planSCons(p *steps.Part, why need.Evidence) {
	build := p.Step(need.Build, why, "scons")
	build.Caches = []string{".sconsign.dblite", ".sconf_temp"}
	p.Add(build)
}

func planPhpize(p *steps.Part, why need.Evidence) {
	generate, configure := p.Step(need.Build, why, "phpize"), p.Step(need.Build, why, "./configure")
	generate.Configures, generate.Inputs, generate.Proofs = true, []string{"config.m4"}, []string{"configure"}
	configure.Configures, configure.Inputs, configure.Proofs = true, []string{"configure"}, []string{"config.status"}
	configure.Role, configure.Logs = need.Configure, []string{"config.log"}
	p.Add(generate, configure, p.Step(need.Build, why, "make"))
	if p.Exists("tests") {
		p.Add(p.Step(need.Test, why, "make", "test").WithEnv("NO_INTERACTION=1", "REPORT_EXIT_STATUS=1"))
	}
}

// configuredFiles are what a hand-written configure script leaves for make.
var configuredFiles = strings.Fields(`config.mk config.mak config-host.mak Makefile.config Makefile.configure Makefile.conf config.status Makefile`)

// planConfigure is for a script that someone wrote by hand.
func planConfigure(p *steps.Part, file string) {
	why, text := p.Because(file, "configures the build"), p.SourceFile(file)
	configure := p.Step(need.Build, why, steps.AsProgram(file))
	configure.Configures, configure.Inputs, configure.Logs = true, []string{file}, []string{"config.log", "objs/autoconf.err", "ffbuild/config.log"}
	configure.Proofs = slices.DeleteFunc(slices.Clone(configuredFiles), func(name string) bool {
		// A script may leave the Makefile to the scripts that it calls.
		written := name == "Makefile" || text.Contains(name)
		return p.Kept(name) != "" || !written
	})
	p.Add(configure)
	steps.PlanMake(p, why)
}
