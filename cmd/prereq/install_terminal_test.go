package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"prereq/internal/testbed"
)

const (
	enter      = "\n"
	controlC   = "\x03"
	endOfInput = "\x04"
)

// converse runs a command as a user on a pseudo-terminal in a box, between two scripts. The dialogue alternates
// the text to wait for and the keys to type. It returns all that was printed, with the exit code in it.
func converse(t *testing.T, before, user, command, after string, dialogue ...string) string {
	t.Helper()
	t.Parallel()
	testbed.Require(t, "script")
	testbed.Require(t, "mise")
	cmd := testbed.BoxCommand(t, installPrelude+"{\n"+before+"\n} </dev/null\n"+
		"HOME=/home/"+user+" setpriv --reuid "+user+" --regid "+user+" --init-groups script -qec 'exec "+command+"' /dev/null && code=0 || code=$?\n"+
		"echo \"exit code $code.\"\n"+after)
	keyboard, _ := cmd.StdinPipe()
	screen, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// A question that the dialogue does not expect would otherwise wait for the box's own deadline.
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	var seen strings.Builder
	reader := bufio.NewReader(io.TeeReader(screen, &seen))
	for ; len(dialogue) > 0; dialogue = dialogue[2:] {
		for read := ""; !strings.HasSuffix(read, dialogue[0]); {
			b, err := reader.ReadByte()
			if err != nil {
				t.Fatalf("never saw %q in:\n%s", dialogue[0], &seen)
			}
			read += string([]byte{b})
		}
		if _, err := io.WriteString(keyboard, dialogue[1]); err != nil {
			t.Fatal(err)
		}
	}
	_, _ = io.Copy(io.Discard, reader)
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &seen)
	}
	return seen.String()
}

func TestScopeQuestion(t *testing.T) {
	const (
		question   = "Install Node.js? [local/global/Cancel] "
		nothingRan = "test ! -e mise.toml -a ! -e /home/dev/.config/mise -a ! -e /home/dev/.local/share/mise/installs"
	)
	for _, c := range []struct{ name, keys, says, after string }{
		{"local", "l" + enter, "installed for this project|exit code 0.", "grep -q node mise.toml"},
		{"global", "Global" + enter, "installed for all your projects|exit code 0.", "test ! -e mise.toml; grep -q node /home/dev/.config/mise/config.toml"},
		{"cancel", "cancel" + enter, "not installed|exit code 1.", nothingRan},
		{"default", enter, "not installed|exit code 1.", nothingRan},
		{"end of input", endOfInput, "not installed|exit code 1.", nothingRan},
		{"interrupt", controlC, "not installed|exit code 130.", nothingRan},
	} {
		t.Run(c.name, func(t *testing.T) {
			screen := converse(t, "with_mise", "dev", "prereq install node@22", c.after,
				"mise install node@22", "", "mise use -g node@22", "", question, "maybe"+enter, question, c.keys)
			wantText(t, screen, strings.Split(c.says, "|")...)
		})
	}
}

func TestSystemPackageQuestion(t *testing.T) {
	const (
		offerTree = `offer apt tree tree "tree v2.1.0"; echo pw:secret | chpasswd`
		question  = "Install tree (system, with apt)? [y/N] "
	)
	t.Run("yes, and sudo asks for its password", func(t *testing.T) {
		screen := converse(t, offerTree+"; usermod -aG sudo pw", "pw", "prereq install tree", "tree",
			"sudo apt-get update", "", question, "y"+enter, "password for pw: ", "secret"+enter)
		wantText(t, screen, "installed with apt", "exit code 0.")
	})
	t.Run("no by default", func(t *testing.T) {
		screen := converse(t, offerTree, "dev", "prereq install tree", "test ! -e /usr/bin/tree; ! ls /var/lib/apt/lists/*Packages*", question, enter)
		wantText(t, screen, "exit code 1.")
	})
	t.Run("interrupted while it runs", func(t *testing.T) {
		slow := offerTree + `; echo 'DPkg::Pre-Invoke { "echo dawdling; sleep 100"; };' >/etc/apt/apt.conf.d/slow`
		screen := converse(t, slow, "dev", "env TERM=xterm prereq install tree --json", "test ! -e /usr/bin/tree", question, "y"+enter, "dawdling", controlC)
		wantText(t, screen, `"reason": "interrupted"`, `"sudo apt-get update"`, "exit code 130.")
	})
	t.Run("with no file list to be had, an unknown name is classified", func(t *testing.T) {
		screen := converse(t, `offer apt acme acme "acme 1"`, "dev", "prereq install acme", "acme",
			"Download the file list? [y/N] ", "y"+enter, "[cli/system/Cancel] ", "system"+enter, "apt-get install -y acme", "", "[y/N] ", "yes"+enter)
		wantText(t, screen, "installed with apt", "the file list could not be downloaded", "exit code 0.")
	})
}

func TestDeclaredChecksPassTwoGates(t *testing.T) {
	const (
		declare = `offer apt tree tree "tree v2.1.0"
printf '[tools]\ntree = { check = "touch first; tree" }\nother = { check = "touch second" }\n' >prereq.toml`
		firstGate  = "one by one? [y/N] "
		secondGate = "from now on? [y/N] "
	)
	t.Run("plan declined", func(t *testing.T) {
		screen := converse(t, declare, "dev", "prereq check", "test ! -e first -a ! -e second",
			"Presence checks", "", "touch first; tree", "", "touch second", "", firstGate, enter)
		wantText(t, screen, "unverified", "exit code 0.")
	})
	t.Run("plan confirmed, one command declined", func(t *testing.T) {
		screen := converse(t, declare, "dev", "prereq check", "test ! -e first -a -e second",
			firstGate, "y"+enter, secondGate, "n"+enter, secondGate, "y"+enter)
		wantText(t, screen, "1 of them unverified")
	})
	t.Run("interrupt takes back an approval", func(t *testing.T) {
		screen := converse(t, declare, "dev", "prereq check", "test ! -e first -a ! -e /home/dev/.local/state/prereq/consent.json",
			firstGate, "y"+enter, secondGate, "y"+enter, secondGate, controlC)
		wantText(t, screen, "exit code 130.")
	})
	t.Run("install confirmed, commands declined", func(t *testing.T) {
		screen := converse(t, declare, "dev", "prereq install", "test ! -e first -a ! -e second -a ! -e /usr/bin/tree",
			"Presence checks", "", "with apt)? [y/N] ", "y"+enter, secondGate, enter, secondGate, enter)
		wantText(t, screen, "Unverified", "tree, other")
	})
	t.Run("install confirmed, command approved", func(t *testing.T) {
		screen := converse(t, declare, "dev", "prereq install", "test -e first -a ! -e second -a -e /usr/bin/tree",
			"with apt)? [y/N] ", "y"+enter, secondGate, "y"+enter, secondGate, enter)
		wantText(t, screen, "installed with apt", "exit code 0.")
	})
}
