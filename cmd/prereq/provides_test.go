package main

import (
	"strings"
	"testing"

	"prereq/internal/testbed"
)

// providesPrelude gives a script "expect CODE TEXT COMMAND...", which fails unless the command ends so and prints that text.
const providesPrelude = `
expect() {
  local want=$1 text=$2 code=0 said
  shift 2
  said=$("$@" 2>&1) || code=$?
  [ $code = "$want" ] && grep -qF -- "$text" <<<"$said" || { echo "$*: exit $code, want $want and '$text':"; echo "$said"; exit 1; }
}
`

// answers is the lines of script that want each "ID: ANSWER" from one run of a command.
func answers(command string, lines ...string) string {
	var ids []string
	for _, line := range lines {
		id, _, _ := strings.Cut(line, ": ")
		ids = append(ids, id)
	}
	return "\ndiff - <(" + command + " " + strings.Join(ids, " ") + ") <<'END'\n" + strings.Join(lines, "\n") + "\nEND\n"
}

func TestProvidesOnABareDebian12(t *testing.T) {
	t.Parallel()
	testbed.Bare(t, testbed.Debian12, providesPrelude+`
rm -r /var/lib/apt/lists/*
useradd -m dev
as_dev() { su dev -c "prereq $*"; }
expect 1 '"index": "missing"' as_dev provides --json header:itpp/itcomm.h
before=$(find /etc/apt /var/lib/apt /var/cache/apt -type f)
expect 0 'is ready' as_dev provides --update
test "$before" = "$(find /etc/apt /var/lib/apt /var/cache/apt -type f)"
test "$(du -sm /home/dev/.cache | cut -f1)" -le 100
`+answers("as_dev provides", "header:itpp/itcomm.h: libitpp-dev", "pkg:libyaml-dev: libyaml-dev", "pkg:libicu76: no package found in apt's index"))
}

// Debian 13 has other names for many run-time packages. Its file list is made here, from two of its real packages.
func TestProvidesOnABareDebian13(t *testing.T) {
	t.Parallel()
	testbed.Bare(t, testbed.Debian13, providesPrelude+localDebian+`
apt-get -qq update`+answers("prereq provides", "so:libicuuc.so.76: libicu76")+`
expect 0 libavcodec61 prereq provides so:libavcodec.so.61
mkdir /srv/apt; cd /srv/apt
apt-get -qq download libicu76 libssl3t64 2>/dev/null
rm -r /var/lib/apt/lists/*
expect 0 'prereq provides --update' prereq provides so:libicuuc.so.76
publish main/Contents-$ARCH
expect 0 'is ready' prereq provides --update
`+answers("prereq provides", "so:libicuuc.so.76: libicu76", "so:libssl.so.3: libssl3t64", "so:libicuuc.so.72: no package found in apt's index"))
}

// localDebian is a repository in Debian's layout. publish makes its lists from the packages in /srv/apt.
const localDebian = `
publish() {
  local dist=/srv/debian/dists/test contents=$1 packer=${2:-gzip} packed=$1.${3:-gz}
  rm -rf /srv/debian; mkdir -p $dist/main/binary-$ARCH
  for deb in /srv/apt/*.deb; do dpkg-deb -f $deb; echo; done >$dist/main/binary-$ARCH/Packages
  for deb in /srv/apt/*.deb; do
    dpkg-deb --fsys-tarfile $deb | tar -t | sed -n "s|^\./\(.*[^/]\)$|\1   misc/$(dpkg-deb -f $deb Package)|p"
  done >$dist/$contents
  $packer -k $dist/$contents
  { printf 'Suite: test\nDate: %s\nComponents: main\nArchitectures: %s\nSHA256:\n' "$(date -Ru)" $ARCH
    for file in main/binary-$ARCH/Packages $contents $packed; do
      echo " $(sha256sum <$dist/$file | cut -c-64) $(stat -c %s $dist/$file) $file"
    done; } >$dist/Release
  rm $dist/$contents
  echo 'deb [trusted=yes] copy:/srv/debian test main' >/etc/apt/sources.list
}
ARCH=$(dpkg --print-architecture)
`

func TestAFailedUpdateLeavesTheOldFileList(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "dpkg-scanpackages")
	testbed.Box(t, providesPrelude+localDebian+`
HOLDS=/usr/include/acme.h offer apt libacme-dev acme-config ""
publish main/Contents-$ARCH
echo 'APT::Update::Post-Invoke-Success { "touch /srv/hook-ran"; };' >/etc/apt/apt.conf.d/hook
expect 0 'header:acme.h: libacme-dev' prereq provides --update header:acme.h
test ! -e /srv/hook-ran

HOLDS=/usr/include/beta.h offer apt libbeta-dev beta-config ""
publish main/Contents-$ARCH
truncate -s -20 /srv/debian/dists/test/main/Contents-$ARCH.gz
expect 1 'the file list was not updated' prereq provides --update
echo 'deb [trusted=yes] http://127.0.0.1:1 test main' >/etc/apt/sources.list
echo 'Acquire::Retries 0;' >/etc/apt/apt.conf.d/quick
expect 1 'cannot reach the server' prereq provides --update
expect 1 '"libacme-dev"' prereq provides --update --json header:acme.h
expect 0 'libacme-dev' prereq provides header:acme.h
test ! -e ~/.cache/prereq/apt/download

publish main/Contents-$ARCH
echo 'usr/include/beta.h misc/libacme-dev' | gzip >/srv/debian/dists/test/main/Contents-$ARCH.gz
expect 1 'the file list was not updated' prereq provides --update # a whole file, but not the one that Release lists

publish main/Contents-$ARCH xz xz
expect 0 'header:beta.h: libbeta-dev' prereq provides --update header:beta.h
publish Contents-$ARCH # as Ubuntu has it
expect 0 'header:beta.h: libbeta-dev' prereq provides --update header:beta.h
truncate -s -9 ~/.cache/prereq/apt/files-*
expect 1 '"index": "missing"' prereq provides --json header:beta.h
`)
}

