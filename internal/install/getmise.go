package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/manager"
	"prereq/internal/mise"
)

// getMise returns the steps that get mise, from a package manager that carries it or else from its release.
// There are none when neither is possible.
func (p *planner) getMise(ctx context.Context) []*gate.Step {
	if p.miseSteps != nil {
		return p.miseSteps
	}
	tool, _ := catalog.FindTool(string(Mise))
	m, isCommand := p.open(p.system)
	usable := isCommand && p.mayUse(p.system)
	if packages := tool.Packages.For(p.system); usable && len(packages) > 0 && p.Platform.Getenv("PREREQ_MISE_MIRROR") == "" {
		p.miseSteps = m.Install(ctx, packages)
	} else if download, ok := miseDownload(p.Platform); ok {
		if usable && strings.HasPrefix(download.URL, "https:") && !HasCertificates(p.Platform) {
			p.miseSteps = m.Install(ctx, []string{"ca-certificates"})
		}
		p.miseSteps = append(p.miseSteps, &gate.Step{Download: &download})
	}
	return p.miseSteps
}

func (p *planner) miseNote() string {
	if p.miseSteps[len(p.miseSteps)-1].Download == nil {
		return "mise, a version manager, is not here yet: the plan gets it first."
	}
	return "mise, a version manager, is not here yet: the plan first downloads its release " + mise.Release + " and checks the checksum."
}

// miseItself is the option for a project that needs mise for its own sake.
func (p *planner) miseItself() Option {
	if p.miseSteps[len(p.miseSteps)-1].Download == nil {
		return newOption(System, p.system, p.miseSteps...)
	}
	return newOption(Global, Mise, p.miseSteps...)
}

// miseDownload names the files as mise's own installer does.
func miseDownload(platform host.Platform) (gate.Download, bool) {
	system := map[host.OS]string{host.Linux: "linux", host.MacOS: "macos"}[platform.OS]
	arch := map[string]string{"amd64": "x64", "arm64": "arm64", "arm": "armv7"}[platform.Arch]
	if musl, _ := filepath.Glob(platform.System("/lib/ld-musl-*")); len(musl) > 0 || manager.IsNixOS(platform) {
		arch += "-musl" // a static build, which needs no glibc loader
	}
	release := strings.TrimRight(cmp.Or(platform.Getenv("PREREQ_MISE_MIRROR"), mise.Releases), "/") + "/" + mise.Release
	return gate.Download{
		URL:       fmt.Sprintf("%s/mise-%s-%s-%s.tar.gz", release, mise.Release, system, arch),
		Checksums: release + "/SHASUMS256.txt",
		Member:    "mise/bin/mise",
		Path:      filepath.Join(platform.Home, ".local", "bin", "mise"),
	}, system != "" && arch != "" && arch != "-musl" && platform.Home != ""
}

// HasCertificates is false on a minimal Debian, which cannot verify any HTTPS server.
func HasCertificates(platform host.Platform) bool {
	bundles := []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}
	return platform.OS != host.Linux || platform.Getenv("SSL_CERT_FILE") != "" ||
		slices.ContainsFunc(bundles, func(path string) bool { return exists(platform.System(path)) })
}
