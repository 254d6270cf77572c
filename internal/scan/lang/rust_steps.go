package lang

import (
	"prereq/internal/need"
	"prereq/internal/scan/steps"
)

func planRust(p *steps.Part) {
	why, required := p.Requires("rust")
	if !required || !p.Has("Cargo.toml") {
		return
	}
	builtByPip := p.Text("pyproject.toml").Contains("maturin", "setuptools-rust", "setuptools_rust")
	inWorkspace := isInCargoWorkspace(p)
	builtAbove := inWorkspace && !p.AskedAbout
	if builtByPip || builtAbove {
		return
	}
	cargo := func(kind need.StepKind, verb string) need.Step {
		step := p.Step(kind, why, "cargo", verb)
		step.Role = map[need.StepKind]need.Role{need.Deps: need.Install, need.Build: need.Compile, need.Test: need.Tests}[kind]
		if p.Kept("Cargo.lock") != "" {
			step = step.Running("cargo", verb, "--locked")
		} else if !need.Allowed(p.Constraints("rust")).Unbounded() {
			step = step.WithEnv("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback") // the newest releases may need a later Rust than the pin
		}
		return p.Locking(step, "Cargo.lock")
	}
	// Without a lock file, what was fetched need not be what the build takes.
	if fetch := cargo(need.Deps, "fetch"); p.Kept("Cargo.lock") != "" {
		p.Add(fetch)
	}
	test := cargo(need.Test, "test")
	p.Add(cargo(need.Build, "build"), compilingOnly(test, "--no-run"), test)
	if p.Has("src/main.rs") {
		p.Run(need.Launch, p.Because("src/main.rs", "the program"), "cargo", "run")
	}
}

// isInCargoWorkspace also holds for a crate that the workspace does not list, but takes in as a path dependency.
func isInCargoWorkspace(p *steps.Part) bool {
	standsAlone := p.Has("Cargo.lock") || p.TOML("Cargo.toml").Get("workspace") != nil
	return !standsAlone && p.Parent.Nearest("Cargo.toml") != nil
}
