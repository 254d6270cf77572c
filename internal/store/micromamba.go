package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/plain"
	"prereq/internal/version"
)

// Channel is the only one that is used, and the name of the manager.
const Channel = "conda-forge"

// MicromambaRelease is the version and the build of the micromamba that prereq downloads, or comes with.
const MicromambaRelease = "2.9.0-0"

// CompanionDir is where a package of prereq keeps micromamba, from the folder above prereq's. There it replaces no copy of the user's.
const CompanionDir = "libexec/prereq"

const (
	micromambaReleases = "https://github.com/mamba-org/micromamba-releases/releases/download"
	channelVariable    = "PREREQ_CONDA_MIRROR"
)

// MicromambaBuild is one platform's file in the release, which is also the program in conda-forge's package.
type MicromambaBuild struct{ Name, SHA256 string }

// MicromambaBuilds are by system and architecture.
var MicromambaBuilds = map[string]MicromambaBuild{
	"linux/amd64":   {"linux-64", "366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3"},
	"linux/arm64":   {"linux-aarch64", "9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7"},
	"darwin/amd64":  {"osx-64", "1e71054bb3ac9a076e21f7ec48acfef536f9b3f1408f371a942784bf5ef83d8a"},
	"darwin/arm64":  {"osx-arm64", "ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be"},
	"windows/amd64": {"win-64.exe", "a6d804394b2418991c4e29562853eaace2f2ce9d9da661a98e74e02e8dbb44b0"},
}

// Micromamba is the program that installs from conda-forge.
type Micromamba struct {
	Store
	Path string
	// Get downloads it. It is nil for a copy that is here.
	Get *gate.Step
}

// Supported reports whether conda-forge's programs run here. On Linux they need glibc in its usual place.
func (s Store) Supported() bool {
	_, built := MicromambaBuilds[string(s.OS)+"/"+s.Arch]
	loaders, _ := filepath.Glob(s.System("/lib*/ld-linux-*"))
	return built && s.DataDir() != "" && s.CacheDir() != "" && (s.OS != host.Linux || len(loaders) > 0 && !host.Exists(s.System("/etc/NIXOS")))
}

// Micromamba returns the copy that came with prereq, or one beside it or on PATH, if it is new enough. Else it is prereq's own download.
func (s Store) Micromamba(ctx context.Context, root string) Micromamba {
	self, _ := os.Executable()
	beside := filepath.Dir(host.RealPath(self))
	for _, dir := range append([]string{filepath.Join(beside, "..", CompanionDir), beside}, s.PathDirs()...) {
		if path, found := s.ExecutableIn(dir, "micromamba"); found && !s.InProject(path, root) && s.isNewEnough(ctx, path) {
			return Micromamba{Store: s, Path: path}
		}
	}
	build := MicromambaBuilds[string(s.OS)+"/"+s.Arch]
	m := Micromamba{Store: s, Path: filepath.Join(s.workDir(), MicromambaRelease, "micromamba"+filepath.Ext(build.Name))}
	if !host.Exists(m.Path) {
		releases := strings.TrimRight(cmp.Or(s.Getenv("PREREQ_MICROMAMBA_MIRROR"), micromambaReleases), "/")
		m.Get = &gate.Step{Download: &gate.Download{URL: releases + "/" + MicromambaRelease + "/micromamba-" + build.Name, SHA256: build.SHA256, Path: m.Path}}
	}
	return m
}

func (s Store) isNewEnough(ctx context.Context, path string) bool {
	output, _ := host.Capture(ctx, host.Command{Argv: []string{path, "--version"}, Dir: gate.Elsewhere(path), Timeout: host.ProbeTimeout}, 1<<10)
	v, ok := version.Parse(strings.TrimSpace(output.Stdout))
	return ok && v.Number(0) >= 2
}

// workDir holds micromamba and its downloads. No entry depends on it.
func (s Store) workDir() string { return filepath.Join(s.CacheDir(), "conda") }

// DropDownloads frees the room that the downloads take.
func (s Store) DropDownloads() error { return host.RemoveAll(filepath.Join(s.workDir(), "pkgs")) }

// Step returns the step that makes an entry hold what a manifest says.
func (m Micromamba) Step(e Entry, manifest Manifest) *gate.Step {
	channel := Channel
	if m.Getenv(channelVariable) != "" {
		channel = `"$` + channelVariable + `"` // it may hold a password
	}
	text := fmt.Sprintf("micromamba create -c %s -p %s", channel, plain.Command(append([]string{e.Prefix()}, manifest.arguments()...)...))
	return &gate.Step{Task: &gate.Task{Text: text, Independent: true, Run: func(ctx context.Context, progress func(string)) error {
		if e.IsWhole() && slices.Equal(e.Manifest().Packages, manifest.Packages) && slices.Equal(e.Manifest().IDs, manifest.IDs) {
			return nil // another prereq has just made it
		}
		return m.install(ctx, e, manifest, progress)
	}}}
}

