package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/report"
)

type setupOptions struct {
	installOptions
	test, save bool
	up, detach bool
	again      advice.Action
}

func (a *app) setupCommand() *cobra.Command {
	var options setupOptions
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Go from a fresh clone to a working build",
		Long: `Shows one plan and asks. Then it installs what the project requires, starts its
servers, and runs its steps up to the build. When a step fails, it proposes
a cure, such as a package, a version or a variable, and runs the step again.`,
		Example: "  prereq setup\n  prereq setup --dry-run\n  prereq setup --yes --trust --test",
	}
	return a.asSetup(cmd, &options)
}

func (a *app) upCommand() *cobra.Command {
	options := setupOptions{up: true}
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Go from a fresh clone to a running application",
		Long: `Does what setup does, runs the migrations, and starts the application.
Once that answers, it prints the address. Ctrl-C ends the application.`,
		Example: "  prereq up\n  prereq up --detach --yes --trust",
	}
	cmd.Flags().BoolVar(&options.detach, "detach", false, "leave the application running, until prereq stop")
	return a.asSetup(cmd, &options)
}

func (a *app) asSetup(cmd *cobra.Command, options *setupOptions) *cobra.Command {
	cmd.Args = arguments(cobra.NoArgs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.install.Origin, options.again = a.origin(cmd, advice.Install), a.origin(cmd, advice.Verb(cmd.Name()))
		return a.setup(cmd.Context(), *options)
	}
	options.addSearchFlags(cmd)
	options.addPlanFlags(cmd)
	options.addConsentFlags(cmd)
	cmd.Flags().Lookup("trust").Usage = "also accept what the repository wrote: its steps, checks and package names"
	cmd.Flags().BoolVar(&options.test, "test", false, "run the tests too")
	addSaveFlag(cmd, &options.save)
	return cmd
}

func addSaveFlag(cmd *cobra.Command, save *bool) {
	cmd.Flags().BoolVar(save, "save", false, "add the cures that helped to prereq.toml")
}

func (a *app) setup(ctx context.Context, options setupOptions) error {
	request, ask, err := a.installRequest(options.installOptions, nil)
	if err != nil {
		return err
	}
	live := report.NewLive(a.screen(a.stderr))
	watcher := engine.SetupWatcher{Watcher: a.watcher(ask, options.installOptions, live), Started: live.Started, Printed: live.Printed, Ended: live.Ended}
	proposal, err := a.engine.PlanSetup(ctx, engine.SetupRequest{InstallRequest: request, Again: options.again, Test: options.test, Save: options.save, Up: options.up}, watcher.Watcher)
	if err != nil {
		return err
	}
	if err := options.sameDigest(proposal.Plan.Digest); err != nil {
		return err
	}
	if options.dryRun {
		return show(a, proposal.Preview(), report.SetupDryRun(proposal.Action()))
	}
	report.SetupPlan(a.screen(a.stderr), proposal.Plan)
	decision, err := a.decideSetup(ctx, ask, options.installOptions, proposal)
	if err != nil {
		decision = install.Decision{}
	}
	result := a.engine.ApplySetup(ctx, proposal, decision, watcher)
	if result.URL == "" || options.detach {
		return a.outcome(ctx, result.Success, show(a, result, report.SetupEnd))
	}
	result.NextAction = advice.New("It runs at %s. Ctrl-C ends it.", result.URL)
	err = show(a, result, report.SetupEnd)
	if wasRunning := a.engine.Follow(ctx, request.Dir, result, a.stderr); !wasRunning {
		fmt.Fprintln(a.stderr, "The application has ended.")
		return a.outcome(ctx, false, err)
	}
	return a.outcome(ctx, true, err)
}

// decideSetup asks one question about the whole plan.
func (a *app) decideSetup(ctx context.Context, ask *prompter, options installOptions, proposal engine.SetupProposal) (decision install.Decision, err error) {
	plan, flags := proposal.Plan.Plan, options.consentFlags
	flags.trust = flags.trust || options.digest != ""
	onlyTrustedSteps := flags.trust && len(plan.Items) == 0
	switch {
	case options.yes || onlyTrustedSteps || !proposal.Plan.Asks():
		decision = plan.Accept(options.install.Scope, flags.trust)
	case ask == nil:
		return proposal.CannotAsk(), nil
	default:
		if accepted, err := ask.confirm(ctx, "Go ahead?"); !accepted {
			return decision, err
		}
		decision = plan.Accept(options.install.Scope, true)
	}
	decision.Checks, err = a.approveEach(ctx, ask, flags, plan.ChecksFor(decision))
	return decision, err
}
