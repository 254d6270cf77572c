package host

import (
	"context"
	"errors"
	"net/netip"
)

// Spawn is not to be had here: a job object ends with the process that made it.
func Spawn(Command, *User, string) (Daemon, <-chan Exit, error) {
	return Daemon{}, nil, errors.New("on Windows prereq cannot leave a program running")
}

func birth(int) string { return "" }

func sameBoot(string) bool { return false }

func listeners(context.Context, int) []netip.AddrPort { return nil }

func family(int) []int { return nil }
