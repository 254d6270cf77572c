package lang

import (
	"slices"

	"prereq/internal/document"
	"prereq/internal/scan/steps"

	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var dotnetProjects = []string{".csproj", ".fsproj", ".vbproj"}

func planDotnet(p *steps.Part) {
	files := p.WithExtension(".sln", ".slnx")
	if len(files) == 0 {
		files = p.WithExtension(dotnetProjects...)
	}
	if len(files) == 0 || !holdsDotnet(p.Folder) {
		return
	}
	for above := p.Parent; above != nil && !p.AskedAbout; above = above.Parent {
		if len(above.WithExtension(".sln", ".slnx")) > 0 && holdsDotnet(above) {
			return
		}
	}
	// Of several, the longer names are variants: App.Windows.sln, App.Samples.sln.
	file := slices.MinFunc(files, func(a, b string) int { return len(a) - len(b) })
	why, argument := p.Because(file, ".NET project"), steps.AsArgument(file)
	restore := p.Step(need.Deps, why, "dotnet", "restore", argument)
	restore.Inputs = []string{file, "Directory.Packages.props", "Directory.Build.props"}
	hasTests := false
	for d := range p.Tree() {
		for _, name := range d.WithExtension(dotnetProjects...) {
			restore.Inputs = append(restore.Inputs, p.Relative(d.File(name)))
			hasTests = hasTests || (document.Text{Body: name}).Contains("Test", "Spec")
		}
	}
	p.Add(restore)
	p.Run(need.Build, why, "dotnet", "build", argument)
	if hasTests || p.Exists("test") || p.Exists("tests") {
		p.Run(need.Test, why, "dotnet", "test", argument)
	}
}

// holdsDotnet tells a .NET solution from one for Visual C++.
func holdsDotnet(top *project.Folder) bool {
	if top.Is(project.CProject) {
		return false
	}
	for d := range top.Tree() {
		if d.Is("dotnet") {
			return true
		}
	}
	return false
}
