package main

import (
	"slices"
	"strings"
	"testing"

	"prereq/internal/engine"
	"prereq/internal/testbed"
)

// noAuthorities fails as Go does on a minimal Debian. The second project's server is at fault, and no install helps.
const noAuthorities = `
echo 'echo "Get https://modules.example/x.mod: x509: certificate signed by unknown authority"; exit 1' >/srv/refuse.sh
printf '[steps]\ndeps = ["test -e /etc/ssl/certs/ca-certificates.crt || sh /srv/refuse.sh"]\n' >prereq.toml
echo "@@ bare 0 $(prereq setup --yes --trust --save --json | tr -d '\n')"
printf '[steps]\ndeps = ["sh /srv/refuse.sh"]\n' >prereq.toml
echo "@@ refused 0 $(prereq setup --yes --trust --json | tr -d '\n')"
`

func TestSetupInstallsCertificatesOnlyWhereThereAreNone(t *testing.T) {
	t.Parallel()
	output := testbed.Bare(t, testbed.Debian12, noAuthorities)
	if r := recorded[engine.SetupReport](t, output, "bare", "0"); !r.Success || !slices.Equal(fixed(r.Fixes), []string{"ca-certificates"}) || len(r.Saved) > 0 {
		t.Errorf("with none: %+v", r)
	}
	if wantText(t, output, "Why: this machine has no certificates"); strings.Contains(output, "from this repository alone") {
		t.Errorf("prereq's own choice is put down to the repository:\n%s", output)
	}
	if r := recorded[engine.SetupReport](t, output, "refused", "0"); r.Success || len(r.Fixes) > 0 {
		t.Errorf("with some: %+v", r)
	}
}

// toolThatNPMHas has an npm whose registry holds one release of pnpm.
const toolThatNPMHas = `
cd /usr/local/bin
printf '#!/bin/sh\necho v18.20.4\n' >node
cat >npm <<'END'
#!/bin/sh
[ "$1 $8" = "install pnpm@9.1.0" ] || { echo 9.2.0; exit; }
mkdir -p "$5/bin"
printf '#!/bin/sh\necho 9.1.0\n' >"$5/bin/pnpm"
chmod +x "$5/bin/pnpm"
END
chmod +x node npm
cd /srv/project
echo '{"packageManager": "pnpm@9.1.0", "dependencies": {"left-pad": "1"}}' >package.json
digest() { prereq setup --dry-run --json | sed -n 's/.*"digest": "\(.*\)",/\1/p'; }
echo "@@ first-answer 0 $(prereq setup --yes --plan "$(digest)" --json | tr -d '\n')"
echo "@@ second-answer 0 $(prereq setup --yes --plan "$(digest)" --json | tr -d '\n')"
rm -r ~/.local/share/prereq ~/.local/state
echo "@@ yes 0 $(prereq setup --yes --trust --json | tr -d '\n')"
`

func TestSetupTriesNPMWhenMiseCannotDownload(t *testing.T) {
	t.Parallel()
	output := testbed.Bare(t, testbed.Debian12, offlineMise+toolThatNPMHas)
	if r := recorded[engine.SetupReport](t, output, "first-answer", "0"); r.Success {
		t.Errorf("a cure ran that no plan had shown: %+v", r)
	}
	if r := recorded[engine.SetupReport](t, output, "second-answer", "0"); !r.Success {
		t.Errorf("the next plan lacks the cure: %+v", r)
	}
	if r := recorded[engine.SetupReport](t, output, "yes", "0"); !r.Success || len(r.Fixes) != 1 || !slices.Equal(r.Fixes[0].Packages, []string{"pnpm@9.1.0"}) {
		t.Errorf("got %+v", r)
	}
}
