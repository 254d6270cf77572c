package mise

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/manager"
	tool "prereq/internal/mise"
)

// getMise returns the steps that get mise, from a package manager that carries it or else from its release.
// There are none when neither is possible.
func (p *provider) getMise(ctx context.Context) []*gate.Step {
	if p.steps != nil {
		return p.steps
	}
	entry, _ := catalog.FindTool(string(Name))
	usable := p.Index.Present() && p.Index.Permitted(ctx)
	if packages := entry.Packages.For(p.Index.Source); usable && len(packages) > 0 && p.Platform.Getenv("PREREQ_MISE_MIRROR") == "" {
		p.steps = p.Index.Install(ctx, packages)
	} else if release, ok := download(p.Platform); ok {
		// mise itself needs them for its downloads.
		if usable && strings.HasPrefix(release.URL, "https:") && !p.Platform.HasCertificates() {
			p.steps = p.Index.Install(ctx, []string{"ca-certificates"})
		}
		p.steps = append(p.steps, &gate.Step{Download: &release})
	}
	return p.steps
}

func (p *provider) miseNote() string {
	if p.steps[len(p.steps)-1].Download == nil {
		return "mise, a version manager, is not here yet: the plan gets it first."
	}
	return "mise, a version manager, is not here yet: the plan first downloads its release " + tool.Release + " and checks the checksum."
}

// miseItself is the option for a project that needs mise for its own sake.
func (p *provider) miseItself() install.Option {
	release := p.steps[len(p.steps)-1].Download
	if release == nil {
		return install.NewOption(install.System, p.Index.Source, p.steps...)
	}
	option := install.NewOption(install.Global, Name, p.steps...)
	option.Dirs = func(context.Context) []string { return []string{filepath.Dir(release.Path)} }
	return option
}

// download names the files as mise's own installer does.
func download(platform host.Platform) (gate.Download, bool) {
	system := map[host.OS]string{host.Linux: "linux", host.MacOS: "macos"}[platform.OS]
	arch := map[string]string{"amd64": "x64", "arm64": "arm64", "arm": "armv7"}[platform.Arch]
	if musl, _ := filepath.Glob(platform.System("/lib/ld-musl-*")); len(musl) > 0 || manager.IsNixOS(platform) {
		arch += "-musl" // a static build, which needs no glibc loader
	}
	release := strings.TrimRight(cmp.Or(platform.Getenv("PREREQ_MISE_MIRROR"), tool.Releases), "/") + "/" + tool.Release
	return gate.Download{
		URL:       fmt.Sprintf("%s/mise-%s-%s-%s.tar.gz", release, tool.Release, system, arch),
		Checksums: release + "/SHASUMS256.txt",
		Member:    "mise/bin/mise",
		Path:      filepath.Join(platform.Home, ".local", "bin", "mise"),
	}, system != "" && arch != "" && arch != "-musl" && platform.Home != ""
}
