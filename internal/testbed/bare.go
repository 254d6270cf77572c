package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Suite is a release of Debian.
type Suite string

// The suites that .ci/run bootstraps.
const (
	Debian12 Suite = "bookworm"
	Debian13 Suite = "trixie"
)

// NoReleases keeps prereq from asking for micromamba's release. A test that wants micromamba brings its own.
const NoReleases = "PREREQ_MICROMAMBA_MIRROR=http://127.0.0.1:1"

// BareCommand returns a command that runs a bash script as root in a throw-away minimal Debian, where apt works.
// There prereq is on PATH, and the paths can be read. The script starts in an empty /srv/project and stops at its first failure.
func BareCommand(t testing.TB, suite Suite, script string, paths ...string) *exec.Cmd {
	t.Helper()
	root := Tools("debian", string(suite))
	if _, err := os.Stat(root + ".installed"); err != nil || os.Geteuid() != 0 {
		Unavailable(t, "a throw-away minimal Debian needs root, and debootstrap's result in "+root)
	}
	prelude := fmt.Sprintf("set -eu\nexport %s %s\ninstall -m 755 %q /usr/local/bin/prereq\nmkdir /srv/project\ncd /srv/project\n", RaceOptions, NoReleases, Prereq(t))
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, Files("bare"), append([]string{root, prelude + script, Prereq(t)}, paths...)...)
}

// Bare runs BareCommand and returns all that it printed. A failing script fails the test.
func Bare(t testing.TB, suite Suite, script string, paths ...string) string {
	t.Helper()
	output, err := BareCommand(t, suite, script, paths...).CombinedOutput()
	if err != nil {
		t.Fatalf("on a bare Debian: %v\n%s", err, output)
	}
	return string(output)
}
