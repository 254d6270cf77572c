//go:build unix

package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Spawn starts a command in a session of its own, and leaves it running. user is nil for this one.
// Its output takes the place of what the log held.
func Spawn(command Command, user *User, log string) (Daemon, <-chan Exit, error) {
	if err := MakeDir(filepath.Dir(log)); err != nil {
		return Daemon{}, nil, err
	}
	output, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return Daemon{}, nil, err
	}
	defer output.Close()
	cmd := exec.Command(command.Argv[0], command.Argv[1:]...) //nolint:noctx // it is to outlive prereq
	cmd.Dir, cmd.Env, cmd.Stdin = command.Dir, append([]string{}, command.Env...), command.input()
	cmd.Stdout, cmd.Stderr = output, output
	if detach(cmd); user != nil {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(user.UID), Gid: uint32(user.GID)}
	}
	if err := cmd.Start(); err != nil {
		return Daemon{}, nil, err
	}
	daemon, ended := Daemon{PID: cmd.Process.Pid, Birth: birth(cmd.Process.Pid)}, make(chan Exit, 1)
	go func() {
		_ = cmd.Wait() // the exit code is in ProcessState
		ended <- Exit{Code: cmd.ProcessState.ExitCode()}
	}()
	return daemon, ended, nil
}

// sameBoot is false for a process from before the machine last started, whose number says nothing now.
func sameBoot(born string) bool {
	boot, _, _ := strings.Cut(born, " ")
	return strings.HasPrefix(birth(os.Getpid()), boot+" ")
}

// family returns the processes of a session, and those that they have started in sessions of their own, as Turborepo does.
func family(leader int) (pids []int) {
	children := map[int][]int{}
	for _, pid := range processIDs() {
		if session, err := unix.Getsid(pid); err == nil && session == leader {
			pids = append(pids, pid)
		} else {
			parent := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}
