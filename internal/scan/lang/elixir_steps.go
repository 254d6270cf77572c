package lang

import (
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/steps"
)

var hexDependency = document.Regex(`\{:\w+,\s*"`)

func planElixir(p *steps.Part) {
	why, required := p.Requires("elixir")
	if !required || !p.Has("mix.exs") || p.IsBuiltAbove("mix.exs") {
		return
	}
	mixfile, lock := p.Text("mix.exs"), p.LockFile("mix.lock")
	// Mix would ask before it installs these into the user's folder, and nobody can answer.
	if _, fromHex := mixfile.Find(hexDependency); fromHex || lock.Contains(":hex,") {
		p.Run(need.Deps, why, "mix", "local.hex", "--force", "--if-missing")
	}
	if lock.Contains(":rebar") {
		p.Run(need.Deps, why, "mix", "local.rebar", "--force", "--if-missing")
	}
	// Mix cannot compile without its lock file, so a new one has to stay.
	get := p.Step(need.Deps, why, "mix", "deps.get")
	get.Inputs, get.Fills = append(p.Below("mix.exs"), "mix.lock"), []string{"deps"}
	p.Add(get)
	p.Run(need.Build, why, "mix", "compile")
	p.Run(need.Test, why, "mix", "test")
	if at, found := mixfile.Index(`"ecto.setup"`); found {
		p.Run(need.Migrate, need.Evidence{Place: at, Why: "Ecto migrations"}, "mix", "ecto.setup")
	} else if p.Sub("priv/repo/migrations") != nil {
		p.Run(need.Migrate, p.Because("mix.exs", "Ecto migrations"), "mix", "ecto.migrate")
	}
	if at, found := mixfile.Index("{:phoenix,"); found && p.Has("config/dev.exs") {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Phoenix application"}, "mix", "phx.server")
	}
}
