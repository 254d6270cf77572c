//go:build unix

package inventory

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"prereq/internal/host"
	"prereq/internal/need"
)

func TestStatesOnPath(t *testing.T) {
	node := func(content string) files { return files{"bin/node": content} }
	play(t, nil, []scenario{
		{name: "present", files: node(prints("v22.1.0")), need: "node@>=20", want: "present 22.1.0 bin/node"},
		{name: "mismatch", files: node(prints("v18.1.0")), need: "node@>=20", want: "mismatch 18.1.0 bin/node", advice: "prereq install node"},
		{name: "pin on the same line", files: node(prints("v22.1.0")), need: "node=22.5.0", want: "present 22.1.0 bin/node (pinned to 22.5.0)"},
		{name: "pin on another line", files: node(prints("v20.1.0")), need: "node=22.5.0", want: "mismatch 20.1.0 bin/node"},
		{name: "not found", need: "node", want: "not_found", advice: "--recheck"},
		{name: "answer on stderr", files: node(script("echo v22.1.0 >&2")), need: "node", want: "present 22.1.0 bin/node"},
		{name: "failure gives no version", files: node(script("echo v22.1.0; exit 1")), need: "node", want: "broken bin/node (v22.1.0)", advice: "`$ROOT/bin/node --version`"},
		{name: "no interpreter", files: node("#!/no/such/sh\n"), need: "node", want: "broken bin/node (its interpreter or loader is missing)"},
		{name: "reads its input", files: node(script("read -r line; echo v22.1.0")), need: "node", want: "present 22.1.0 bin/node"},
		{name: "floods", files: node(script("echo v22.1.0; /usr/bin/head -c 20000000 /dev/zero")), need: "node", want: "present 22.1.0 bin/node"},
		{name: "says something else", files: node(prints("AX.25 node")), need: "node", want: "wrong_program bin/node (did not answer as Node.js)"},
		{name: "built from source", files: files{"bin/gh": prints("gh version DEV")}, need: "gh@>=2", want: "present bin/gh (version unchecked)"},
		{name: "namesake", files: files{"bin/yarn": prints("0.32+git")}, need: "yarn", want: "wrong_program bin/yarn (another program of that name)"},
		{name: "other executable name", files: files{"bin/python": prints("Python 3.12.1")}, need: "python", want: "present 3.12.1 bin/python"},
		{name: "a JRE", files: files{"bin/java": forbidden}, need: "java", want: "wrong_program bin/java (a JRE, without javac)", advice: "prereq install java"},
		{name: "Java 8", files: files{"bin/javac": prints("javac 1.8.0_322")}, need: "java@8", want: "present 1.8.0_322 bin/javac"},
		{name: "outside the catalog", files: files{"bin/frob": forbidden}, need: "frob@>=2", want: "present bin/frob (version unchecked)"},
		{name: "a path is no name", files: files{"frob": forbidden, "bin/x": ""}, need: "../frob", want: "not_found"},
		{name: "no runtime", files: files{"bin/npm": "#!/usr/bin/env node\n"}, need: "npm", want: "broken bin/npm (/usr/bin/env: 'node': No such file or directory)", advice: "prereq install node"},
		{
			name: "behind a copy that does not fit", env: []string{"PATH=$ROOT/bin:$ROOT/later"}, need: "node@22",
			files: files{"bin/node": prints("v18.1.0"), "later/node": prints("v22.1.0")}, want: "present 22.1.0 later/node hidden", advice: "Put $ROOT/later first",
		},
		{
			name: "stops at the first that fits", env: []string{"PATH=$ROOT/bin:$ROOT/later", "SHELL=$ROOT/later/node"}, need: "node",
			files: files{"bin/node": prints("v18.1.0"), "later/node": forbidden}, want: "present 18.1.0 bin/node",
		},
	})
}

