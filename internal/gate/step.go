package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"prereq/internal/plain"
)

// Step is one change to the machine. Exactly one of its pointers is set.
// The text that a plan shows and the thing that runs both come from this value.
type Step struct {
	Command  *Command
	Edit     *Edit
	Download *Download
	Pin      *Pin  `json:",omitempty"`
	Task     *Task `json:",omitempty"`
}

// Task is work that prereq does itself, and that writes only in its own folders.
type Task struct {
	// Text says what it does, and is all that the digest covers.
	Text string
	// Independent is true when it needs nothing of the plan's other items, and so may run beside them.
	Independent bool `json:"-"`
	// Run tells of its progress line by line.
	Run func(ctx context.Context, progress func(line string)) error `json:"-"`
}

// Command is a program that a plan runs.
type Command struct {
	Argv []string
	// Dir is the working folder; "" is one outside any project, and then no variable leads into the project either.
	Dir string
	// Env holds NAME=value entries, which are shown with the command.
	Env  []string
	Sudo bool
	// Doas stands in for sudo, on a machine that has only that.
	Doas bool `json:",omitempty"`
	// Input is nil for a command that reads none.
	Input *Input `json:",omitempty"`
	// Unattended keeps sudo from asking for a password. It is no part of the digest.
	Unattended bool `json:"-"`
	// Transaction marks a package manager, which an interrupt must not stop halfway.
	Transaction bool `json:"-"`
	// Tolerated is an exit code that does not stop the steps after this one.
	Tolerated int
	// Refusal is a pattern. Output that matches it fails the step, whatever the exit code.
	Refusal string `json:",omitempty"`
	// LockFiles exist while another process holds the manager's lock. They are waited for briefly.
	LockFiles []string
	// WaitMark is what the program keeps printing while it waits for a lock with no end.
	WaitMark string
}

// fullArgv puts the variables after sudo, which would drop them.
func (c Command) fullArgv() []string {
	if !c.Sudo {
		return c.Argv
	}
	prefix := []string{"sudo"}
	if c.Doas {
		prefix = []string{"doas"}
	}
	if c.Unattended {
		prefix = append(prefix, "-n")
	}
	if len(c.Env) > 0 {
		prefix = append(prefix, "env")
	}
	return slices.Concat(prefix, c.Env, c.Argv)
}

func (s Step) String() string {
	switch {
	case s.Edit != nil:
		return "edit " + plain.Word(s.Edit.Path)
	case s.Task != nil:
		return s.Task.Text
	case s.Pin != nil:
		return fmt.Sprintf("set %s = %q in %s", s.Pin.Tool, s.Pin.Version, plain.Word(s.Pin.Path))
	case s.Download != nil:
		return "download " + shown(s.Download.URL) + " to " + plain.Word(s.Download.Path)
	case s.Command.Sudo:
		return plain.Command(s.Command.fullArgv()...) + s.Command.Input.remark()
	}
	return plain.Assignments(s.Command.Env) + plain.Command(s.Command.Argv...) + s.Command.Input.remark()
}

// Digest identifies what a plan would do, given as values that encode to JSON.
func Digest(effects ...any) string {
	encoded, err := json.Marshal(effects)
	if err != nil {
		panic(err) // steps and checks are plain data
	}
	const length = 32 // 128 bits: short enough to paste, too long to forge
	return Hash(encoded)[:length]
}
