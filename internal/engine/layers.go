package engine

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/cure"
	"prereq/internal/declared"
	"prereq/internal/devshell"
	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/textfile"
)

// layered is a project's environment in one of its folders.
type layered struct {
	Choice inventory.Choice
	// Stack is all of it. The layers from Own on are the project's, and hold under Nix too.
	Stack env.Stack
	Own   int
	// Untrusted names what was left out.
	Untrusted []string
}

// layers works the environment out, from the bottom:
//  1. the copies that check chose, with the variables and the libraries that go with them;
//  2. its private servers, and its own folders and [env], as far as they are trusted;
//  3. what cures have learnt.
func (s *session) layers(ctx context.Context, request CheckRequest, report need.Report, dir string) layered {
	needs := needsIn(report, dir)
	needs = append(needs, slices.DeleteFunc(stepNeeds(report), func(n need.Need) bool { return report.Index(n.ID) >= 0 })...)
	for _, c := range s.cures() {
		for _, name := range c.Names {
			if n, err := resolve.Typed(name, nil); err == nil && !slices.ContainsFunc(needs, n.Same) {
				needs = append(needs, n)
			}
		}
	}
	slices.SortStableFunc(needs[len(report.Needs):], func(a, b need.Need) int { return strings.Compare(a.ID, b.ID) })
	l := layered{Choice: inventory.Choose(ctx, inventory.Request{
		Platform: s.Platform, Root: s.project.Root, Dir: filepath.Join(s.project.Root, dir), Needs: needs,
		Recheck: request.Recheck, NoShell: request.NoShell, ProjectContainer: report.ContainerTool,
	})}
	l.Stack = append(env.Stack{s.nativeLayer()}, s.copyLayers(l.Choice)...)
	l.Stack = append(l.Stack, s.privateLayers(l.Choice, l.Stack)...)
	l.Stack = slices.DeleteFunc(append(l.Stack, s.nodeLayer(l.Choice), s.javaLayer(l.Choice), s.toolchainLayer(l.Choice)), env.Layer.IsZero)
	l.Own = len(l.Stack)
	l.Stack = append(l.Stack, s.envFileLayers()...)
	l.Stack = append(l.Stack, s.home().Layers(slices.Concat(report.Servers, report.UnlistedServers))...)
	for _, layer := range slices.Concat(s.folderLayers(stepsFor(report.Steps, dir), s.inSetup), s.declaredLayers(report)) {
		if s.memory.Trusts(layer) {
			l.Stack = append(l.Stack, layer)
		} else {
			l.Untrusted = append(l.Untrusted, layer.Names()...)
		}
	}
	for _, c := range s.cures() {
		l.Stack = append(l.Stack, c.Layer(report.Servers, s.Platform))
	}
	l.Stack = append(l.Stack, s.wrapperLayer(l.Stack))
	l.Stack = append(l.Stack[:l.Own], slices.DeleteFunc(l.Stack[l.Own:], env.Layer.IsZero)...)
	return l
}

// envFileLayers holds the env files that cures have exported. They lie below the private servers, whose addresses have to win.
func (s *session) envFileLayers() (stack env.Stack) {
	for _, c := range s.cures() {
		if text, err := textfile.Read(confinedFS(s.project.Root), c.EnvFile, textfile.LargestTOML); c.EnvFile != "" && err == nil {
			stack = append(stack, env.Layer{Why: c.Key, Set: cure.EnvFileVariables(string(text), s.Platform.Getenv)})
		}
	}
	return stack
}

// on returns a shell in this environment. Nix brings its own tools.
func (l layered) on(base devshell.Shell) devshell.Shell {
	if base.Kind == devshell.Nix {
		return base.With(nil, l.Stack[l.Own:])
	}
	return base.With(l.Choice.Copies, l.Stack)
}

// versions returns that of each chosen copy, by id.
func (l layered) versions() map[string]string {
	versions := map[string]string{}
	for _, c := range l.Choice.Copies {
		versions[c.ID] = c.Version
	}
	return versions
}

// needsIn settles the needs whose sub-projects ask for different versions, by the one that holds a folder.
func needsIn(report need.Report, dir string) []need.Need {
	var nearest need.Service
	for _, service := range report.Services {
		if isWithin(dir, service.Path) && (nearest.Name == "" || isWithin(service.Path, nearest.Path)) {
			nearest = service
		}
	}
	needs := slices.Clone(report.Needs)
	for i, n := range needs {
		for _, demand := range n.Demands() {
			if slices.Contains(demand.Services, nearest.Name) {
				needs[i].Constraints = demand.Constraints
			}
		}
	}
	return needs
}

