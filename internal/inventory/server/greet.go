package server

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

const (
	// greetingTime bounds a greeting from its connection to its last byte.
	greetingTime = time.Second
	longestReply = 4 << 10
)

// reply is what came of a greeting. Of several, the greatest counts.
type reply int

const (
	refused reply = iota
	silent
	foreign
	// accepted is all that can be said of a port that expects TLS.
	accepted
	answered
)

// endpoint is a loopback address or a Unix socket.
type endpoint struct{ network, address string }

// endpoints returns where a local address may be listened on. It has none for any other.
func (m Machine) endpoints(s need.ServerNeed) []endpoint {
	if s.Socket != "" {
		return []endpoint{{"unix", s.Socket}}
	}
	all := loopbackEndpoints(s.Address)
	// With no host in its settings, a client takes the system's socket.
	if socket, ok := m.SystemSocket(s); ok && s.Origin.Key == "" && s.Port == s.Entry().Port {
		all = append(all, endpoint{"unix", socket})
	}
	return all
}

func loopbackEndpoints(address need.Address) (all []endpoint) {
	for _, ip := range address.Loopback() {
		all = append(all, endpoint{"tcp", netip.AddrPortFrom(ip, uint16(address.Port)).String()})
	}
	return all
}

// SystemSocket returns the socket by which the system's own package of a server is reached, if it is there.
func (m Machine) SystemSocket(s need.ServerNeed) (string, bool) {
	for _, pattern := range s.Entry().Sockets {
		path := m.Platform.System(strings.ReplaceAll(pattern, "{port}", strconv.Itoa(s.Port)))
		if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeSocket != 0 {
			return path, true
		}
	}
	return "", false
}

// greet tries a server's endpoints side by side.
func (m Machine) greet(ctx context.Context, s need.ServerNeed) reply {
	ctx, cancel := context.WithTimeout(ctx, greetingTime)
	defer cancel()
	var (
		best     reply
		guard    sync.Mutex
		greeting sync.WaitGroup
	)
	for _, to := range m.endpoints(s) {
		greeting.Go(func() {
			got := to.greet(ctx, s.Entry().Greeting, s.Encrypted)
			guard.Lock()
			defer guard.Unlock()
			if best = max(best, got); best == answered {
				cancel()
			}
		})
	}
	greeting.Wait()
	return best
}

func (to endpoint) greet(ctx context.Context, greeting catalog.Greeting, encrypted bool) reply {
	connection, err := new(net.Dialer).DialContext(ctx, to.network, to.address)
	if err != nil {
		// Not silent: Windows takes longer than the deadline to refuse a connection.
		return refused
	}
	defer connection.Close()
	if encrypted {
		return accepted
	}
	defer context.AfterFunc(ctx, func() { _ = connection.SetDeadline(time.Now()) })()
	_, _ = connection.Write(greeting.Bytes()) // a program that has hung up may have spoken first
	return listen(connection, regexp.MustCompile("(?s)"+greeting.Expect))
}

// listen reads until the reply is the expected one, or can no longer become it.
func listen(connection net.Conn, expected *regexp.Regexp) reply {
	var received []rune
	buffer := make([]byte, longestReply)
	for len(received) < longestReply {
		count, err := connection.Read(buffer)
		for _, b := range buffer[:count] {
			received = append(received, rune(b))
		}
		switch {
		case expected.MatchString(string(received)):
			return answered
		case errors.Is(err, os.ErrDeadlineExceeded) && len(received) == 0:
			return silent
		case err != nil:
			return foreign
		}
	}
	return foreign
}
