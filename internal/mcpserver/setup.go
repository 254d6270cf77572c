package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/plain"
	"prereq/internal/report"
)

type setupArguments struct {
	Test  bool `json:"test,omitempty"`
	Start bool `json:"start,omitempty"`
	folder
}

func setupTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "setup_project", Title: "Set up the project",
		Description: "Take a fresh clone to a working build in one call: install the tools and libraries it needs, start its servers, " +
			"install its dependencies and build it, curing the failures that it can. Call it first in an unfamiliar project. " +
			"What is done is not done again. Read success, and follow next_action." + howConsentGoes,
		Annotations: doesAnything(),
		InputSchema: toolInput(properties{"test": boolean("Run the tests too."), "start": boolean("Also migrate, and leave the application running at url.")}),
	}
}

func (s *server) setup(ctx context.Context, c call, arguments setupArguments) (reply, error) {
	if err := s.requireProject(c); err != nil {
		return reply{}, err
	}
	request := engine.SetupRequest{Test: arguments.Test, Again: advice.Action{Verb: advice.Setup, Dir: c.dir}}
	request.Dir, request.Origin = c.dir, advice.Action{Verb: advice.Install, Dir: c.dir}
	if request.Up = arguments.Start; request.Up {
		request.Again = advice.Action{Verb: advice.Up, Dir: c.dir}.With(advice.Detach)
	}
	if request.Test {
		request.Again = request.Again.With(advice.Test)
	}
	proposal, err := s.Engine.PlanSetup(ctx, request, engine.Watcher{})
	if err != nil {
		return reply{}, err
	}
	plan := proposal.Plan
	return s.withConsent(ctx, c, consentCase{
		plan: plan.Plan, asks: plan.Asks(), runsCode: plan.NeedsTrust(), cannotAsk: proposal.CannotAsk(),
		show: func(screen report.Screen) {
			fmt.Fprintf(screen, "Set up %s:\n\n", plain.Text(c.dir))
			report.SetupPlan(screen, plan)
			explainAnswer(screen, plan.Plan)
		},
		digestNow: func(ctx context.Context) (string, error) {
			now, err := s.Engine.PlanSetup(ctx, request, engine.Watcher{})
			return now.Plan.Digest, err
		},
		apply: func(ctx context.Context, c call, decision install.Decision) any {
			started := func(outcome engine.StepOutcome) { c.progress(outcome.FromRoot()) }
			return s.Engine.ApplySetup(ctx, proposal, decision, engine.SetupWatcher{Watcher: s.watcher(c), Started: started})
		},
	})
}

func stopTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "stop_project", Title: "Stop the project",
		Description: "Stop the application and the private servers that setup_project started. Their data stays.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
		InputSchema: toolInput(properties{}),
	}
}

func (s *server) stop(ctx context.Context, c call, _ folder) (reply, error) {
	stopped, err := s.Engine.Stop(ctx, c.dir, nil)
	return reply{value: stopped}, err
}
