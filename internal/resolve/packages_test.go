package resolve_test

import (
	"slices"
	"strings"
	"testing"

	"prereq/internal/catalog"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/testbed"
)

// needFor is the need that a build's lookup becomes.
func needFor(text string) need.Need {
	l := need.ParseLookup(text)
	id, _ := resolve.ID(l)
	return need.Need{ID: id, Exact: &l}
}

func answer(supply resolve.Supply) string {
	if supply.Renamed != "" {
		return strings.Join(supply.Packages, " ") + " as " + supply.Renamed
	}
	return strings.Join(supply.Packages, " ") + strings.Join(supply.Candidates[:min(len(supply.Candidates), 2)], " or ")
}

func debian12(t *testing.T) resolve.Target {
	return manager.Target(catalog.Apt, manager.Machine{Platform: testbed.FileListPlatform(t)})
}

func TestPackagesOnDebian12(t *testing.T) {
	target := debian12(t)
	for asked, want := range map[string]string{
		// Each kind, beyond the catalog.
		"header:itpp/itcomm.h": "libitpp-dev", "lib:libgnomekbd": "libgnomekbd-dev", "cmake:KF5Config": "libkf5config-dev",
		"so:libsvm.so": "libsvm-dev", "so:libsvm.so.3": "libsvm3", "a2x": "asciidoc-base", "perl:XML::Parser": "libxml-parser-perl",
		"python:yaml": "python3-yaml", "python:PyQt5.QtSvg": "python3-pyqt5.qtsvg", "gir:Wnck-3.0": "gir1.2-wnck-3.0", "gir:Wnck": "gir1.2-wnck-3.0",
		"m4:AX_PTHREAD": "autoconf-archive", "m4:AM_PATH_GSL": "libgsl-dev", "pkg:libyaml-dev": "libyaml-dev", "pkg:libz-dev": "libz-dev",
		// Another case, a static library, a CMake package with no config file.
		"cmake:kf5config": "libkf5config-dev", "lib:LIBGNOMEKBD": "libgnomekbd-dev", "so:libiberty.so": "libiberty-dev", "cmake:LibGnomeKbd": "libgnomekbd-dev",
		// The default version, and the folder that a toolchain names by itself.
		"php:gmp": "php-gmp", "php:pdo_mysql": "php-mysql", "header:Python.h": "python3-dev", "header:immintrin.h": "libgcc-12-dev",
		"header:iostream": "libstdc++-12-dev", "so:libboost_locale.so": "libboost-locale-dev", "header:postgres.h": "postgresql-server-dev-15",
		// The catalog stands where it is borne out, and yields where it is not.
		"lib:libcurl": "libcurl4-openssl-dev", "cmake:ZLIB": "zlib1g-dev", "cmake:GLEW": "libglew-dev", "bin:pg_config": "libpq-dev",
		"so:libgomp.so.1": "libgomp1", "bin:libtool": "libtool-bin libtool", "so:libicuuc.so.72": "libicu72", "so:libicuuc.so.70": "",
		"lib:vte": "libvte-dev", "lib:libusb": "libusb-dev", "cmake:LibUSB": "libusb-1.0-0-dev",
		// Links, switches and namesakes.
		"bin:cc": "build-essential", "bin:convert": "imagemagick", "bin:javac": "default-jdk-headless",
		"bin:qmake": "qt5-qmake qtbase5-dev", "qmake": "qmake6", "bin:yarn": "yarnpkg as yarnpkg", "task": "", "bin:g++": "g++",
		// Alternatives, which no file list shows, and names that only start like a program.
		"figlet": "figlet", "bin:vim": "vim", "bin:nc": "netcat-openbsd", "bin:mail": "mailutils", "bin:traceroute": "traceroute",
		"bin:unrar": "unrar-free", "bin:view": "", "bin:lua-create": "",
		// Nothing, and a real tie.
		"cmake:Frobnicator": "", "pkg:no-such-package": "", "header:d3d11.h": "", "header:../etc/passwd": "",
		"lib:haisrt": "libsrt-gnutls-dev or libsrt-openssl-dev",
	} {
		if got := answer(target.Packages(t.Context(), []need.Need{needFor(asked)})[0]); got != want {
			t.Errorf("%s: %q, want %q", asked, got, want)
		}
	}
}

func TestATieGoesToWhatTheOtherNeedsBring(t *testing.T) {
	supplies := debian12(t).Packages(t.Context(), []need.Need{needFor("lib:haisrt"), needFor("pkg:libsrt-openssl-dev")})
	if got := answer(supplies[0]); got != "libsrt-openssl-dev" {
		t.Errorf("got %q", got)
	}
}

// Whatever the index says, an entry that is asked for as a whole keeps the packages that were checked for it.
func TestTheIndexBearsOutEveryEntry(t *testing.T) {
	var needs []need.Need
	for _, tool := range catalog.Tools() {
		needs = append(needs, need.Need{ID: tool.ID})
	}
	for _, library := range catalog.Libraries() {
		needs = append(needs, need.Need{ID: "lib:" + library.ID}, need.Need{ID: "lib:" + library.ID, RuntimeOnly: true})
	}
	target := debian12(t)
	for i, alone := range (resolve.Target{Manager: catalog.Apt}).Packages(t.Context(), needs) {
		got := answer(target.Packages(t.Context(), needs[i:i+1])[0])
		ownName := len(alone.Packages) == 0 && got == needs[i].ID
		if want := answer(alone); got != want && !ownName {
			t.Errorf("%s (run-time only: %t): %q, and the catalog says %q", needs[i].ID, needs[i].RuntimeOnly, got, want)
		}
	}
}

func TestUbuntuHasNamesOfItsOwn(t *testing.T) {
	for release, want := range map[string]string{"ubuntu-24.04": "docker-compose-v2", "debian-13": "docker-compose"} {
		got := resolve.Target{Manager: catalog.Apt, Release: release}.Packages(t.Context(), []need.Need{need.New("compose")})
		if !slices.Equal(got[0].Packages, []string{want}) {
			t.Errorf("%s: %v", release, got)
		}
	}
}

func TestWithNoIndexTheCatalogAnswers(t *testing.T) {
	for asked, want := range map[string]string{
		"header:zlib.h": "zlib1g-dev", "so:libz.so.1": "zlib1g", "so:libz.so": "zlib1g-dev", "bin:python": "python-is-python3 python3",
		"fd": "fd-find as fdfind", "bin:fdfind": "fd-find", "pkg:anything": "anything", "pkg:jq-": "", "header:itpp/itcomm.h": "",
	} {
		supply := resolve.Target{Manager: catalog.Apt}.Packages(t.Context(), []need.Need{needFor(asked)})[0]
		if got := answer(supply); got != want || supply.Confirmed || supply.ListWouldHelp {
			t.Errorf("%s: %+v, want %q", asked, supply, want)
		}
	}
}
