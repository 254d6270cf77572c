package lang

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/steps"
)

var plainGemName = document.Regex(`\A\w[\w-]*\z`)

const gemFolder = "vendor/bundle"

func planRuby(p *steps.Part) {
	why, required := p.Requires("bundler")
	gemfile := p.First("Gemfile", "gems.rb")
	if !required || gemfile == "" {
		return
	}
	lock := map[string]string{"Gemfile": "Gemfile.lock", "gems.rb": "gems.locked"}[gemfile]
	hasOwnPath := p.Text(".bundle/config").Contains("BUNDLE_PATH:")
	bundle := func(kind need.StepKind, why need.Evidence, arguments ...string) need.Step {
		step := p.Locking(p.Step(kind, why, slices.Concat([]string{"bundle"}, arguments)...), lock)
		if hasOwnPath {
			return step
		}
		return step.WithEnv("BUNDLE_PATH=" + gemFolder)
	}
	install, gemspecs := bundle(need.Deps, why, "install"), p.WithExtension(".gemspec")
	install.Inputs = slices.Concat(install.Inputs, []string{gemfile}, gemspecs)
	if !hasOwnPath {
		install.Fills = []string{gemFolder + "/*/*/specifications/*"}
		install.Installation = &need.Installation{Folder: gemFolder, Variable: "BUNDLE_PATH"}
	}
	install.Runtime = "ruby"
	// Frozen, Bundler refuses a lock file that lacks this platform, or that is behind the gem's own version.
	if p.Kept(lock) != "" && len(gemspecs) == 0 && p.LockFile(lock).Contains("\n  ruby\n") {
		install = install.WithEnv("BUNDLE_FROZEN=true")
	}
	p.Add(install)

	rakefile := p.Text("Rakefile")
	if at, compiles := rakefile.Index("ExtensionTask"); compiles {
		p.Add(bundle(need.Build, need.Evidence{Place: at, Why: "compiles an extension"}, "exec", "rake", "compile"))
	}
	if name := strings.TrimSuffix(append(gemspecs, "")[0], ".gemspec"); plainGemName().MatchString(name) && p.Has("lib/"+name+".rb") && !p.Portable() {
		// A gem that plugs into a framework need not load by itself.
		load := bundle(need.Prove, why, "exec", "ruby", "-Ilib", "-e",
			`begin; require "`+name+`"; puts "`+name+` loads"; rescue NameError => e; puts "`+name+` loads as far as #{e.name}, which its host must define"; end`)
		load.Proves = need.Loads
		p.Add(load)
	}
	isRails := p.Has("config/application.rb")
	switch {
	case p.Has(".rspec", "spec/spec_helper.rb"):
		p.Add(bundle(need.Test, why, "exec", "rspec"))
	case isRails:
		p.Add(bundle(need.Test, why, "exec", "rails", "test"))
	case rakefile.Contains("TestTask"):
		p.Add(bundle(need.Test, why, "exec", "rake", "test"))
	}
	if !isRails {
		return
	}
	why = p.Because("config/application.rb", "Rails application")
	if p.Sub("db") != nil {
		p.Add(bundle(need.Migrate, why, "exec", "rails", "db:prepare"))
	}
	p.Add(bundle(need.Launch, why, "exec", "rails", "server"))
	if at, found := p.Text("Gemfile").Index("sidekiq"); found {
		p.Add(bundle(need.Worker, need.Evidence{Place: at, Why: "Sidekiq"}, "exec", "sidekiq"))
	}
}
