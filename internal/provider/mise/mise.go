// Package mise installs tools with the version manager mise.
package mise

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/manager"
	tool "prereq/internal/mise"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// Name is the manager's.
const Name install.Manager = "mise"

type provider struct {
	install.Setting
	// steps get mise. They are made once, so that they run once.
	steps []*gate.Step
}

// New returns the provider.
func New(s install.Setting) install.Provider { return &provider{Setting: s} }

func (p *provider) hasMise() bool { return p.Mise.State == need.Present }

func (p *provider) mustGetMise(w install.Want) bool { return !p.hasMise() || w.Tool.ID == string(Name) }

func (p *provider) rank(w install.Want) install.Rank {
	hinted, isAskedFor := w.Hint(Name) != "", p.Scope == install.Local || p.Scope == install.Global
	switch {
	case hinted && p.hasMise() && p.Scope != install.System:
		return install.HintedHere
	case hinted && (w.Class == catalog.CLI && isAskedFor || w.Class != catalog.CLI && w.Tool.Home == ""):
		return install.Hinted
	case w.Tool.ID == string(Name) && p.Index.Source != install.NixOSConfig:
		return install.Preferred
	case w.Tool.Mise == "" || w.UsualName == "" && (w.Class != catalog.CLI || p.Scope == install.System):
		return install.NoOffer
	case p.hasMise() && (p.ForSetup || p.Scope == install.Private):
		return install.Preferred
	case p.hasMise() || isAskedFor:
		return install.Usual
	}
	return install.Fallback
}

func (p *provider) Offer(ctx context.Context, w install.Want, _ []install.Offer) install.Offer {
	offer := w.Via(p.rank(w), Name)
	if offer.Rank >= install.Hinted {
		offer = w.ByHint(offer.Rank, Name, catalog.CLI)
		offer.Foreign, offer.Tool.Mise = w.Hint(Name) != w.Tool.Mise, w.Hint(Name)
	}
	name := offer.Tool.Mise
	switch version, fits := resolve.MiseVersion(offer.Tool, w.Need, p.DayFor(w)); {
	case offer.Rank == install.NoOffer:
		return install.Offer{}
	case p.mustGetMise(w) && len(p.getMise(ctx)) == 0:
		return w.Unmapped(nil, "It comes through mise, which prereq cannot get for this machine. Install mise from %s, then run this again.", need.HomePage(string(Name)))
	case w.Tool.ID == string(Name) || strings.Contains(strings.Replace(name, ":@", ":", 1), "@"):
		offer.Packages = []string{name}
	case !fits:
		return w.Unmapped(w.Tool.Lines, "No version that prereq knows meets all that is asked (see `%s`). Name one: %s",
			advice.To(advice.Why, w.ID), p.Origin.On(w.ID+"@VERSION"))
	default:
		offer.Packages = []string{name + "@" + version}
	}
	offer.BringsCompanions = true
	return offer
}

func (p *provider) Options(ctx context.Context, offers []install.Offer) (options []install.Option, notes []string) {
	o := offers[0]
	var first []*gate.Step
	if p.mustGetMise(o.Want) {
		first, notes = p.getMise(ctx), []string{p.miseNote()}
	}
	if o.Tool.ID == string(Name) {
		return []install.Option{p.miseItself()}, notes
	}
	if o.Tool.MiseCompiles != "" && p.Platform.OS == host.Linux {
		notes = append(notes, o.Tool.MiseCompiles)
	}
	project, wanted := p.miseProject(o.Dir), o.Packages[0]
	add := func(scope install.Scope, dir string, steps ...*gate.Step) {
		option := install.NewOption(scope, Name, slices.Concat(first, steps)...)
		option.Dir, option.Recommended, option.Hooks = dir, len(options) == 0, p.hooks(project, wanted, scope)
		options = append(options, option)
	}
	get := p.miseStep("install", wanted)
	if project.Trust() == tool.Trusted { // then the project's own aliases, options and mirrors apply
		get.Command.Dir = project.Dir
	}
	if p.Scope == install.Private || p.ForSetup && p.Scope == "" {
		add(install.Private, "", get)
		return options, notes
	}
	if pin, remarks, err := localPin(project, wanted); err != nil {
		notes = append(notes, fmt.Sprintf("There is no Local option: %v.", err))
	} else {
		add(install.Local, project.Dir, append([]*gate.Step{get}, pin...)...)
		notes = append(notes, remarks...)
	}
	add(install.Global, "", p.miseStep("use", "-g", wanted))
	return options, notes
}