func TestTheProjectsExecutablesAreNeverRun(t *testing.T) {
	const refused = " (the project's own, not run)"
	play(t, files{"project/.venv/bin/.keep": ""}, []scenario{
		{name: "on PATH", files: files{"project/bin/node": forbidden}, need: "node", want: "in_project project/bin/node" + refused},
		{name: "through a link", files: files{"project/x": forbidden, "bin/node": "-> $ROOT/project/x"}, need: "node", want: "in_project bin/node" + refused},
		{name: "another copy turns up", files: files{"project/bin/node": forbidden, "bin/node": prints("v22.1.0")}, need: "node", want: "present 22.1.0 bin/node hidden"},
		{name: "a link to some other program", files: files{"sbin/reboot": forbidden, "project/bin/node": "-> $ROOT/sbin/reboot"}, need: "node", want: "in_project project/bin/node" + refused},
		{name: "as an interpreter", files: files{"project/x": forbidden, "bin/node": "-> $ROOT/project/x", "bin/npm": "#!/usr/bin/env node\n"}, need: "npm", want: "in_project bin/npm (runs on the project's node)"},
		{name: "from inside a probe", files: files{"project/bin/helper": forbidden, "bin/node": script("helper; ./bin/helper; echo v22.1.0")}, need: "node", want: "present 22.1.0 bin/node"},
		{name: "through a variable", env: []string{"HOOK=$ROOT/project/x"}, files: files{"project/x": forbidden, "bin/node": script("$HOOK; echo v22.1.0")}, need: "node", want: "present 22.1.0 bin/node"},
		{name: "as the login shell", env: []string{"SHELL=$ROOT/project/sh"}, files: files{"project/sh": forbidden}, need: "node", want: "not_found"},
		{
			name: "a virtual environment's copy", need: "python", want: "present 3.12.7 project/.venv/bin/python3",
			files: files{"project/.venv/bin/python3": forbidden, "project/.venv/pyvenv.cfg": "home = /x\nversion_info = 3.12.7.final.0\n"},
		},
		{
			name: "a virtual environment's link", need: "python", want: "present 3.12.8 project/.venv/bin/python3",
			files: files{"project/.venv/bin/python3": "-> $ROOT/opt/python3.12", "opt/python3.12": prints("Python 3.12.8"), "project/.venv/pyvenv.cfg": "version = 3.12.7\n"},
		},
		{
			name: "a virtual environment's package", need: "poetry", want: "present 2.1.3 project/.venv/bin/poetry",
			files: files{"project/.venv/bin/poetry": forbidden, "project/.venv/lib/python3.12/site-packages/poetry-2.1.3.dist-info/METADATA": ""},
		},
		{
			name: "a dependency", need: "pnpm", want: "present 9.1.0 project/bin/pnpm",
			files: files{"project/bin/pnpm": "-> ../node_modules/pnpm/bin/pnpm.cjs", "project/node_modules/pnpm/bin/pnpm.cjs": forbidden, "project/node_modules/pnpm/package.json": manifest("pnpm", "9.1.0")},
		},
	}, "PATH=.:bin::$ROOT/project/bin:$ROOT/project/.venv/bin:$ROOT/bin")
}

func TestAHomeFolderIsNoProject(t *testing.T) {
	m := newMachine(t, files{"home/bin/node": prints("v22.1.0")}, "PATH=$ROOT/home/bin")
	m.Root, m.Dir = m.at("home"), m.at("home")
	m.expect("node", "present 22.1.0 home/bin/node")
}

func TestFirstDirsAreNotPath(t *testing.T) {
	m := newMachine(t, files{"new/node": prints("v22.1.0"), "bin/node": prints("v20.1.0")})
	m.FirstDirs = []string{m.at("new")}
	m.expect("node", "present 22.1.0 new/node hidden")
	m.FirstDirs = []string{m.at("bin")}
	m.expect("node", "present 20.1.0 bin/node")
}

func TestSubProjectsGetACopyEach(t *testing.T) {
	m := newMachine(t, files{"bin/node": prints("v20.1.0"), "home/.nvm/versions/node/v22.1.0/bin/node": prints("v22.1.0")})
	n := need.New("node")
	for _, pin := range [][2]string{{"api", "22"}, {"old", "16"}, {"web", "20"}} {
		c := need.NewPin("node", pin[1], need.Place{File: pin[0] + "/.nvmrc"})
		c.Services = []string{pin[0]}
		n.Constraints = append(n.Constraints, c)
	}
	m.Needs = []need.Need{n}
	result := m.search()
	var got []string
	for _, part := range result.Findings[0].Parts {
		got = append(got, part.Services[0]+" "+m.describe(part.Status))
	}
	want := []string{"api present 22.1.0 home/.nvm/versions/node/v22.1.0/bin/node hidden [nvm]", "old mismatch 20.1.0 bin/node", "web present 20.1.0 bin/node"}
	if !slices.Equal(got, want) || result.Findings[0].State != need.Mismatch || len(result.HiddenDirs) > 0 {
		t.Errorf("got %q, %s, hidden %q", got, result.Findings[0].State, result.HiddenDirs)
	}
}

