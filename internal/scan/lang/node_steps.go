package lang

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
)

func planJavaScript(p *steps.Part) {
	p.Adjusting(func() { planByManager(p) }, func(step *need.Step) { step.Bundles = step.Kind == need.Build })
}

func planByManager(p *steps.Part) {
	manager, why := p.FirstRequired("pnpm", "yarn", "bun", "npm", "deno")
	switch {
	case manager == "":
	case runsNodeItself(p.Folder) || !p.AskedAbout && isInMavenBuildWithNode(p.Folder):
		// Maven gets a Node.js of its own, and runs these itself.
	case manager == "deno" && p.Has("deno.json", "deno.jsonc"):
		planDeno(p, why)
	case p.Has("package.json"):
		planPackage(p, managerOf(p, manager), why)
	}
}

func runsNodeItself(module *project.Folder) bool {
	return module.Text("pom.xml").Contains("frontend-maven-plugin")
}

// isInMavenBuildWithNode also looks at the modules beside a folder, one of which may build it.
func isInMavenBuildWithNode(d *project.Folder) bool {
	build := d.Nearest("pom.xml")
	return build != nil && (runsNodeItself(build) || slices.ContainsFunc(build.Folders(), runsNodeItself))
}

// managerOf prefers the manager that the folder names: its scripts may require a second one.
func managerOf(p *steps.Part, first string) string {
	named, _, _ := strings.Cut(p.JSON("package.json").Get("packageManager").Scalar(), "@")
	candidates := []string{named}
	for _, manager := range []string{"pnpm", "yarn", "bun", "npm"} {
		if p.Kept(lockFilesOf[manager]...) != "" {
			candidates = append(candidates, manager)
		}
	}
	if manager, _ := p.FirstRequired(candidates...); lockFilesOf[manager] != nil {
		return manager
	}
	return first
}

var lockFilesOf = map[string][]string{
	"npm": {"npm-shrinkwrap.json", "package-lock.json"}, "pnpm": {"pnpm-lock.yaml"}, "yarn": {"yarn.lock"},
	"bun": {"bun.lock", "bun.lockb"}, "deno": {"deno.lock"},
}

func planPackage(p *steps.Part, manager string, why need.Evidence) {
	manifest := p.JSON("package.json")
	isMember := p.IsMemberOf("package.json", "pnpm-workspace.yaml")
	if !isMember && hasDependencies(p, manifest) {
		p.WithFallbacks(func(p *steps.Part) { p.Add(nodeInstall(p, manager, why)) }, otherInstalls(p, manager, why)...)
		if p.Has("binding.gyp") || len(nodeLockOf(p.Folder).addons) > 0 {
			load := p.Step(need.Prove, why, "node", loadAddons.Name)
			load.Proves, load.Files = need.Loads, []need.File{loadAddons}
			p.Add(load)
		}
	}
	planPrismaClient(p, manifest)
	// The top of a workspace builds its members, in the order of their dependencies.
	switch {
	case p.Above:
	case !isMember || p.AskedAbout:
		planScripts(p, manager, manifest.Get("scripts"))
	}
}

// planPrismaClient generates the code that the project imports, unless its own install does.
func planPrismaClient(p *steps.Part, manifest *document.Node) {
	prisma := cmp.Or(manifest.Get("devDependencies", "prisma"), manifest.Get("dependencies", "prisma"))
	if prisma == nil || p.Sub("prisma") == nil || strings.Contains(manifest.Get("scripts", "postinstall").Scalar(), "generate") {
		return
	}
	generate := p.Step(need.Deps, need.Evidence{Place: prisma.At, Why: "Prisma's client"}, "npx", "--no-install", "prisma", "generate")
	generate.Role, generate.Optional, generate.Inputs = need.Generate, true, []string{"package.json", "prisma/schema.prisma"}
	generate.Fills = []string{"node_modules/.prisma"}
	p.Add(generate)
}

// loadAddons requires the direct dependencies that are native, and opens the project's own add-on. A manager may skip their builds and exit 0.
var loadAddons = need.File{Name: "node_modules/.cache/prereq/load-addons.cjs", Text: `var fs = require("fs"), path = require("path"), loaded = [];
Object.keys(require(path.resolve("package.json")).dependencies || {}).forEach(function (name) {
  if (fs.existsSync(path.join("node_modules", name, "binding.gyp"))) { require(path.resolve("node_modules", name)); loaded.push(name); }
});
if (fs.existsSync("binding.gyp") && fs.existsSync("build/Release")) fs.readdirSync("build/Release").forEach(function (name) {
  if (/[.]node$/.test(name)) { require(path.resolve("build/Release", name)); loaded.push(name); }
});
console.log(loaded.length ? loaded.join(", ") + " loads" : "it has no add-on of its own to load");
process.exit(0);
`}

// refusedLock also matches an npm from before npm ci.
var refusedLock = document.Regex(`^Usage: npm <command>|lockfile needs to be updated|can only install packages when|ERR_PNPM_OUTDATED_LOCKFILE|lockfile would have been modified|lockfile had changes`)

