package engine

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"prereq/internal/devshell"
	"prereq/internal/host"
	"prereq/internal/need"
)

func writeFile(t rapid.TB, path, text string) {
	if err := host.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

// Each tool has a folder of its own off PATH, and shares those on PATH: one list cannot order two shared folders both ways.
func TestWhatCheckCallsPresentRuns(t *testing.T) {
	tools := []struct {
		id, prints, command string
		names, places       []string
		versions            []string
	}{
		{"node", "v%s", "node", []string{"node"}, []string{".nvm/versions/node/v%s/bin", ".local/share/mise/installs/node/%s/bin"}, []string{"20.1.0", "22.1.0"}},
		{"python", "Python %s", "python3", []string{"python3", "python", "python%.4s"}, []string{".pyenv/versions/%s/bin"}, []string{"3.11.2", "3.12.1"}},
		{"make", "GNU Make %s", "make", []string{"make", "gmake"}, nil, []string{"4.3.0", "4.4.1"}},
		{"yarn", "%s", "yarn", []string{"yarn", "yarnpkg"}, []string{".asdf/installs/yarn/%s/bin"}, []string{"1.22.1", "4.1.0"}},
	}
	_ = flag.Set("rapid.seed", "1")
	base, ran := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		home, _ := os.MkdirTemp(base, "")
		root, config, path := filepath.Join(home, "project"), "[tools]\n", []string{}
		for _, tool := range tools {
			for i := range rapid.IntRange(0, 3).Draw(t, "copies") {
				v := rapid.SampledFrom(tool.versions).Draw(t, "version")
				fill := func(pattern string) string { return strings.Split(fmt.Sprintf(pattern+"|%.0s", v, v), "|")[0] }
				dir, name := filepath.Join(home, fmt.Sprint(tool.id, i)), rapid.SampledFrom(tool.names).Draw(t, "name")
				if len(tool.places) > 0 && rapid.Bool().Draw(t, "hidden") {
					dir, name = filepath.Join(home, fill(rapid.SampledFrom(tool.places).Draw(t, "place"))), tool.names[0]
				} else {
					path = append(path, dir)
				}
				if strings.Contains(name, "%") {
					name = fmt.Sprintf(name, v)
				}
				writeFile(t, filepath.Join(dir, name), "#!/bin/sh\necho '"+fill(tool.prints)+"'\n")
			}
			config += fmt.Sprintf("%s = %q\n", tool.id, rapid.SampledFrom(append([]string{"*"}, tool.versions...)).Draw(t, "wanted"))
		}
		writeFile(t, filepath.Join(root, "prereq.toml"), config)
		e := Engine{Platform: host.Platform{OS: host.Linux, Home: home, SystemRoot: home, Env: host.Env{"PATH=" + strings.Join(path, ":"), "SHELL=/bin/false"}}}
		checked, err := e.Check(t.Context(), CheckRequest{Selection: Selection{Dir: root}, NoShell: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range tools {
			if i := slices.IndexFunc(checked.Needs, func(f need.Finding) bool { return f.ID == tool.id && f.State == need.Present }); i >= 0 {
				wantToRun(t, e, root, tool.command, checked.Needs[i])
				ran++
			}
		}
	})
	if ran == 0 {
		t.Error("nothing was present")
	}
}

func wantToRun(t *rapid.T, e Engine, root, command string, f need.Finding) {
	plan, _ := e.PlanRun(RunRequest{Dir: root, Steps: []devshell.Step{{Command: command}}})
	if result, err := e.Run(t.Context(), plan, RunWatcher{}); err != nil || !strings.Contains(result.Last().Stdout, f.Version) {
		t.Fatalf("check chose %s, and run gave %+v, %v", f.Path, result, err)
	}
}

func TestEnvGivesBuildsHomebrewAndTheChosenJDK(t *testing.T) {
	home := host.RealPath(t.TempDir())
	for name, text := range map[string]string{
		"p/prereq.toml": "[tools]\njava = \">=21\"\n\"lib:libpq\" = \"*\"\n", "opt/homebrew/opt/libpq/lib/pkgconfig/libpq.pc": "Version: 17",
		".jdks/17/release": "JAVA_VERSION=\"17.0.1\"", ".jdks/17/bin/javac": "", ".jdks/25/release": "JAVA_VERSION=\"25.0.1\"", ".jdks/25/bin/javac": "",
	} {
		writeFile(t, filepath.Join(home, name), text)
	}
	e := Engine{Platform: host.Platform{OS: host.MacOS, Home: home, SystemRoot: home, Env: host.Env{"JAVA_HOME=" + home + "/.jdks/17"}}}
	env, err := e.Env(t.Context(), CheckRequest{Selection: Selection{Dir: home + "/p"}, NoShell: true})
	if want := home + "/opt/homebrew/opt/libpq/include:" + home + "/opt/homebrew/include"; err != nil || env.Variables["CPATH"] != want || env.Variables["JAVA_HOME"] != home+"/.jdks/25" {
		t.Errorf("got %v, %v", env.Variables, err)
	}
}