func TestGoFetchesItsToolchain(t *testing.T) {
	const fetches, stays = "present 1.22.0 go/bin/go (fetches 1.24.1 itself)", "mismatch 1.22.0 go/bin/go"
	const wanted = "go@>=1.24.1 in go.mod"
	play(t, files{"go/bin/go": forbidden, "go/VERSION": "go1.22.0\ntime 2024\n", "go/go.env": "GOTOOLCHAIN=auto\n"}, []scenario{
		{name: "by default", need: wanted, want: fetches},
		{name: "not for another file", need: "go=1.24.1 in .tool-versions", want: stays},
		{name: "forbidden in the environment", env: []string{"GOTOOLCHAIN=local"}, need: wanted, want: stays},
		{name: "forbidden by go env -w", files: files{"home/.config/go/env": "GOTOOLCHAIN=path\n"}, need: wanted, want: stays},
		{name: "forbidden by the distribution", files: files{"go/go.env": "GOTOOLCHAIN=local\n"}, need: wanted, want: stays},
		{name: "too old to fetch", files: files{"go/VERSION": "go1.20.5"}, need: wanted, want: "mismatch 1.20.5 go/bin/go"},
	}, "PATH=$ROOT/go/bin")
}

func TestMacOS(t *testing.T) {
	noTools, tools := script("exit 2"), prints("$ROOT/home")
	play(t, files{"usr/bin/git": forbidden, "usr/bin/javac": forbidden, "usr/bin/java": forbidden}, []scenario{
		{name: "stub without the tools", os: host.MacOS, files: files{"usr/bin/xcode-select": noTools}, need: "git", want: "not_found (no Xcode command line tools)", advice: "xcode-select --install"},
		{name: "tools that were deleted", os: host.MacOS, files: files{"usr/bin/xcode-select": prints("/no/such")}, need: "git", want: "not_found (no Xcode command line tools)"},
		{name: "stub with the tools", os: host.MacOS, files: files{"usr/bin/xcode-select": tools, "usr/bin/git": prints("git version 2.39.5 (Apple Git-154)")}, need: "git", want: "present 2.39.5 usr/bin/git"},
		{name: "Homebrew behind a stub", os: host.MacOS, files: files{"usr/bin/xcode-select": noTools, "opt/homebrew/bin/git": prints("git version 2.50.0")}, need: "git", want: "present 2.50.0 opt/homebrew/bin/git hidden [Homebrew]"},
		{name: "Java stub alone", os: host.MacOS, need: "java", want: "not_found (only the system's stub)"},
		{name: "Maven on the Java stub", os: host.MacOS, files: files{"usr/bin/mvn": script("java")}, need: "maven", want: "broken usr/bin/mvn (no java to run on)", advice: "prereq install java"},
		{
			name: "Java stub with a JDK", os: host.MacOS, need: "java", want: "present 21.0.4 Library/Java/JavaVirtualMachines/temurin-21.jdk/Contents/Home/bin/javac",
			files: files{
				"Library/Java/JavaVirtualMachines/temurin-21.jdk/Contents/Home/bin/javac": forbidden,
				"Library/Java/JavaVirtualMachines/temurin-21.jdk/Contents/Home/release":   `JAVA_VERSION="21.0.4"`,
				"Library/Java/JavaVirtualMachines/zulu-8.jdk/Contents/Home/bin/javac":     forbidden,
			},
		},
	}, "PATH=$ROOT/usr/bin")
}

