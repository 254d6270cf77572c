package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prereq/internal/install"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/mise"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := host.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

// machine has nothing but the named programs, which do nothing. Its sudo would work.
func machine(t *testing.T, system host.OS, programs ...string) install.Setting {
	root := t.TempDir()
	for _, program := range programs {
		write(t, filepath.Join(root, "bin", program), "#!/bin/sh\ntest "+program+" = sudo\n")
	}
	project := filepath.Join(root, "project")
	if err := os.Mkdir(project, 0o755); err != nil {
		t.Fatal(err)
	}
	platform := host.Platform{OS: system, Arch: "arm64", Home: filepath.Join(root, "home"), SystemRoot: root, Env: host.Env{"PATH=" + root + "/bin"}}
	return install.Setting{Platform: platform, Root: project, Dir: project, Preferences: install.Preferences{AtTerminal: true}}
}

func planFor(t *testing.T, s install.Setting, names ...string) install.Plan {
	t.Helper()
	var wants []install.Want
	for _, name := range names {
		n, err := resolve.Typed(name, func() []need.Need { return nil })
		if err != nil {
			t.Fatal(err)
		}
		wants = append(wants, install.Want{Finding: need.Finding{Need: n, Status: need.Status{State: need.Unknown, Reason: need.NotFound}}, Typed: true, Dir: s.Root})
	}
	plan, err := install.NewPlan(t.Context(), With(s), wants)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestCommandsOnMachinesThatCannotRunHere(t *testing.T) {
	const wingetFlags = " --source winget --disable-interactivity --accept-source-agreements --accept-package-agreements"
	for _, c := range []struct {
		system         host.OS
		programs, name string
		want           string
	}{
		{host.MacOS, "brew sudo", "lib:openssl", "HOMEBREW_NO_INSTALL_CLEANUP=1 brew install openssl@3"},
		{host.MacOS, "brew", "jq", "HOMEBREW_NO_INSTALL_CLEANUP=1 brew install jq"},
		{host.MacOS, "brew", "node@22", "HOMEBREW_NO_INSTALL_CLEANUP=1 brew install mise; mise install node@22; set node = \"22\" in PROJECT/mise.toml"},
		{host.MacOS, "", "jq", "download RELEASE-macos-arm64.tar.gz to ~/.local/bin/mise; ~/.local/bin/mise install jq@latest; set jq = \"latest\" in PROJECT/mise.toml"},
		{host.Linux, "apk sudo", "lib:openssl", "sudo apk add --no-cache --simulate openssl-dev; sudo apk add --no-cache --wait 10 openssl-dev"},
		{host.Linux, "zypper brew dnf sudo", "lib:openssl", "sudo dnf install --assumeno openssl-devel --setopt=install_weak_deps=0 --setopt=exit_on_lock=1; " +
			"sudo dnf install -y openssl-devel --setopt=install_weak_deps=0 --setopt=exit_on_lock=1"},
		{host.Windows, "winget.exe", "git", "winget install --exact --id Git.Git" + wingetFlags},
		{host.Windows, "winget.exe", "node@22", "winget install --exact --id jdx.mise" + wingetFlags + "; mise install node@22; set node = \"22\" in PROJECT/mise.toml"},
		// With no way to become root, only mise can help.
		{host.Linux, "apt-get", "jq", "download RELEASE-linux-arm64.tar.gz to ~/.local/bin/mise; ~/.local/bin/mise install jq@latest; set jq = \"latest\" in PROJECT/mise.toml"},
		// A minimal Debian cannot verify the download's server.
		{host.Linux, "apt-get sudo", "mise", "sudo apt-get update; sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y ca-certificates --no-remove --no-install-recommends -o DPkg::Lock::Timeout=10; " +
			"download RELEASE-linux-arm64.tar.gz to ~/.local/bin/mise"},
	} {
		s := machine(t, c.system, strings.Fields(c.programs)...)
		got := strings.Join(planFor(t, s, c.name).Items[0].Options[0].Commands, "; ")
		got = strings.NewReplacer(s.Root, "PROJECT", s.Platform.Home, "~", mise.Releases+"/"+mise.Release+"/mise-"+mise.Release, "RELEASE").Replace(got)
		if got != c.want {
			t.Errorf("%s with %q:\n got %s\nwant %s", c.name, c.programs, got, c.want)
		}
	}
}

func TestAnUnknownPackageNameIsNeverGuessed(t *testing.T) {
	plan := planFor(t, machine(t, host.Windows, "winget.exe"), "lib:alsa", "libssl-dev", "lib:opensl")
	if len(plan.Items) > 0 || len(plan.Settled) != 3 {
		t.Fatalf("%+v", plan)
	}
	for i, candidate := range []string{"libasound2-dev", "lib:openssl", "lib:openssl"} {
		if result := plan.Settled[i]; result.Status != install.NeedsMapping || !slices.Contains(result.Candidates, candidate) {
			t.Errorf("%+v", result)
		}
	}
}

func TestTheDigestCoversEffectsAndNothingElse(t *testing.T) {
	s := machine(t, host.Linux, "apt-get", "sudo")
	digest := planFor(t, s, "tree").Digest
	s.AtTerminal = false
	if planFor(t, s, "tree").Digest != digest {
		t.Error("sudo -n changed the digest")
	}
	elsewhere := s
	elsewhere.Root += "2"
	if planFor(t, s, "tree", "jq").Digest == digest || planFor(t, elsewhere, "tree").Digest == digest {
		t.Error("another plan has the same digest")
	}
}

func TestWhichNixModuleIsEdited(t *testing.T) {
	s := machine(t, host.Linux)
	s.Manager = install.NixOSConfig
	write(t, filepath.Join(s.Root, "flake.nix"), `{ outputs = { nixpkgs, ... }: { nixosConfigurations = {
		# old = mkHost { };
		laptop = mkHost { extra = { a = 1; }; };
		"build-box" = nixpkgs.lib.nixosSystem { modules = [ ]; };
	}; nixosConfigurations.bare = mkHost { }; }; }`)
	for name, listed := range map[string]string{"hosts/laptop/default.nix": "git", "hosts/build-box.nix": "tree", "modules/audio.nix": "git", "modules/software.nix": "git"} {
		write(t, filepath.Join(s.Root, name), "{ pkgs, ... }: { environment.systemPackages = [ pkgs."+listed+" ]; }\n")
	}
	if plan := planFor(t, s, "tree"); len(plan.Items) > 0 || !slices.Equal(plan.Questions[0].Answers, []string{"bare", "build-box", "laptop"}) {
		t.Errorf("with no host: %+v", plan)
	}
	for _, c := range []struct {
		host string
		only bool
		want string
	}{
		{"laptop", false, "modules/software.nix"},
		{"laptop", true, "hosts/laptop/default.nix"},
		{"build-box", false, string(install.InstalledSystem)},
		{"bare", true, string(install.NeedsMapping)},
	} {
		s.Host, s.HostOnly = c.host, c.only
		var got string
		if plan := planFor(t, s, "tree"); len(plan.Items) > 0 {
			got = strings.TrimPrefix(plan.Items[0].Options[0].Commands[0], "edit "+s.Root+"/")
		} else {
			got = string(plan.Settled[0].Status)
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnIdThatReadsAsARemovalOrAnOptionReachesNoManager(t *testing.T) {
	s := machine(t, host.Linux, "apt-get", "sudo")
	s.As = catalog.System
	for _, id := range []string{"team/tool:jq-", "team/tool:--purge", "lib:a*"} {
		plan, err := install.NewPlan(t.Context(), With(s), []install.Want{{Finding: need.Finding{Need: need.Need{ID: id}, Status: need.Status{State: need.Absent}}}})
		if err != nil || len(plan.Items) > 0 || plan.Settled[0].Status != install.NeedsMapping {
			t.Errorf("%s: %+v, %v", id, plan, err)
		}
	}
}

func TestAnotherMiseThatCannotBeHadNeedsMapping(t *testing.T) {
	s := machine(t, host.Windows)
	s.Mise = need.Status{State: need.Present, OnPath: true, Version: "2025.1.0"}
	if plan := planFor(t, s, "mise@2026"); len(plan.Settled) != 1 || plan.Settled[0].Status != install.NeedsMapping {
		t.Errorf("%+v", plan)
	}
}

func TestAMacGetsItsCompilerFromApple(t *testing.T) {
	plan := planFor(t, machine(t, host.MacOS, "brew"), "cc")
	if len(plan.Items) > 0 || !strings.HasSuffix(plan.Settled[0].NextAction.String(), "xcode-select --install") {
		t.Errorf("%+v", plan)
	}
}

func TestWindowsGetsItsCompilerFromVisualStudio(t *testing.T) {
	plan := planFor(t, machine(t, host.Windows), "cxx")
	if len(plan.Items) > 0 || !strings.Contains(plan.Settled[0].NextAction.String(), "Workload.VCTools") {
		t.Errorf("%+v", plan)
	}
}

func TestNPMIsToldOfTheUsersAuthorities(t *testing.T) {
	s := machine(t, host.Linux, "npm")
	s.ForSetup, s.Platform.Env = true, s.Platform.Env.With("SSL_CERT_FILE=/etc/company.pem")
	if got := planFor(t, s, "pnpm").Items[0].Options[0].Steps[0].String(); !strings.HasPrefix(got, "NODE_EXTRA_CA_CERTS=/etc/company.pem npm install") {
		t.Errorf("got %s", got)
	}
}