func TestUbuntusPocketsAreNotDownloaded(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "dpkg-scanpackages")
	testbed.Box(t, providesPrelude+localDebian+`
HOLDS=/usr/include/acme.h offer apt libacme-dev acme-config ""
publish Contents-$ARCH
# The pockets are not there, so an update that asks for one fails.
echo 'deb [trusted=yes] copy:/srv/debian test-backports main' >/etc/apt/sources.list
printf 'Types: deb\nURIs: copy:/srv/debian\nSuites: %s\nComponents: main\nTrusted: yes\n\n' 'test test-updates' test-security >/etc/apt/sources.list.d/ubuntu.sources
expect 1 'the file list was not updated' prereq provides --update
rm /etc/os-release; printf 'ID=ubuntu\nID_LIKE=debian\nVERSION_ID=24.04\n' >/etc/os-release
expect 0 'header:acme.h: libacme-dev' prereq provides --update header:acme.h
`)
}

func TestAFileListOnTheMachineIsUsed(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "dpkg-scanpackages")
	testbed.Box(t, providesPrelude+localDebian+`
HOLDS=/usr/include/acme.h offer apt libacme-dev acme-config ""
publish main/Contents-$ARCH
echo 'Acquire::IndexTargets::deb::Contents-deb { MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
  ShortDescription "Contents"; Description "Contents"; KeepCompressed "true"; };' >/etc/apt/apt.conf.d/50apt-file.conf
apt-get -qq update
rm -r /srv/debian
expect 0 'libacme-dev' prereq provides header:acme.h
expect 0 'libacme-dev' sudo -u plain env HOME=/nonexistent prereq provides header:acme.h
`)
}

func TestProvidesWithEachOtherRealManager(t *testing.T) {
	const offers = `
export HOLDS="/usr/lib/pkgconfig/acme-2.pc /usr/lib/cmake/Acme/AcmeConfig.cmake /usr/include/acme/acme.h /usr/include/tie.h /usr/lib/libacme.so
  /usr/lib/libacme.so.2 /usr/share/perl5/Acme/Base.pm /usr/lib/php/modules/acme.so /usr/lib/python3.13/site-packages/acme/__init__.py
  /usr/lib/girepository-1.0/Acme-2.0.typelib /usr/share/aclocal/acme-doc.m4"
export PROVIDES="pkgconfig(acme-2) = 2.1, cmake(Acme), libacme.so.2()(64bit), perl(Acme::Base), php-acme, python3dist(acme), typelib(Acme) = 2.0, java-devel = 21"
offer MANAGER one-devel acme-config "" 2>/dev/null
HOLDS="/usr/include/tie.h /usr/include/deep/acme/acme.h /usr/lib/pkgconfig/zlib.pc" PROVIDES="pkgconfig(zlib)" offer MANAGER two-devel other "" 2>/dev/null
provides() { sudo -u dev prereq provides --manager MANAGER "$@"; }
expect 1 'prereq provides --update' provides lib:acme-2
expect 0 'is ready' provides --update
`
	everywhere := []string{
		"acme-config: one-devel", "lib:acme-2: one-devel", "cmake:Acme: one-devel", "cmake:ACME: one-devel", "so:libacme.so.2: one-devel",
		"perl:Acme::Base: one-devel", "php:acme: one-devel", "python:acme: one-devel", "gir:Acme: one-devel", "gir:Acme-2.0: one-devel",
		"lib:zlib: two-devel", // the catalog has another name
	}
	byPath := []string{"header:acme/acme.h: one-devel", "so:libacme.so: one-devel", "m4:ACME_DOC_CHECK: one-devel", "header:tie.h: one-devel"}
	for name, more := range map[string][]string{
		"dnf":    append([]string{"java: java-devel", "pkg:one-devel: one-devel", "pkg:just: no package found in dnf's index"}, byPath...),
		"zypper": {"java: java-devel", "pkg:one-devel: one-devel", "pkg:just: no package found in zypper's index"},
		"pacman": byPath,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testbed.Require(t, name)
			script := strings.ReplaceAll(offers, "MANAGER", name) + answers("provides", append(more, everywhere...)...)
			if name != "zypper" { // alone, nothing else settles the tie
				script += answers("provides", "header:tie.h: one of one-devel, two-devel")
			}
			testbed.Box(t, providesPrelude+script)
		})
	}
}
