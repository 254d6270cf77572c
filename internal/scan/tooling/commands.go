package tooling

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var (
	// everyday tools are on any developer's machine, or come with a toolchain. Seeing one in use says nothing.
	everyday = project.Words(`bash tar gzip bzip2 xz zip unzip find sed awk gawk diff patch git curl wget ssh which file ps sudo less vim
		tree ping ip nc dig lsof lsb_release uuidgen xxd hexdump bc gpg openssl perl ld fakeroot ccache sccache gh
		npm corepack pip pipx gem rustup rustfmt cargo-clippy brew lib:libc lib:libstdc++ lib:linux-headers`)
	// npmTools come from node_modules when a package script calls them, if only by way of another dependency.
	npmTools = project.Words(`tsc eslint prettier biome esbuild sass wrangler swa cdk elm dprint lefthook browser firefox`)
	// buildCategories are the catalog's categories of tool without which a build step cannot do its work.
	buildCategories = []string{"Runtime", "Compiler", "Build tool"}
)

// seenInUse records a tool or library that is in use, but not on the ordinary route.
func seenInUse(d *project.Folder, id string, at need.Place, why string) *project.Fact {
	f := d.Recommend(id, at, why).Incidental()
	f.ConstraintOnly = everyday.Has(f.ID)
	if project.IsContainerTool(f.ID) {
		f.Debug()
	}
	return f
}

// toolsOf returns the ids of the tools that a command needs, and notes which container engine it calls.
func toolsOf(d *project.Folder, c command) []string {
	engine, isCompose := strings.CutSuffix(c.words[0], "-compose")
	if engine == "docker" || engine == "podman" {
		d.UsesContainerTool(engine)
		hasComposeVerb := len(c.words) > 1 && c.words[1] == "compose"
		if isCompose || hasComposeVerb {
			return []string{"docker", "compose"}
		}
		return []string{"docker"}
	}
	if id := toolFor(d, c.words[0]).ID; id != "" && !everyday.Has(id) {
		return []string{id}
	}
	return nil
}

// recordCalls records the tools that a task's script calls. essential is set for a task on the ordinary route.
func recordCalls(d *project.Folder, script document.Text, why string, essential bool, except project.Set) {
	for _, c := range commands(d, script) {
		recordInstalls(d, c, why)
		for _, id := range toolsOf(d, c) {
			if except != nil && except.Has(id) {
				continue
			}
			f := seenInUse(d, id, c.at, why)
			buildsOrRuns := project.IsContainerTool(id) || slices.Contains(buildCategories, toolFor(d, c.words[0]).Category)
			if essential && !c.conditional && buildsOrRuns && !slices.ContainsFunc(c.words, sideWork.Has) {
				f.Level, f.Set = need.Required, need.Run
			}
		}
	}
}

// installers gives the manager and the verb of each command that installs system packages.
var installers = map[string]struct {
	manager catalog.Manager
	verb    string
}{
	"apt-get": {catalog.Apt, "install"}, "apt": {catalog.Apt, "install"}, "dnf": {catalog.Dnf, "install"}, "yum": {catalog.Yum, "install"},
	"microdnf": {catalog.Dnf, "install"}, "apk": {catalog.Apk, "add"}, "brew": {catalog.Brew, "install"}, "zypper": {catalog.Zypper, "install"},
}

// recordInstalls records what a command installs from a system package manager.
func recordInstalls(d *project.Folder, c command, why string) {
	installer, ok := installers[c.words[0]]
	verb := slices.Index(c.words, installer.verb)
	if !ok || verb < 0 {
		return
	}
	for _, word := range c.words[verb+1:] {
		if name, _, _ := strings.Cut(word, "="); !strings.HasPrefix(name, "-") {
			// Images install much that the build does without, but hardly a development package.
			mayBeBuiltWith := isDevelopmentPackage(name) || why == installedInCI
			if recordPackage(d, installer.manager, name, c.at, why) == "" && mayBeBuiltWith && !otherJobsPackage().MatchString(name) {
				d.MentionPackage(need.Lookup{Kind: need.Package, Name: name}, cmp.Or(guideManagers[c.words[0]], installer.manager), c.at, why)
			}
		}
	}
}

// otherJobsPackage matches what CI installs to try other targets and compilers, to measure, or to package.
var otherJobsPackage = document.Regex(`cross|mingw|multilib|-linux-|:|^(gcc|g\+\+|clang|llvm|lld|qemu|wine|texlive|lcov|gcovr|debhelper|devscripts)\b`)

// recordPackage records the tools and libraries that a system package stands for, and returns the id. It is "" for one that the catalog lacks.
func recordPackage(d *project.Folder, manager catalog.Manager, name string, at need.Place, why string) string {
	content := packageContentOf(d, manager, name)
	if content.id == "" {
		return ""
	}
	if f := seenInUse(d, content.id, at, why); content.runtimeOnly {
		f.RuntimeOnly()
	}
	return content.id
}

// packageContent is the main thing in a system package.
type packageContent struct {
	id          string
	runtimeOnly bool
}

func packageContentOf(d *project.Folder, manager catalog.Manager, name string) packageContent {
	return project.PerScan[catalogAnswers](d).packages.get(d, string(manager)+" "+name, func() packageContent { return packageContents(manager, name) })
}

func packageContents(manager catalog.Manager, name string) packageContent {
	if tools := catalog.ToolsForPackage(manager, name); len(tools) > 0 && !strings.HasPrefix(name, "lib") {
		named := slices.IndexFunc(tools, func(t catalog.Tool) bool { return t.ID == name })
		return packageContent{id: tools[max(named, 0)].ID}
	}
	if libraries := catalog.LibrariesForPackage(manager, name); len(libraries) > 0 {
		return packageContent{need.LibraryPrefix + libraries[0].ID, !slices.Contains(libraries[0].Packages.For(manager), name)}
	}
	if tool, ok := catalog.ToolForCommand(name); ok {
		return packageContent{id: tool.ID}
	}
	return packageContent{}
}
