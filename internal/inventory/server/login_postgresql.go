package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // the server chooses it
	"encoding/binary"
	"fmt"
	"net"

	"prereq/internal/need"
)

func postgreSQLLogin(_ context.Context, connection net.Conn, account need.Account) Login {
	const accepted, hashed, scramStarts, scramGoesOn, scramEnds = 0, 5, 10, 11, 12
	send := func(kind, body string) { // it may fail unnoticed, since the next read does too
		_, _ = connection.Write(append(binary.BigEndian.AppendUint32([]byte(kind), uint32(len(body)+4)), body...))
	}
	exchange := newSCRAM("", account.Password.Reveal())
	send("", "\x00\x03\x00\x00user\x00"+account.User+"\x00database\x00"+cmp.Or(account.Database, "postgres")+"\x00\x00")
	for {
		head := readExactly(connection, 5)
		if head == nil {
			return Untried
		}
		body := readExactly(connection, int(binary.BigEndian.Uint32(head[1:]))-4)
		if head[0] != 'R' || len(body) < 4 {
			return postgreSQLOutcome(head[0], body)
		}
		switch binary.BigEndian.Uint32(body) {
		case accepted, scramEnds:
		case hashed:
			inner := fmt.Sprintf("%x", md5.Sum([]byte(account.Password.Reveal()+account.User))) //nolint:gosec // as above
			send("p", fmt.Sprintf("md5%x\x00", md5.Sum(append([]byte(inner), body[4:]...))))    //nolint:gosec // as above
		case scramStarts:
			send("p", string(binary.BigEndian.AppendUint32([]byte(scramMechanism+"\x00"), uint32(len(exchange.first()))))+exchange.first())
		case scramGoesOn:
			send("p", exchange.answer(string(body[4:])))
		default:
			return Untried // the password is not sent in the clear where the protocol has another way
		}
	}
}

// postgreSQLOutcome reads the first message after the authentication.
func postgreSQLOutcome(kind byte, body []byte) Login {
	const parameterStatus, errorResponse = 'S', 'E'
	hasCode := func(code string) bool { return kind == errorResponse && bytes.Contains(body, []byte("\x00C"+code)) }
	switch {
	case kind == parameterStatus:
		return Taken
	case hasCode("3D000"):
		return NoDatabase
	case hasCode("28") && !bytes.Contains(body, []byte("no encryption")): // a wish for TLS says nothing of the login
		return Refused
	}
	return Untried
}
