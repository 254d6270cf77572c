package cli

import (
	"github.com/spf13/cobra"

	"prereq/internal/devshell"
	"prereq/internal/engine"
)

func (a *app) shellCommand() *cobra.Command {
	request := engine.RunRequest{Env: devshell.Auto}
	cmd := &cobra.Command{
		Use:     "shell",
		Short:   "Start your shell in the project's environment",
		Example: "  prereq shell",
		Args:    arguments(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			request.Dir, a.json = a.dir, false
			plan, err := a.engine.PlanShell(request)
			if err != nil {
				return err
			}
			return a.run(cmd.Context(), plan, fixOptions{})
		},
	}
	choiceFlag(cmd, &request.Env, "env", "the environment", devshell.Auto, devshell.Nix, devshell.Mise, devshell.Host)
	return cmd
}
