package tooling

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// SetupGuides reads how the project is meant to be developed, and requires what that route calls.
// It comes after the readers of manifests and tasks, whose facts it corrects.
func SetupGuides() project.Reader {
	return project.Reader{Read: func(root *project.Folder) {
		s := setup{root: root, calls: traceSetup(root), main: root.MainProjects()}
		s.mounts = sourceMounts(root, s.calls)
		s.chooseRoute()
		if root.Route() != project.InContainers {
			s.requireCalls()
			s.requirePrerequisites()
			s.requireInstalls()
		}
		s.requireRunners()
		s.recordHints()
		if root.OnHost() {
			// Private servers take the place of the containers.
			for _, f := range slices.Concat(root.Facts("docker"), root.Facts("compose")) {
				if f.Set == need.Debug && f.Level == need.Required {
					f.Level = need.Recommended
				}
			}
		}
	}}
}

// setup is what the set-up guide says, beside the projects that it is about.
type setup struct {
	root   *project.Folder
	calls  []call
	main   []*project.Folder
	mounts []mount
}

// toolchains holds the commands and tools that go with each runtime.
var toolchains = map[string]project.Set{
	"node":   project.Words(`node npm npx pnpm yarn bun corepack`),
	"python": project.Words(`python python3 pip pip3 uv poetry pdm hatch pipenv conda mamba pixi pytest`),
	"ruby":   project.Words(`ruby bundle bundler rails rake`),
	"php":    project.Words(`php composer symfony`),
	"java":   project.Words(`java mvn mvnw maven gradle gradlew sbt lein clojure clj`),
	"elixir": project.Words(`elixir erlang mix iex`),
	"rust":   project.Words(`rust cargo`),
	"perl":   project.Words(`perl carton cpanm`),
	"dart":   project.Words(`dart flutter`),
	"go":     project.Words(`go mage`),
	"dotnet": project.Words(`dotnet`),

	project.CProject: project.Words(`cmake meson configure`),
}

// runtimeOf returns the runtime that a command or a tool goes with, or "".
func runtimeOf(name string) string {
	for runtime, toolchain := range toolchains {
		if toolchain.Has(path.Base(name)) {
			return runtime
		}
	}
	return ""
}

// isWrittenForDevelopers reports whether a guide for developers leads to the call. Without a guide, the usual tasks are only a guess.
func (c call) isWrittenForDevelopers() bool { return c.origin.ForDevelopers && c.origin.Titles != nil }

// section is where the guide's section starts.
func (c call) section() need.Place {
	if len(c.origin.Lines) == 0 {
		return need.Place{}
	}
	return c.origin.Lines[0].At
}

func (c call) usesContainers() bool {
	engine := strings.TrimSuffix(c.words[0], "-compose")
	return engine == "docker" || engine == "podman"
}

func (c call) usesCompose() bool {
	namesCompose := strings.HasSuffix(c.words[0], "-compose") || slices.Index(c.words, "compose") == 1
	return c.usesContainers() && namesCompose
}

// startsContainers tells bringing the project or its servers up from building an image or reading its logs.
func (c call) startsContainers() bool {
	return c.usesCompose() && slices.ContainsFunc(c.words, composeStarts.Has)
}

var (
	composeStarts = project.Words(`up run watch start`)
	// sideWork marks a command that installs or runs a helper, which says nothing of where the project itself runs.
	sideWork = project.Words(`pre-commit prek tox nox lint format fmt ruff black prettier clippy venv virtualenv --version -g --global`)
)

func (s setup) chooseRoute() {
	onHost := s.runtimesOnHost()
	if way, found := s.wayIntoContainers(onHost); found && s.root.OnHost() {
		return
	} else if found {
		s.root.TakeRoute(project.InContainers)
		s.root.MoveIntoContainers(func(f *project.Fact) bool {
			isHostProject := f.Folder.IsService() && onHost.runsAll(f.Folder)
			return onHost[runtimeOf(f.ID)] || isHostProject
		})
		s.requireContainers(way.at, way.usesCompose, need.Run, "the project is developed in containers")
		return
	}
	for _, c := range s.calls {
		if c.startsContainers() && s.isOnNativeRoute(c) {
			s.requireContainers(c.at, true, need.Debug, "the set-up guide starts the servers with it")
			return
		}
	}
}

// isOnNativeRoute tells a step that starts the servers from another way to run the whole project.
func (s setup) isOnNativeRoute(c call) bool {
	if c.conditional || !c.isWrittenForDevelopers() || composeFolder(s.root) == nil || slices.Contains(c.words, "--build") {
		return false
	}
	besideNativeSteps := slices.ContainsFunc(s.calls, func(other call) bool {
		return runtimeOf(other.words[0]) != "" && other.section() == c.section()
	})
	return besideNativeSteps || !c.origin.AboutContainers() || !buildsProject(composeFolder(s.root))
}

func (s setup) requireContainers(at need.Place, compose bool, set need.Set, why string) {
	var backed []*project.Folder
	if known := s.root.Facts("compose"); len(known) > 0 {
		backed = known[0].Services
	}
	for _, id := range []string{"docker", "compose"} {
		if id == "docker" || compose {
			f := s.root.Require(id, at, why).Inherited()
			f.Set, f.Services = set, backed
		}
	}
}