func (m Manifest) arguments() []string {
	if m.Alone {
		return append([]string{"--no-deps"}, m.Packages...)
	}
	return m.Packages
}

// install leaves a whole entry as it is until the new packages have been solved and downloaded.
func (m Micromamba) install(ctx context.Context, e Entry, manifest Manifest, progress func(string)) error {
	if e.IsWhole() {
		if err := m.create(ctx, e.path("trial"), manifest, progress, "--download-only"); err != nil {
			return err
		}
	}
	if err := cmp.Or(e.Unseal(), host.RemoveAll(e.Prefix()), host.RemoveAll(e.path("trial"))); err != nil {
		return err
	}
	if err := m.create(ctx, e.Prefix(), manifest, progress); err != nil {
		if e.Manifest().Version == 0 {
			_ = e.Remove() // what is left of it is not whole
		}
		return err
	}
	return m.Seal(e, manifest)
}

// Repair makes an entry again whose files have been changed. The downloads are the same files, so they go first.
func (m Micromamba) Repair(ctx context.Context, entries []Entry, progress func(string)) error {
	unpacked, _ := os.ReadDir(filepath.Join(m.workDir(), "pkgs"))
	for _, folder := range unpacked {
		if folder.IsDir() && folder.Name() != "cache" {
			if err := m.dropUnpacked(filepath.Join(m.workDir(), "pkgs", folder.Name())); err != nil {
				return err
			}
		}
	}
	for _, e := range entries {
		if err := cmp.Or(e.Unseal(), m.install(ctx, e, e.Manifest(), progress)); err != nil {
			return err
		}
	}
	return nil
}

// dropUnpacked keeps the archives, from which micromamba unpacks again after checking them.
func (m Micromamba) dropUnpacked(dir string) error {
	if host.Exists(filepath.Join(dir, "info", "index.json")) {
		return host.RemoveAll(dir)
	}
	folders, _ := os.ReadDir(dir)
	for _, folder := range folders {
		if folder.IsDir() {
			if err := m.dropUnpacked(filepath.Join(dir, folder.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m Micromamba) create(ctx context.Context, prefix string, manifest Manifest, progress func(string), flags ...string) error {
	argv := []string{m.Path, "create", "-y", "--no-rc", "--no-pyc", "--override-channels", "-c", cmp.Or(m.Getenv(channelVariable), Channel), "-p", prefix}
	if m.OS == host.Linux || m.Certificates() != "" {
		// It has no authorities of its own, and reads no variable that names some.
		bundle, err := m.Bundle()
		if err != nil {
			return err
		}
		argv = append(argv, "--ssl-verify", bundle)
	}
	// No setting of the user's conda may add a channel, and it writes to the home folder.
	env := slices.DeleteFunc(slices.Clone(m.Env), func(entry string) bool { return strings.HasPrefix(entry, "CONDA") || strings.HasPrefix(entry, "MAMBA") })
	env = env.With("MAMBA_ROOT_PREFIX="+m.workDir(), "HOME="+m.workDir(), "USERPROFILE="+m.workDir(), "XDG_CACHE_HOME="+m.workDir(), "LC_ALL=C", "NO_COLOR=1")
	output := host.NewCapped(64 << 10)
	both := io.MultiWriter(output, host.LastLines(progress))
	exit, err := host.Run(ctx, host.Command{
		Argv: slices.Concat(argv, flags, manifest.arguments()), Dir: gate.Elsewhere(prefix), Env: env, Timeout: 2 * time.Hour, Grace: 2 * time.Second,
	}, both, both)
	if err == nil && !exit.OK() {
		said, _, _ := strings.Cut(output.String(), "If you run into this error repeatedly")
		err = cmp.Or(ctx.Err(), fmt.Errorf("%s\nmicromamba failed", strings.TrimSpace(said)))
	}
	return err
}

// Bundle returns a file of the authorities to trust: the machine's, or one that it writes for a machine with none.
func (s Store) Bundle() (string, error) {
	if own := s.Certificates(); own != "" {
		return own, nil
	}
	file := filepath.Join(s.workDir(), "authorities.pem")
	if host.Exists(file) {
		return file, nil
	}
	authorities, _ := s.Authorities()
	return file, host.WriteFile(file, authorities, 0o644)
}
