package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"prereq/internal/devshell"
	"prereq/internal/explain"
	"prereq/internal/host"
)

const (
	// capturedLimit bounds each stream of a command in a result, so that a model can read it.
	capturedLimit = 16 << 10
	// logLimit bounds what is kept of a command's output in order to explain its failure.
	logLimit = 2 << 20
)

// The exit codes that shells and timeout(1) use.
const (
	timedOutCode      = 124
	notExecutableCode = 126
	notFoundCode      = 127
	signalledCode     = 128
)

// StepResult is the outcome of one command.
type StepResult struct {
	Command string `json:"command"`
	Success bool   `json:"success"`
	Stdout  string `json:"stdout"`
	Stderr  string `json:"stderr"`
	// ExitCode is nil after a signal.
	ExitCode  *int `json:"exit_code"`
	Truncated bool `json:"truncated,omitempty"`
	TimedOut  bool `json:"timed_out,omitempty"`
	// Findings name what a failed command lacked.
	Findings []explain.Cause `json:"findings,omitempty"`
	// Status is the exit code as a shell would give it.
	Status int `json:"-"`
	// Cancelled is true when the context, not a signal that was passed on, stopped the command.
	Cancelled bool `json:"-"`
	// log is what a failed command printed.
	log string
}

func runStep(ctx context.Context, shell devshell.Shell, step devshell.Step, streams *host.Streams) (result StepResult, log string) {
	result.Command = step.String()
	command, err := shell.Command(step)
	var ending host.Ending
	switch {
	case err != nil:
	case streams == nil:
		ending.Exit, log, err = result.capture(ctx, command)
	default:
		printed := host.NewCapped(logLimit)
		ending, err = shell.Foreground(ctx, step, *streams, printed)
		log = printed.String()
	}
	if err != nil {
		ending.Code, result.Stderr = notStarted(step, err)
		log = result.Stderr
	}
	result.Success, result.TimedOut, result.Cancelled = ending.OK(), ending.TimedOut, ending.Cancelled
	switch {
	case ending.TimedOut:
		result.Status = timedOutCode
	case ending.Code < 0:
		result.Status = signalledCode + ending.Signal
	default:
		result.Status, result.ExitCode = ending.Code, &ending.Code
	}
	return result, log
}

func (r *StepResult) capture(ctx context.Context, command host.Command) (exit host.Exit, log string, err error) {
	stdout, stderr := host.NewCapped(capturedLimit), host.NewCapped(capturedLimit)
	outLog, errLog := host.NewCapped(logLimit), host.NewCapped(logLimit)
	exit, err = host.Run(ctx, command, io.MultiWriter(stdout, outLog), io.MultiWriter(stderr, errLog))
	r.Stdout, r.Stderr, r.Truncated = stdout.String(), stderr.String(), stdout.Truncated() || stderr.Truncated()
	return exit, errLog.String() + "\n" + outLog.String(), err
}

// notStarted gives a command that could not start the exit code and the message that a shell would.
func notStarted(step devshell.Step, err error) (code int, message string) {
	message = fmt.Sprintf("prereq: %v\n", err)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		message = fmt.Sprintf("prereq: %s: %v\n", step.Command, pathError.Err)
	}
	if !errors.Is(err, devshell.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return notExecutableCode, message
	}
	if step.Command == "cd" {
		message += "There is no shell. To work in another folder, name it: prereq -C FOLDER run -- COMMAND (under MCP, as dir).\n"
	} else if step.ExpectsShell() {
		message += "There is no shell: give the program alone, and each argument apart. To set a variable, run env NAME=value PROGRAM.\n"
	}
	return notFoundCode, message
}
