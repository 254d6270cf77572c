package steps

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

type submodule struct {
	path string
	at   need.Place
	// isPrivate is set where the address needs an SSH key, and isOff where git itself would pass it over.
	isPrivate, isOff bool
}

func planSubmodules(p *Part) {
	if p.Parent != nil || !p.Has(".gitmodules") {
		return
	}
	asksForAll := asksForSubmodules(p)
	var paths []string
	var first need.Place
	for _, module := range submodules(p) {
		wanted := asksForAll
		if isForChecks(module.path) {
			wanted = isAlwaysBuilt(p, module.path)
		} else if !wanted && !module.isPrivate {
			wanted = isNamedByBuild(p, module.path)
		}
		if wanted && !module.isOff {
			if paths = append(paths, module.path); len(paths) == 1 {
				first = module.at
			}
		}
	}
	if len(paths) > 0 {
		step := p.Step(need.Submodules, need.Evidence{Place: first, Why: "the build uses it"},
			slices.Concat([]string{"git", "submodule", "update", "--init", "--recursive", "--"}, paths)...)
		step.Outputs, step.Optional = paths, !asksForAll
		p.Add(step)
	}
}

// submodules returns those that the checkout has a folder for: .gitmodules often outlives one.
func submodules(p *Part) []submodule {
	const most = 200
	var modules []submodule
	for at, line := range p.Text(".gitmodules").Lines() {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.Trim(value, " \t\"")
		if strings.HasPrefix(key, "[") && len(modules) < most {
			modules = append(modules, submodule{})
		}
		if len(modules) == 0 {
			continue
		}
		switch last := &modules[len(modules)-1]; key {
		case "path":
			last.path, last.at = path.Clean(value), at
		case "url":
			last.isPrivate = strings.HasPrefix(value, "git@") || strings.HasPrefix(value, "ssh:")
		case "update":
			last.isOff = value == "none"
		}
	}
	return slices.DeleteFunc(modules, func(m submodule) bool { return m.path == "." || !fs.ValidPath(m.path) || !p.Exists(m.path) })
}

func fetchesSubmodules(text string) bool {
	clonesThem := strings.Contains(text, "git clone") && strings.Contains(text, "--recurs")
	return clonesThem || strings.Contains(text, "git submodule update") || strings.Contains(text, "git submodule init")
}

// asksForSubmodules reports whether the guides, or the project's own script for setting up, fetch them.
func asksForSubmodules(p *Part) bool {
	if _, found := p.GuideCommand(fetchesSubmodules); found {
		return true
	}
	for _, holder := range []*project.Folder{p.Folder, p.Sub("script"), p.Sub("scripts"), p.Sub("bin")} {
		for _, name := range holder.WithExtension("") {
			setsUp := containsAny(name, "install", "setup", "bootstrap", "autogen")
			isScript := slices.Contains([]string{"", ".sh", ".js", ".ts", ".mjs", ".py", ".rb"}, path.Ext(name))
			if setsUp && isScript && holder.SourceFile(name).Contains("git submodule update", "'submodule', 'update'", `"submodule", "update"`) {
				return true
			}
		}
	}
	return false
}

// isForChecks reports whether a path has the name of tests, their data, or documentation.
func isForChecks(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(folder string) bool {
		isTests := strings.HasPrefix(folder, "test") || strings.HasSuffix(folder, "tests") || strings.HasSuffix(folder, "check")
		return isTests || checkFolders.Has(folder)
	})
}

var checkFolders = project.Words(`doc docs wiki website examples samples mocks fixtures spec specs bench benchmarks fuzz corpus`)

// isAlwaysBuilt reports whether the top CMakeLists.txt adds a folder under no condition.
func isAlwaysBuilt(p *Part, name string) bool {
	return p.Text("CMakeLists.txt").Contains("\nadd_subdirectory("+name+")", "\nadd_subdirectory("+name+" ")
}

var buildFiles = strings.Fields(`CMakeLists.txt meson.build Makefile GNUmakefile Makefile.am Makefile.in configure.ac SConstruct wscript binding.gyp
	Cargo.toml build.rs go.mod go.work package.json pnpm-workspace.yaml setup.py pyproject.toml requirements.txt Gemfile composer.json mix.exs
	pom.xml settings.gradle settings.gradle.kts build.zig build.zig.zon pubspec.yaml Package.swift cabal.project hugo.toml hugo.yaml config.toml`)

// isNamedByBuild reports whether a build file names a submodule by its path: one in a folder on the way to it, or in a folder near the top.
func isNamedByBuild(p *Part, name string) bool {
	if path.Dir(name) == "themes" || path.Base(path.Dir(name)) == "subprojects" {
		return true // Hugo and Meson find these by their names alone
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		relative := name[len(dir)+1:]
		if slices.ContainsFunc(buildFiles, func(file string) bool { return namesPath(p.SourceFile(dir+"/"+file).Body, relative) }) {
			return true
		}
	}
	return slices.ContainsFunc(topBuildFiles(p), func(text string) bool { return namesPath(text, name) })
}

type buildTexts []string

func topBuildFiles(p *Part) []string {
	const deepest, most = 2, 200
	texts := project.PerScan[buildTexts](p.Folder)
	if *texts != nil {
		return *texts
	}
	*texts = buildTexts{}
	for d := range p.Tree() {
		if d.Depth > deepest || d.InSideFolder() {
			continue
		}
		for _, name := range slices.Concat(buildFiles, d.WithExtension(".cmake", ".pro", ".pri", ".mk", ".sln")) {
			if d.Has(name) && len(*texts) < most {
				*texts = append(*texts, strings.ReplaceAll(d.SourceFile(name).Without(document.HashComments).Body, `\`, "/"))
			}
		}
	}
	return *texts
}

// namesPath reports whether text holds a path, and not only a longer name that contains it.
func namesPath(text, name string) bool {
	for start := 0; ; {
		i := strings.Index(text[start:], name)
		if i < 0 {
			return false
		}
		before, after := text[:start+i], text[start+i+len(name):]
		opens := before == "" || strings.HasSuffix(before, "-I") || strings.ContainsAny(before[len(before)-1:], " \t\n\"'(/=>:")
		closes := after == "" || strings.ContainsAny(after[:1], " \t\n\"')/<")
		if opens && closes {
			return true
		}
		start += i + len(name)
	}
}

// planLFS fetches the files of the pattern for which the scan requires Git LFS.
func planLFS(p *Part) {
	const mostFiles = 50
	why, required := p.Requires("git-lfs")
	if !required || why.File != p.File(".gitattributes") {
		return
	}
	var stored []string
	for at, line := range p.Text(".gitattributes").Lines() {
		if fields := strings.Fields(line); at == why.Place && len(fields) > 0 {
			matches := p.GitPattern(fields[0])
			for holder := range p.Tree() {
				for _, name := range holder.Files {
					if len(stored) < mostFiles && matches(holder, name) {
						stored = append(stored, p.Relative(holder.File(name)))
					}
				}
			}
		}
	}
	// Without its filters in the repository's settings, pull leaves the files as they are.
	filters, pull := p.Step(need.LFS, why, "git", "lfs", "install", "--local", "--skip-repo"), p.Step(need.LFS, why, "git", "lfs", "pull")
	filters.Outputs, pull.Outputs = stored, stored
	p.Add(filters, pull)
}

func containsAny(text string, parts ...string) bool {
	return document.Text{Body: text}.Contains(parts...)
}
