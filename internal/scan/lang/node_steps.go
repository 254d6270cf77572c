package lang

import (
	"slices"
	"strings"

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
	case manager == "deno" && p.Has("deno.json", "deno.jsonc"):
		planDeno(p, why)
	case p.Has("package.json"):
		planPackage(p, managerOf(p, manager), why)
	}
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
		p.Add(nodeInstall(p, manager, why))
	}
	// The top of a workspace builds its members, in the order of their dependencies.
	switch {
	case p.Above:
	case !isMember || p.AskedAbout:
		planScripts(p, manager, manifest.Get("scripts"))
	}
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
	if manager != "deno" {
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