func isWithin(name, dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }

func (s *session) copyLayers(choice inventory.Choice) env.Stack {
	stack := env.Stack{{Why: "the copies that prereq check chose", Path: choice.Dirs}}
	for _, c := range choice.Copies {
		tool, _ := catalog.FindTool(c.ID)
		root := filepath.Dir(filepath.Dir(host.RealPath(c.Path)))
		if tool.RootVariable != "" && (host.Exists(filepath.Join(root, "release")) || host.Exists(filepath.Join(root, "lib", "tools.jar"))) && host.RealPath(s.Platform.Getenv(tool.RootVariable)) != root {
			stack = append(stack, env.Layer{Why: tool.Name + " " + c.Version, Set: map[string]string{tool.RootVariable: root}})
		}
		if !c.NeedsLink() || s.Platform.OS == host.Windows || s.Platform.CacheDir() == "" {
			continue
		}
		links := filepath.Join(s.Platform.CacheDir(), "links", gate.Digest(c.Name, c.Path)[:12])
		if host.Link(c.Path, filepath.Join(links, c.Name)) == nil {
			stack = append(stack, env.Layer{Why: c.Name + " is here as " + filepath.Base(c.Path), Path: []string{links}})
		}
	}
	stack = append(stack, env.Layer{Why: "Homebrew's libraries", Prefixes: choice.Prefixes})
	return slices.DeleteFunc(stack, env.Layer.IsZero)
}

// stepsFor returns the steps whose installed dependencies serve a folder: those at or above it, else the project's only one of its kind.
func stepsFor(steps []need.Step, dir string) []need.Step {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step need.Step) bool { return step.Installation == nil })
	return slices.DeleteFunc(slices.Clone(steps), func(step need.Step) bool {
		hasRival := slices.ContainsFunc(steps, func(other need.Step) bool {
			return other.Dir != step.Dir && other.Installation.Folder == step.Installation.Folder
		})
		return !isWithin(dir, step.Dir) && hasRival
	})
}

// folderLayers puts the folders of installed dependencies to use, unless the repository itself supplies what is in one.
// With coming, it counts those that the steps are about to make.
func (s *session) folderLayers(steps []need.Step, coming bool) (stack env.Stack) {
	for _, step := range steps {
		own := step.Installation
		if own == nil || own.Bin+own.Variable == "" {
			continue
		}
		folder := path.Join(step.Dir, own.Folder)
		place := filepath.Join(s.project.Root, folder)
		isThere := own.Unfit == "" && host.Exists(place)
		if !isThere && !coming || s.checkout.TracksAny(folder) {
			continue
		}
		layer := env.Layer{Why: "the dependencies in " + folder}
		if bin := own.Bin; bin != "" {
			if s.Platform.OS == host.Windows {
				bin = need.OnWindows(bin)
			}
			layer.Path = []string{filepath.Join(s.project.Root, step.Dir, bin)}
		}
		if own.Variable != "" {
			layer.Set = map[string]string{own.Variable: place}
		}
		if !slices.ContainsFunc(stack, func(l env.Layer) bool { return l.Why == layer.Why }) {
			stack = append(stack, layer)
		}
	}
	return stack
}

// installedDirs returns the trusted folders in which the project's dependencies have put programs.
func (s *session) installedDirs(report need.Report) (dirs []string) {
	for _, layer := range s.folderLayers(stepsFor(report.Steps, s.project.focus()), false) {
		if s.memory.Trusts(layer) {
			dirs = append(dirs, layer.Path...)
		}
	}
	return dirs
}

// declaredLayers has a layer for each entry of [env], so that each is trusted by itself.
func (s *session) declaredLayers(report need.Report) (stack env.Stack) {
	for _, variable := range report.Variables {
		layer := env.Declared(variable.Name, variable.Value, s.project.Root)
		layer.Why, layer.Public = variable.String(), s.checkout.IsCommitted(declared.ConfigName)
		stack = append(stack, layer)
	}
	return stack
}

// untrustedLayers returns all that the repository would add to the environment, and that the user has not agreed to.
func (s *session) untrustedLayers(report need.Report) env.Stack {
	return slices.DeleteFunc(slices.Concat(s.folderLayers(report.Steps, true), s.declaredLayers(report)), s.memory.Trusts)
}
