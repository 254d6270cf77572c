package gate

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prereq/internal/host"
	"prereq/internal/need"
)

func TestAnApprovalCoversEveryFileThatTheCommandNames(t *testing.T) {
	project := t.TempDir()
	for _, c := range []struct{ command, script string }{
		{"./ok.sh", "ok.sh"},
		{"sh <ok.sh && true", "ok.sh"},
		{`sh -c ". ok.sh; true"`, "ok.sh"},
		{`sh "$PWD/ok.sh"`, "ok.sh"},
		{"sh " + project + "/ok.sh", "ok.sh"},
		{"cd bin && sh ok.sh", "bin/ok.sh"},
		{"sh bin/o*.sh", "bin/ok.sh"},
		{"make --file=bin/ok.sh", "bin/ok.sh"},
		{`sh 'my dir'/o"k".sh`, "my dir/ok.sh"},
		{`sh my\ dir/ok.sh`, "my dir/ok.sh"},
		{"sh later.sh", "later.sh"},
		{"echo >>log.sh; sh log.sh", "log.sh"},
		{"X=ok.sh; sh $X", "ok.sh"},
		{"sh${IFS}ok.sh", "ok.sh"},
		{"echo $(sh ok.sh) >out", "ok.sh"},
		{"sh ok.sh 'unclosed", "ok.sh"},
	} {
		n := need.Need{ID: "x", Declared: &need.Declaration{Check: c.command}}
		approved := NewCheck(project, n)
		if !approved.Same(NewCheck(project, n)) {
			t.Errorf("%s: differs from itself", c.command)
		}
		path := filepath.Join(project, c.script)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = os.WriteFile(path, []byte("# "+c.command), 0o755)
		if _, err := approved.Run(t.Context(), host.Current()); approved.Same(NewCheck(project, n)) || !errors.Is(err, ErrChanged) {
			t.Errorf("%s: a change to %s went unnoticed", c.command, c.script)
		}
	}
}

func TestACheckDoesNotVoidItsApprovalByWriting(t *testing.T) {
	project, n := t.TempDir(), need.Need{ID: "x", Declared: &need.Declaration{Check: "touch marker; echo ran >>log"}}
	approved := NewCheck(project, n)
	if output, err := approved.Run(t.Context(), host.Current()); err != nil || !output.OK() || !approved.Same(NewCheck(project, n)) {
		t.Errorf("%+v, %v; it now names %v", output, err, NewCheck(project, n).Files)
	}
}

func projectWith(t *testing.T, files map[string]string) string {
	project := t.TempDir()
	for name, text := range files {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(project, name)), 0o755)
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

func TestACheckIsTracedOnlyWhereAllThatItRunsIsKnown(t *testing.T) {
	const untraced = "?"
	project := projectWith(t, map[string]string{
		"ok.sh": "true", "my dir/r.sh": "true", "outer.sh": "#!/usr/bin/env bash\nset -eu\n. ./ok.sh\nsh outer.sh", "r.awk": "{}", "info/a": "a",
		"builds.sh": "make check", "moves.sh": `cd "$(dirname "$0")"; ./ok.sh`, "tool.py": "#!/usr/bin/python3\nimport helper", "binary": "\x7fELF\x00",
	})
	for command, want := range map[string]string{
		"command -v jq >/dev/null":                     "",
		`[ -n "$TOKEN" ] && test -d "$HOME/.aws"`:      "",
		"vault status; docker info; ~/bin/acme whoami": "",
		"node -v | grep -q 22 && python3.12 --version": "",
		"go version; make --version; bash --version":   "",
		"pkg-config --exists zlib":                     "",
		"sh not-yet.sh":                                "",
		`sh -c "sh 'my dir/r.sh'"`:                     "my dir/r.sh",
		`f() { sh r.sh; }; cd 'my dir'; f`:             "my dir/r.sh",
		`timeout 3 env A=1 "$PWD/ok.sh"`:               "ok.sh",
		"./outer.sh":                                   "ok.sh,outer.sh",
		"awk -fr.awk":                                  "r.awk",
		"make -fscripts/r.mk":                          untraced,
		"make":                                         untraced,
		"npm test":                                     untraced,
		"yarn --version":                               untraced,
		"python3 -c 'import yaml'":                     untraced,
		"python3.12 tool.py":                           untraced,
		"docker compose run check":                     untraced,
		"./tool.py":                                    untraced,
		"./binary":                                     untraced,
		"sh builds.sh":                                 untraced,
		"sh moves.sh":                                  untraced,
		"cat ok.sh | sh":                               untraced,
		"sh /dev/stdin <ok.sh":                         untraced,
		"sh $(cat list)":                               untraced,
		"$TOOL":                                        untraced,
		`eval "$(cat ok.sh)"`:                          untraced,
		"PATH=bin:$PATH acme":                          untraced,
		"export BASH_ENV=x; bash ok.sh":                untraced,
		"env -C info sh a":                             untraced,
		"ls | xargs sh":                                untraced,
		"echo $(make)":                                 untraced,
		"acme ./info":                                  untraced,
		"sh 'unclosed":                                 untraced,
	} {
		check := NewCheck(project, need.Need{Declared: &need.Declaration{Check: command}})
		got := strings.Join(slices.Sorted(maps.Keys(check.Files)), ",")
		if check.Untraced != "" {
			got = untraced
		}
		if got != want {
			t.Errorf("%s: %q (%s), want %q", command, got, check.Untraced, want)
		}
	}
}

func TestAStoredApprovalStillHoldsWhereTheCheckIsTraced(t *testing.T) {
	approvals, err := Ledger{"testdata/version1"}.Read()
	if err != nil || len(approvals) == 0 {
		t.Fatal(approvals, err)
	}
	for _, stored := range approvals {
		stored.Project = projectWith(t, map[string]string{"scripts/vault-ready.sh": "test"})
		now := NewCheck(stored.Project, need.Need{ID: stored.ID, Declared: &need.Declaration{Check: stored.Command}})
		if !stored.Same(now) || now.Untraced != "" {
			t.Errorf("%+v is now %+v", stored, now)
		}
	}
}

func TestLinksInACircleCannotKeepALookFromEnding(t *testing.T) {
	project := t.TempDir()
	for _, name := range []string{"a", "b", "c", "d"} {
		if err := os.Symlink(".", filepath.Join(project, name)); err != nil {
			t.Skip(err)
		}
	}
	for _, command := range []string{"ls " + strings.Repeat("*/", 14) + "x", "ls " + strings.Repeat("a b c d ", 10), strings.Repeat("(", 1<<20)} {
		if _, doubt := filesOf(project, command); doubt == "" {
			t.Errorf("%.40s: no doubt", command)
		}
	}
}

// Whatever a check says, tracing it ends, gives the same answer twice, and covers a script that it runs first.
func FuzzTracer(f *testing.F) {
	for _, seed := range []string{"true", "cd bin && . ./lib.sh", `env X=1 sh -c "sh o*.sh $(cat list)"`, "eval $X <ok.sh >>log", "f() { f; }; f"} {
		f.Add(seed, seed)
	}
	f.Add("true", "")
	project := f.TempDir()
	f.Fuzz(func(t *testing.T, command, script string) {
		if err := os.WriteFile(filepath.Join(project, "ok.sh"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		n := need.Need{ID: "x", Declared: &need.Declaration{Check: "sh ok.sh\n" + command}}
		check := NewCheck(project, n)
		if !check.Same(NewCheck(project, n)) || check.Untraced == "" && (check.Files["ok.sh"] == "") != (script == "") {
			t.Fatalf("%+v", check)
		}
	})
}
