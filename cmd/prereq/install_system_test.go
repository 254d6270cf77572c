package main

import (
	"strings"
	"testing"

	"prereq/internal/install"
)

const aptInstall = "sudo -n env DEBIAN_FRONTEND=noninteractive apt-get install -y "

func TestInstallWithEachRealManager(t *testing.T) {
	const dnfOptions = " --setopt=install_weak_deps=0 --setopt=exit_on_lock=1"
	const zypperInstall = "sudo -n env ZYPP_LOCK_TIMEOUT=10 zypper -n install --no-recommends --no-force-resolution "
	const deadRPM = `sed -i 's|baseurl=.*|baseurl=http://127.0.0.1:1/|' `
	for _, manager := range []struct {
		name, program, offer, killSource string
		commands                         []string
	}{
		{"apt", "apt-get", "offer apt", `echo 'deb [trusted=yes] http://127.0.0.1:1 ./' >/etc/apt/sources.list; echo 'Acquire::Retries 0;' >/etc/apt/apt.conf.d/quick`,
			[]string{"sudo -n apt-get update", aptInstall + "tree --no-remove --no-install-recommends -o DPkg::Lock::Timeout=10"}},
		{"dnf", "dnf", "offer dnf", deadRPM + "/etc/yum.repos.d/*; dnf -q clean all",
			[]string{"sudo -n dnf install --assumeno tree" + dnfOptions, "sudo -n dnf install -y tree" + dnfOptions}},
		{"yum", "dnf", "ln -sf dnf /usr/bin/yum; offer dnf", deadRPM + "/etc/yum.repos.d/*; dnf -q clean all",
			[]string{"sudo -n yum install --assumeno tree" + dnfOptions, "sudo -n yum install -y tree" + dnfOptions}},
		{"pacman", "pacman", "offer pacman", `sed -i 's|file://.*|http://127.0.0.1:1|' /etc/pacman.conf; rm /var/lib/pacman/sync/*`,
			[]string{"sudo -n pacman -Sy --needed --noconfirm tree"}},
		{"zypper", "zypper", "offer zypper", deadRPM + "/etc/zypp/repos.d/*; rm -r /var/cache/zypp",
			[]string{zypperInstall + "--dry-run tree", zypperInstall + "tree"}},
	} {
		t.Run(manager.name, func(t *testing.T) {
			runs := installInBox(t, strings.ReplaceAll(manager.offer+` tree tree "tree v2.1.0"
try unasked dev tree MANAGER
try password pw tree MANAGER --yes
test ! -e /usr/bin/tree
try accepted dev tree MANAGER --yes
try again dev tree MANAGER --yes
try unfit dev tree@5 MANAGER --yes
try unknown dev no-such-package --as system MANAGER --yes
`+manager.killSource+`
try offline dev gperf MANAGER --yes`, "MANAGER", "--manager "+manager.name), manager.program)

			unasked := runs.expect("unasked", install.Cancelled)
			wantAttempted(t, unasked)
			wantText(t, string(unasked.Reason)+unasked.NextAction.String(), "cannot_ask", "install tree --manager "+manager.name, "--yes --plan "+runs.get("unasked").Plan.Digest)
			wantText(t, runs.expect("password", install.PermissionDenied).NextAction.String(), "administrator")
			accepted := runs.expect("accepted", install.InstalledSystem)
			wantAttempted(t, accepted, manager.commands...)
			if accepted.Version != "2.1.0" || string(accepted.Manager) != manager.name || accepted.Scope != install.System {
				t.Errorf("accepted: %+v", accepted)
			}
			wantAttempted(t, runs.expect("again", install.AlreadyPresent))
			wantText(t, runs.expect("unfit", install.NeedsMapping).NextAction.String(), "offers 99, and 5 is needed")
			wantText(t, runs.expect("unknown", install.NeedsMapping).NextAction.String(), "no-such-package", "--as system")
			runs.expect("offline", install.Unreachable)
		})
	}
}

func TestInstallWithAptInOneTransaction(t *testing.T) {
	runs := installInBox(t, `
offer apt tree tree "tree v2.1.0"
offer apt gperf gperf "GNU gperf 3.1"
offer apt oddly-named odd "odd 1.0"
try spoiled dev tree no-such-package --as system --yes
echo 'deb [trusted=yes] http://127.0.0.1:1 ./' >>/etc/apt/sources.list
echo 'Acquire::Retries 0;' >/etc/apt/apt.conf.d/quick
try both root tree gperf mystery --yes
try package dev oddly-named --yes
try unproven dev oddly-named --as system --bin even --yes
try proven dev oddly-named --as system --bin odd --yes
offer apt libacme-dev unrelated ""
try library dev libacme-dev --as system --bin lib:acme --yes
try pattern dev oddly.name --as system --yes
`, "apt-get")

	runs.expect("spoiled", install.Failed, install.NeedsMapping)
	wantText(t, runs.get("spoiled").Results[0].NextAction.String(), "no-such-package stopped the transaction")

	// Root needs no sudo, one dead repository stops nothing, and one unknown name hides no other result.
	wantAttempted(t, runs.expect("both", install.NeedsMapping, install.InstalledSystem, install.InstalledSystem),
		"apt-get update", "DEBIAN_FRONTEND=noninteractive apt-get install -y tree gperf --no-remove --no-install-recommends -o DPkg::Lock::Timeout=10")

	runs.expect("package", install.InstalledSystem)
	wantText(t, runs.expect("unproven", install.VerificationFailed).NextAction.String(), "--bin")
	wantText(t, runs.expect("library", install.VerificationFailed).NextAction.String(), "PKG_CONFIG_PATH", "prereq check lib:acme")
	runs.expect("proven", install.AlreadyPresent)
	if code := runs.get("pattern").code; code != 2 {
		t.Errorf("a name that apt reads as a pattern exited %d", code)
	}
}

