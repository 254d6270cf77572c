package devshell

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/plain"
)

var errNoDevShell = errors.New("the flake has no such dev shell")

func chooseNix(request Request) (Choice, error) {
	choice := Choice{request: request, Kind: Nix}
	if err := validateFlakeRef(choice.FlakeRef()); err != nil {
		return Choice{}, err
	}
	p := request.Platform
	program, found := p.LookPathOr("nix", request.Root, filepath.Join(p.Home, ".nix-profile", "bin"),
		p.System("/nix/var/nix/profiles/default/bin"), p.System("/run/current-system/sw/bin"))
	if !found {
		return Choice{}, notFound("nix", "Install Nix from https://nixos.org/download")
	}
	choice.program = program
	return choice, nil
}

// enterNix proves that the dev shell runs commands: after a shellHook that ends in "exec zsh", Nix exits 0 having run none.
func (s *Shell) enterNix(ctx context.Context, choice Choice) error {
	s.wrapper = []string{choice.program, "--extra-experimental-features", "nix-command flakes", "develop", "--no-write-lock-file", choice.FlakeRef(), "-c"}
	marker := rand.Text()
	trial, _ := s.Command(Step{Command: "/bin/sh", Args: []string{"-c", "echo " + marker}})
	output, err := ask(ctx, trial)
	switch {
	case err != nil:
		return err
	case !output.OK():
		return choice.nixFailure(output)
	case !strings.Contains(output.Stdout, marker):
		return fault.New("Its shellHook probably exits, or ends in something like \"exec zsh\". Remove that line, or keep it for interactive shells.",
			"the dev shell does not run commands: nix develop exited 0 without running a trial command")
	}
	return nil
}

func (c Choice) nixFailure(output host.Output) error {
	said := func(words string) bool { return strings.Contains(output.Stderr, words) }
	lacksFlake := said("/flake.nix': No such file") || said("/flake.nix' does not exist")
	ofWorkingFolder := c.FlakeRef() == "." || strings.HasPrefix(c.FlakeRef(), ".#")
	switch untracked := c.untrackedFile(output.Stderr); {
	case untracked != "" && !lacksFlake:
		return fault.New("Run: "+plain.Command("git", "add", "--", untracked),
			"Nix ignores files that git does not track, and the flake uses %s:\n%s", untracked, output.LastWords())
	case said("is not tracked by Git"), lacksFlake && ofWorkingFolder && c.request.has("flake.nix"):
		return fault.New("Run git add on flake.nix and the files that it uses, or give the flake reference as path:.",
			"Nix ignores files that git does not track, and the flake is untracked:\n%s", output.LastWords())
	case lacksFlake, said("could not find a flake.nix"), said("is not part of a flake"):
		return fault.New("Name the folder that has flake.nix, or choose another environment.",
			"no flake.nix was found for %q in %s", c.FlakeRef(), c.request.Dir)
	case said("does not provide attribute"):
		return fault.New("List its shells with nix flake show, and name one as .#NAME.", "%w:\n%s", errNoDevShell, output.LastWords())
	case said("is not a valid URL") && strings.Contains(c.request.Dir, " "):
		return fault.New("Give the flake reference as path:., or upgrade Nix.",
			"this Nix cannot use a git checkout whose folder has a space in its name:\n%s", output.LastWords())
	}
	return fault.New("Run nix develop by hand to see more, or choose another environment.", "nix develop could not enter the dev shell:\n%s", output.LastWords())
}

// untrackedFile returns a file that the project has and Nix missed in its own copy of it, relative to the working folder.
func (c Choice) untrackedFile(said string) string {
	missed := regexp.MustCompile(`'/nix/store/\w+-source/([^']+)'(?:: No such file| does not exist)|Path '([^']+)' in the repository .* is not tracked`)
	match := missed.FindStringSubmatch(said)
	if match == nil {
		return ""
	}
	path := filepath.Join(c.request.Root, match[1]+match[2])
	if _, err := os.Lstat(path); err != nil {
		return ""
	}
	relative, _ := filepath.Rel(c.request.Dir, path)
	return relative
}

// Foreground runs a step on the user's streams.
//
// A shellHook may start a shell of its own only on a terminal, which the trial command cannot show. So the hook gets no input,
// and the command leaves a mark before it starts.
func (s Shell) Foreground(ctx context.Context, step Step, streams host.Streams, log io.Writer) (host.Ending, error) {
	command, err := s.Command(step)
	if err != nil {
		return host.Ending{}, err
	}
	if s.wrapper == nil {
		return host.Foreground(ctx, command, streams, log)
	}
	mark := filepath.Join(os.TempDir(), "prereq-started-"+rand.Text())
	command.Argv = slices.Concat([]string{"/bin/sh", "-c", `exec "$@" 9<&0 </dev/null`, "sh"}, s.wrapper,
		[]string{"/bin/sh", "-c", `: >"$0" && exec "$@" <&9 9<&-`, mark}, step.Argv())
	ending, err := host.Foreground(ctx, command, streams, log)
	if notStarted := host.Remove(mark) != nil; err == nil && ending.OK() && notStarted {
		return ending, errors.New("the dev shell's shellHook ended before the command could start: keep its exit or exec for interactive shells")
	}
	return ending, err
}
