package server

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"net"

	"prereq/internal/need"
)

// rabbitMQLogin opens a connection of AMQP 0-9-1 to the virtual host.
func rabbitMQLogin(_ context.Context, connection net.Conn, account need.Account) Login {
	const start, startOK, tune, tuneOK, open, openOK, closed = 10, 11, 30, 31, 40, 41, 50
	const connectionClass, frameEnd, longestShort = "\x00\x0a\x00", "\xce", 255
	short := func(text string) string { return string([]byte{byte(len(text))}) + text }
	long := func(text string) string { return string(binary.BigEndian.AppendUint32(nil, uint32(len(text)))) + text }
	send := func(method byte, arguments string) { // it may fail unnoticed, since the next read does too
		_, _ = io.WriteString(connection, "\x01\x00\x00"+long(connectionClass+string([]byte{method})+arguments)+frameEnd)
	}
	user, password, virtualHost := account.User, account.Password.Reveal(), cmp.Or(account.Database, "/")
	if user == "" {
		user, password = "guest", "guest"
	}
	_, _ = io.WriteString(connection, "AMQP\x00\x00\x09\x01")
	for len(virtualHost) <= longestShort {
		head := readExactly(connection, 7)
		if head == nil {
			break
		}
		body := readExactly(connection, int(binary.BigEndian.Uint32(head[3:]))+len(frameEnd))
		if len(body) < 5 {
			break
		}
		switch body[3] {
		case start:
			// Without this capability the server only hangs up on a wrong password.
			properties := short("capabilities") + "F" + long(short("authentication_failure_close")+"t\x01")
			send(startOK, long(properties)+short("PLAIN")+long("\x00"+user+"\x00"+password)+short("en_US"))
		case tune:
			send(tuneOK, string(body[4:len(body)-1]))
			send(open, short(virtualHost)+"\x00\x00")
		case openOK:
			send(closed, "\x00\xc8\x00\x00\x00\x00\x00")
			return Taken
		case closed:
			return Refused
		}
	}
	return Untried
}
