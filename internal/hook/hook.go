// Package hook is the door through which a coding agent's hooks get advice without asking for it.
//
// Agents trust what a hook says, so a reply holds only prereq's own words and validated ids.
package hook

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"prereq/internal/engine"
)

const (
	// patience leaves room, within the 3 seconds that a hook may take, to stop the probes.
	patience       = 2500 * time.Millisecond
	largestPayload = 16 << 20
)

// Answer reads one payload and returns the reply to print. It returns nothing where there is nothing to say,
// where the payload is not understood, and where the time runs out.
func Answer(ctx context.Context, e engine.Engine, agent string, input io.Reader) []byte {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	replies := make(chan []byte, 1)
	go func() {
		// An exit code of 2, which a panic has, makes some agents throw the command's output away.
		defer func() {
			_ = recover()
			close(replies)
		}()
		replies <- answer(ctx, e, agent, input)
	}()
	select {
	case reply := <-replies:
		return reply
	case <-time.After(patience + patience/10):
		return nil
	}
}

func answer(ctx context.Context, e engine.Engine, agent string, input io.Reader) []byte {
	text, err := io.ReadAll(io.LimitReader(input, largestPayload))
	happened, ok := parse(text)
	if err != nil || !ok {
		return nil
	}
	adviser, said := adviser{Engine: e, event: happened}, ""
	if happened.isStart {
		said = adviser.atStart(ctx)
	} else if happened.mayHaveFailed() {
		said = adviser.afterFailure(ctx)
	}
	if said == "" {
		return nil
	}
	encoded, _ := json.Marshal(newReply(agent, happened, said)) // it holds only strings
	return append(encoded, '\n')
}

// reply has exactly one of its fields set: Codex takes no key that it does not know.
type reply struct {
	Specific *specificReply `json:"hookSpecificOutput,omitempty"`
	Context  string         `json:"additionalContext,omitempty"`
	Cursor   string         `json:"additional_context,omitempty"`
}

type specificReply struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// newReply goes by the payload as well as by the agent, since Copilot CLI also runs the hooks that were written for Claude Code.
func newReply(agent string, happened event, text string) reply {
	switch {
	case agent == "cursor":
		return reply{Cursor: text}
	case happened.name == "":
		return reply{Context: text}
	}
	return reply{Specific: &specificReply{happened.name, text}}
}
