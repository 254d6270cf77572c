package lang

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/native"
	"prereq/internal/scan/project"
	"prereq/internal/version"
)

// language is a kind of project that its marker file makes known.
type language struct {
	marker, why string
	// tools are all required. The first is the runtime.
	tools []string
	// read, where there is one, adds the versions and the native needs. name is the marker file.
	read func(d *project.Folder, name string)
}

func languages() []language {
	return []language{
		{"build.sbt", "sbt project", []string{"java", "sbt"}, nil},
		{"build.xml", "Ant project", []string{"java", "ant"}, nil},
		{"project.clj", "Leiningen project", []string{"java", "lein"}, nil},
		{"deps.edn", "Clojure project", []string{"java", "clojure"}, nil},
		{"gleam.toml", "Gleam project", []string{"gleam", "erlang"}, readGleam},
		{"rebar.config", "Erlang project", []string{"erlang", "rebar3"}, readRebar},
		{"dune-project", "OCaml project", []string{"ocaml", "opam", "dune"}, readOCaml},
		{"*.opam", "OCaml project", []string{"ocaml", "opam"}, readOCaml},
		{"shard.yml", "Crystal project", []string{"crystal"}, readShard},
		{"*.nimble", "Nim package", []string{"nim"}, readNimble},
		{"JuliaProject.toml", "Julia project", []string{"julia"}, readJulia},
		{"Project.toml", "Julia project", []string{"julia"}, readJulia},
		{"NAMESPACE", "R package", []string{"r"}, readR},
		{"DESCRIPTION", "R package", []string{"r"}, readR},
		{"renv.lock", "R project", []string{"r"}, readR},
		{"cpanfile", "Perl project", []string{"perl"}, readPerl},
		{"Makefile.PL", "Perl project", []string{"perl", "make"}, readPerl},
		{"Build.PL", "Perl project", []string{"perl"}, readPerl},
		{"dist.ini", "Perl project", []string{"perl"}, readPerl},
		{"*.rockspec", "Lua rock", []string{"lua", "luarocks"}, readRockspec},
		{"elm.json", "Elm project", []string{"elm"}, nil},
	}
}

// markerSigns holds, for the markers whose names other files have too, what such a file must match.
var markerSigns = map[string]document.Pattern{
	"DESCRIPTION": document.Regex(`^Package:`),
	"build.xml":   document.Regex(`<javac\b|nbproject/build-impl`),
	"dist.ini":    document.Regex(`^\[(?:@|Prereqs|AutoPrereqs|GatherDir|MakeMaker)`),
}

// wrappedTools are the build tools that projects check in, as a script or a single file of their name.
var wrappedTools = project.Words(`sbt lein rebar3`)

// OtherLanguages reads the projects of the smaller ecosystems.
func OtherLanguages() project.Reader {
	known := languages()
	var markers []string
	for _, l := range known {
		markers = append(markers, l.marker)
	}
	return project.Reader{Markers: markers, Read: func(d *project.Folder) {
		for _, l := range known {
			name := markerFile(d, l.marker)
			// A second manifest beside the first is another route, and one below it is a part of that project.
			if name == "" || d.IsService() || d.Workspace || d.Parent.Nearest(name) != nil {
				continue
			}
			if l.marker != "*.opam" || !d.Parent.Owner().Is("ocaml") {
				l.record(d, name)
			}
		}
	}}
}

func (l language) record(d *project.Folder, name string) {
	d.Service(l.tools[0])
	for _, tool := range l.tools {
		isCheckedIn := wrappedTools.Has(tool) && d.Has(tool)
		if isCheckedIn || comesFromNPM(d, tool) {
			d.Supply(tool)
		} else {
			d.Require(tool, d.At(name), l.why)
		}
	}
	if l.read != nil {
		l.read(d, name)
	}
}

// comesFromNPM reports whether the package beside an Elm project installs the compiler.
func comesFromNPM(d *project.Folder, tool string) bool {
	if tool != "elm" {
		return false
	}
	manifest := d.Nearest("package.json").JSON("package.json")
	return manifest.Get("devDependencies", tool) != nil || manifest.Get("dependencies", tool) != nil
}

// constrain returns a fact for the versions of a tool that the folder's project requires already.
func constrain(d *project.Folder, id, manifest string) *project.Fact {
	return d.Mention(id, d.At(manifest), "version")
}

func readGleam(d *project.Folder, name string) {
	constrain(d, "gleam", name).Binding(version.Pessimistic, d.TOML(name).Get("gleam").Text())
}

var nimMinimum = document.Regex(`^[ \t]*requires.*"nim *>= *([\d.]+)`)

func readNimble(d *project.Folder, name string) {
	constrain(d, "nim", name).AtLeast(d.Text(name).Capture(nimMinimum))
	d.Require("cc", d.At(name), "Nim compiles to C")
}

func readJulia(d *project.Folder, name string) {
	manifest := d.TOML(name)
	julia := constrain(d, "julia", name).Binding(version.Julia, manifest.Get("compat", "julia").Text())
	julia.Hint(lockHead(d, "Manifest.toml").Capture(resolvedJulia))
	var packages []dependency
	for _, entry := range manifest.Get("deps").Items() {
		packages = append(packages, dependency{name: entry.Key, at: entry.At})
	}
	applyRules(d, native.Julia(), packages, nil)
}

var (
	resolvedJulia    = document.Regex(`^julia_version = "([^"]*)"`)
	rockDependencies = document.Regex(`^dependencies\s*=\s*\{([^}]*)\}`)
	rockRequirement  = document.Regex(`["']([\w.-]+)\s*([^"']*)["']`)
	luaComments      = document.Regex(`--.*`)
)

func readRockspec(d *project.Folder, name string) {
	rockspec := d.Text(name).Without(luaComments)
	var rocks []dependency
	for _, rock := range rockspec.Capture(rockDependencies).FindAll(rockRequirement) {
		rocks = append(rocks, dependency{name: strings.ToLower(rock.Groups[1]), at: rock.At})
		if rock.Groups[1] == "lua" {
			// LuaRocks compares 5.4.6 as 5.4, and its "~>" is npm's "~".
			constrain(d, "lua", name).Binding(version.NPM, document.Text{At: rock.At, Body: rock.Groups[2]})
		}
	}
	if at, compiles := rockspec.Index(`.c"`, `.c'`); compiles {
		recordToolchain(d, native.Rocks(), need.Required, at, "C module")
	}
	applyRules(d, native.Rocks(), rocks, nil)
}

// markerFile returns the first file that a marker stands for, or "".
func markerFile(d *project.Folder, marker string) string {
	if extension, ok := strings.CutPrefix(marker, "*"); ok {
		return d.First(d.WithExtension(extension)...)
	}
	if sign, shared := markerSigns[marker]; shared && len(d.Text(marker).Matches(sign, 1)) == 0 {
		return ""
	}
	return d.First(marker)
}
