package install

import (
	"context"
	"os"
	"slices"
	"testing"

	packages "prereq/internal/manager"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
)

func diagnosed(manager Manager, name, output string) Result {
	m, _ := packages.Open(manager, packages.Machine{})
	option := NewOption(System, manager, m.Install(context.Background(), []string{name})...)
	option.packages = []string{name}
	return Setting{Preferences: Preferences{Manager: manager}}.diagnose(Result{ID: name}, option, gate.Outcome{Failed: option.Steps[0], Output: output, Exit: host.Exit{Code: 1}}, advice.To(advice.Install))
}

// Homebrew cannot be installed where the tests run, so these are transcripts of the real program.
func TestBrewTranscripts(t *testing.T) {
	for name, want := range map[string]Status{
		"as-root": PermissionDenied, "no-permission": PermissionDenied, "lock": Failed,
		"unknown": NeedsMapping, "unreachable": Unreachable, "untrusted-tap": Failed,
	} {
		transcript, err := os.ReadFile("testdata/brew/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		result := diagnosed(catalog.Brew, "tb-helo", string(transcript))
		if result.Status != want || (result.Reason == Locked) != (name == "lock") {
			t.Errorf("%s: %s (%s), want %s", name, result.Status, result.Reason, want)
		}
		if name == "unknown" && !slices.Contains(result.Candidates, "tb-hello") {
			t.Errorf("brew's suggestion is not among %q", result.Candidates)
		}
	}
}

// Neither apk nor winget can run here. The messages follow those that they print, in their sources and users' reports.
func TestApkAndWingetMessages(t *testing.T) {
	const apkMissing = "ERROR: unable to select packages:\n  acme (no such package):\n    required by: world[acme]\n"
	for _, c := range []struct {
		manager Manager
		output  string
		status  Status
		reason  Reason
	}{
		{catalog.Apk, apkMissing, NeedsMapping, ""},
		{catalog.Apk, "WARNING: fetching https://mirror.example/main: temporary error (try again later)\n" + apkMissing, Unreachable, ""},
		{catalog.Apk, "WARNING: fetching https://mirror.example/main: DNS: transient error (try again later)\n" + apkMissing, Unreachable, ""},
		{catalog.Apk, "ERROR: Unable to lock database: Permission denied\nERROR: Failed to open apk database: Permission denied\n", PermissionDenied, ""},
		{catalog.Apk, "ERROR: Unable to lock database: temporary error (try again later)\n", Failed, Locked},
		{catalog.Winget, "No package found matching input criteria.\n", NeedsMapping, ""},
		{catalog.Winget, "Failed when opening source(s); try the 'source reset' command if the problem persists.\n", Unreachable, ""},
		{catalog.Winget, "This command requires administrator privileges to execute.\n", PermissionDenied, ""},
		{catalog.Winget, "Another installation is already in progress. Try again later.\n", Failed, Locked},
		{catalog.Winget, "Installer failed with exit code: 1603\n", Failed, ""},
	} {
		if result := diagnosed(c.manager, "acme", c.output); result.Status != c.status || result.Reason != c.reason {
			t.Errorf("%s: %s (%s) for %q", c.manager, result.Status, result.Reason, c.output)
		}
	}
}

func TestSudosWarningAboutTheHostNameIsNoRefusal(t *testing.T) {
	output := "sudo: unable to resolve host box: Temporary failure in name resolution\nerror: target not found: acme\n"
	if result := diagnosed(catalog.Pacman, "acme", output); result.Status != NeedsMapping {
		t.Errorf("got %s", result.Status)
	}
}
