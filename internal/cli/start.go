package cli

import (
	"context"

	"github.com/spf13/cobra"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/gate"
	"prereq/internal/report"
)

func (a *app) startCommand() *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:     "start [NAME...]",
		Short:   "Start the servers that the project needs, or the named ones, after showing the plan",
		Example: "  prereq start\n  prereq start postgresql redis\n  prereq start docker\n  prereq start --yes --trust",
		RunE: func(cmd *cobra.Command, names []string) error {
			options.install.Origin = a.origin(cmd, advice.Start, names...)
			return a.start(cmd.Context(), options, names)
		},
	}
	options.addSearchFlags(cmd)
	options.addConsentFlags(cmd)
	options.addPlanFlags(cmd)
	cmd.Flags().Lookup("trust").Usage = "also accept what the repository wrote: its Compose file, and the names of its role and database"
	cmd.Flags().Lookup("scope").Usage = "system or private: the kind of server, in place of the project's Compose file"
	cmd.Flags().BoolVar(&options.install.Refresh, "refresh", false, "with pacman, refresh its database first")
	return cmd
}

func (a *app) start(ctx context.Context, options installOptions, names []string) error {
	request, ask, err := a.installRequest(options, names)
	if err != nil {
		return err
	}
	proposal, err := a.engine.PlanStart(ctx, engine.StartRequest{CheckRequest: request.CheckRequest, Preferences: request.Preferences, Origin: request.Origin})
	if err != nil {
		return err
	}
	if err := options.sameDigest(proposal.Plan.Digest); err != nil {
		return err
	}
	if options.dryRun {
		preview := proposal.Preview()
		return a.outcome(ctx, preview.OK(), show(a, preview, report.Start(report.DryRun(proposal.Action()))))
	}
	watcher := a.watcher(ask, options, report.NewLive(a.screen(a.stderr)))
	results := a.engine.ApplyStart(ctx, proposal, a.decide(ctx, ask, options, proposal), watcher)
	watcher.Progress(gate.Progress{})
	return a.outcome(ctx, results.OK(), show(a, results, report.Start(report.Installed)))
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stop [NAME...]",
		Short:   "Stop the application and the private servers that prereq started",
		Example: "  prereq stop\n  prereq stop app\n  prereq stop postgresql",
		RunE: func(cmd *cobra.Command, names []string) error {
			stopped, err := a.engine.Stop(cmd.Context(), a.dir, names)
			if err != nil {
				return err
			}
			return show(a, stopped, report.Stop)
		},
	}
}
