package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"prereq/internal/host"
	"prereq/internal/report"
)

func (a *app) envCommand() *cobra.Command {
	var flags selectionFlags
	var shell report.Shell
	cmd := &cobra.Command{
		Use:   "env [ID[@RANGE]...]",
		Short: "Print the project's environment, for your shell to apply",
		Example: `  eval "$(prereq env)"
  prereq env --shell fish | source
  prereq env --shell powershell | Invoke-Expression`,
		RunE: func(cmd *cobra.Command, tools []string) error {
			request, err := a.request(flags, tools)
			if err != nil {
				return err
			}
			env, err := a.engine.Env(cmd.Context(), request)
			if err != nil {
				return err
			}
			if shell == "" {
				shell = usualShell(a.engine.Platform)
			}
			if !a.json {
				report.EnvNotes(a.screen(a.stderr), env)
			}
			return show(a, env, shell.Env)
		},
	}
	choiceFlag(cmd, &shell, "shell", "the syntax, if not that of $SHELL", report.Sh, report.Fish, report.PowerShell)
	cmd.Flags().BoolVar(&flags.request.Recheck, "recheck", false, "ignore cached versions")
	cmd.Flags().BoolVar(&flags.request.NoShell, "no-shell", false, "do not ask the login shell")
	return cmd
}

func usualShell(platform host.Platform) report.Shell {
	switch name := filepath.Base(platform.Getenv("SHELL")); {
	case name == "fish":
		return report.Fish
	case name == "pwsh" || platform.OS == host.Windows:
		return report.PowerShell
	}
	return report.Sh
}
