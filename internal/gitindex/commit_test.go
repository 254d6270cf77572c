package gitindex

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

func TestCommitDateAgreesWithGit(t *testing.T) {
	testbed.Require(t, "git")
	root := t.TempDir()
	day := 0
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", root, "-c", "user.name=a", "-c", "user.email=a@example.invalid"}, args...)...)
		cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", fmt.Sprintf("GIT_COMMITTER_DATE=2019-03-%02dT12:00:00Z", day))
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatal(string(output))
		}
	}
	want := func(dir string, day int) {
		t.Helper()
		if got := CommitDate(dir); got.Year() != 2019 || got.Day() != day {
			t.Errorf("got %v, want day %d", got, day)
		}
	}
	if git("init", "-q"); !CommitDate(root).IsZero() {
		t.Error("a date with no commit")
	}
	for day = 1; day <= 9; day++ {
		git("commit", "-q", "--allow-empty", "-m", strings.Repeat("so alike that the pack stores them as changes ", 40))
	}
	want(root, 9)
	git("gc", "-q", "--aggressive")
	want(root, 9)
	for back := 1; back < 9; back++ {
		tree := filepath.Join(t.TempDir(), "tree")
		git("worktree", "add", "-q", "--detach", tree, fmt.Sprint("HEAD~", back))
		want(tree, 9-back)
	}
}
