package lang

import (
	"prereq/internal/need"
	"prereq/internal/scan/steps"
)

func planDart(p *steps.Part) {
	tool, why := p.FirstRequired("flutter", "dart")
	pubspec := p.YAML("pubspec.yaml")
	if tool == "" || pubspec == nil {
		return
	}
	// Pub cannot run a program without its lock file, so a new one has to stay.
	get := p.Step(need.Deps, why, tool, "pub", "get")
	get.Inputs = []string{"pubspec.yaml", "pubspec.lock"}
	if pubspec.Get("resolution").Scalar() != "workspace" {
		get.Proofs = []string{".dart_tool/package_config.json"}
	}
	p.Add(get)
	if generator := pubspec.Get("dev_dependencies", "build_runner"); generator != nil && p.Ignored("lib/model.g.dart") {
		p.Run(need.Build, need.Evidence{Place: generator.At, Why: "generates code that git ignores"}, "dart", "run", "build_runner", "build")
	}
	if p.Exists("test") {
		p.Run(need.Test, why, tool, "test")
	}
	if tool == "flutter" && p.Has("lib/main.dart") {
		p.Run(need.Launch, p.Because("lib/main.dart", "the app"), "flutter", "run")
	}
}
