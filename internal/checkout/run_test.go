package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"prereq/internal/host"
	"prereq/internal/need"
)

// declaring is a project whose build is some shell lines.
func declaring(lines ...string) string {
	return "-- notes.txt --\nfirst\n-- prereq.toml --\n[steps]\nbuild = ['''" + strings.Join(lines, "''', '''") + " ''']\n"
}

func TestChangedFilesStayAndTheUsersEditsAreKept(t *testing.T) {
	c := newClone(t, declaring("echo built | tee notes.txt staged.txt; rm gone.txt; touch same.txt; exit 1")+
		"-- gone.txt --\nhere\n-- same.txt --\n-- staged.txt --\n-- untouched.txt --\n")
	c.sh("echo mine | tee -a notes.txt staged.txt untouched.txt; git add staged.txt")
	checkout := c.open()
	end, err := checkout.Begin(t.Context())
	if err != nil || c.runAll(c.steps()) != 0 {
		t.Fatal("the step did not fail", err)
	}
	end()
	kept, _ := filepath.Glob(checkout.StateFile("edits", "*"))
	if c.read("notes.txt") != "built\n" || len(kept) != 1 || c.sh("cd "+kept[0]+"; grep -r mine . | sort") != "./notes.txt:mine\n./staged.txt:mine" {
		t.Fatalf("notes.txt holds %q, and the copies are %q", c.read("notes.txt"), kept)
	}
	if notes := checkout.Notes(); len(notes) != 2 || !strings.HasSuffix(notes[0], ": gone.txt, notes.txt, staged.txt.") || !strings.Contains(notes[1], kept[0]) {
		t.Errorf("notes: %q", notes)
	}
}

func TestAnInterruptedStepEndsItsProcessesAndIsNotDone(t *testing.T) {
	c := newClone(t, declaring("true", "echo half > notes.txt; test -e ../go-on || { sleep 60 & echo $! > ../child; wait; }"))
	steps := c.steps()
	c.run(t.Context(), steps[0])
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for c.read("../child") == "" && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		// This is what a run after kill -9 would find.
		if last := c.open().load().Attempts[key(steps[1])]; last.Outcome != unfinished {
			t.Errorf("while it runs the record says %q", last.Outcome)
		}
	}()
	if exit := c.run(ctx, steps[1]); !exit.Cancelled {
		t.Fatalf("%+v", exit)
	}
	if state := c.sh("sleep 0.1; ps -o stat= -p $(cat ../child) || true"); state != "" && state[0] != 'Z' {
		t.Errorf("the child lives on: %s", state)
	}
	if !slices.Contains(c.pending(), steps[1].Command) {
		t.Error("it is done after Ctrl-C")
	}
	c.write("../go-on", "")
	c.setup()
	c.wantPending("after the next run")
}

