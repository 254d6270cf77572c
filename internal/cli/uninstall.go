package cli

import (
	"context"

	"github.com/spf13/cobra"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/gate"
	"prereq/internal/report"
)

func (a *app) uninstallCommand() *cobra.Command {
	var options installOptions
	var request engine.UninstallRequest
	cmd := &cobra.Command{
		Use:     "uninstall [NAME...]",
		Short:   "Remove what prereq installed for this project, after showing the plan",
		Example: "  prereq uninstall\n  prereq uninstall node\n  prereq uninstall --system --dry-run",
		RunE: func(cmd *cobra.Command, names []string) error {
			options.install.Origin = a.origin(cmd, advice.Uninstall, names...)
			return a.uninstall(cmd.Context(), options, request, names)
		},
	}
	options.addPlanFlags(cmd)
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "accept the plan")
	cmd.Flags().BoolVar(&request.System, "system", false, "also the system's packages, where nothing else would go with them")
	cmd.Flags().BoolVar(&request.Data, "data", false, "also the data of the project's private servers")
	return cmd
}

func (a *app) uninstall(ctx context.Context, options installOptions, request engine.UninstallRequest, names []string) (err error) {
	var ask *prompter
	if request.InstallRequest, ask, err = a.installRequest(options, names); err != nil {
		return err
	}
	plan, err := a.engine.PlanUninstall(ctx, request)
	if err != nil {
		return err
	}
	if err := options.sameDigest(plan.Plan.Digest); err != nil {
		return err
	}
	if options.dryRun {
		return show(a, plan.Preview(), report.Uninstall(new(plan.Action())))
	}
	watcher := a.watcher(ask, options, report.NewLive(a.screen(a.stderr)))
	results := a.engine.ApplyUninstall(ctx, plan, a.decide(ctx, ask, options, plan.Proposal), watcher)
	watcher.Progress(gate.Progress{})
	return a.outcome(ctx, results.OK(), show(a, results, report.Uninstall(nil)))
}
