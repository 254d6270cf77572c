package host

import (
	"context"
	"errors"
	"net"
	"strconv"
	"syscall"
)

// PortIsFree reports whether a program could listen at a port of loopback.
func PortIsFree(ctx context.Context, port int) bool {
	for _, address := range []string{"127.0.0.1", "::1"} {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(address, strconv.Itoa(port)))
		if err == nil {
			_ = listener.Close()
		} else if address != "::1" || errors.Is(err, syscall.EADDRINUSE) { // many a machine has no IPv6
			return false
		}
	}
	return true
}

// FreePort returns the first free port after one, so that the same machine gives the same plan. It is 0 without any.
func FreePort(ctx context.Context, after int, isReserved func(port int) bool) int {
	const lastReserved, most = 1023, 1000
	first := max(after, lastReserved) + 1
	for port := first; port < min(first+most, 1<<16); port++ {
		if !isReserved(port) && PortIsFree(ctx, port) {
			return port
		}
	}
	return 0
}
