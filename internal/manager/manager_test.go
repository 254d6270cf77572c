package manager

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
)

// machineWith has nothing but the files. Those under /bin are shell scripts, and are on PATH.
func machineWith(t *testing.T, system host.OS, files map[string]string) Machine {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		if strings.HasPrefix(name, "/bin/") {
			content = "#!/bin/sh\n" + content
		}
		if err := host.WriteFile(root+name, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return Machine{AtTerminal: true, Platform: host.Platform{OS: system, Arch: "amd64", Home: root + "/home", SystemRoot: root, Env: host.Env{"PATH=" + root + "/bin"}}}
}

func open(name catalog.Manager, m Machine) System {
	system, _ := Open(name, m)
	return system
}

func shown(steps []*gate.Step) string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "; ")
}

func supplies(t *testing.T, name catalog.Manager, m Machine, ids ...string) string {
	var answers []string
	for _, id := range ids {
		supply := Target(name, m).Packages(t.Context(), []need.Need{{ID: id}})[0]
		answers = append(answers, strings.Join(supply.Packages, "+")+strings.Join(supply.Candidates, "|")+map[bool]string{true: "?"}[supply.ListWouldHelp])
	}
	return strings.Join(answers, ", ")
}

func TestTheSystemsOwnManagerComesFirst(t *testing.T) {
	for _, c := range []struct {
		release, files string
		want           catalog.Manager
	}{
		{"ID=\"opensuse-tumbleweed\"\r\nID_LIKE=\"opensuse suse\"\r\n", "/bin/apt-get /bin/zypper", catalog.Zypper},
		{"ID=fedora", "/bin/apt-get /bin/dnf /bin/brew", catalog.Dnf},
		{"ID=bluefin\nID_LIKE=fedora", "/bin/dnf /bin/brew /run/ostree-booted", catalog.Brew},
		{"ID=manjaro\nID_LIKE=arch", "/bin/apt-get /bin/pacman", catalog.Pacman},
		{"ID=alpine", "/bin/brew /bin/apk", catalog.Apk},
		{"ID='centos'", "/bin/yum", catalog.Yum},
		{"ID=debian", "/bin/zypper /bin/brew", catalog.Brew},
		{"ID=nixos", "/bin/apt-get", catalog.Nixpkgs},
		{"ID=void", "", ""},
	} {
		files := map[string]string{"/etc/os-release": c.release}
		for name := range strings.FieldsSeq(c.files) {
			files[name] = ""
		}
		if got, _ := Detect(machineWith(t, host.Linux, files).Platform); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEnterpriseLinuxIsToldWhatToEnable(t *testing.T) {
	for release, want := range map[string]string{
		"ID=\"rocky\"\nVERSION_ID=\"9.4\"": "--set-enabled crb", "ID=almalinux\nVERSION_ID=8.10": "--set-enabled powertools",
		"ID=rhel\nVERSION_ID=9.2": "codeready-builder-for-rhel-9-", "ID=fedora\nVERSION_ID=43": "",
	} {
		got := open(catalog.Dnf, machineWith(t, host.Linux, map[string]string{"/etc/os-release": release})).MoreSources()
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: %q", release, got)
		}
	}
}

func TestUbuntuIsToldOfUniverseUntilItHasIt(t *testing.T) {
	files := map[string]string{"/etc/os-release": "ID=ubuntu\nVERSION_ID=24.04"}
	if got := open(catalog.Apt, machineWith(t, host.Linux, files)).MoreSources(); !strings.Contains(got, "add-apt-repository universe") {
		t.Errorf("without universe: %q", got)
	}
	files[aptListsDir+"/mirror_dists_noble_universe_binary-amd64_Packages"] = ""
	if got := open(catalog.Apt, machineWith(t, host.Linux, files)).MoreSources(); got != "" {
		t.Errorf("with universe: %q", got)
	}
}

// apk, Homebrew and winget cannot run where the tests do. These stand-ins answer as their documentation says.
func TestApk(t *testing.T) {
	files := map[string]string{"/bin/apk": `for word; do case $word in
		cmd:acme) echo acme-tools;; pc:acme) echo acme-dev;; so:libacme.so.2) echo acme-libs;; pc:zlib) echo zlib-dev;;
		jq) echo jq-1.7.1-r0;; java-jdk) echo openjdk21-jdk-21.0.4_p7-r0;; esac; done`}
	bare := machineWith(t, host.Linux, files)
	if got := supplies(t, catalog.Apk, bare, "acme", "header:acme.h", "lib:zlib"); got != "?, , zlib-dev" {
		t.Errorf("with no index: %s", got)
	}
	if offer := open(catalog.Apk, bare).Offers(t.Context(), "just")["just"]; offer.Answered {
		t.Errorf("with no index: %+v", offer)
	}
	files["/var/cache/apk/APKINDEX.1.tar.gz"] = ""
	m := machineWith(t, host.Linux, files)
	if got := supplies(t, catalog.Apk, m, "acme", "lib:acme", "so:libacme.so.2", "lib:zlib", "lib:none"); got != "acme-tools, acme-dev, acme-libs, zlib-dev, " {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(open(catalog.Apk, m).Offers(t.Context(), "jq", "just", "java-jdk")); got != "map[java-jdk:{true true 21.0.4} jq:{true true 1.7.1} just:{true false }]" {
		t.Errorf("got %s", got)
	}
	refused := "WARNING: fetching https://mirror.example/main: Connection refused\nERROR: unable to select packages:\n  jq (no such package):\n"
	if !regexp.MustCompile(apk().Signs.Unreachable).MatchString(refused) {
		t.Error("a refused connection is not taken for an unreachable server")
	}
}

func TestHomebrew(t *testing.T) {
	files := map[string]string{"/bin/brew": "exit 1", "/Cellar/jq/1.7.1/bin/jq": ""}
	if got := supplies(t, catalog.Brew, machineWith(t, host.MacOS, files), "acme", "header:acme.h", "docker"); got != "?, , docker-desktop" {
		t.Errorf("on macOS: %s", got)
	}
	if got := supplies(t, catalog.Brew, machineWith(t, host.Linux, files), "docker"); strings.Contains(got, "desktop") {
		t.Errorf("on Linux: %s", got)
	}
	files["/home/Library/Caches/Homebrew/api/internal/executables.txt"] = "acme-suite(2.0):acme-x acme\nother:acme-x\ndocker:docker\n"
	m := machineWith(t, host.MacOS, files)
	if got := supplies(t, catalog.Brew, m, "acme", "acme-x", "docker", "lib:openssl"); got != "acme-suite, acme-suite|other, docker-desktop, openssl@3" {
		t.Errorf("with its list: %s", got)
	}
	brew := open(catalog.Brew, m)
	if got := shown(brew.Install(t.Context(), []string{"jq", "docker-desktop", "openssl@3"})); got != "HOMEBREW_NO_INSTALL_CLEANUP=1 brew install jq openssl@3; HOMEBREW_NO_INSTALL_CLEANUP=1 brew install --cask docker-desktop" {
		t.Errorf("got %s", got)
	}
	if version, ok := brew.Installed(t.Context(), "jq"); version != "1.7.1" || !ok {
		t.Errorf("jq: %q, %t", version, ok)
	}
	if _, ok := brew.Installed(t.Context(), "fd"); ok {
		t.Error("fd counts as installed")
	}
}

func TestWingetsProgramsAreFoundThroughTheRegistry(t *testing.T) {
	const kept = "/local/Microsoft/WinGet/Packages/jdx.mise_Source/mise/bin"
	m := machineWith(t, host.Windows, map[string]string{
		"/bin/reg.exe":     `case $2 in HKCU*) printf '\r\n%s\r\n    Path    REG_EXPAND_SZ    %s\r\n' "$2" "%LocalAppData%` + strings.TrimPrefix(kept, "/local") + `;$PATH;/gone;";; esac`,
		kept + "/mise.exe": "",
	})
	m.Platform.Env = m.Platform.Env.With("LOCALAPPDATA=" + m.Platform.System("/local"))
	if got := open(catalog.Winget, m).NewDirs(t.Context()); !slices.Equal(got, []string{filepath.Clean(m.Platform.System(kept))}) {
		t.Errorf("got %q", got)
	}
}

func TestTheSizeOfAptsDownload(t *testing.T) {
	hash := " " + strings.Repeat("a", 64) + " "
	m := machineWith(t, host.Linux, map[string]string{
		aptListsDir + "/x_dists_y_main_binary-amd64_Packages.lz4": "",
		aptListsDir + "/x_dists_y_InRelease": hash + strings.Join([]string{
			" 100 main/Contents-all.gz", "20 main/Contents-amd64.gz", "3 main/binary-amd64/Packages.xz",
			"7000 main/Contents-amd64", "7000 main/Contents-arm64.gz", "7000 contrib/Contents-all.gz",
		}, "\n"+hash),
	})
	if got := open(catalog.Apt, m).Fetch(t.Context()).Bytes; got != 123 {
		t.Errorf("got %d", got)
	}
}

func TestDoasServesWhereThereIsNoSudo(t *testing.T) {
	for programs, want := range map[string]string{"doas": "doas apk add", "doas sudo": "sudo apk add"} {
		files := map[string]string{}
		for name := range strings.FieldsSeq(programs) {
			files["/bin/"+name] = ""
		}
		apk := open(catalog.Apk, machineWith(t, host.Linux, files))
		if got := shown(apk.Install(t.Context(), []string{"jq"})); !strings.HasPrefix(got, want) || !apk.Permitted(t.Context()) {
			t.Errorf("with %s: %s", programs, got)
		}
	}
}

func TestDnf5IsNotLeftWaitingForALock(t *testing.T) {
	m := machineWith(t, host.Linux, map[string]string{
		"/bin/dnf": "echo 'Waiting for a lock on the system repository. The following processes are currently accessing it:'; echo '7 dnf'; exec /bin/sleep 600",
	})
	m.Platform.IsRoot = true
	runner := gate.Runner{Platform: m.Platform, Progress: func(gate.Progress) {}}
	if outcome := runner.Run(t.Context(), open(catalog.Dnf, m).Install(t.Context(), []string{"jq"})); !errors.Is(outcome.Err, host.ErrLocked) {
		t.Errorf("%+v", outcome)
	}
}
