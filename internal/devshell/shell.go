package devshell

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"prereq/internal/env"
	"prereq/internal/fault"
	"prereq/internal/host"
)

// ErrNotFound is worded as a shell words it, so that it is recognised in a log.
var ErrNotFound = errors.New("command not found")

// grace is how long a stopped command may clean up.
const grace = 2 * time.Second

// Shell is an environment that is ready for commands.
type Shell struct {
	Kind Kind
	// Notes say where the environment is not what the project asks for.
	Notes []string

	platform host.Platform
	dir      string
	timeout  time.Duration
	// mise is what mise adds to the platform.
	mise env.Layer
	// wrapper stands before every command. It then finds the program itself.
	wrapper []string
}

// Command returns the process for a step. Ask just before it runs: an earlier step may have made the program.
func (s Shell) Command(step Step) (host.Command, error) {
	// Nix would fail in words of its own, and macOS has a program cd that does nothing.
	if step.ExpectsShell() && filepath.Base(step.Command) == step.Command {
		return host.Command{}, fmt.Errorf("%s: %w", step.Command, ErrNotFound)
	}
	if s.wrapper != nil {
		return s.process(slices.Concat(s.wrapper, step.Argv())...), nil
	}
	program, found := s.locate(step.Command)
	if !found {
		return host.Command{}, fmt.Errorf("%s: %w", step.Command, ErrNotFound)
	}
	return s.process(slices.Concat([]string{program}, step.Args)...), nil
}

// Extends reports whether Nix or mise gives commands something that the user's own shell lacks.
func (s Shell) Extends() bool { return s.wrapper != nil || s.platform.LacksAnyOf(s.mise.Path) }

// Platform is the machine as a command sees it, unless Nix changes that.
func (s Shell) Platform() host.Platform { return s.platform }

func (s Shell) locate(command string) (string, bool) {
	if filepath.Base(command) == command {
		return s.platform.LookPath(command, "")
	}
	if !filepath.IsAbs(command) {
		command = s.dir + string(filepath.Separator) + command
	}
	if s.platform.OS == host.Windows {
		return s.platform.ExecutableIn(filepath.Split(command))
	}
	return command, true
}

func (s Shell) process(argv ...string) host.Command {
	return host.Command{Argv: argv, Dir: s.dir, Env: s.platform.Env, Timeout: s.timeout, Grace: grace}
}

func (s *Shell) setenv(entries ...string) { s.platform.Env = s.platform.Env.With(entries...) }

// ask runs one of the environment's own commands. Only an exit code other than 0 is left for the caller to judge.
func ask(ctx context.Context, command host.Command) (host.Output, error) {
	output, err := host.Capture(ctx, command, 4<<20)
	switch name := filepath.Base(command.Argv[0]); {
	case err != nil:
		return output, fault.New("Mend it, or choose another environment.", "%s could not start: %w", name, err)
	case output.Cancelled:
		return output, context.Canceled
	case output.TimedOut:
		return output, fault.New("Allow more time, or enter the environment once by hand.", "%s did not prepare the environment within %s", name, command.Timeout)
	}
	return output, nil
}
