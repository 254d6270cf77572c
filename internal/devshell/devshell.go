// Package devshell turns a command into one that runs in a project's environment: Nix's, mise's or the machine's.
package devshell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/mise"
)

// Kind names an environment.
type Kind string

// The kinds. Auto stands for the first of the others that the project and the machine have.
const (
	Auto Kind = "auto"
	Nix  Kind = "nix"
	Mise Kind = "mise"
	Host Kind = "host"
)

// Request asks for an environment.
type Request struct {
	Platform host.Platform
	// Root is the project, and Dir the working folder.
	Root, Dir string
	Kind      Kind
	// FlakeRef is "" for the working folder's flake.
	FlakeRef string
	// Timeout bounds each process; 0 means no bound.
	Timeout time.Duration
}

// Choice is an environment that was chosen by looking at files alone.
type Choice struct {
	request Request
	// Kind is never Auto.
	Kind Kind
	// program is nix or mise.
	program string
	notes   []string
}

// Choose picks the environment. It starts no process, so it may come before consent.
func Choose(request Request) (Choice, error) {
	switch request.Kind {
	case Nix:
		return chooseNix(request)
	case Mise:
		return chooseMise(request)
	case Host:
		return Choice{request: request, Kind: Host}, nil
	}
	if !request.has("flake.nix") {
		return chooseWithoutNix(request), nil
	}
	if choice, err := chooseNix(request); err == nil {
		return choice, nil
	}
	return chooseWithoutNix(request, "flake.nix is not used, because Nix was not found."), nil
}

func chooseWithoutNix(request Request, notes ...string) Choice {
	choice := Choice{request: request, Kind: Host, notes: notes}
	project := request.mise(request.Platform)
	if program, found := project.Find(); found && project.Configured() {
		choice.Kind, choice.program = Mise, program
	}
	return choice
}

// FlakeRef is the reference that Nix is given.
func (c Choice) FlakeRef() string { return cmp.Or(c.request.FlakeRef, ".") }

// Open prepares Nix or mise, which may run the project's code. Shell.With adds the rest of the environment.
func (c Choice) Open(ctx context.Context) (Shell, error) {
	shell := Shell{Kind: c.Kind, Notes: c.notes, platform: c.request.Platform, dir: c.request.Dir, timeout: c.request.Timeout}
	// A shim of mise's would otherwise install the tool that it stands for.
	shell.setenv("PWD="+shell.dir, "MISE_NOT_FOUND_AUTO_INSTALL=0")
	if c.Kind == Mise {
		environment, err := c.request.mise(shell.platform).Environment(ctx, c.program)
		if err != nil {
			return Shell{}, err
		}
		shell.mise, shell.Notes = miseLayer(shell.platform, environment.Variables), append(shell.Notes, environment.Notes...)
	}
	shell.setenv("PATH=" + c.request.mise(shell.platform).SafePath(ctx))
	if c.Kind != Nix {
		return shell, nil
	}
	err := shell.enterNix(ctx, c)
	if errors.Is(err, errNoDevShell) && c.request.Kind == Auto {
		return chooseWithoutNix(c.request, "flake.nix is not used, because it has no dev shell for this system.").Open(ctx)
	}
	return shell, err
}

func (r Request) mise(platform host.Platform) mise.Project {
	return mise.Project{Platform: platform, Root: r.Root, Dir: r.Dir}
}

func chooseMise(request Request) (Choice, error) {
	program, found := request.mise(request.Platform).Find()
	if !found {
		return Choice{}, notFound("mise", "Install it with: prereq install mise")
	}
	return Choice{request: request, Kind: Mise, program: program}, nil
}

// has reports whether a file is in the working folder, or above it within the project.
func (r Request) has(name string) bool {
	for dir := r.Dir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return true
		}
		if dir == r.Root || dir == filepath.Dir(dir) || !host.Within(dir, r.Root) {
			return false
		}
	}
}

func notFound(name, hint string) error {
	return fault.New(hint+", or choose another environment.", "%s was not found on PATH", name)
}
