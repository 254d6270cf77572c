//go:build unix

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

func TestASharedHookRunsInBothShells(t *testing.T) {
	line := hookConfig{PowerShellOnWindows: true}.line(Request{Project: "shop"}, []string{"prereq", "hook", "--agent", "gemini"})
	for _, shell := range []string{"sh", "bash", testbed.Tools("powershell/bin/pwsh")} {
		t.Run(filepath.Base(shell), func(t *testing.T) {
			testbed.Require(t, shell)
			home := t.TempDir()
			run := func() string {
				cmd := exec.CommandContext(t.Context(), shell, "-c", line)
				cmd.Dir, cmd.Env = home, []string{
					"HOME=" + home, "PATH=" + home + ":/usr/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
					"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_ROOT=" + testbed.Tools("powershell/lib/dotnet"),
				}
				output, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				return strings.TrimSpace(string(output))
			}
			if got := run(); got != "" {
				t.Errorf("without prereq it prints %q", got)
			}
			if err := os.Symlink("/bin/echo", filepath.Join(home, "prereq")); err != nil {
				t.Fatal(err)
			}
			if got := run(); got != "hook --agent gemini" {
				t.Errorf("with prereq it prints %q", got)
			}
		})
	}
}
