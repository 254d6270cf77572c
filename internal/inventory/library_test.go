//go:build unix

package inventory

import (
	"testing"

	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/testbed"
)

func TestLibraries(t *testing.T) {
	const pc = "usr/lib/x86_64-linux-gnu/pkgconfig/"
	python := files{"bin/python3": "-> ../py/bin/python3.12", "py/bin/python3.12": prints("Python 3.12.1"), "py/include/python3.11/Python.h": "", "py/include/python3.12/Python.h": ""}
	const sdk, brewPC = "Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/", "opt/homebrew/Library/Homebrew/os/mac/pkgconfig/"
	sdkAndKeg := files{sdk + "usr/include/zlib.h": "", "opt/homebrew/opt/zlib/lib/pkgconfig/zlib.pc": "Version: 1.3.1"}
	forMacOS := files{
		brewPC + "14/zlib.pc": "Version: 1.2.11", brewPC + "15/zlib.pc": "Version: 1.2.12",
		"System/Library/CoreServices/SystemVersion.plist": "<key>ProductVersion</key>\n\t<string>14.6.1</string>",
	}
	play(t, files{"sh": forbidden, "bin/pkg-config": forbidden}, []scenario{
		{name: "missing", need: "lib:zlib", want: "not_found", advice: "prereq install lib:zlib"},
		{name: "pkg-config", files: files{pc + "zlib.pc": "v=1.2\nfull=${v}.13\nVersion: ${full} # ours\r\n"}, need: "lib:zlib@>=1.2", want: "present 1.2.13 " + pc + "zlib.pc"},
		{name: "too old", files: files{pc + "zlib.pc": "Version: 1.2.13", "usr/include/zlib.h": ""}, need: "lib:zlib@>=1.3", want: "mismatch 1.2.13 " + pc + "zlib.pc"},
		{name: "another processor's", files: files{"usr/lib/i386-linux-gnu/pkgconfig/zlib.pc": "Version: 1"}, need: "lib:zlib", want: "not_found"},
		{name: "a dangling link", files: files{pc + "zlib.pc": "-> gone.pc"}, need: "lib:zlib", want: "not_found"},
		{name: "PKG_CONFIG_PATH", env: []string{"PKG_CONFIG_PATH=.:$ROOT/own"}, files: files{"own/zlib.pc": "Version: 1.3", pc + "zlib.pc": "Version: 1.2"}, need: "lib:zlib", want: "present 1.3 own/zlib.pc"},
		{name: "PKG_CONFIG_LIBDIR", env: []string{"PKG_CONFIG_LIBDIR=$ROOT/own"}, files: files{pc + "zlib.pc": "Version: 1.2"}, need: "lib:zlib", want: "not_found"},
		{name: "outside the catalog", files: files{"usr/share/pkgconfig/FrobKit-2.pc": "Version: 2.1"}, need: "lib:frobkit-2", want: "present 2.1 usr/share/pkgconfig/FrobKit-2.pc"},
		{name: "header", files: files{"usr/include/zlib.h": ""}, need: "lib:zlib", want: "present usr/include/zlib.h"},
		{name: "header and a constraint", files: files{"usr/include/zlib.h": ""}, need: "lib:zlib@>=1.3", want: "present usr/include/zlib.h (version unchecked)"},
		{name: "header in its own folder", files: files{"usr/include/lua5.4/lua.h": ""}, need: "lib:lua", want: "present usr/include/lua5.4/lua.h"},
		{name: "another program's header", files: files{"usr/include/node/zlib.h": ""}, need: "lib:zlib", want: "not_found"},
		{name: "Nix shell", env: []string{"NIX_CFLAGS_COMPILE=-O2 -isystem $ROOT/nix/include"}, files: files{"nix/include/zlib.h": ""}, need: "lib:zlib", want: "present nix/include/zlib.h"},
		{name: "shared object alone", files: files{"usr/lib/libz.so.1": ""}, need: "lib:zlib", want: "not_found"},
		{name: "nothing but a link library", files: files{"usr/lib/libstdc++.so.6": "", "usr/lib/gcc/x86_64-linux-gnu/12/libstdc++.so": ""}, need: "lib:libstdc++", want: "present usr/lib/gcc/x86_64-linux-gnu/12/libstdc++.so"},
		{name: "Apple's SDK", os: host.MacOS, files: files{"Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include/zlib.h": ""}, need: "lib:zlib", want: "present Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include/zlib.h"},
		{name: "keg-only", os: host.MacOS, files: files{"opt/homebrew/opt/libpq/lib/pkgconfig/libpq.pc": "Version: 17.2"}, need: "lib:libpq", want: "present 17.2 opt/homebrew/opt/libpq/lib/pkgconfig/libpq.pc hidden [Homebrew]", advice: "prereq run"},
		{name: "keg-only headers", os: host.MacOS, files: files{"opt/homebrew/opt/flex/include/FlexLexer.h": ""}, need: "lib:libfl", want: "present opt/homebrew/opt/flex/include/FlexLexer.h hidden [Homebrew]", advice: "prereq run"},
		{name: "the system's before a keg", os: host.MacOS, files: sdkAndKeg, need: "lib:zlib", want: "present " + sdk + "usr/include/zlib.h"},
		{name: "a keg that is known to fit", os: host.MacOS, files: sdkAndKeg, need: "lib:zlib@>=1.3", want: "present 1.3.1 opt/homebrew/opt/zlib/lib/pkgconfig/zlib.pc hidden [Homebrew]"},
		{name: "Homebrew's files for macOS", os: host.MacOS, files: forMacOS, need: "lib:zlib", want: "present 1.2.11 " + brewPC + "14/zlib.pc"},
		{name: "which are nothing to Linux", files: forMacOS, need: "lib:zlib", want: "not_found"},
		{name: "vcpkg", os: host.Windows, env: []string{"VCPKG_ROOT=$ROOT/vcpkg"}, files: files{"vcpkg/installed/x64-windows/include/zlib.h": ""}, need: "lib:zlib", want: "present vcpkg/installed/x64-windows/include/zlib.h"},
		{name: "beside the interpreter", files: python, need: "lib:python3", want: "present 3.12.1 py/include/python3.12/Python.h"},
		{name: "no interpreter", files: files{pc + "python3.pc": "Version: 3.11"}, need: "lib:python3", want: "present 3.11 " + pc + "python3.pc"},
	}, "SHELL=$ROOT/sh")
}

