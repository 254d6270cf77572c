package env

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/textfile"
)

// Unattended adds what a step in dir gets because nobody watches it: all the cores, English, and no questions.
func Unattended(p host.Platform, step need.Step, dir string, jobs int) host.Env {
	count := strconv.Itoa(jobs)
	defaults := host.Env{
		"MAKEFLAGS=-j" + count, "SCONSFLAGS=-j" + count, "CMAKE_BUILD_PARALLEL_LEVEL=" + count, "CARGO_BUILD_JOBS=" + count,
		"JOBS=" + count, // waf and node-gyp
	}
	switch {
	case slices.Contains(step.Needs, "uv"):
		defaults = defaults.With(pipSettings(p)...)
	case slices.Contains(step.Needs, "micromamba"):
		defaults = defaults.With("MAMBA_ROOT_PREFIX="+filepath.Join(p.CacheDir(), "conda"), "CONDA_SSL_VERIFY="+cmp.Or(p.Certificates(), "true"))
	}
	if step.Ecosystem == need.Maven && step.Kind == need.Build {
		// Maven fetches POMs one by one, and its JVM spends a short build on optimising code that has already run.
		defaults = defaults.With("MAVEN_OPTS=-XX:TieredStopAtLevel=1 -Daether.dependencyCollector.impl=bf -Daether.dependencyCollector.bf.threads=16 -Daether.connector.basic.threads=16")
	}
	if step.Kind == need.Test {
		defaults = defaults.With("CI=true") // or a runner may watch files for ever
	}
	// The user's own values take the place of the defaults, and not of the settings.
	return defaults.With(nodeHeaders(p, dir)...).With(p.Env...).With(settings(p)...)
}

// nodeHeaders lets node-gyp use the headers that came with Node.js, where it would download them.
// A project that builds for another runtime, as for Electron, needs the download.
func nodeHeaders(p host.Platform, dir string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	manifest := text(root.FS(), "package.json")
	if manifest == "" || strings.Contains(manifest, "electron") || strings.Contains(text(root.FS(), ".npmrc"), "target") {
		return nil
	}
	node, found := p.LookPath("node", dir)
	prefix := filepath.Dir(filepath.Dir(host.RealPath(node)))
	var entries []string
	// npm 6 rewrites package.json as it installs, and under root runs scripts as nobody.
	if npm := text(os.DirFS(prefix), "lib/node_modules/npm/package.json"); oldNPM().MatchString(npm) {
		entries = append(entries, "npm_config_save=false", "npm_config_unsafe_perm=true")
	}
	if !found || !host.Exists(filepath.Join(prefix, "include", "node", "common.gypi")) {
		return entries
	}
	entries = append(entries, "npm_config_nodedir="+prefix)
	// A Node.js that shares its libraries, as conda-forge's does, has their headers beside its own.
	if include := filepath.Join(prefix, "include"); prefix != "/usr" && !host.Exists(filepath.Join(include, "node", "uv.h")) {
		entries = append(entries, "C_INCLUDE_PATH="+include, "CPLUS_INCLUDE_PATH="+include)
	}
	return entries
}

var oldNPM = document.Regex(`^  "version": "[2-6]\.`)

func text(files fs.FS, name string) string {
	const largest = 1 << 20
	content, _ := textfile.ReadBytes(files, name, largest)
	return string(content)
}

func settings(p host.Platform) []string {
	entries := []string{
		"LANGUAGE=en", "DOTNET_CLI_UI_LANGUAGE=en", "VSLANG=1033",
		"GIT_TERMINAL_PROMPT=0", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0", "COREPACK_ENABLE_AUTO_PIN=0",
		"npm_config_update_notifier=false", "COMPOSER_NO_INTERACTION=1", "DOTNET_NOLOGO=1", "MSBUILDDISABLENODEREUSE=1",
		"POETRY_VIRTUALENVS_CREATE=true",
	}
	// In plain C, Ruby and Java cannot read a source file that is not ASCII.
	switch p.OS {
	case host.Linux:
		entries = append(entries, "LC_ALL=C.UTF-8")
	case host.MacOS:
		entries = append(entries, "LC_ALL=en_US.UTF-8")
	case host.Windows:
	}
	if p.IsRoot {
		entries = append(entries, "COMPOSER_ALLOW_SUPERUSER=1") // or it leaves out the project's plugins
	}
	return entries
}