func TestFailedInstallRunsOnce(t *testing.T) {
	runs := installInBox(t, `
offer apt tree tree "tree v2.1.0"
offer apt gperf gperf "GNU gperf 3.1"
echo 'DPkg::Pre-Invoke { "echo attempt >>/tmp/attempts; echo the disk is on fire >&2; false"; };' >/etc/apt/apt.conf.d/sabotage
try failed dev tree gperf --yes
echo "attempts: $(wc -l </tmp/attempts)"
`, "apt-get")
	wantText(t, runs.expect("failed", install.Failed, install.Failed).Output, "the disk is on fire")
	wantText(t, runs.output, "attempts: 1\n")
}

func TestInstallAppliesOnlyThePlanOfItsDigest(t *testing.T) {
	runs := installInBox(t, `
offer apt tree tree "tree v2.1.0"
digest=$(sudo -u dev -H prereq install tree --dry-run --json | sed -n 's/.*"digest": "\(.*\)".*/\1/p')
test ! -e /usr/bin/tree
try changed dev tree gperf --yes --plan "$digest"
test ! -e /usr/bin/tree
try same dev tree --why "other words" --yes --plan "$digest"
`, "apt-get")
	if code := runs.get("changed").code; code != 2 {
		t.Errorf("a changed plan exited %d", code)
	}
	runs.expect("same", install.InstalledSystem)
}

func TestPacmanRefreshesOnlyWhenAsked(t *testing.T) {
	runs := installInBox(t, `
offer pacman tree tree "tree v2.1.0"
pacman -Sy >/dev/null
offer pacman gperf gperf "GNU gperf 3.1"
touch -d '1 minute' /srv/pacman/test.db.tar.gz
try stale dev gperf --manager pacman --yes
try fresh dev gperf --manager pacman --refresh --yes
`, "pacman")
	stale := runs.expect("stale", install.NeedsMapping)
	wantAttempted(t, stale, "sudo -n pacman -S --needed --noconfirm gperf")
	wantText(t, stale.NextAction.String(), "--refresh")
	wantAttempted(t, runs.expect("fresh", install.InstalledSystem), "sudo -n pacman -Sy --needed --noconfirm gperf")
}

func TestHeldLocksAreWaitedForAndThenNamed(t *testing.T) {
	runs := installInBox(t, `
for manager in apt dnf pacman zypper; do offer $manager tree tree "tree v2.1.0" 2>/dev/null; done
offer pacman gperf gperf "GNU gperf 3.1"
python3 -c '
import fcntl, time
lock = open("/var/lib/dpkg/lock-frontend", "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
open("/tmp/held", "w")
time.sleep(100)' &
mkdir -p /var/lib/dnf /tmp/own/prereq
echo -n $! | tee /var/lib/dnf/rpmdb_lock.pid >/run/zypp.pid
touch /var/lib/pacman/db.lck
flock /tmp/own/prereq/install.lock sh -c 'touch /tmp/held-too; sleep 100' &
until [ -e /tmp/held -a -e /tmp/held-too ]; do sleep 0.05; done
tries=()
for manager in apt dnf pacman zypper; do
  XDG_STATE_HOME=/tmp/$manager try $manager root tree --manager $manager --yes >/tmp/$manager.out & tries+=($!)
done
XDG_STATE_HOME=/tmp/own try own root tree --yes
wait "${tries[@]}"
cat /tmp/*.out
test -e /var/lib/pacman/db.lck
(sleep 1; rm /var/lib/pacman/db.lck) &
try released root gperf --manager pacman --yes
`, "apt-get", "dnf", "pacman", "zypper")
	for _, name := range []string{"apt", "dnf", "pacman", "zypper", "own"} {
		if result := runs.expect(name, install.Failed); result.Reason != install.Locked {
			t.Errorf("%s: %+v", name, result)
		}
	}
	wantText(t, runs.expect("own", install.Failed).Output, "install.lock")
	runs.expect("released", install.InstalledSystem)
}

func TestWithoutMiseTheSystemPackageIsOfferedOnlyIfItFits(t *testing.T) {
	runs := installInBox(t, `
offer apt nodejs node v99.0.0
dpkg -P --force-all nodejs >/dev/null 2>&1; : >/var/lib/dpkg/status
try no-index dev node@99 --dry-run
try no-constraint dev node --dry-run
apt-get -qq update
try too-new dev node@22 --dry-run
try fits dev 'node@>=22' --yes
`, "apt-get")
	for name, want := range map[string]install.Manager{"no-index": "mise", "no-constraint": "apt", "too-new": "mise"} {
		if got := runs.get(name).Plan.Items[0].Options[0].Manager; got != want {
			t.Errorf("%s: through %s, want %s", name, got, want)
		}
	}
	runs.expect("fits", install.InstalledSystem)
}

func TestRepositoryPackageNamesNeedMoreThanYes(t *testing.T) {
	runs := installInBox(t, `
offer apt tree tree "tree v2.1.0"
offer apt acme-cli acme "acme 1.0"
printf '[tools]\ntree = "*"\nacme = { install = { apt = "acme-cli" } }\n' >prereq.toml
try bare dev --yes
test ! -e /usr/bin/acme
try trusted dev --yes --trust
`, "apt-get")
	bare := runs.expect("bare", install.InstalledSystem, install.Cancelled)
	wantText(t, string(bare.Reason)+bare.NextAction.String(), "needs_trust", "--trust")
	runs.expect("trusted", install.InstalledSystem)
}
