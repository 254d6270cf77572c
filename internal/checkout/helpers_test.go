package checkout

import (
	"bytes"
	"context"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"prereq/internal/declared"
	"prereq/internal/devshell"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/scan"
	"prereq/internal/testbed"
)

// clone is a small project in a git repository of its own, with a home folder of its own.
type clone struct {
	t        *testing.T
	root     string
	platform host.Platform
	log      bytes.Buffer
}

// newClone commits the files of an archive. Those whose names start with ../ lie beside the project.
func newClone(t *testing.T, archive string) *clone {
	t.Helper()
	testbed.Require(t, "git")
	base := host.RealPath(t.TempDir())
	c := &clone{t: t, root: filepath.Join(base, "shop"), platform: host.Current()}
	home := filepath.Join(base, "home")
	cache, _ := os.UserCacheDir()
	dirs := []string{
		filepath.Join(base, "bin"), testbed.Tools("builders", "bin"), testbed.Tools("berry", "bin"), testbed.Tools("launchers", "node_modules", ".bin"),
		filepath.Join(build.Default.GOROOT, "bin"), "/usr/bin", c.platform.Getenv("PATH"), testbed.Tools("toolchains", "bin"), testbed.Tools("toolchains", "lib", "dotnet"),
	}
	c.platform.Home = home
	c.platform.Env = host.Env{
		"HOME=" + home, "PATH=" + strings.Join(dirs, ":"), "BASE=" + base, "TOOLS=" + testbed.Tools(),
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com",
		// No test reaches a registry.
		"GOPROXY=off", "GOCACHE=" + filepath.Join(cache, "go-build"), "npm_config_offline=true", "npm_config_audit=false",
		"PIP_NO_INDEX=1", "PIP_FIND_LINKS=" + filepath.Join(base, "wheels"), "UV_OFFLINE=1", "CARGO_NET_OFFLINE=true",
		"YARN_ENABLE_TELEMETRY=0", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DENO_NO_UPDATE_CHECK=1", "PDM_CHECK_UPDATE=0",
	}
	c.write("../home/.gitconfig", "[protocol \"file\"]\nallow = always\n[init]\ndefaultBranch = main\n")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		c.write(file.Name, string(file.Data))
	}
	c.sh("git init -q . && git add -A && git commit -qm start")
	return c
}

func (c *clone) write(name, content string) {
	c.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if err := host.WriteFile(filepath.Join(c.root, name), []byte(content), mode); err != nil {
		c.t.Fatal(err)
	}
}

func (c *clone) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(c.root, name))
	return string(content)
}

func (c *clone) sh(script string) string {
	c.t.Helper()
	command := exec.CommandContext(c.t.Context(), "/bin/sh", "-ec", script)
	command.Dir, command.Env = c.root, c.platform.Env
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s\n%s", script, err, output, &c.log)
	}
	return strings.TrimSpace(string(output))
}

func (c *clone) require(programs ...string) {
	c.t.Helper()
	for _, program := range programs {
		if _, found := c.platform.LookPath(program, ""); !found {
			testbed.Unavailable(c.t, program+" is not installed")
		}
	}
}

func (c *clone) open() *Checkout { return Open(c.platform, c.root) }

// steps scans and judges anew, as each run of prereq does.
func (c *clone) steps() []need.Step {
	c.t.Helper()
	config, err := declared.ParseConfig([]byte(c.read(declared.ConfigName)))
	if err != nil {
		c.t.Fatal(err)
	}
	files := os.DirFS(c.root)
	steps := config.Correct(scan.Project(scan.Source{Root: c.root, List: files, Read: files, Focus: "."})).Steps
	c.open().Judge(steps)
	return steps
}

func (c *clone) run(ctx context.Context, step need.Step) host.Exit {
	c.t.Helper()
	choice, err := devshell.Choose(devshell.Request{Platform: c.platform, Root: c.root, Dir: c.root, Kind: devshell.Host})
	if err != nil {
		c.t.Fatal(err)
	}
	shell, err := choice.Open(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	c.log.WriteString("$ " + step.Command + "\n")
	exit, err := c.open().Run(ctx, shell, step, &c.log)
	if err != nil {
		c.t.Fatal(err)
	}
	return exit
}

// runAll runs the steps that are not done, and returns the index of the one that fails, or -1.
func (c *clone) runAll(steps []need.Step) int {
	c.t.Helper()
	for i := range steps {
		if steps[i].Kind.RunBySetup(true) && steps[i].State != need.StepDone && !c.run(c.t.Context(), steps[i]).OK() {
			return i
		}
	}
	return -1
}

func (c *clone) setup() {
	c.t.Helper()
	if steps := c.steps(); len(steps) == 0 || c.runAll(steps) >= 0 {
		c.t.Fatalf("setup failed, with %d steps:\n%s", len(steps), &c.log)
	}
}

// pending lists the commands that a plain setup would run now.
func (c *clone) pending() []string {
	c.t.Helper()
	var commands []string
	for _, step := range c.steps() {
		if step.Kind.RunBySetup(false) && step.State != need.StepDone {
			commands = append(commands, step.Command)
		}
	}
	return commands
}

func (c *clone) wantPending(when string, want ...string) {
	c.t.Helper()
	if got := c.pending(); !slices.Equal(got, want) {
		c.t.Errorf("%s: pending %q, want %q\n%s", when, got, want, &c.log)
	}
}
