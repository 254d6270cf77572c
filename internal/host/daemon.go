package host

import (
	"context"
	"net/netip"
	"os"
	"time"
)

// Daemon is a program that goes on after prereq has ended, with all that it starts.
type Daemon struct {
	PID int `json:"pid"`
	// Birth tells it from a later process with the same number.
	Birth string `json:"birth"`
}

// User is who a program runs as.
type User struct{ UID, GID int }

// Runs reports whether the first process is still there.
func (d Daemon) Runs() bool { return d.PID > 1 && d.Birth != "" && birth(d.PID) == d.Birth }

// Stop asks the daemon to end, and then kills what is left of it, also where its first process is gone.
func (d Daemon) Stop(ctx context.Context, signal Signal, patience time.Duration) {
	if d.PID <= 1 || !d.Runs() && birth(d.PID) != "" {
		return // the number is another's now
	}
	leader := &os.Process{Pid: d.PID}
	// They are listed first, since one whose parent has ended can no longer be told from a stranger.
	var members []Daemon
	if d.Runs() {
		for _, pid := range family(d.PID) {
			members = append(members, Daemon{pid, birth(pid)})
		}
		signal.send(leader)
	}
	for end := time.Now().Add(patience); d.Runs() && time.Now().Before(end) && ctx.Err() == nil; {
		time.Sleep(10 * time.Millisecond)
	}
	if sameBoot(d.Birth) {
		killGroup(leader)
	}
	for _, member := range members {
		if process, err := os.FindProcess(member.PID); err == nil && member.Runs() {
			_ = process.Kill() // it may just have ended
		}
	}
}

// Signal is how a daemon is asked to end.
type Signal string

// Interrupt is as by Ctrl-C. Any other value terminates.
const Interrupt Signal = "interrupt"

func (s Signal) send(leader *os.Process) {
	if s == Interrupt {
		interruptGroup(leader)
	} else {
		terminateGroup(leader)
	}
}

// Listeners returns the TCP addresses at which the daemon's processes listen.
func (d Daemon) Listeners(ctx context.Context) []netip.AddrPort { return listeners(ctx, d.PID) }
