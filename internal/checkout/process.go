package checkout

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/devshell"
	"prereq/internal/host"
	"prereq/internal/need"
)

// A shell's exit codes for a program that it cannot start, and for one that it cannot find.
const (
	cannotStart = 126
	notFound    = 127
)

func (c *Checkout) start(ctx context.Context, shell devshell.Shell, step need.Step, jobs int, log io.Writer) host.Exit {
	command, err := c.command(shell, step)
	if err != nil {
		fmt.Fprintln(log, err)
		return host.Exit{Code: notFound}
	}
	// The project's environment may set a default too, so the defaults go first.
	command.Env = slices.Concat(defaults(jobs), c.nodeHeaders(step, command.Env), command.Env.Without(step.Unset...)).With(c.settings()...).With(step.Env...)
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

// defaults are the variables that the user's own take the place of.
func defaults(jobs int) host.Env {
	count := strconv.Itoa(jobs)
	return host.Env{
		"MAKEFLAGS=-j" + count, "SCONSFLAGS=-j" + count, "CMAKE_BUILD_PARALLEL_LEVEL=" + count, "CARGO_BUILD_JOBS=" + count,
		"JOBS=" + count, // waf and node-gyp
		// CMake 4 refuses a project that asks for less.
		"CMAKE_POLICY_VERSION_MINIMUM=3.5",
	}
}

// nodeHeaders lets node-gyp use the headers that came with Node.js, where it would download them.
// A project that builds for another runtime, as for Electron, needs the download.
func (c *Checkout) nodeHeaders(step need.Step, env host.Env) host.Env {
	manifest := c.text(path.Join(step.Dir, "package.json"), largestSettings)
	settings := c.text(path.Join(step.Dir, ".npmrc"), largestSettings)
	if manifest == "" || strings.Contains(manifest, "electron") || strings.Contains(settings, "target") {
		return nil
	}
	platform := c.platform
	platform.Env = env
	node, found := platform.LookPath("node", c.root)
	prefix := filepath.Dir(filepath.Dir(host.RealPath(node)))
	if _, err := os.Stat(filepath.Join(prefix, "include", "node", "common.gypi")); !found || err != nil {
		return nil
	}
	return host.Env{"npm_config_nodedir=" + prefix}
}

// settings make the tools speak English, ask nothing, and stay out of the system.
func (c *Checkout) settings() []string {
	entries := []string{
		"LANGUAGE=en", "DOTNET_CLI_UI_LANGUAGE=en", "VSLANG=1033",
		"GIT_TERMINAL_PROMPT=0", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0", "COREPACK_ENABLE_AUTO_PIN=0",
		"npm_config_update_notifier=false", "COMPOSER_NO_INTERACTION=1", "DOTNET_NOLOGO=1", "MSBUILDDISABLENODEREUSE=1",
		"POETRY_VIRTUALENVS_CREATE=true",
	}
	// In plain C, Ruby and Java cannot read a source file that is not ASCII.
	switch c.platform.OS {
	case host.Linux:
		entries = append(entries, "LC_ALL=C.UTF-8")
	case host.MacOS:
		entries = append(entries, "LC_ALL=en_US.UTF-8")
	case host.Windows:
	}
	if c.platform.IsRoot {
		entries = append(entries, "COMPOSER_ALLOW_SUPERUSER=1") // or it leaves out the project's plugins
	}
	return entries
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
