package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// scriptNames gives the usual names of the script for each kind of step, the best first.
var scriptNames = map[need.StepKind]string{
	need.Build:        "build compile",
	need.Test:         "test",
	need.Script:       "setup bootstrap",
	need.Migrate:      "db:migrate migrate db:migrate:dev migrate:dev prisma:migrate-dev prisma:migrate migration:run migrations:run migrate:latest migrate:up db:deploy db:push db-migrate",
	need.Launch:       "dev start:dev start serve",
	need.Worker:       "worker:dev dev:worker worker start:worker",
	need.FirstAccount: "create-admin create:admin admin:create create-user user:create seed:admin",
}

// planScripts adds the steps that a table of scripts or tasks has.
func planScripts(p *steps.Part, manager string, scripts *document.Node) {
	verb := "run"
	if manager == "deno" {
		verb = "task"
	}
	for _, kind := range need.StepKinds() {
		script := findScript(scripts, kind)
		if kind == need.Build {
			script = cmp.Or(embeddedBuild(p, scripts), script)
		}
		switch {
		case script != nil && kind == need.Test && strings.HasPrefix(script.Scalar(), "ng test") && manager == "npm":
			p.Run(kind, need.Evidence{Place: script.At, Why: "the script test"}, manager, verb, script.Key, "--", "--watch=false")
		case script != nil:
			p.Run(kind, need.Evidence{Place: script.At, Why: "the script " + script.Key}, manager, verb, script.Key)
		case kind == need.Build && !p.Workspace && startsCompiledCode(p, scripts):
			p.Run(kind, p.Because("tsconfig.json", "the start runs what TypeScript makes"), "npx", "--no-install", "tsc")
		case kind == need.Build && p.Workspace:
			planMemberBuilds(p, manager)
		case kind == need.Launch && p.Workspace && !p.Above:
			planMemberLaunches(p, manager, verb)
		case kind == need.Test && p.Workspace && !p.Above:
			for d := range p.Tree() {
				if test := findScript(d.JSON("package.json").Get("scripts"), kind); d.Role == project.Member && test != nil && !d.InSideFolder() {
					p.Add(need.NewStep(kind, d.Path, need.Evidence{Place: test.At, Why: "the script test"}, manager, verb, test.Key))
				}
			}
		}
	}
}

var runsOutput = document.Regex(`\bnode(?:mon)? [^&|;]*\b(?:dist|build)/`)

// startsCompiledCode is true of a project that leaves the compiling to a watcher in another terminal.
func startsCompiledCode(p *steps.Part, scripts *document.Node) bool {
	start := findScript(scripts, need.Launch).Scalar()
	return p.Has("tsconfig.json") && runsOutput().MatchString(start) && !strings.Contains(start, "tsc")
}

var outputFolder = document.Regex(`\A(?:vite|vue-cli-service|parcel|ng) build [^&|;]*--(?:outDir|dest|dist-dir|output-path)[= ](\.\./[\w./-]+)[^&|;]*\z`)

// embeddedBuild returns the script that builds into a folder which a Go program embeds, or nil.
func embeddedBuild(p *steps.Part, scripts *document.Node) *document.Node {
	for _, script := range scripts.Items() {
		match := outputFolder().FindStringSubmatch(script.Scalar())
		if match == nil {
			continue
		}
		holder, name := p.Sub(path.Dir(path.Clean(match[1]))), path.Base(match[1])
		if slices.ContainsFunc(holder.WithExtension(".go"), func(file string) bool {
			return holder.SourceFile(file).Contains("//go:embed "+name, "//go:embed all:"+name)
		}) {
			return script
		}
	}
	return nil
}

func findScript(scripts *document.Node, kind need.StepKind) *document.Node {
	for name := range strings.FieldsSeq(scriptNames[kind]) {
		script := scripts.Get(name)
		if script == nil || strings.Contains(script.Scalar(), "no test specified") {
			continue
		}
		if !kind.RunBySetup(true) || ends(script.Scalar()) {
			return script
		}
	}
	return nil
}

// ends reports whether a script returns by itself, and works on this checkout rather than on an image.
func ends(script string) bool {
	return !slices.ContainsFunc(strings.Fields(script), func(word string) bool {
		return word == "--watch" || word == "--watchAll" || word == "docker" || word == "docker-compose"
	})
}