// otherInstalls are for a lock file that is behind package.json: the other manager's, or the manifest alone. None writes a lock file.
func otherInstalls(p *steps.Part, manager string, why need.Evidence) (fallbacks []*need.Fallback) {
	add := func(step need.Step, reason string) {
		fallbacks = append(fallbacks, &need.Fallback{Steps: []need.Step{step}, Why: reason, When: refusedLock().MatchString})
	}
	for _, other := range []string{"npm", "yarn", "pnpm"} {
		if other != manager && p.Kept(lockFilesOf[other]...) != "" {
			step := nodeInstall(p, other, why)
			step.Needs = []string{other}
			add(step, "the project also keeps the lock file of "+other)
		}
	}
	unlocked := map[string]string{"npm": "npm install --no-save", "yarn": "yarn install --pure-lockfile", "pnpm": "pnpm install --no-lockfile", "bun": "bun install --no-save"}[manager]
	if unlocked != "" && (manager != "yarn" || !isBerry(p)) {
		add(nodeInstall(p, manager, why).Running(strings.Fields(unlocked)...), "the lock file is behind package.json, or too new for the tool")
	}
	return fallbacks
}

func hasDependencies(p *steps.Part, manifest *document.Node) bool {
	return p.Workspace || p.Has("binding.gyp") || slices.ContainsFunc([]string{"dependencies", "devDependencies", "optionalDependencies"},
		func(section string) bool { return len(manifest.Get(section).Items()) > 0 })
}

func nodeInstall(p *steps.Part, manager string, why need.Evidence) need.Step {
	lock := p.Kept(lockFilesOf[manager]...)
	choose := func(locked, unlocked string) need.Step {
		if lock == "" {
			locked = unlocked
		}
		return p.Step(need.Deps, why, strings.Fields(locked)...)
	}
	// Git may track a file that its rules ignore, so such a lock file is read, though not insisted on.
	hasIgnoredLock := lock == "" && p.First(lockFilesOf[manager]...) != ""
	var step need.Step
	switch {
	case manager == "npm":
		step = choose("npm ci", "npm install --no-package-lock")
		if isStale := lock != "" && isBehind(p.LockFile(lock), p.JSON("package.json")); isStale || hasIgnoredLock {
			step = step.Running("npm", "install", "--no-save")
		}
		if step.Command == "npm ci" && p.Kept("yarn.lock") != "" {
			step = step.Running("npm", "ci", "--no-save") // or it rewrites that
		}
		step.Proofs = []string{"node_modules/.package-lock.json"}
	case manager == "pnpm":
		step = choose("pnpm install --frozen-lockfile", "pnpm install --no-lockfile")
		step.Proofs = []string{"node_modules/.modules.yaml"}
	case manager == "yarn" && isBerry(p):
		step = choose("yarn install --immutable", "yarn install") // it cannot run a script without a lock file
		step.Proofs = []string{"node_modules/.yarn-state.yml", ".yarn/install-state.gz"}
	case manager == "yarn":
		step = choose("yarn install --frozen-lockfile", "yarn install --pure-lockfile")
		step.Proofs = []string{"node_modules/.yarn-integrity"}
	case manager == "bun":
		step = choose("bun install --frozen-lockfile", "bun install --no-save")
	default:
		step = choose("deno install --frozen", "deno install --no-lock")
	}
	step.Inputs, step.Runtime = p.Below("package.json"), "node"
	// A machine that is set up for production would leave out what the build needs.
	step.Role, step.Unset = need.Install, []string{"NODE_ENV", "npm_config_production", "NPM_CONFIG_PRODUCTION", "npm_config_omit"}
	if manager != "deno" {
		step.Installation = &need.Installation{Folder: "node_modules"}
		step.Fills = []string{"node_modules/[^.]*", ".pnp.*js"}
	}
	if p.Has("binding.gyp") {
		step.Inputs = slices.Concat(step.Inputs, addonSources(p)) // the install compiles them
	}
	if lock != "" {
		step.Inputs = append(step.Inputs, lock)
	}
	return step
}

func addonSources(p *steps.Part) []string {
	const most = 200
	var sources []string
	for d := range p.Tree() {
		for _, name := range d.WithExtension(".gyp", ".c", ".cc", ".cpp", ".h", ".hpp") {
			if len(sources) < most && !d.InSideFolder() {
				sources = append(sources, p.Relative(d.File(name)))
			}
		}
	}
	return sources
}

// isBehind reports whether npm's lock file lacks a dependency as package.json has it. npm ci would refuse it.
func isBehind(lock document.Text, manifest *document.Node) bool {
	// The project's own entry comes first. The first format has none, and only the names can be compared.
	own, _, listsRanges := strings.Cut(lock.Body, `"node_modules/`)
	const most = 300
	dependencies := slices.Concat(manifest.Get("dependencies").Items(), manifest.Get("devDependencies").Items())
	return slices.ContainsFunc(dependencies[:min(len(dependencies), most)], func(dependency *document.Node) bool {
		if !listsRanges {
			return !strings.Contains(own, `"`+dependency.Key+`":`)
		}
		return !strings.Contains(own, `"`+dependency.Key+`": "`+dependency.Scalar()+`"`)
	})
}

// isBerry tells Yarn 2 and later from Yarn 1.
func isBerry(p *steps.Part) bool {
	if release, named := strings.CutPrefix(p.JSON("package.json").Get("packageManager").Scalar(), "yarn@"); named {
		return !strings.HasPrefix(release, "1.")
	}
	if lock := p.LockFile("yarn.lock"); lock.Body != "" {
		return lock.Contains("\n__metadata:")
	}
	return p.Has(".yarnrc.yml")
}
