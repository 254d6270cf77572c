package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/md5" //nolint:gosec // the server chooses it
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"prereq/internal/document"
	"prereq/internal/need"
)

// refusal is PostgreSQL's code for a wrong login, or for a database that is not there.
var refusal = document.Regex(`\x00C(?:28...|3D000)\x00`)

// RefusesLogin reports whether a PostgreSQL on loopback turns the project's account away. It is false where that cannot be told.
func RefusesLogin(ctx context.Context, s need.ServerNeed) bool {
	if s.Entry().ID != "postgresql" || s.Account.User == "" || s.Socket != "" {
		return false
	}
	for _, address := range s.Loopback() {
		if connection, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.String(), strconv.Itoa(s.Port))); err == nil {
			defer connection.Close()
			_ = connection.SetDeadline(time.Now().Add(2 * time.Second))
			return login{connection, s.Account, rand.Text()}.isRefused()
		}
	}
	return false
}

type login struct {
	io.ReadWriter
	need.Account
	nonce string
}

// send may fail unnoticed, since the next read does too.
func (l login) send(kind, body string) {
	_, _ = l.Write(append(binary.BigEndian.AppendUint32([]byte(kind), uint32(len(body)+4)), body...))
}

func (l login) receive() (kind byte, body []byte) {
	const largest = 8 << 10
	var head [5]byte
	if _, err := io.ReadFull(l, head[:]); err != nil {
		return 0, nil
	}
	body = make([]byte, min(max(binary.BigEndian.Uint32(head[1:]), 4)-4, largest))
	if _, err := io.ReadFull(l, body); err != nil {
		return 0, nil
	}
	return head[0], body
}

func (l login) isRefused() bool {
	const accepted, hashed, scram, scramGoesOn, scramEnds = 0, 5, 10, 11, 12
	l.send("", "\x00\x03\x00\x00user\x00"+l.User+"\x00database\x00"+cmp.Or(l.Database, "postgres")+"\x00\x00")
	for {
		kind, body := l.receive()
		if kind != 'R' || len(body) < 4 {
			// A server may want TLS of the project, which says nothing of its login.
			return kind == 'E' && refusal().Match(body) && !bytes.Contains(body, []byte("no encryption"))
		}
		switch binary.BigEndian.Uint32(body) {
		case accepted, scramEnds:
		case hashed:
			inner := fmt.Sprintf("%x", md5.Sum([]byte(l.Password.Reveal()+l.User)))            //nolint:gosec // as above
			l.send("p", fmt.Sprintf("md5%x\x00", md5.Sum(append([]byte(inner), body[4:]...)))) //nolint:gosec // as above
		case scram:
			first := "n,,n=,r=" + l.nonce
			l.send("p", string(binary.BigEndian.AppendUint32([]byte("SCRAM-SHA-256\x00"), uint32(len(first))))+first)
		case scramGoesOn:
			l.send("p", l.proof(string(body[4:])))
		default:
			return false // the password is never sent in the clear
		}
	}
}

// proof answers SCRAM's challenge, as RFC 5802 has it.
func (l login) proof(challenge string) string {
	const mostRounds = 1 << 20
	fields := map[string]string{}
	for field := range strings.SplitSeq(challenge, ",") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	salt, _ := base64.StdEncoding.DecodeString(fields["s"])
	rounds, _ := strconv.Atoi(fields["i"])
	salted, _ := pbkdf2.Key(sha256.New, l.Password.Reveal(), salt, min(rounds, mostRounds), sha256.Size)
	sign := func(key []byte, text string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	key, answer := sign(salted, "Client Key"), "c=biws,r="+fields["r"]
	stored := sha256.Sum256(key)
	subtle.XORBytes(key, key, sign(stored[:], "n=,r="+l.nonce+","+challenge+","+answer))
	return answer + ",p=" + base64.StdEncoding.EncodeToString(key)
}