func TestWindows(t *testing.T) {
	alias := script("echo 'Python was not found; run without arguments to install from the Microsoft Store'; exit 49")
	scenarios := []scenario{
		{name: "PATHEXT", files: files{"bin/node.exe": prints("v22.1.0"), "bin/node": forbidden}, need: "node", want: "present 22.1.0 bin/node.exe"},
		{name: "suffix outside PATHEXT", env: []string{"PathExt=.EXE"}, files: files{"bin/node.cmd": forbidden}, need: "node", want: "not_found"},
		{name: "Store alias alone", files: files{"WindowsApps/python.exe": alias}, need: "python", want: "not_found (only the Store's alias)"},
		{name: "py behind the Store alias", files: files{"WindowsApps/python.exe": alias, "bin/py.exe": prints("Python 3.13.1")}, need: "python", want: "present 3.13.1 bin/py.exe"},
		{name: "Program Files", files: files{"Program Files/Git/bin/git.exe": prints("git version 2.50.0")}, need: "git", want: "present 2.50.0 Program Files/Git/bin/git.exe hidden [Program Files]"},
		{name: "nvm-windows", files: files{"Roaming/nvm/v22.1.0/node.exe": prints("v22.1.0")}, need: "node", want: "present 22.1.0 Roaming/nvm/v22.1.0/node.exe hidden [nvm]"},
		{name: "no login shell", env: []string{"SHELL=$ROOT/sh"}, files: files{"sh": forbidden}, need: "node", want: "not_found"},
		{
			name: "npm.cmd", need: "npm", want: "present 10.9.0 bin/npm.cmd",
			files: files{"bin/npm.cmd": `"%~dp0\node.exe" "%~dp0\node_modules\npm\bin\npm-cli.js" %*`, "bin/node.exe": forbidden, "bin/node_modules/npm/package.json": manifest("npm", "10.9.0")},
		},
		{
			name: "corepack's pnpm.cmd", need: "pnpm", want: "present 9.1.0 bin/pnpm.cmd [corepack]",
			files: files{"bin/pnpm.cmd": `node "%~dp0\node_modules\corepack\dist\pnpm.js" %*`, "Local/node/corepack/v1/pnpm/9.1.0/.corepack": "", "project/package.json": `{"packageManager": "pnpm@9.1.0"}`},
		},
		{
			name: "pyenv-win", env: []string{"Path=$ROOT/home/.pyenv/pyenv-win/shims"}, need: "python", want: "present 3.12.1 home/.pyenv/pyenv-win/versions/3.12.1/python.exe [pyenv]",
			files: files{"home/.pyenv/pyenv-win/shims/python.bat": forbidden, "home/.pyenv/pyenv-win/version": "3.12.1\r\n", "home/.pyenv/pyenv-win/versions/3.12.1/python.exe": prints("Python 3.12.1")},
		},
		{
			name: "mise", env: []string{"Path=$ROOT/Local/mise/shims"}, need: "node", want: "present 22.1.0 Local/mise/installs/node/22.1.0/node.exe [mise]",
			files: files{"Local/mise/shims/node.cmd": forbidden, "project/mise.toml": "[tools]\nnode = '22'", "Local/mise/installs/node/22.1.0/node.exe": prints("v22.1.0")},
		},
	}
	for i := range scenarios {
		scenarios[i].os = host.Windows
	}
	play(t, nil, scenarios, `Path=$ROOT/WindowsApps;"$ROOT/bin"`, "ProgramFiles=$ROOT/Program Files", "APPDATA=$ROOT/Roaming", "LOCALAPPDATA=$ROOT/Local")
}

func TestFiftySearchesShareOneCache(t *testing.T) {
	m := newMachine(t, files{"bin/node": prints("v22.1.0"), "bin/git": prints("git version 2.50.0")})
	var searches sync.WaitGroup
	for range 50 {
		searches.Go(func() {
			found := m.search("node", "git", "npm", "lib:zlib").Findings
			if found[0].Version != "22.1.0" || found[1].Version != "2.50.0" {
				t.Errorf("got %+v", found)
			}
		})
	}
	searches.Wait()
	if kept := glob(m.Platform.CacheDir(), "versions/*"); len(kept) != 2 {
		t.Errorf("the cache holds %q", kept)
	}
}

func TestACancelledSearchStartsNothing(t *testing.T) {
	m := newMachine(t, files{"bin/node": prints("v22.1.0"), "sh": prints("")}, "SHELL=$ROOT/sh")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m.Needs = []need.Need{need.New("node"), need.New("git")}
	if state := Search(ctx, m.Request).Findings[0].State; state != need.Unknown || len(m.ran()) > 0 {
		t.Errorf("state %s, or something ran", state)
	}
}

func TestAdviceToInstallBeginsWithTheCommand(t *testing.T) {
	m := newMachine(t, files{"bin/node": prints("v1.0.0"), "bin/git": script("exit 1"), "bin/yarn": prints("0.32+git")})
	for _, f := range m.search("node@22", "git", "yarn", "go", "frob", "lib:zlib", "browser", "docker", "compose").Findings {
		if !strings.HasPrefix(f.NextAction.String(), "prereq install "+f.ID+" ") {
			t.Errorf("%s: %q", f.ID, f.NextAction)
		}
	}
}

func TestPython2IsNeverCalledPython3(t *testing.T) {
	for number, want := range map[string]string{"2.7.15": "python", "3.12.1": "python3"} {
		found := need.Finding{Need: need.New("python"), Status: need.Status{Version: number}}
		if got := copyOf(found, toolCopy{candidate: candidate{name: "python"}}).Name; got != want {
			t.Errorf("%s is called %s", number, got)
		}
	}
}
