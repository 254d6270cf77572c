package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/fault"
	"prereq/internal/plain"
	"prereq/internal/report"
)

// call is one round of a tool call.
type call struct {
	// canAsk is true when the client can put a form to the human.
	canAsk   bool
	progress func(message string)
	// dir is the project's folder, and namedDir whether the call said so itself.
	dir      string
	namedDir bool
}

// reply is a tool's result, or the question that must be answered first.
type reply struct {
	// value is what the CLI prints under --json. It is also the text, unless that is set.
	value    any
	text     string
	question *question
}

// folder is the argument that every tool takes.
type folder struct {
	Dir string `json:"dir,omitempty"`
}

func (f folder) named() string { return f.Dir }

// addTool registers a tool. The SDK checks its arguments against the schema before handle sees them.
func addTool[Arguments interface{ named() string }](s *server, tool *mcp.Tool, handle func(context.Context, call, Arguments) (reply, error)) {
	mcp.AddTool(s.protocol, tool, func(ctx context.Context, request *mcp.CallToolRequest, arguments Arguments) (*mcp.CallToolResult, any, error) {
		progress, stop := reportProgress(ctx, request)
		defer stop()
		c := call{canAsk: canAsk(request), progress: progress, dir: s.dir(arguments.named()), namedDir: arguments.named() != ""}
		encoded, _ := json.Marshal(arguments) // they were JSON a moment ago
		subject := tool.Name + string(encoded)

		var r reply
		var err error
		continued := request.Params.RequestState != "" || len(request.Params.InputResponses) > 0
		switch {
		case continued && request.Params.RequestState != rootsName:
			r, err = s.questions.answer(ctx, c, subject, request.Params)
		case c.namedDir:
			r, err = handle(ctx, c, arguments)
		default:
			root, mustAsk := clientRoot(ctx, request)
			if mustAsk {
				return askForRoots(), nil, nil
			}
			c.dir = cmp.Or(root, c.dir)
			r, err = handle(ctx, c, arguments)
		}
		switch {
		case err != nil:
			return nil, nil, errors.New(plain.Lines(fault.Describe(err)))
		case r.question != nil:
			return s.questions.ask(subject, *r.question), nil, nil
		}
		r.value = advice.Reworded(r.value, c.word)
		if setup, isSetup := r.value.(engine.SetupReport); isSetup {
			r.text = report.SetupBrief(setup)
		}
		result, err := r.result()
		return result, nil, err
	})
}

// result has the value as text too, since some clients show the model nothing else.
func (r reply) result() (*mcp.CallToolResult, error) {
	encoded, err := plain.JSON(r.value, "")
	if err != nil {
		return nil, err
	}
	encoded = bytes.TrimSpace(encoded)
	return &mcp.CallToolResult{
		StructuredContent: json.RawMessage(encoded),
		Content:           []mcp.Content{&mcp.TextContent{Text: cmp.Or(r.text, string(encoded))}},
	}, nil
}

// dir resolves a call's dir argument.
func (s *server) dir(argument string) string {
	if filepath.IsAbs(argument) {
		return argument
	}
	return filepath.Join(s.Dir, argument)
}
