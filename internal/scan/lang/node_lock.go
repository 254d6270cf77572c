package lang

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/native"
	"prereq/internal/scan/project"
)

// nodeLock is what the scan takes from a lock file of npm, pnpm or Yarn.
type nodeLock struct {
	read bool
	// manager is the range of the package manager's versions that work with the file's format.
	manager document.Text
	// engines are the Node.js ranges of the packages that are not optional.
	engines []document.Text
	// addons are the packages that have a native rule.
	addons []dependency
}

// nodeLockOf reads the lock file of the folder's package manager, once.
func nodeLockOf(d *project.Folder) *nodeLock {
	lock := project.PerFolder[nodeLock](d)
	if lock.read || !d.Has("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock") {
		return lock
	}
	lock.read = true
	switch packageManager(d).id {
	case "npm":
		lock.readNPM(d.LockFile(d.First("npm-shrinkwrap.json", "package-lock.json")))
	case "pnpm":
		lock.readPNPM(d.LockFile("pnpm-lock.yaml"))
	case "yarn":
		lock.readYarn(d.LockFile("yarn.lock"))
	}
	return lock
}

func (l *nodeLock) add(dep dependency, engine document.Text) {
	if _, known := native.NPM().Rules[dep.name]; known && len(l.addons) < document.MostMatches {
		dep.locked = true
		l.addons = append(l.addons, dep)
	}
	if engine.Body != "" && !dep.optional {
		l.engines = append(l.engines, engine)
	}
}

func (l *nodeLock) readNPM(file document.Text) {
	lock, lines := rawJSON{text: file.Body}, file.LineCounter()
	// Format 2 still holds what npm 6 reads.
	if format := lock.get("lockfileVersion"); format.scalar() == "3" {
		l.manager = document.Text{At: file.Place(format.offset), Body: ">=7"}
	}
	for location, entry := range lock.get("packages").items() {
		const folder = "node_modules/"
		last := strings.LastIndex(location, folder)
		if last < 0 {
			continue
		}
		dep, engine := dependency{name: location[last+len(folder):], at: lines.Advance(entry.offset), prebuilt: true}, document.Text{}
		for key, value := range entry.items() {
			switch key {
			case "version":
				dep.version = value.scalar()
			case "optional":
				dep.optional = value.scalar() == "true"
			case "hasInstallScript":
				dep.prebuilt = value.scalar() != "true"
			case "engines":
				if node := value.get("node"); node.text != "" {
					engine = document.Text{At: lines.Advance(node.offset), Body: node.scalar()}
				}
			}
		}
		l.add(dep, engine)
	}
}

// pnpmFormats gives the versions of pnpm that install from each format without rewriting it.
var pnpmFormats = map[string]string{"5.3": ">=6 <8", "5.4": ">=7 <8", "6.0": ">=8 <10", "6.1": ">=8 <10", "9.0": ">=9"}

// readPNPM goes by indentation, which pnpm never varies. From format 9 on, "optional" stands in a second list.
func (l *nodeLock) readPNPM(file document.Text) {
	type entry struct {
		dependency
		id     string
		engine document.Text
	}
	var entries []entry
	var section, id string
	optional := map[string]bool{}
	for at, line := range file.Lines() {
		field := strings.TrimLeft(line, " ")
		switch indent := len(line) - len(field); {
		case field == "":
		case indent == 0:
			section, field, _ = strings.Cut(field, ":")
			if section == "lockfileVersion" {
				l.manager = document.Text{At: at, Body: pnpmFormats[strings.Trim(field, `'" `)]}
			}
		case section != "packages" && section != "snapshots":
		case indent == 2:
			name, version := splitPNPMKey(field)
			if id = name + "@" + version; section == "packages" {
				entries = append(entries, entry{dependency: dependency{name: name, version: version, at: at}, id: id})
			}
		case indent != 4 || len(entries) == 0:
		case strings.HasPrefix(field, "optional: true"):
			optional[id] = true
		case strings.HasPrefix(field, "engines:") && section == "packages":
			wanted, _, _ := strings.Cut(between(field, "node: ", "}"), ",")
			entries[len(entries)-1].engine = document.Text{At: at, Body: strings.Trim(wanted, `'" `)}
		}
	}
	for _, e := range entries {
		e.optional = optional[e.id]
		l.add(e.dependency, e.engine)
	}
}

// splitPNPMKey reads '@scope/name@1.2.3(peer@4)':, /name@1.2.3: and /name/1.2.3_peer@4:.
func splitPNPMKey(key string) (name, version string) {
	key = strings.TrimLeft(key, `'"/`)
	if end := strings.IndexAny(key, `('":`); end >= 0 {
		key = key[:end]
	}
	scope := 0
	if strings.HasPrefix(key, "@") {
		scope = strings.IndexByte(key, '/') + 1
	}
	end := strings.IndexAny(key[scope:], "@/")
	if end < 0 {
		return key, ""
	}
	version, _, _ = strings.Cut(key[scope+end+1:], "_")
	return key[:scope+end], version
}

// readYarn reads both of Yarn's formats. Neither has engines, and each marks a package as optional only where it is asked for.
func (l *nodeLock) readYarn(file document.Text) {
	// askedFor counts the entries that depend on a package, less those that can do without it.
	askedFor := map[string]int{}
	var current dependency
	var list, listed string
	for at, line := range file.Lines() {
		field := strings.TrimLeft(line, " ")
		switch indent := len(line) - len(field); {
		case field == "":
		case indent == 0:
			l.noteYarnFormat(field, at)
			current = dependency{name: yarnName(field), at: at}
		case indent == 2:
			if list = yarnName(field); list == "version" {
				current.version = strings.Trim(field[len(list):], `:" `)
				l.add(current, document.Text{})
				if releases := yarnFormats[current.version]; current.name == "__metadata" && releases != "" {
					l.manager.Body = releases
				}
			}
		case indent == 4:
			listed = yarnName(field)
			if _, known := native.NPM().Rules[listed]; known && list == "dependencies" {
				askedFor[listed]++
			}
		case list == "dependenciesMeta" && field == "optional: true":
			askedFor[listed]--
		}
	}
	for i, addon := range l.addons {
		// For one that the project itself depends on, package.json has the last word.
		l.addons[i].optional = askedFor[addon.name] <= 0
	}
}

// yarnFormats gives the releases that write a format. Any other would migrate the file, which --immutable refuses.
var yarnFormats = map[string]string{"6": "3.x", "8": ">=4 <4.14", "9": "4.14.x"}

func (l *nodeLock) noteYarnFormat(line string, at need.Place) {
	switch strings.TrimSpace(line) {
	case "__metadata:":
		l.manager = document.Text{At: at, Body: ">=2"}
	case "# yarn lockfile v1":
		l.manager = document.Text{At: at, Body: "1.x"}
	}
}

// yarnName returns the name that a line of yarn.lock starts with: "@scope/name@npm:^1", name@^1, or name "^1".
func yarnName(line string) string {
	line = strings.TrimPrefix(line, `"`)
	if end := strings.IndexAny(line[min(1, len(line)):], `@": `); end >= 0 {
		return line[:end+1]
	}
	return line
}
