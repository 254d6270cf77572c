package cli

import (
	"context"

	"github.com/spf13/cobra"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/engine"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/report"
)

type installOptions struct {
	selectionFlags
	consentFlags
	install engine.InstallRequest
	dryRun  bool
	digest  string
}

func (a *app) installCommand() *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:   "install [NAME[@VERSION]...]",
		Short: "Install what is missing, or the named tools, after showing the plan",
		Example: "  prereq install\n  prereq install jq node@22 lib:openssl\n" +
			"  prereq install --dry-run\n  prereq install --yes --plan DIGEST",
		RunE: func(cmd *cobra.Command, names []string) error {
			options.install.Origin = a.origin(cmd, advice.Install, names...)
			return a.install(cmd.Context(), options, names)
		},
	}
	options.addSearchFlags(cmd)
	options.addCatalogFlags(cmd)
	options.addConsentFlags(cmd)
	options.addPlanFlags(cmd)
	flags, request := cmd.Flags(), &options.install
	flags.BoolVar(&request.All, "all", false, "also what is recommended or for debugging")
	flags.StringVar(&request.Executable, "bin", "", "the `executable` that proves the named tool")
	flags.StringVar(&request.Why, "why", "", "the `reason` to show in the plan")
	flags.StringVar(&request.Host, "host", "", "on NixOS, add to this `host` alone")
	flags.BoolVar(&request.Build, "build", false, "on NixOS, validate the edit by building")
	flags.BoolVar(&request.Refresh, "refresh", false, "with pacman, refresh its database first")
	choiceFlag(cmd, &request.As, "as", "the kind of the named tools", catalog.CLI, catalog.System)
	return cmd
}

func (o *installOptions) addConsentFlags(cmd *cobra.Command) {
	o.addFlags(cmd, "accept the plan with the recommended options")
	choiceFlag(cmd, &o.install.Scope, "scope", "where to install", install.Local, install.Global, install.System, install.Private)
	choiceFlag(cmd, &o.install.Manager, "manager", "the system's package manager", install.SystemManagers()...)
}

func (o *installOptions) addPlanFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the plan and its digest, and change nothing")
	cmd.Flags().StringVar(&o.digest, "plan", "", "apply only the plan with this `digest`")
}

func (o installOptions) sameDigest(digest string) error {
	if o.digest != "" && o.digest != digest {
		return fault.New("Nothing was run. See the plan as it is now with --dry-run.", "the plan has changed since its digest was %s", o.digest)
	}
	return nil
}

// installRequest also returns whom to ask, which is nil when there is to be no question.
func (a *app) installRequest(options installOptions, names []string) (request engine.InstallRequest, ask *prompter, err error) {
	request, ask = options.install, a.prompter()
	request.CheckRequest, err = a.request(options.selectionFlags, names)
	request.AtTerminal, request.HostOnly = ask != nil, request.Host != ""
	if options.yes || options.dryRun {
		ask = nil
	}
	return request, ask, err
}

func (a *app) install(ctx context.Context, options installOptions, names []string) error {
	request, ask, err := a.installRequest(options, names)
	if err != nil {
		return err
	}
	watcher := a.watcher(ask, options, report.NewLive(a.screen(a.stderr)))
	proposal, err := a.engine.PlanInstallAsking(ctx, request, watcher)
	if err != nil {
		return err
	}
	if err := options.sameDigest(proposal.Plan.Digest); err != nil {
		return err
	}
	if options.dryRun {
		preview := proposal.Preview()
		return a.outcome(ctx, preview.OK(), show(a, preview, report.DryRun(proposal.Action())))
	}
	results := a.engine.ApplyInstall(ctx, proposal, a.decide(ctx, ask, options, proposal), watcher)
	watcher.Progress(gate.Progress{})
	return a.outcome(ctx, results.OK(), show(a, results, report.Installed))
}

// watcher shows progress, and gets the decisions on later plans. A digest speaks for the first plan alone.
func (a *app) watcher(ask *prompter, options installOptions, live *report.Live) engine.Watcher {
	if options.digest != "" {
		options.yes, options.digest = false, ""
	}
	watcher := engine.Watcher{Progress: live.Progress, Applied: live.Installed, Proposed: live.Proposed, Decide: func(ctx context.Context, proposal engine.Proposal) install.Decision {
		live.Progress(gate.Progress{})
		if proposal.Cure != nil && ask != nil && len(proposal.Plan.Checks) == 0 {
			report.Plan(a.screen(a.stderr), proposal.Plan)
			return ask.cure(ctx, proposal.Plan, options.install.Scope)
		}
		return a.decide(ctx, ask, options, proposal)
	}}
	if ask != nil {
		watcher.Answer = ask.answer
	}
	return watcher
}

// outcome is how a command ends once it has shown its result, or has failed to.
func (a *app) outcome(ctx context.Context, asAsked bool, showing error) error {
	switch {
	case ctx.Err() != nil:
		return interrupted
	case showing == nil && !asAsked:
		return notAsAsked
	}
	return showing
}
