// Package mcpserver offers the engine's use cases to coding agents over the Model Context Protocol.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"prereq/internal/engine"
)

// Options say how a server behaves.
type Options struct {
	Engine  engine.Engine
	Version string
	// Dir is the project of a call that names none, where the client has no root.
	Dir string
	// AllowRun runs commands without asking the human.
	AllowRun bool
	// AllowInstall installs without asking, as far as --yes goes, and with AllowRun as far as --trust.
	AllowInstall bool
	// AnswerWithin is how long a question to the human stays open.
	AnswerWithin time.Duration
}

const instructions = `prereq knows what a project needs and what this machine has. In an unfamiliar project, call setup_project once: ` +
	`it installs what is missing, with the user's consent, and builds. To only look, call check_prerequisites with the format brief. ` +
	`After "command not found" or a missing header, call explain_failure. Never repeat a failed or cancelled install: follow its next_action.`

type server struct {
	Options
	protocol  *mcp.Server
	questions questions
}

// Serve answers one client until its input ends or ctx is cancelled. It returns once every call has ended.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	s := &server{Options: options, questions: questions{lifetime: options.AnswerWithin, open: map[string]openQuestion{}}}
	s.protocol = mcp.NewServer(&mcp.Implementation{Name: "prereq", Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	s.protocol.AddReceivingMiddleware(endingWith(ctx))
	addTool(s, setupTool(), s.setup)
	addTool(s, stopTool(), s.stop)
	addTool(s, checkTool(), s.check)
	addTool(s, installDependencyTool(), s.installDependency)
	addTool(s, installMissingTool(), s.installMissing)
	addTool(s, explainTool(), s.explain)
	addTool(s, runCommandsTool(), s.runCommands)
	addTool(s, developRunTool(), s.developRun)
	over, end := context.WithCancel(ctx)
	defer end()
	if err := s.protocol.Run(ctx, &mcp.IOTransport{Reader: input{in, end}, Writer: output{out, over, make(chan struct{})}}); err != nil {
		return fmt.Errorf("the connection to the MCP client broke: %w", err)
	}
	return nil
}

// endingWith cancels calls along with the server. The SDK would wait for them to finish.
func endingWith(server context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(server, cancel)()
			return next(ctx, method, request)
		}
	}
}