func TestAnotherInterpretersHeadersDoNotCount(t *testing.T) {
	m := newMachine(t, files{"usr/lib/pkgconfig/ruby.pc": "Version: 2.7", "rb/include/ruby-2.7.0/ruby.h": ""}, "PATH=$ROOT/rb/bin")
	m.write(files{"rb/bin/ruby": readBinary(t, testbed.Require(t, "/usr/bin/ruby"))})
	if status := m.search("ruby", "lib:ruby").Findings[1].Status; status.Reason != need.NotFound {
		t.Errorf("got %+v", status)
	}
}

func TestARunTimeLibraryNeedsOnlyItsSharedObject(t *testing.T) {
	for file, found := range map[string]bool{
		"usr/lib/x86_64-linux-gnu/libz.so.1": true, "usr/local/lib/libz.1.3.dylib": true, "opt/z/libz.so.1": true, "usr/lib/libzstd.so.1": false, "usr/lib/libz-ng.so.2": false,
	} {
		m := newMachine(t, files{file: "", "etc/ld.so.conf.d/z.conf": "# ours\n/opt/z\n"})
		m.Needs = []need.Need{need.New("lib:zlib")}
		m.Needs[0].RuntimeOnly = true
		if status := m.search().Findings[0].Status; (status.State == need.Present) != found {
			t.Errorf("%s: %+v", file, status)
		}
	}
}

func TestBrowser(t *testing.T) {
	for _, c := range []struct {
		os         host.OS
		files      files
		want, kind string
	}{
		{host.Linux, files{"bin/microsoft-edge": forbidden, "bin/chromium": forbidden}, "present bin/chromium", "chrome"},
		{host.Linux, files{"bin/microsoft-edge": forbidden}, "present bin/microsoft-edge", "msedge"},
		{host.Linux, nil, "not_found", "chrome"},
		{host.MacOS, files{"Applications/Google Chrome.app/Contents/Info.plist": ""}, "present Applications/Google Chrome.app", "chrome"},
		{host.Windows, files{"x86/Microsoft/Edge/Application/msedge.exe": forbidden}, "present x86/Microsoft/Edge/Application/msedge.exe", "msedge"},
		{host.Windows, nil, "not_found", "msedge"},
	} {
		m := newMachine(t, c.files, "ProgramFiles(x86)=$ROOT/x86")
		m.Platform.OS = c.os
		m.expect("browser", c.want)
		if got := m.search("browser").Browser.DebugType; got != c.kind {
			t.Errorf("%s: debug type %s, want %s", c.want, got, c.kind)
		}
	}
}

func TestExtensions(t *testing.T) {
	const stable, server = "home/.vscode/extensions/", "home/.vscode-server-insiders/extensions/"
	play(t, files{"bin/code": forbidden}, []scenario{
		{name: "missing", need: "vscode:acme.lint", want: "not_found", advice: "code --install-extension acme.lint"},
		{name: "newest", files: files{stable + "acme.lint-1.9.0/x": "", stable + "acme.lint-1.10.0/x": ""}, need: "vscode:acme.lint", want: "present 1.10.0 " + stable + "acme.lint-1.10.0"},
		{name: "on a server", files: files{server + "Acme.lint-1.0.0-linux-x64/x": ""}, need: "vscode:acme.lint", want: "present 1.0.0 " + server + "Acme.lint-1.0.0-linux-x64"},
		{name: "a longer name", files: files{stable + "acme.lint-extra-1.0.0/x": "", stable + "acme.lint-2-1.0.0/x": ""}, need: "vscode:acme.lint", want: "not_found"},
		{name: "removed", files: files{stable + "acme.lint-1.0.0/x": "", stable + ".obsolete": `{"acme.lint-1.0.0": true}`}, need: "vscode:acme.lint", want: "not_found"},
	})
}
