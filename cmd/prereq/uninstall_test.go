package main

import (
	"testing"

	"prereq/internal/testbed"
)

const takingBack = `
state() { dpkg --get-selections | grep -v deinstall; find ~ -path ~/.cache -prune -o -print | sort; }
state >/tmp/before
printf '[tools]\njq = "*"\n' >prereq.toml; cp -r . ../second
prereq setup --yes --trust; prereq -C ../second setup --yes --trust
prereq uninstall --system --yes
echo "== the second project keeps it"; jq --version
prereq -C ../second uninstall --system --yes
echo "== all is as it was"; state | diff /tmp/before -

prereq setup --yes --trust
apt-get install -qq -y --no-install-recommends libonig-dev >/dev/null
prereq uninstall --system --yes
echo "== the user's own install keeps what it needs"; dpkg -s libonig5 libonig-dev >/dev/null; test ! -e /usr/bin/jq
`

func TestUninstallLeavesTheMachineAsItWas(t *testing.T) {
	t.Parallel()
	testbed.Bare(t, testbed.Debian12, takingBack)
}
