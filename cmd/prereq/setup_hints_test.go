package main

import (
	"slices"
	"testing"

	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/testbed"
)

// guessedFlags is a build that does without pkg-config, and then fails in words of its own.
const guessedFlags = `
printf '[tools]\n"lib:zlib" = "*"\n[steps]\nbuild = ["part=config; test -x /usr/bin/pkg-$part || { echo configure: error: giving up; false; }"]\n' >prereq.toml
echo "@@ guessed 0 $(prereq setup --yes --trust --json | tr -d '\n')"
`

func TestSetupTriesPkgConfigWhenABuildWithLibrariesNamesNothing(t *testing.T) {
	t.Parallel()
	r := recorded[engine.SetupReport](t, testbed.Bare(t, testbed.Debian12, guessedFlags), "guessed", "0")
	if !r.Success || len(r.Fixes) != 1 || r.Fixes[0].ID != "pkg-config" {
		t.Errorf("got %+v", r)
	}
}

// offlineMise stands in for a mise that cannot download. Debian 12 has jq 1.6.
const offlineMise = `
cat >/usr/local/bin/mise <<'END'
#!/bin/sh
case "$*" in
*version*) echo 2026.9.15 ;;
*install* | *use*) echo 'mise ERROR error sending request' >&2; exit 1 ;;
esac
END
chmod +x /usr/local/bin/mise
cd /srv/project
`

const toolThatDebianHas = `
printf '[tools]\njq = ">=1.6"\n[steps]\nbuild = ["jq -n 1"]\n' >prereq.toml
echo "@@ offline 0 $(prereq setup --yes --trust --save --json | tr -d '\n')"
`

func TestSetupTriesTheSystemsPackageWhenMiseCannotDownload(t *testing.T) {
	t.Parallel()
	r := recorded[engine.SetupReport](t, testbed.Bare(t, testbed.Debian12, offlineMise+toolThatDebianHas), "offline", "0")
	if !r.Success || r.Results[0].Status != install.Unreachable || !slices.Equal(fixed(r.Fixes), []string{"jq"}) || len(r.Saved) > 0 {
		t.Errorf("got %+v", r)
	}
}
