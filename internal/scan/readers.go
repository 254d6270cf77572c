package scan

import (
	"slices"

	"prereq/internal/scan/lang"
	"prereq/internal/scan/project"
	"prereq/internal/scan/servers"
	"prereq/internal/scan/steps"
	"prereq/internal/scan/tooling"
)

// The readers run in the order of these lists, which is also the order of the needs.
// A reader may rely on the services and facts of those before it.

func readers() []project.Reader {
	languages, planners := lang.All()
	return slices.Concat(languages, toolingReaders(), []project.Reader{steps.Reader(planners)})
}

// toolingReaders read what surrounds the code.
func toolingReaders() []project.Reader {
	return []project.Reader{
		tooling.TerraformModules(),
		tooling.HelmCharts(),
		tooling.NixFiles(),
		tooling.AzureApps(),
		tooling.ComposeFiles(),
		tooling.VersionFiles(),
		tooling.Workflows(),
		tooling.MiseFiles(),
		tooling.PackageScripts(),
		tooling.TaskFiles(),
		tooling.Dockerfiles(),
		tooling.Devcontainers(),
		tooling.Brewfiles(),
		tooling.StatedPackages(),
		tooling.ToolSettings(),
		tooling.LargeFileStorage(),
		tooling.StartedContainers(),
		tooling.SetupGuides(),
		servers.Reader(),
	}
}
