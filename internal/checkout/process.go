package checkout

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"prereq/internal/devshell"
	"prereq/internal/env"
	"prereq/internal/host"
	"prereq/internal/need"
)

// A shell's exit codes for a program that it cannot start, and for one that it cannot find.
const (
	cannotStart = 126
	notFound    = 127
)

// Command returns what runs for a step.
func (c *Checkout) Command(shell devshell.Shell, step need.Step, jobs int) (host.Command, error) {
	command, err := c.command(shell, step)
	platform := c.platform
	platform.Env = command.Env.Without(step.Unset...)
	command.Env = env.Unattended(platform, step, c.abs(step.Dir), jobs).With(step.Env...)
	return command, err
}

func (c *Checkout) start(ctx context.Context, shell devshell.Shell, step need.Step, jobs int, log io.Writer) host.Exit {
	command, err := c.Command(shell, step, jobs)
	if err != nil {
		fmt.Fprintln(log, err)
		return host.Exit{Code: notFound}
	}
	exit, err := host.Run(ctx, command, log, log)
	if err == nil {
		return exit
	}
	if interpreter := c.missingInterpreter(step); interpreter != "" {
		fmt.Fprintf(log, "%s: %v\n", interpreter, devshell.ErrNotFound)
		return host.Exit{Code: notFound}
	}
	fmt.Fprintln(log, err)
	return host.Exit{Code: cannotStart}
}

func (c *Checkout) command(shell devshell.Shell, step need.Step) (host.Command, error) {
	dir := c.abs(step.Dir)
	if shell.Kind == devshell.Nix {
		// Nix has to start where the flake is.
		return shell.Command(devshell.Step{Command: "sh", Args: slices.Concat([]string{"-c", `cd "$0" && exec "$@"`, dir}, step.Argv)})
	}
	program, isOwn := step.Argv[0], strings.Contains(step.Argv[0], "/")
	if isOwn {
		program = c.abs(path.Join(step.Dir, program))
	}
	command, err := shell.Command(devshell.Step{Command: program, Args: step.Argv[1:]})
	if err != nil {
		return command, err
	}
	if isOwn && c.platform.OS != host.Windows {
		command.Argv[0] = step.Argv[0] // scripts build paths from their own name, often with no quotes
	}
	command.Dir, command.Env = dir, command.Env.With("PWD="+dir)
	return command, nil
}

// missingInterpreter names the program of a script's #! line, which the system's error does not.
func (c *Checkout) missingInterpreter(step need.Step) string {
	line, isScript := strings.CutPrefix(c.text(path.Join(step.Dir, step.Argv[0]), largestScript), "#!")
	line, _, _ = strings.Cut(line, "\n")
	if words := strings.Fields(line); isScript && len(words) > 0 {
		if _, err := os.Stat(words[0]); err != nil {
			return path.Base(words[0])
		}
	}
	return ""
}

// jobs is the number of cores, or of the compilers that fit in memory.
func (c *Checkout) jobs() int { return jobsFor(runtime.GOMAXPROCS(0), c.memory()) }

func jobsFor(cores int, memory int64) int {
	const perJob = 1 << 30
	if memory == 0 {
		return cores
	}
	return max(1, int(min(int64(cores), memory/perJob)))
}

// memory returns the bytes that Linux has available, within a container's limit. It is 0 when that is not known.
func (c *Checkout) memory() int64 {
	var available, limit int64
	info, _ := os.ReadFile(c.platform.System("/proc/meminfo"))
	if _, rest, found := strings.Cut(string(info), "MemAvailable:"); found {
		_, _ = fmt.Sscan(rest, &available)
		available <<= 10
	}
	group, _ := os.ReadFile(c.platform.System("/sys/fs/cgroup/memory.max"))
	if _, err := fmt.Sscan(string(group), &limit); err == nil && limit < available {
		return limit
	}
	return available
}