func (p *provider) hooks(project tool.Project, wanted string, scope install.Scope) install.Hooks {
	program := p.miseProgram()
	hooks := install.Hooks{
		Signs:  manager.Signs{Unreachable: `(?m)^mise ERROR .*error sending request`, Unknown: `(\S+) not found in mise tool registry|package not found: (\S+)`},
		Search: func(id string) advice.Advice { return install.SearchAdvice("mise search", id, catalog.CLI) },
		Dirs: func(ctx context.Context) []string {
			answer, _ := p.askMise(ctx, nil, program, "bin-paths", wanted)
			return slices.DeleteFunc(strings.Split(strings.ReplaceAll(answer, "\r", ""), "\n"), func(dir string) bool { return !filepath.IsAbs(dir) })
		},
	}
	// An install may run one of the project's other tools, as that of npm:prettier runs Node.js, and this mise cannot see the project.
	if p.hasMise() && project.Configured() {
		hooks.Prepare = func(ctx context.Context, platform host.Platform) host.Platform {
			project.Platform = platform
			return platform.WithPath(append(project.ToolDirs(ctx, p.Mise.Path), platform.PathDirs()...))
		}
	}
	if line := tool.Activation(p.Platform, program); line != "" && scope != install.Private {
		hooks.Note = "prereq run finds what mise installs. For new shells to find it too, run this once: " + line
	}
	return hooks
}

// miseProgram is mise as the user could type it.
func (p *provider) miseProgram() string {
	if steps := p.steps; len(steps) > 0 && steps[len(steps)-1].Download != nil {
		return steps[len(steps)-1].Download.Path
	}
	if p.Mise.Hidden() {
		return p.Mise.Path
	}
	return "mise"
}

// scratchDir is a folder for mise to write in where its real one must stay as it is.
func (p *provider) scratchDir(name string) string {
	return filepath.Join(cmp.Or(p.Platform.CacheDir(), host.SpareDir()), name)
}

// Lookup asks mise's own registry, offline.
func (p *provider) Lookup(ctx context.Context, name string) (catalog.Tool, bool) {
	if !p.hasMise() {
		return catalog.Tool{}, false
	}
	scratch := p.scratchDir("mise-registry")
	answer, ok := p.askMise(ctx, []string{"MISE_DATA_DIR=" + scratch, "MISE_CACHE_DIR=" + scratch, "MISE_STATE_DIR=" + scratch}, p.Mise.Path, "registry", "--json", name)
	var entry struct {
		Description string
		Bins        []string
	}
	if !ok || json.Unmarshal([]byte(answer), &entry) != nil {
		return catalog.Tool{}, false
	}
	if slices.Contains(entry.Bins, name) {
		entry.Bins = nil
	}
	return catalog.Tool{Mise: name, Purpose: entry.Description, Executables: entry.Bins}, true
}

func (p *provider) miseProject(dir string) tool.Project {
	return tool.Project{Platform: p.Platform, Root: p.Root, Dir: dir}
}

// miseStep runs mise where it cannot see the project.
func (p *provider) miseStep(args ...string) *gate.Step {
	argv := append([]string{p.miseProgram()}, args...)
	return &gate.Step{Command: &gate.Command{Argv: argv, WaitMark: "waiting for install lock"}}
}

// askMise runs a command of mise that changes nothing, outside the project, and returns what it printed if it succeeded.
func (p *provider) askMise(ctx context.Context, env []string, program string, args ...string) (string, bool) {
	if path, ok := p.Platform.LookPath(program, p.Root); ok {
		program = path
	}
	_, outside := p.miseProject(p.Dir).Outside()
	const answerTime = 30 * time.Second // reading its registry takes longer than a probe may
	output, err := host.Capture(ctx, host.Command{
		Argv: append([]string{program}, args...), Dir: gate.Elsewhere(p.Root), Timeout: answerTime,
		Env: outside.With("LC_ALL=C").With(tool.Inert...).With(env...),
	}, 1<<20)
	if err != nil || !output.OK() {
		return "", false
	}
	return output.Stdout, true
}

// localPin returns the step that records NAME@VERSION in the project, or none if mise reads that very pin there already.
// prereq writes the line itself: "mise use" would read the project, trust it, and change the file's line ends.
func localPin(project tool.Project, wanted string) (steps []*gate.Step, notes []string, err error) {
	name, version := tool.SplitTool(wanted)
	pin := gate.Pin{Path: project.LocalConfig(), Tool: project.KeyFor(name), Version: version}
	current, pinned := project.PinFor(name)
	switch {
	case pinned && strings.TrimPrefix(current.Versions[0], "v") == strings.TrimPrefix(version, "v"):
		return nil, nil, nil
	case project.Platform.InProject(project.Dir, project.Root) && !staysInside(pin.Path, project.Root):
		return nil, nil, fmt.Errorf("%s is a link out of the project", filepath.Base(pin.Path))
	case pinned && project.Outranks(current.File):
		notes = []string{fmt.Sprintf("mise prefers %s, which asks for %s %s. Change that too.", current.File, name, current.Versions[0])}
	}
	_, err = pin.Edit()
	return []*gate.Step{{Pin: &pin}}, notes, err
}

func staysInside(path, root string) bool {
	destination, err := host.Destination(path)
	return err == nil && host.Within(destination, root)
}
