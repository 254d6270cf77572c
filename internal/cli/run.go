package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"prereq/internal/advice"
	"prereq/internal/devshell"
	"prereq/internal/engine"
	"prereq/internal/host"
	"prereq/internal/report"
)

func (a *app) runCommand() *cobra.Command {
	request := engine.RunRequest{Env: devshell.Auto}
	var file string
	var fix fixOptions
	cmd := &cobra.Command{
		Use:   "run {-- COMMAND [ARG...] | --commands FILE}",
		Short: "Run commands in the project's environment: Nix, mise or this machine",
		Long: `Runs commands in the flake's dev shell if there is one and Nix is there, else with
mise's tools if it is configured, and always with what "prereq env" prints.
There is no shell. A sequence stops at its first failure.`,
		Example: `  prereq run -- make test
  prereq run --fix -- make
  prereq run --flake-ref '.#ci' -- cargo build
  echo '[{"command": "go", "args": ["test", "./..."]}]' | prereq run --commands - --json`,
		Args: arguments(func(_ *cobra.Command, argv []string) error {
			if (len(argv) > 0) == (file != "") {
				return errors.New("give either a command after --, or --commands FILE")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, argv []string) (err error) {
			for _, name := range []string{"yes", "trust", "scope", "manager", "save"} {
				if cmd.Flags().Changed(name) && !fix.enabled {
					return usageError(cmd, errors.New("--"+name+" goes with --fix"))
				}
			}
			request.Dir = a.dir
			if request.Steps, err = a.steps(file, argv); err != nil {
				return err
			}
			fix.install.Origin = a.origin(cmd, advice.Install)
			plan, err := a.engine.PlanRun(request)
			if err != nil {
				return err
			}
			return a.run(cmd.Context(), plan, fix)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	choiceFlag(cmd, &request.Env, "env", "the environment", devshell.Auto, devshell.Nix, devshell.Mise, devshell.Host)
	flags.StringVar(&file, "commands", "", "a JSON `file` that lists the commands, or - for standard input")
	flags.StringVar(&request.FlakeRef, "flake-ref", "", "the flake `reference` for nix develop (default .)")
	flags.StringVar(&request.FlakeDir, "flake-dir", "", "the working `folder` for nix develop")
	flags.Var((*timeoutFlag)(&request.Timeout), "timeout", "the time allowed for each command, as 90, 90s or 5m")
	flags.BoolVar(&fix.enabled, "fix", false, "when a command fails, propose a cure and run it again")
	fix.addConsentFlags(cmd)
	addSaveFlag(cmd, &fix.save)
	return cmd
}

type fixOptions struct {
	installOptions
	enabled, save bool
}

func (a *app) runOrFix(ctx context.Context, plan engine.RunPlan, fix fixOptions) (engine.Ran, error) {
	if !fix.enabled {
		return a.engine.Run(ctx, plan, a.runWatcher(len(plan.Steps)))
	}
	request, ask, err := a.installRequest(fix.installOptions, nil)
	if err != nil {
		return engine.Ran{}, err
	}
	watcher := a.watcher(ask, fix.installOptions, report.NewLive(a.screen(a.stderr)))
	return a.engine.RunFixing(ctx, plan, engine.FixRequest{InstallRequest: request, Save: fix.save}, a.runWatcher(len(plan.Steps)), watcher)
}

func (a *app) steps(file string, argv []string) ([]devshell.Step, error) {
	if file == "" {
		return []devshell.Step{{Command: argv[0], Args: argv[1:]}}, nil
	}
	list, err := a.document(file)
	if err != nil {
		return nil, err
	}
	return devshell.ParseSteps(list.Name, list.Text)
}

func (a *app) run(ctx context.Context, plan engine.RunPlan, fix fixOptions) error {
	ran, err := a.runOrFix(ctx, plan, fix)
	if err != nil {
		return err
	}
	last := ran.Last()
	status := exitCode(last.Status)
	if a.json {
		status, err = notAsAsked, report.JSON(a.stdout, ran)
	} else {
		report.RunEnd(a.screen(a.stderr), ran)
	}
	switch {
	case err != nil || ran.Success:
		return err
	case last.Cancelled:
		return interrupted
	}
	return status
}

// runWatcher gives a single command the user's input. The commands of a sequence get none, so that none waits for it.
func (a *app) runWatcher(steps int) engine.RunWatcher {
	if a.json {
		return engine.RunWatcher{}
	}
	screen := a.screen(a.stderr)
	watcher := engine.RunWatcher{
		Streams: &host.Streams{In: a.stdin, Out: a.stdout, Err: a.stderr},
		Note:    func(note string) { report.RunNote(screen, note) },
	}
	if steps > 1 {
		watcher.Streams.In = nil
		watcher.Starting = func(step devshell.Step) { report.RunStep(screen, step) }
	}
	return watcher
}

// timeoutFlag is a duration in which a bare number means seconds.
type timeoutFlag time.Duration

func (t *timeoutFlag) Type() string { return "duration" }

func (t *timeoutFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeoutFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return errors.New("use a time such as 90, 90s or 5m, or 0 for no limit")
	}
	*t = timeoutFlag(duration)
	return nil
}