func TestAStepGetsTheCoresAndEnglishButNoInput(t *testing.T) {
	c := newClone(t, declaring(`cat; echo "$LANGUAGE $CMAKE_BUILD_PARALLEL_LEVEL $MAKEFLAGS" > ../seen`))
	c.platform.Env = c.platform.Env.With("LANGUAGE=de", "MAKEFLAGS=-j7")
	c.setup()
	if got, want := c.read("../seen"), fmt.Sprintf("en %d -j7\n", c.open().jobs()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJobsFitInMemory(t *testing.T) {
	for _, c := range []struct {
		cores  int
		memory int64
		want   int
	}{{16, 0, 16}, {16, 4 << 30, 4}, {2, 64 << 30, 2}, {8, 100 << 20, 1}} {
		if got := jobsFor(c.cores, c.memory); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	c := newClone(t, "-- proc/meminfo --\nMemTotal: 9 kB\nMemAvailable:  8388608 kB\n-- sys/fs/cgroup/memory.max --\n2147483648\n")
	c.platform.SystemRoot = c.root
	if got := c.open().memory(); got != 2<<30 {
		t.Errorf("a container's limit reads as %d", got)
	}
}

func TestAMissingProgramIsNamedAsAShellWould(t *testing.T) {
	c := newClone(t, "-- tool --\n#!/nowhere/bin/tclsh\n")
	for program, want := range map[string]string{"no-such-builder": "no-such-builder", "./tool": "tclsh"} {
		exit := c.run(t.Context(), need.NewStep(need.Build, ".", need.Evidence{}, program))
		if exit.Code != notFound || !strings.Contains(c.log.String(), want+": command not found") {
			t.Errorf("%s: %+v\n%s", program, exit, &c.log)
		}
	}
}

const tinyC = "-- main.c --\nint main(void) { return 0; }\n"

func TestAMakefileThatOnlyWorksInOrder(t *testing.T) {
	c := newClone(t, tinyC+"-- Makefile --\nall: header program\nheader:\n\ttest -z '$(findstring jobserver,$(MAKEFLAGS))'\nprogram:\n\t$(CC) main.c\n")
	c.require("make", "cc")
	c.setup()
}

func TestWhatAFailedRuleLeftIsMadeAgain(t *testing.T) {
	c := newClone(t, tinyC+"-- Makefile --\nall:\n\t$(MAKE) -C parts\n\t$(CC) main.c\n-- parts/Makefile --\ntable.h:\n\tcat ../../cured > $@\n")
	c.require("make", "cc")
	for attempt := range 2 {
		if c.run(t.Context(), c.steps()[0]).OK() {
			t.Fatalf("attempt %d took the empty table.h as made", attempt)
		}
	}
	c.write("../cured", "whole")
	if c.setup(); c.read("parts/table.h") != "whole" {
		t.Errorf("table.h holds %q", c.read("parts/table.h"))
	}
}

func TestTheUsersConfigurationStays(t *testing.T) {
	c := newClone(t, tinyC+"-- .gitignore --\nconfig.mk\n-- configure --\n#!/bin/sh\necho \"OPTION = $1\" > config.mk\n"+
		"-- Makefile --\ninclude config.mk\nall:\n\t$(CC) main.c\n\ttest -e ../cured\n")
	c.require("make", "cc")
	steps := c.steps()
	c.runAll(steps)
	c.wantPending("after make has failed", "./configure", "make")
	c.sh("./configure --mine")
	c.wantPending("after configuring by hand", "make")
	if failed := c.runAll(c.steps()); failed != 1 || c.read("config.mk") != "OPTION = --mine\n" {
		t.Errorf("step %d failed, with %q", failed, c.read("config.mk"))
	}
}

func TestTheUsersBuildFolderStays(t *testing.T) {
	c := newClone(t, tinyC+"-- CMakeLists.txt --\nproject(shop C)\nadd_executable(shop main.c)\n")
	c.write("build/CMakeCache.txt", "mine")
	c.write("build-prereq", "a file")
	steps := c.steps()
	c.open().Judge(steps)
	if steps[0].Command != "cmake -S . -B build-prereq-2" || steps[1].Command != "cmake --build build-prereq-2" || steps[1].State != need.StepUnknown {
		t.Errorf("%+v", steps)
	}
	if c.runAll(steps); c.read("build/CMakeCache.txt") != "mine" {
		t.Error("the user's cache is gone")
	}
}

func TestAnInstallByHandCounts(t *testing.T) {
	c := newClone(t, "-- package.json --\n{\"dependencies\": {\"a\": \"1\"}}\n-- package-lock.json --\n{\"a\": {}}\n")
	c.wantPending("in a fresh clone", "npm ci")
	c.write("node_modules/a/index.js", "")
	c.wantPending("when it was cut short", "npm ci")
	c.write("node_modules/.package-lock.json", "{}")
	c.wantPending("after the install")
	c.sh("touch -t 200001010000 node_modules/.package-lock.json")
	c.wantPending("after a newer lock file", "npm ci")
}

func TestASampleIsCopiedOnce(t *testing.T) {
	c := newClone(t, "-- package.json --\n{\"main\": \"a.js\"}\n-- .env.example --\nA=1\nexport B=2\n# C=3\nD=4\n")
	c.setup()
	c.wantPending("after the copy")
	if c.read(".env") != c.read(".env.example") {
		t.Errorf(".env holds %q", c.read(".env"))
	}
	for _, own := range []string{"A=secret\n#D=\n", "\ufeffA=secret\r\n# D=\r\n"} {
		c.write(".env", own)
		step := c.steps()[0]
		if !c.run(t.Context(), step).OK() || c.read(".env") != own || step.Note != ".env lacks B" {
			t.Errorf("note %q, .env holds %q", step.Note, c.read(".env"))
		}
	}
}

func TestASampleThatLeadsOutOfTheProjectIsNotCopied(t *testing.T) {
	c := newClone(t, "-- package.json --\n{\"main\": \"a.js\"}\n-- ../elsewhere --\nA=1\n")
	c.sh("ln -s ../elsewhere .env.example")
	if c.runAll(c.steps()) != 0 || c.read(".env") != "" {
		t.Errorf(".env holds %q", c.read(".env"))
	}
}

func TestSubmodulesAreFetchedButNeverMoved(t *testing.T) {
	c := newClone(t, "-- README.md --\n`git submodule update --init`\n-- ../greet/greet.h --\n")
	c.sh(`(cd ../greet; git init -q; git add -A; git commit -qm one)
		git submodule -q add "$BASE/greet" one; git submodule -q add "$BASE/greet" two; git commit -qm two; git submodule -q deinit two
		cd one; git commit -qm mine --allow-empty`)
	c.wantPending("with one missing", "git submodule update --init --recursive -- two")
	c.setup()
	c.wantPending("afterwards")
	if got := c.sh("ls two; git -C one log -1 --format=%s"); got != "greet.h\nmine" {
		t.Errorf("got %q", got)
	}
	if !c.open().index().Has("two/greet.h") {
		t.Error("a submodule's files do not count as tracked")
	}
}

func TestLargeFilesAreFetched(t *testing.T) {
	c := newClone(t, "-- .gitattributes --\n*.bin filter=lfs diff=lfs merge=lfs -text\n")
	c.require("git-lfs")
	c.sh(`git lfs install --local; echo weights > model.bin; git add -A; git commit -qm model
		cd ..; mv shop origin; GIT_LFS_SKIP_SMUDGE=1 git clone -q "file://$BASE/origin" shop`)
	if len(c.pending()) == 0 {
		t.Fatal("a pointer counts as the file")
	}
	c.setup()
	c.wantPending("afterwards")
	if c.read("model.bin") != "weights\n" {
		t.Errorf("model.bin holds %q", c.read("model.bin"))
	}
}

func TestJudgingWritesNothing(t *testing.T) {
	c := newClone(t, tinyC+"-- CMakeLists.txt --\nproject(shop C)\nadd_executable(shop main.c)\n")
	before := c.sh("find .. | sort")
	if len(c.steps()) == 0 || c.sh("find .. | sort") != before {
		t.Error("no steps, or new files")
	}
}

func TestACheckoutWithoutGitOrAReadableRecord(t *testing.T) {
	c := newClone(t, declaring("cp notes.txt out.txt"))
	c.sh("rm -rf .git")
	c.setup()
	c.wantPending("after setup")
	c.write("notes.txt", "second")
	c.wantPending("after an edit", "cp notes.txt out.txt")
	if err := os.WriteFile(c.open().StateFile(recordName), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	c.setup()
	c.wantPending("with a new record")
}

func TestWhatALaterStepGeneratesDoesNotUndoAnEarlierOne(t *testing.T) {
	c := newClone(t, declaring("true", "cp notes.txt generated.txt"))
	c.setup()
	c.wantPending("after setup")
}

func TestCommandsOnWindows(t *testing.T) {
	c := newClone(t, "-- requirements.txt --\nflask\n-- app.py --\n")
	c.platform.OS = host.Windows
	c.wantPending("on Windows", "uv venv --seed --allow-existing --python python3 --python-preference system .venv",
		"uv pip install --python .venv -r requirements.txt --torch-backend auto")
}

func TestAScriptWithNoExecuteBitRunsAsItsFirstLineSays(t *testing.T) {
	for firstLine, want := range map[string]string{
		"# no interpreter": "sh", "#!/bin/sh -e": "sh -e", "#! /usr/bin/env bash": "bash", "#!/usr/bin/env -S bash -eu": "bash -eu",
	} {
		c := newClone(t, tinyC+"-- configure --\n"+firstLine+"\necho CC=cc > config.mk\n")
		c.sh("chmod -x configure")
		c.wantPending(firstLine, want+" ./configure", "make")
	}
}
