package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/advice"
	"prereq/internal/cure"
	"prereq/internal/devshell"
	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/inventory"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// RunRequest is a list of commands, and where to run them.
type RunRequest struct {
	Dir   string
	Steps []devshell.Step
	Env   devshell.Kind
	// FlakeRef and FlakeDir each ask for Nix. FlakeDir is the working folder, relative to Dir.
	FlakeRef, FlakeDir string
	// Timeout bounds each command; 0 means no bound.
	Timeout time.Duration
}

// RunPlan is a request that was found valid. Making it has no effect.
type RunPlan struct {
	// Dir is the working folder.
	Dir   string
	Steps []devshell.Step
	Env   devshell.Choice
	// interactive marks a shell, whose output is no log to explain.
	interactive bool
}

// Ran is the outcome of a list of commands. It has no result for those after a failure.
type Ran struct {
	Schema  int           `json:"schema"`
	Success bool          `json:"success"`
	Env     devshell.Kind `json:"env"`
	Results []StepResult  `json:"results"`
	Notes   []string      `json:"notes"`
	// Fixes is set when failures were to be cured. Saved then says what went into prereq.toml.
	// NextAction says why a failure was not cured, or what to do where no package would cure it.
	Fixes      []cure.Fix    `json:"fixes,omitzero"`
	NextAction advice.Advice `json:"next_action,omitzero"`
	Saved      []string      `json:"saved,omitempty"`
	// versions holds that of each tool in the environment.
	versions map[string]string
}

// RunWatcher is who is there while commands run. Any field may be nil.
type RunWatcher struct {
	// Streams gets the commands' output, which is otherwise captured.
	Streams *host.Streams
	// Starting is called before each command, and Note with any remark on the environment before the first.
	Starting func(devshell.Step)
	Note     func(string)
}

// Last is the result that decided the outcome.
func (r Ran) Last() StepResult { return r.Results[len(r.Results)-1] }

// PlanRun validates a request and picks its environment. It runs nothing.
func (e Engine) PlanRun(request RunRequest) (RunPlan, error) {
	if err := devshell.Validate(request.Steps); err != nil {
		return RunPlan{}, err
	}
	kind := cmp.Or(request.Env, devshell.Auto)
	if request.FlakeRef != "" || request.FlakeDir != "" {
		if kind != devshell.Auto && kind != devshell.Nix {
			return RunPlan{}, fault.New("Leave it out, or choose the nix environment.", "a flake has no meaning in the %s environment", kind)
		}
		kind = devshell.Nix
	}
	dir := request.FlakeDir
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(request.Dir, dir)
	}
	project, err := e.Project(dir)
	if err != nil {
		return RunPlan{}, err
	}
	choice, err := devshell.Choose(devshell.Request{
		Platform: e.Platform, Root: project.Root, Dir: project.Dir, Kind: kind, FlakeRef: request.FlakeRef, Timeout: request.Timeout,
	})
	return RunPlan{Dir: project.Dir, Steps: request.Steps, Env: choice}, err
}

// Run runs a plan's commands in order, up to the first failure. An error means that none of them ran.
func (e Engine) Run(ctx context.Context, plan RunPlan, watcher RunWatcher) (Ran, error) {
	s, err := e.open(plan.Dir)
	if err != nil {
		return Ran{}, err
	}
	shell, l, err := s.openForRun(ctx, plan, watcher.Note)
	if err != nil {
		return Ran{}, err
	}
	ran := Ran{Schema: need.Schema, Env: shell.Kind, Notes: append([]string{}, shell.Notes...), versions: l.versions()}
	if len(l.Untrusted) > 0 {
		ran.Notes = append(ran.Notes, UntrustedNote(l.Untrusted))
	}
	for _, note := range ran.Notes {
		notify(watcher.Note, note)
	}
	for _, step := range plan.Steps {
		notify(watcher.Starting, step)
		result, log := runStep(ctx, shell, step, watcher.Streams)
		if result.ExitCode != nil && !result.Success && !plan.interactive {
			explanation, _ := s.Explain(ctx, ExplainRequest{Dir: plan.Dir, Log: strings.NewReader(log), OnlyFindings: true}) // advice is optional
			result.Findings, result.log = explanation.Findings, log
			if !explanation.ListWouldHelp {
				ran.NextAction = explanation.NextAction
			}
		}
		ran.Results, ran.Success = append(ran.Results, result), result.Success
		if !result.Success {
			break
		}
	}
	return ran, nil
}

// UntrustedNote says what the environment lacks until a setup is trusted.
func UntrustedNote(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return fmt.Sprintf("The project's own %s stay out until you have agreed to them in: %s", strings.Join(names, ", "), advice.To(advice.Setup))
}

// PlanShell plans the user's own shell in the project's environment.
func (e Engine) PlanShell(request RunRequest) (RunPlan, error) {
	program := cmp.Or(e.Platform.Getenv("SHELL"), e.Platform.Getenv("COMSPEC"), "sh")
	request.Steps = []devshell.Step{{Command: program}}
	plan, err := e.PlanRun(request)
	plan.interactive = true
	return plan, err
}

func openShell(ctx context.Context, choice devshell.Choice, note func(string)) (devshell.Shell, error) {
	if note != nil && choice.Kind == devshell.Nix {
		defer time.AfterFunc(3*time.Second, func() { note("Nix is preparing the dev shell, which can take minutes the first time.") }).Stop()
	}
	return choice.Open(ctx)
}

// openForRun also reaches the commands that the environment lacks and the machine has, such as one just installed by name.
func (s *session) openForRun(ctx context.Context, plan RunPlan, note func(string)) (devshell.Shell, layered, error) {
	base, err := openShell(ctx, plan.Env, note)
	if err != nil {
		return base, layered{}, err
	}
	l, err := s.currentLayers(ctx)
	shell := l.on(base)
	var lacking []need.Need
	for _, step := range plan.Steps {
		_, found := shell.Platform().LookPath(step.Command, "")
		if command := (need.Lookup{Kind: need.Executable, Name: step.Command}); !found && command.Valid() && shell.Kind != devshell.Nix {
			lacking = append(lacking, resolve.Need(command))
		}
	}
	if len(lacking) > 0 {
		choice := inventory.Choose(ctx, inventory.Request{Platform: shell.Platform(), Root: s.project.Root, Dir: s.project.Dir, Needs: lacking})
		l.Stack, l.Own = slices.Concat(s.copyLayers(choice), l.Stack), l.Own+len(s.copyLayers(choice))
		shell = l.on(base)
	}
	return shell, l, err
}
