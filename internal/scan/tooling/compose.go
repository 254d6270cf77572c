package tooling

import (
	"cmp"
	"path"
	"slices"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/lang"
	"prereq/internal/scan/project"
	"prereq/internal/version"
)

var composeNames = []string{
	"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml",
	"docker-compose.dev.yml", "docker-compose.dev.yaml", "compose.dev.yml", "compose.dev.yaml", "docker-compose.local.yml",
	"docker-compose-dev.yml", "docker-compose-dev.yaml", "docker-compose-local.yml",
}

// nativeRoutes are the commands by which a guide shows that a project also runs outside containers.
var nativeRoutes = []string{
	"npm install", "npm ci", "npm run", "yarn", "pnpm ", "bun install", "bun run", "pip install", "uv sync", "uv run", "poetry install",
	"go run", "go build", "go test", "cargo ", "mvn", "gradlew", "dotnet run", "dotnet build", "bundle install", "composer install", "mix ",
}

// ComposeFiles reads Compose files.
func ComposeFiles() project.Reader {
	return project.Reader{Markers: composeNames, Read: readCompose}
}

func readCompose(d *project.Folder) {
	deepInSideFolder := d.InSideFolder() && d.Depth > 1
	if d.Name == ".devcontainer" || deepInSideFolder {
		return
	}
	name := d.First(composeNames...)
	built, backed := composeProjects(d, d.YAML(name))
	main := d.Parent == nil && composeIsMain(d, len(built) > 0)
	main = main && (!d.OnHost() || !slices.ContainsFunc(slices.Collect(d.Tree()), (*project.Folder).IsService))
	if main && !d.IsService() && !d.Workspace && !d.Documents(nativeRoutes...) {
		// Their toolchains are only used inside the containers.
		for _, source := range built {
			if source != d {
				source.Role = project.Optional
			}
		}
	}
	if backed == nil && !d.IsService() {
		backed = backends(d)
	}
	for _, id := range []string{"docker", "compose"} {
		f := d.Need(project.LevelIf(main), id, d.At(name), "runs the backing services").Debug()
		if main {
			f.Set, f.Evidence.Why = need.Run, "runs the project"
		}
		f.Services = backed
		if newer := cmp.Or(d.YAML(name).Get("include"), d.YAML(name).Get("name")); newer != nil && id == "compose" {
			f.Implied(version.NPM, document.Text{At: newer.At, Body: ">=2"}) // Compose 1 refuses those keys
		}
	}
	if _, podman := d.Documented("podman compose", "podman-compose"); podman && !d.Documents("docker compose", "docker-compose up") {
		d.UsesContainerTool("podman")
	}
}

// composeProjects returns the folders that a Compose file builds, and the services among them that depend on other containers.
func composeProjects(d *project.Folder, file *document.Node) (built, backed []*project.Folder) {
	for _, service := range file.Get("services").Items() {
		build := service.Get("build")
		if build == nil {
			continue
		}
		context := d.Sub(cmp.Or(build.Scalar(), build.Get("context").Scalar()))
		source := cmp.Or(context.Sub(path.Dir(build.Get("dockerfile").Scalar())).Owner(), context.Owner(), context)
		if source == nil {
			continue
		}
		built = append(built, source)
		if service.Get("depends_on") != nil && source.IsService() && !slices.Contains(backed, source) {
			backed = append(backed, source)
		}
	}
	return built, backed
}

// backends guesses which services below a Compose file use its containers: those with an emulated dependency, or else all but the frontends.
func backends(d *project.Folder) []*project.Folder {
	var emulating, others []*project.Folder
	for service := range d.Tree() {
		switch {
		case !service.IsService() || service.InSideFolder():
		case lang.UsesEmulator(service):
			emulating = append(emulating, service)
		case !lang.IsFrontend(service):
			others = append(others, service)
		}
	}
	if emulating != nil {
		return emulating
	}
	return others
}

// composeIsMain reports whether the root's Compose file is the project's main way to run.
func composeIsMain(d *project.Folder, builds bool) bool {
	commands := []string{"compose up", "compose watch", "compose -f", "compose run"}
	switch {
	case d.IsService() || d.Workspace:
		// The set-up guide may still say so.
		return false
	case !d.HasProgram():
		return true
	}
	onlyNativeIsDocumented := !d.Documents(commands...) && d.Documents(nativeRoutes...)
	return builds && !onlyNativeIsDocumented
}

// composeFolder returns the folder of the Compose file that a developer would use, or nil.
func composeFolder(root *project.Folder) *project.Folder {
	for _, d := range append([]*project.Folder{root}, root.Folders()...) {
		if d.Has(composeNames...) && d.Name != ".devcontainer" {
			return d
		}
	}
	return nil
}

func buildsProject(d *project.Folder) bool {
	built, _ := composeProjects(d, d.YAML(d.First(composeNames...)))
	return len(built) > 0
}
