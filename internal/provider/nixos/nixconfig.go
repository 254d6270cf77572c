package nixos

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/edit"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
)

const largestModule = 1 << 20

var errWhichHost = errors.New("the host is not known")

// nixConfig is a NixOS configuration as far as its text tells. Evaluating it would run the repository's code.
type nixConfig struct {
	dir     string
	flake   bool
	hosts   []string
	machine string
	modules []nixModule
}

// nixModule is a file that sets the system's packages.
type nixModule struct {
	path, name string
	source     []byte
	lists      []edit.NixList
	// onDisk is not source when a killed install left its edit there: source is then the text before that edit.
	onDisk []byte
	// inDoubt is set when the module was changed after such an edit, so that what it lists may not validate.
	inDoubt bool
}

// nixTarget is where a package goes, and what the host has listed already.
type nixTarget struct {
	host   string
	module nixModule
	list   edit.NixList
	listed []string
}

func readNixConfig(s install.Setting) nixConfig {
	config := nixConfig{dir: s.Root}
	if host.Exists(filepath.Join(s.Dir, "flake.nix")) {
		config.dir = s.Dir
	}
	name, _ := os.Hostname()
	config.machine, _, _ = strings.Cut(name, ".")
	_ = fs.WalkDir(os.DirFS(config.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= largestModule && strings.HasSuffix(name, ".nix") {
			config.read(s.Platform, name)
		}
		return nil
	})
	slices.Sort(config.hosts)
	config.hosts = slices.Compact(config.hosts)
	return config
}

func (c *nixConfig) read(platform host.Platform, name string) {
	path := filepath.Join(c.dir, filepath.FromSlash(name))
	source, _ := os.ReadFile(path) // as bytes: an edit keeps them all
	c.flake = c.flake || name == "flake.nix"
	if bytes.Contains(source, []byte("nixosConfigurations")) {
		c.hosts = append(c.hosts, hostsIn(string(source))...)
	}
	if !bytes.Contains(source, []byte("environment")) {
		return
	}
	module := nixModule{path: path, name: name, onDisk: source}
	if left, found := gate.FindUnconfirmed(platform, path); found && left.AfterHash == gate.Hash(source) {
		source = left.Before
	} else {
		module.inDoubt = found
	}
	lists, err := edit.NixPackageLists(source)
	if err != nil && bytes.Contains(source, []byte("ackages")) {
		lists = []edit.NixList{{Line: 1, Obstacle: fmt.Sprintf("it does not parse (%v)", err)}}
	}
	if len(lists) > 0 {
		module.source, module.lists = source, lists
		c.modules = append(c.modules, module)
	}
}

// hostsIn finds nixosConfigurations.NAME, and the names in a set that nixosConfigurations is given.
func hostsIn(source string) []string {
	source = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:(^|\s)#.*)`).ReplaceAllString(source, " ")
	var hosts []string
	for _, match := range regexp.MustCompile(`nixosConfigurations\."?(\w[\w-]*)"?\s*=[^=]`).FindAllStringSubmatch(source, -1) {
		hosts = append(hosts, match[1])
	}
	opening := regexp.MustCompile(`(?s)nixosConfigurations\s*=\s*(?:let\b.*?\bin\s*)?(?:rec\s*)?\{`).FindStringIndex(source)
	if opening == nil {
		return hosts
	}
	depth := 1
	for _, token := range regexp.MustCompile(`[{}]|"?(\w[\w-]*)"?\s*=\s`).FindAllStringSubmatch(source[opening[1]:], -1) {
		depth += strings.Count(token[0], "{") - strings.Count(token[0], "}")
		if depth == 0 {
			break
		} else if depth == 1 && token[1] != "" {
			hosts = append(hosts, token[1])
		}
	}
	return hosts
}

// target chooses the host and the list. Its error says why nothing can be edited.
func (c nixConfig) target(preferences install.Preferences) (nixTarget, error) {
	target := nixTarget{host: preferences.Host}
	machineHasModule := len(c.hosts) == 0 && slices.ContainsFunc(c.modules, belongsTo(c.machine))
	machineIsHost := slices.Contains(c.hosts, c.machine) || machineHasModule
	if target.host == "" && len(c.hosts) == 1 {
		target.host = c.hosts[0]
	} else if target.host == "" && machineIsHost {
		target.host = c.machine
	}
	own := slices.DeleteFunc(slices.Clone(c.modules), func(m nixModule) bool { return !belongsTo(target.host)(m) })
	shared := slices.DeleteFunc(slices.Clone(c.modules), func(m nixModule) bool { return c.isHostFile(m) || belongsTo(target.host)(m) })
	slices.SortStableFunc(shared, func(a, b nixModule) int { return cmp.Compare(b.generality(), a.generality()) })
	for _, module := range slices.Concat(shared, own) {
		for _, list := range module.lists {
			target.listed = append(target.listed, list.Packages...)
		}
	}
	candidates := slices.Concat(shared, own)
	sharedFileWouldDo := len(own) == 0 && slices.Equal(c.hosts, []string{target.host})
	if preferences.HostOnly && !sharedFileWouldDo {
		candidates = own
	}
	if c.flake && target.host == "" && len(c.modules) > 0 {
		return target, errWhichHost
	}
	obstacle := errors.New("no environment.systemPackages list was found for this host")
	for _, module := range slices.Backward(candidates) {
		for _, list := range slices.Backward(module.lists) {
			if list.Obstacle == "" {
				target.module, target.list = module, list
			} else {
				obstacle = fmt.Errorf("%s:%d has a list, but %s", module.name, list.Line, list.Obstacle)
			}
		}
	}
	if target.module.path == "" {
		return target, obstacle
	}
	return target, nil
}

// belongsTo matches the modules in a folder, or a file, that bears a name.
func belongsTo(name string) func(nixModule) bool {
	return func(m nixModule) bool {
		return slices.Contains(strings.Split(strings.TrimSuffix(m.name, ".nix"), "/"), name)
	}
}

func (c nixConfig) isHostFile(m nixModule) bool {
	in := func(name string) bool { return belongsTo(name)(m) }
	return slices.ContainsFunc(c.hosts, in) || (in("hosts") || in("machines")) && !in("common") && !in("shared")
}

// generality is highest for the shared module that is most likely meant for any package.
func (m nixModule) generality() int {
	names := []string{"configuration", "default", "system", "base", "common", "packages", "software"}
	return slices.Index(names, strings.TrimSuffix(filepath.Base(m.name), ".nix"))
}

// IsHostName reports whether name can stand in a flake's attribute path as it is.
func IsHostName(name string) bool { return regexp.MustCompile(`^\w[\w-]*$`).MatchString(name) }
