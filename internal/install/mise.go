package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/mise"
	"prereq/internal/need"
)

func (p *planner) hasMise() bool { return p.Mise.State == need.Present }

func (p *planner) mustGetMise(r route) bool { return !p.hasMise() || r.tool.ID == string(Mise) }

// miseProgram is mise as the user could type it.
func (p *planner) miseProgram() string {
	if steps := p.miseSteps; len(steps) > 0 && steps[len(steps)-1].Download != nil {
		return steps[len(steps)-1].Download.Path
	}
	if p.Mise.Hidden() {
		return p.Mise.Path
	}
	return "mise"
}

// scratchDir is a folder for mise to write in where its real one must stay as it is.
func (s Setting) scratchDir(name string) string {
	return filepath.Join(cmp.Or(s.Platform.CacheDir(), host.SpareDir()), name)
}

func (p *planner) fromMiseRegistry(ctx context.Context, name string) (catalog.Tool, bool) {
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

func (p *planner) miseOptions(ctx context.Context, r route) (options []Option, notes []string) {
	var first []*gate.Step
	if p.mustGetMise(r) {
		first = p.getMise(ctx)
		notes = append(notes, p.miseNote())
	}
	if r.tool.ID == string(Mise) {
		return []Option{p.miseItself()}, notes
	}
	add := func(scope Scope, dir string, steps ...*gate.Step) {
		option := newOption(scope, Mise, slices.Concat(first, steps)...)
		option.Dir, option.Recommended = dir, len(options) == 0
		options = append(options, option)
	}
	project := p.miseProject(r.want.Dir)
	pin, note, err := localPin(project, r.packages[0])
	if err != nil {
		notes = append(notes, fmt.Sprintf("There is no Local option: %v.", err))
	} else {
		install := p.miseStep("install", r.packages[0])
		if project.Trust() == mise.Trusted { // then the project's own aliases, options and mirrors apply
			install.Command.Dir = project.Dir
		}
		add(Local, project.Dir, append([]*gate.Step{install}, pin...)...)
		notes = append(notes, note...)
	}
	add(Global, "", p.miseStep("use", "-g", r.packages[0]))
	return options, notes
}

func (s Setting) miseProject(dir string) mise.Project {
	return mise.Project{Platform: s.Platform, Root: s.Root, Dir: dir}
}

// miseStep runs mise where it cannot see the project.
func (p *planner) miseStep(args ...string) *gate.Step {
	argv := append([]string{p.miseProgram()}, args...)
	return &gate.Step{Command: &gate.Command{Argv: argv, WaitMark: "waiting for install lock"}}
}

// askMise runs a command of mise that changes nothing, outside the project, and returns what it printed if it succeeded.
func (s Setting) askMise(ctx context.Context, env []string, program string, args ...string) (string, bool) {
	if path, ok := s.Platform.LookPath(program, s.Root); ok {
		program = path
	}
	_, outside := s.miseProject(s.Dir).Outside()
	const answerTime = 30 * time.Second // reading its registry takes longer than a probe may
	output, err := host.Capture(ctx, host.Command{
		Argv: append([]string{program}, args...), Dir: gate.Elsewhere(s.Root), Timeout: answerTime,
		Env: outside.With("LC_ALL=C").With(mise.Inert...).With(env...),
	}, 1<<20)
	if err != nil || !output.OK() {
		return "", false
	}
	return output.Stdout, true
}

// localPin returns the step that records NAME@VERSION in the project, or none if mise reads that very pin there already.
// prereq writes the line itself: "mise use" would read the project, trust it, and change the file's line ends.
func localPin(project mise.Project, tool string) (steps []*gate.Step, notes []string, err error) {
	name, version := mise.SplitTool(tool)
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

// withPinnedTools puts the project's other tools on PATH for a mise that cannot see the project, since an install
// may run one of them, as that of npm:prettier runs Node.js.
func (s Setting) withPinnedTools(ctx context.Context, platform host.Platform, option Option, dir string) host.Platform {
	command, project := miseCommand(option), s.miseProject(dir)
	if command == nil || s.Mise.State != need.Present || !project.Configured() {
		return platform
	}
	project.Platform = platform
	return platform.WithPath(append(project.ToolDirs(ctx, s.Mise.Path), platform.PathDirs()...))
}

// keepingNote says how a new shell comes to have what mise has installed, or is "" when it will by itself.
func (s Setting) keepingNote(option Option) string {
	command := miseCommand(option)
	if command == nil {
		return ""
	}
	if line := mise.Activation(s.Platform, command.Argv[0]); line != "" {
		return "prereq run finds what mise installs. For new shells to find it too, run this once: " + line
	}
	return ""
}

// miseCommand is the step in which mise installs an option's tool, or nil.
func miseCommand(option Option) *gate.Command {
	if option.Manager != Mise || option.steps[len(option.steps)-1].Download != nil {
		return nil
	}
	for _, step := range slices.Backward(option.steps) {
		if step.Command != nil {
			return step.Command
		}
	}
	return nil
}

// miseBinDirs asks mise where an option's tool now lies, since it is not on PATH.
func (s Setting) miseBinDirs(ctx context.Context, option Option) []string {
	last := option.steps[len(option.steps)-1]
	if last.Download != nil {
		return []string{filepath.Dir(last.Download.Path)}
	}
	command := miseCommand(option)
	if command == nil {
		return nil
	}
	answer, _ := s.askMise(ctx, nil, command.Argv[0], "bin-paths", option.packages[0])
	return slices.DeleteFunc(strings.Split(strings.ReplaceAll(answer, "\r", ""), "\n"), func(dir string) bool { return !filepath.IsAbs(dir) })
}

func staysInside(path, root string) bool {
	destination, err := host.Destination(path)
	return err == nil && host.Within(destination, root)
}