var applicationFolder = document.Regex(`\A(?:apps/[^/]+|(?:[^/]+/)?(?:web|api|app|server|client|frontend|backend))\z`)

// planMemberLaunches is for a workspace whose top starts nothing. It takes the members that the guide starts, else those that are applications.
func planMemberLaunches(p *steps.Part, manager, verb string) {
	var shown, usual []need.Step
	for d := range p.Tree() {
		if d.Role != project.Member {
			continue
		}
		manifest := d.JSON("package.json")
		script := findScript(manifest.Get("scripts"), need.Launch)
		if script == nil {
			continue
		}
		step := need.NewStep(need.Launch, d.Path, need.Evidence{Place: script.At, Why: "the script " + script.Key}, manager, verb, script.Key)
		names := []string{manifest.Get("name").Scalar(), p.Relative(d.Path)}
		if _, isShown := p.GuideCommand(func(text string) bool { return runsInMember(text, manager, script.Key, names) }); isShown {
			shown = append(shown, step)
		} else if applicationFolder().MatchString(p.Relative(d.Path)) && !d.InSideFolder() {
			usual = append(usual, step)
		}
	}
	if len(shown) == 0 {
		shown = usual
	}
	p.Add(shown...)
}

// runsInMember is true of `pnpm --filter web dev`, `yarn workspace web dev` and `npm run dev --workspace=web`.
func runsInMember(command, manager, script string, names []string) bool {
	if !strings.HasPrefix(command, manager+" ") {
		return false
	}
	words := strings.Fields(strings.ReplaceAll(command, "=", " "))
	return slices.Contains(words, script) && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(words, name) })
}

// planMemberBuilds is for a workspace whose top has no build script.
func planMemberBuilds(p *steps.Part, manager string) {
	members := buildOrder(p)
	if len(members) == 0 || p.Above {
		return
	}
	why := need.Evidence{Place: members[0].JSON("package.json").Get("scripts", "build").At, Why: "members have a build script"}
	switch manager {
	case "pnpm":
		p.Run(need.Build, why, "pnpm", "--recursive", "run", "build")
	case "npm":
		argv := []string{"npm", "run", "build"}
		for _, member := range members {
			argv = append(argv, "--workspace="+p.Relative(member.Path))
		}
		p.Run(need.Build, why, argv...)
	default:
		for _, member := range members {
			p.Add(need.NewStep(need.Build, member.Path, need.Evidence{Place: member.At("package.json"), Why: "the script build"}, manager, "run", "build"))
		}
	}
}

// buildOrder returns the members that have a build script, each after those that it depends on.
func buildOrder(p *steps.Part) []*project.Folder {
	var members, ordered []*project.Folder
	byName, visited := map[string]*project.Folder{}, map[*project.Folder]bool{}
	for d := range p.Tree() {
		if d != p.Folder && d.Role == project.Member && d.Has("package.json") {
			members, byName[d.JSON("package.json").Get("name").Scalar()] = append(members, d), d
		}
	}
	var visit func(d *project.Folder)
	visit = func(d *project.Folder) {
		if d == nil || visited[d] {
			return
		}
		visited[d] = true
		manifest := d.JSON("package.json")
		for _, section := range []string{"dependencies", "devDependencies", "peerDependencies"} {
			for _, dependency := range manifest.Get(section).Items() {
				visit(byName[dependency.Key])
			}
		}
		if script := manifest.Get("scripts", "build"); script != nil && ends(script.Scalar()) {
			ordered = append(ordered, d)
		}
	}
	for _, member := range members {
		if !member.InSideFolder() {
			visit(member)
		}
	}
	return ordered
}

func planDeno(p *steps.Part, why need.Evidence) {
	config := p.First("deno.json", "deno.jsonc")
	if p.IsMemberOf("deno.json", "deno.jsonc") {
		return
	}
	install := nodeInstall(p, "deno", why)
	install.Inputs = append(install.Inputs, p.Below(config)...)
	p.Add(install)
	p.Adjusting(func() {
		planScripts(p, "deno", p.JSON(config).Get("tasks"))
		if !p.Planned(need.Test) {
			p.Run(need.Test, why, "deno", "test", "--allow-all", "--permit-no-files")
		}
	}, func(step *need.Step) { *step = p.Locking(*step, "deno.lock") })
}
