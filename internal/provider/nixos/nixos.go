// Package nixos adds system packages to a NixOS configuration.
package nixos

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/provider/system"

	"prereq/internal/advice"
	"prereq/internal/edit"
	"prereq/internal/gate"
	"prereq/internal/plain"
)

type provider struct{ install.Setting }

// New returns the provider.
func New(s install.Setting) install.Provider { return provider{s} }

func (p provider) Offer(ctx context.Context, w install.Want, _ []install.Offer) install.Offer {
	if p.Index.Source != install.NixOSConfig || w.UsualName != "" {
		return install.Offer{}
	}
	return system.Choose(ctx, p.Setting, w)
}

// Options returns the one edit that adds the offers' packages, and settles the offers that it cannot serve.
func (p provider) Options(_ context.Context, offers []install.Offer) ([]install.Option, []string) {
	config := readNixConfig(p.Setting)
	target, obstacle := config.target(p.Preferences)
	rebuild := config.rebuild(target.host)
	for i, o := range offers {
		unlisted := slices.DeleteFunc(slices.Clone(o.Packages), func(name string) bool { return slices.Contains(target.listed, name) })
		names := strings.Join(o.Packages, " ")
		switch {
		case o.Kind.IsLibrary():
			offers[i] = o.Unmapped(o.Packages, "On NixOS a library belongs in the project's dev shell. Add to its mkShell: buildInputs = with pkgs; [ %s ];", names)
		case slices.ContainsFunc(o.Packages, func(name string) bool { return !isNixAttribute(name) }):
			offers[i] = o.Unmapped(nil, "%s is not a nixpkgs attribute. %s", o.Packages[0], p.SystemSearch(o.ID))
		case len(unlisted) == 0 && !target.module.inDoubt:
			offers[i] = o.Settle(pendingRebuild(o.Result(install.InstalledSystem, advice.Advice{}), rebuild))
		case errors.Is(obstacle, errWhichHost):
			offers[i] = o.Unmapped(config.hosts, "Say which host to validate: %s", p.Origin.On(o.ID).Set(advice.Host, "NAME"))
			offers[i].Question = &install.Question{Which: install.WhichHost, Answers: config.hosts}
		case obstacle != nil:
			offers[i] = o.Unmapped(o.Packages, "Nothing was edited, because %v. Add this to your NixOS configuration, then rebuild: "+
				"environment.systemPackages = with pkgs; [ %s ];", obstacle, names)
		default:
			offers[i].Packages = unlisted
		}
	}
	if !slices.ContainsFunc(offers, func(o install.Offer) bool { return o.Settled == nil }) {
		return nil, nil
	}
	module := target.module
	edit := gate.Edit{Path: module.path, OldHash: gate.Hash(module.onDisk), Content: module.source}
	if packages := install.PackagesOf(offers); len(packages) > 0 { // else they are all listed, and only the validation is left to do
		edit.Content = target.list.Add(module.source, packages...)
	}
	validation := gate.Command{Argv: config.validation(target, p.Build), Dir: config.dir}
	option := install.NewOption(install.System, install.NixOSConfig, &gate.Step{Edit: &edit}, &gate.Step{Command: &validation})
	option.Dir, option.Diff = config.dir, diff(string(module.onDisk), string(edit.Content))
	option.Finish = func(result install.Result, outcome gate.Outcome, again advice.Action) install.Result {
		return finish(result, outcome, rebuild, again)
	}
	return []install.Option{option}, nil
}

func isNixAttribute(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !edit.IsNixIdentifier(part) })
}

func (c nixConfig) validation(target nixTarget, build bool) []string {
	if !c.flake {
		return []string{"nix-instantiate", "--parse", target.module.path}
	}
	toplevel := ".#nixosConfigurations." + target.host + ".config.system.build.toplevel"
	argv := []string{"nix", "eval", toplevel + ".drvPath"}
	if build {
		argv = []string{"nix", "build", toplevel, "--no-link"}
	}
	return append(argv, "--no-write-lock-file", "--extra-experimental-features", "nix-command flakes")
}

func (c nixConfig) rebuild(hostName string) string {
	argv := []string{"sudo", "nixos-rebuild", "switch"}
	if own := filepath.Join(c.dir, "configuration.nix"); c.flake {
		argv = append(argv, "--flake", strings.TrimSuffix(c.dir+"#"+hostName, "#"))
	} else if c.dir != "/etc/nixos" && host.Exists(own) {
		argv = append(argv, "-I", "nixos-config="+own)
	}
	return plain.Command(argv...)
}

func pendingRebuild(result install.Result, rebuild string) install.Result {
	result.Status, result.Scope, result.Manager = install.InstalledSystem, install.System, install.NixOSConfig
	result.PendingRebuild, result.NextAction = true, advice.New("%s", rebuild)
	return result
}

func finish(result install.Result, outcome gate.Outcome, rebuild string, again advice.Action) install.Result {
	if outcome.Failed == nil {
		return pendingRebuild(result, rebuild)
	}
	switch {
	case errors.Is(outcome.Err, gate.ErrChanged) && outcome.Failed.Edit != nil:
		result.NextAction = advice.New("The file changed after the plan was made, so it was left alone. Run again: %s", again)
	case errors.Is(outcome.Err, gate.ErrNotUndone):
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The configuration was not validated, and the edit could not be undone. Take it out by hand, or run: %s", again)
	case outcome.Failed.Edit != nil || outcome.Exit.Cancelled || errors.Is(outcome.Err, fs.ErrPermission):
	case strings.Contains(outcome.Output, "getting status of '/nix/store/") || strings.Contains(outcome.Output, "not tracked by Git"):
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The edit was undone. Nix ignores files that git does not track: `git add` the one that the output names, then run: %s", again)
	default:
		result.Status = install.VerificationFailed
		result.NextAction = advice.New("The configuration did not validate, so the edit was undone. Mend what the output names, then run: %s", again)
	}
	return result
}

// diff shows the one place where two texts differ, with two lines on either side.
func diff(before, after string) []string {
	const context = 2
	if before == after {
		return nil
	}
	split := func(text string) []string {
		return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r", ""), "\n"), "\n")
	}
	old, updated := split(before), split(after)
	head, foot := 0, 0
	shorter := min(len(old), len(updated))
	for head < shorter && old[head] == updated[head] {
		head++
	}
	for head+foot < shorter && old[len(old)-1-foot] == updated[len(updated)-1-foot] {
		foot++
	}
	start := max(head-context, 0)
	lines := []string{fmt.Sprintf("@@ line %d @@", start+1)}
	add := func(mark string, texts []string) {
		for _, text := range texts {
			lines = append(lines, mark+text)
		}
	}
	add(" ", old[start:head])
	add("-", old[head:len(old)-foot])
	add("+", updated[head:len(updated)-foot])
	add(" ", old[len(old)-foot:][:min(foot, context)])
	return lines
}
