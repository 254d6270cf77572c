package manager

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
)

// Machine is where a manager runs.
type Machine struct {
	Platform host.Platform
	// Root is the project, whose executables are never run.
	Root string
	// AtTerminal is true when somebody could type sudo's password.
	AtTerminal bool
	// Refresh updates pacman's database before an install.
	Refresh bool
	// Fresh is true when the index was updated a moment ago, in the same run.
	Fresh bool
}

// queryTime bounds a question to a manager. Reading a whole index takes longer than a probe may.
const queryTime = 30 * time.Second

// query runs a command that changes nothing, outside the project. One that cannot start ends with the code -1.
func (m Machine) query(ctx context.Context, env []string, argv ...string) host.Output {
	notRun := host.Output{Exit: host.Exit{Code: -1}}
	path, ok := m.Platform.LookPath(argv[0], m.Root)
	if !ok {
		return notRun
	}
	output, err := host.Capture(ctx, host.Command{
		Argv: append([]string{path}, argv[1:]...), Dir: gate.Elsewhere(m.Root), Timeout: queryTime,
		Env: m.Platform.Env.With("LC_ALL=C").With(env...),
	}, 8<<20)
	if err != nil {
		return notRun
	}
	return output
}

// ask is query for a command whose answer counts only if it succeeds.
func (m Machine) ask(ctx context.Context, argv ...string) (string, bool) {
	if output := m.query(ctx, nil, argv...); output.OK() {
		return output.Stdout, true
	}
	return "", false
}

func (m Machine) hasProgram(name string) bool {
	_, ok := m.Platform.LookPath(name, m.Root)
	return ok
}

// glob returns the system's files that match any of the patterns.
func (m Machine) glob(patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(m.Platform.System(pattern))
		paths = append(paths, matches...)
	}
	return paths
}

func (m Machine) hasFile(patterns ...string) bool { return len(m.glob(patterns...)) > 0 }

// hasRoot is true for root, where sudo asks for no password, and for an administrator who could type one.
func (m Machine) hasRoot(ctx context.Context) bool {
	if m.Platform.IsRoot {
		return true
	}
	for _, program := range []string{"sudo", "doas"} {
		if !m.hasProgram(program) {
			continue
		}
		// A rule may allow only some commands, which -l lists.
		if m.query(ctx, nil, program, "-n", "true").OK() || program == "sudo" && m.query(ctx, nil, program, "-n", "-l").OK() {
			return true
		}
		groups, _ := m.ask(ctx, "id", "-Gn")
		isAdministrators := func(group string) bool { return group == "sudo" || group == "wheel" || group == "admin" }
		return m.AtTerminal && slices.ContainsFunc(strings.Fields(groups), isAdministrators)
	}
	return false
}

// AsRoot makes a step of a command that needs root.
func (m Machine) AsRoot(command gate.Command) *gate.Step {
	command.Sudo, command.Unattended = !m.Platform.IsRoot, !m.AtTerminal
	command.Doas = command.Sudo && !m.hasProgram("sudo") && m.hasProgram("doas")
	return &gate.Step{Command: &command}
}

// fetchAsRoot is a download of the file list by the manager's own command.
func fetchAsRoot(argv ...string) func(context.Context, Machine) Fetch {
	return func(_ context.Context, m Machine) Fetch {
		return Fetch{Steps: []*gate.Step{m.AsRoot(gate.Command{Argv: argv})}}
	}
}

func lockWaitSeconds() string { return fmt.Sprintf("%.0f", gate.LockWait.Seconds()) }

// firstGroup returns what the first group of a multi-line pattern matches, or "".
func firstGroup(pattern, text string) string {
	if match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// pairs maps the first group of each match of a multi-line pattern to the second. The first match of a key wins.
func pairs(pattern, text string) map[string]string {
	values := map[string]string{}
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		if _, seen := values[match[1]]; !seen {
			values[match[1]] = match[2]
		}
	}
	return values
}

// upstreamVersion drops what a distribution adds to a version: 1:2.39.5-0+deb12u2 is 2.39.5.
func upstreamVersion(version string) string {
	if _, afterEpoch, ok := strings.Cut(version, ":"); ok {
		version = afterEpoch
	}
	rest := strings.TrimLeft(version, "0123456789.")
	return strings.TrimRight(version[:len(version)-len(rest)], ".")
}
