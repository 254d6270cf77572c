package lang

import (
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/need"
)

// plainBuild is a kind of project whose steps follow from its manifest alone. FILE in a command stands for the manifest.
type plainBuild struct {
	// tool must be required in the folder. manifest is a name, or "*.ext".
	tool, manifest    string
	deps, build, test string
}

// installRImports installs what DESCRIPTION names into the user's library, with base R alone.
const installRImports = `dir.create(l <- Sys.getenv("R_LIBS_USER"), FALSE, TRUE); .libPaths(l); ` +
	`n <- trimws(sub("[(].*", "", unlist(strsplit(na.omit(c(read.dcf("DESCRIPTION", c("Depends", "Imports", "LinkingTo")))), ",")))); ` +
	`n <- setdiff(n, c("R", .packages(TRUE))); if (length(n)) install.packages(n, l, "https://cloud.r-project.org"); stopifnot(n %in% .packages(TRUE))`

func plainBuilds() []plainBuild {
	return []plainBuild{
		{"sbt", "build.sbt", "", "sbt --batch compile", "sbt --batch test"},
		{"ant", "build.xml", "", "ant", ""},
		{"lein", "project.clj", "lein deps", "", "lein test"},
		{"clojure", "deps.edn", "clojure -P", "", ""},
		{"gleam", "gleam.toml", "gleam deps download", "gleam build", "gleam test"},
		{"rebar3", "rebar.config", "rebar3 get-deps", "rebar3 compile", "rebar3 eunit"},
		{"opam", "dune-project", "opam install . --deps-only --yes --no-depexts", "opam exec -- dune build", "opam exec -- dune test"},
		{"crystal", "shard.yml", "shards install", "", "crystal spec"},
		{"nim", "*.nimble", "nimble install --depsOnly -y", "", "nimble test"},
		{"julia", "Project.toml", "julia --project -e import Pkg; Pkg.instantiate()", "", ""},
		{"r", "renv.lock", "Rscript -e renv::restore()", "", ""},
		{"r", "DESCRIPTION", "Rscript -e " + installRImports, "", ""},
		{"perl", "cpanfile", "cpanm --local-lib-contained local --notest --installdeps .", "", ""},
		{"luarocks", "*.rockspec", "luarocks --tree lua_modules build --only-deps FILE", "", ""},
		{"stack", "stack.yaml", "", "stack build", "stack test"},
		{"cabal", "cabal.project", "cabal update", "cabal build all", "cabal test all"},
		{"cabal", "*.cabal", "cabal update", "cabal build all", "cabal test all"},
		{"swift", "Package.swift", "", "swift build", "swift test"},
		{"hugo", "hugo.toml", "", "hugo", ""},
		{"hugo", "hugo.yaml", "", "hugo", ""},
		{"hugo", "config.toml", "", "hugo", ""},
	}
}

func planOthers(p *steps.Part) {
	for _, e := range plainBuilds() {
		why, required := p.Requires(e.tool)
		if !required {
			continue
		}
		manifest := p.First(e.manifest)
		if extension, isPattern := strings.CutPrefix(e.manifest, "*"); isPattern {
			manifest = p.First(p.WithExtension(extension)...)
		}
		if manifest == "" || p.IsBuiltAbove("cabal.project", "stack.yaml") {
			continue
		}
		for kind, command := range map[need.StepKind]string{need.Deps: e.deps, need.Build: e.build, need.Test: e.test} {
			if argv := words(command, manifest); len(argv) > 0 {
				step := p.Step(kind, why, argv...)
				step.Inputs = []string{manifest}
				p.Add(step)
			}
		}
		return
	}
}

// words splits a command. All that follows -e is one word: the code to run.
func words(command, manifest string) []string {
	command, code, hasCode := strings.Cut(command, " -e ")
	argv := strings.Fields(command)
	if i := slices.Index(argv, "FILE"); i >= 0 {
		argv[i] = steps.AsArgument(manifest)
	}
	if hasCode {
		return append(argv, "-e", code)
	}
	return argv
}
