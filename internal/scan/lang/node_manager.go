package lang

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
	"prereq/internal/version"
)

// manager is a package manager, with the evidence for it.
type manager struct {
	id  string
	at  need.Place
	why string
}

// managerFile is a file that shows which package manager a project uses.
type managerFile struct{ name, id string }

var (
	nodeManagers = []string{"pnpm", "yarn", "bun", "npm"}
	nodeLocks    = []managerFile{
		{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"},
		{"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"}, {"deno.lock", "deno"},
	}
	nodeSettings = []managerFile{{"pnpm-workspace.yaml", "pnpm"}, {".yarnrc.yml", "yarn"}, {".yarnrc", "yarn"}, {"bunfig.toml", "bun"}}
)

// packageManager works out what installs a package.json: its workspace's choice, its own, or that of the package above.
func packageManager(d *project.Folder) manager {
	if top := nodeWorkspace(d); top != nil {
		return packageManager(top)
	}
	manifest := d.JSON("package.json")
	if name, pinned := declaredManager(manifest); name != "" {
		return manager{name, pinned.At, "the packageManager field"}
	}
	first := manifest.Get("devEngines", "packageManager")
	if first.Kind() == document.Array && len(first.Items()) > 0 {
		first = first.Items()[0]
	}
	if name := first.Get("name"); slices.Contains(nodeManagers, name.Scalar()) {
		return manager{name.Scalar(), name.At, "the devEngines field"}
	}
	if found, ok := managerByFile(d, nodeLocks, "lock file"); ok {
		return found
	}
	if found, ok := managerByFile(d, nodeSettings, "its settings"); ok {
		return found
	}
	for _, id := range nodeManagers[:3] {
		// A package that names npm, or Node.js beside Bun, only says that it works with either.
		besideNode := id == "bun" && manifest.Get("engines", "node") != nil
		if engine := manifest.Get("engines", id); engine != nil && manifest.Get("engines", "npm") == nil && !besideNode {
			return manager{id, engine.At, "the engines field"}
		}
		for _, script := range manifest.Get("scripts").Items() {
			startsMainTask := project.MainTasks.Has(script.Key) && strings.HasPrefix(script.Scalar(), id+" ")
			if startsMainTask || strings.Contains(script.Scalar(), "only-allow "+id) {
				return manager{id, script.At, "a script calls it"}
			}
		}
	}
	if above := d.Parent.Nearest("package.json"); above != nil {
		return packageManager(above)
	}
	return manager{"npm", d.At("package.json"), "installs the dependencies"}
}

// managerByFile chooses among the managers whose files are here: the one that the guides use, or else the first.
func managerByFile(d *project.Folder, files []managerFile, why string) (manager, bool) {
	present := slices.DeleteFunc(slices.Clone(files), func(f managerFile) bool { return !d.Has(f.name) })
	if len(present) == 0 {
		return manager{}, false
	}
	chosen := 0
	if len(present) > 1 {
		present = slices.Concat(slices.DeleteFunc(slices.Clone(present), func(f managerFile) bool { return d.Ignored(f.name) }), present)
		chosen = max(0, slices.IndexFunc(present, func(f managerFile) bool {
			return d.Documents(f.id+" install\n", f.id+" ci", f.id+" run ", f.id+" sync", f.id+" dev", f.id+" test")
		}))
	}
	return manager{present[chosen].id, d.At(present[chosen].name), why}, true
}

// declaredManager reads a packageManager field such as pnpm@10.17.0+sha512.abc.
func declaredManager(manifest *document.Node) (name string, pinned document.Text) {
	pinned = manifest.Get("packageManager").Text()
	name, pinned.Body, _ = strings.Cut(strings.TrimPrefix(pinned.Body, "^"), "@")
	if !slices.Contains(nodeManagers, name) {
		return "", document.Text{}
	}
	pinned.Body, _, _ = strings.Cut(pinned.Body, "+")
	return name, pinned
}

var yarnPathSetting = document.Regex(`^"?(?:yarnPath"?:|yarn-path"? )[ \t]*["']?([^"'\n#]*[^"'\s#])`)

// checksInYarn reports whether the project holds the Yarn that it runs. Any Yarn on PATH hands over to that one.
func checksInYarn(d *project.Folder) bool {
	top := d.Nearest(".yarnrc.yml", ".yarnrc")
	release := top.Text(top.First(".yarnrc.yml", ".yarnrc")).Capture(yarnPathSetting).Body
	return release != "" && top.Exists(path.Clean(release))
}

// allowYarnHandOver lets any Yarn do that can hand over. A pin still says which one to install.
func allowYarnHandOver(installer *project.Fact) {
	if installer.ID != "yarn" || !checksInYarn(installer.Folder) {
		return
	}
	readsSettings, _ := version.Parse("1.22")
	installer.Constraints = slices.DeleteFunc(installer.Constraints, func(c need.Constraint) bool { return c.Strength != need.Pin })
	for i := range installer.Constraints {
		installer.Constraints[i].Allowed = installer.Constraints[i].Allowed.Union(version.AtLeast(readsSettings))
	}
}
