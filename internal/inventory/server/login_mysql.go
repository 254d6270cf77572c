package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // the server chooses it
	"crypto/sha256"
	"crypto/subtle"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"hash"
	"net"
	"slices"

	"prereq/internal/need"
)

const (
	nativePassword = "mysql_native_password"
	cachingSHA2    = "caching_sha2_password"
	nonceLength    = 20
)

// mySQLErrors holds those that speak of the login.
var mySQLErrors = map[uint16]Login{1044: Refused, 1045: Refused, 1130: Refused, 1698: Refused, 1049: NoDatabase}

// mySQLConnection numbers the packets.
type mySQLConnection struct {
	net.Conn
	sequence byte
}

// send may fail unnoticed, since the next read does too.
func (c *mySQLConnection) send(body []byte) {
	_, _ = c.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))|uint32(c.sequence+1)<<24), body...))
}

func (c *mySQLConnection) receive() []byte {
	head := readExactly(c, 4)
	if head == nil {
		return nil
	}
	c.sequence = head[3]
	return readExactly(c, int(binary.LittleEndian.Uint32(head)&0xffffff))
}

func mySQLLogin(_ context.Context, connection net.Conn, account need.Account) Login {
	const ok, more, greeting, switchMethod, failed = 0x00, 0x01, 0x0a, 0xfe, 0xff
	const fastPathHeld, wantsPassword, askForKey = 3, 4, 2
	c, password := &mySQLConnection{Conn: connection}, []byte(account.Password.Reveal())
	var nonce []byte
	for packet := c.receive(); len(packet) > 1; packet = c.receive() {
		name, rest, _ := bytes.Cut(packet[1:], []byte{0})
		switch kind := packet[0]; {
		case kind == ok:
			return Taken
		case kind == failed && len(packet) > 2:
			return mySQLErrors[binary.LittleEndian.Uint16(packet[1:])]
		case kind == greeting && len(rest) >= 43:
			nonce = slices.Concat(rest[4:12], rest[31:43])
			c.send(handshakeResponse(account, scramble(nativePassword, password, nonce)))
		case kind == switchMethod && len(rest) >= nonceLength && (string(name) == nativePassword || string(name) == cachingSHA2):
			nonce = rest[:nonceLength]
			c.send(scramble(string(name), password, nonce))
		case kind == more && packet[1] == fastPathHeld:
		case kind == more && packet[1] == wantsPassword:
			c.send([]byte{askForKey})
		case kind == more && nonce != nil:
			c.send(sealed(password, nonce, packet[1:]))
		default:
			return Untried
		}
	}
	return Untried
}

// handshakeResponse offers the older method. A server asks for another where the account has one.
func handshakeResponse(account need.Account, proof []byte) []byte {
	const longPassword, withDatabase, protocol41, secureConnection, pluginAuth = 1, 1 << 3, 1 << 9, 1 << 15, 1 << 19
	const utf8mb4 = 45
	head := make([]byte, 32)
	binary.LittleEndian.PutUint32(head, longPassword|withDatabase|protocol41|secureConnection|pluginAuth)
	head[8] = utf8mb4
	return slices.Concat(head, []byte(account.User+"\x00"), []byte{byte(len(proof))}, proof, []byte(account.Database+"\x00"+nativePassword+"\x00"))
}

func scramble(method string, password, nonce []byte) []byte {
	if len(password) == 0 {
		return nil
	}
	newHash := map[string]func() hash.Hash{nativePassword: sha1.New, cachingSHA2: sha256.New}[method]
	sum := func(parts ...[]byte) []byte {
		h := newHash()
		h.Write(slices.Concat(parts...))
		return h.Sum(nil)
	}
	once := sum(password)
	mask := sum(sum(once), nonce)
	if method == nativePassword {
		mask = sum(nonce, sum(once))
	}
	subtle.XORBytes(once, once, mask)
	return once
}

// sealed is the password under the server's public key, for an account's first login since the server started.
func sealed(password, nonce, publicKey []byte) []byte {
	block, _ := pem.Decode(publicKey)
	if block == nil {
		return nil
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
	key, isRSA := parsed.(*rsa.PublicKey)
	if !isRSA {
		return nil
	}
	masked := slices.Concat(password, []byte{0})
	for i := range masked {
		masked[i] ^= nonce[i%len(nonce)]
	}
	encrypted, _ := rsa.EncryptOAEP(sha1.New(), rand.Reader, key, masked, nil) //nolint:gosec // as above
	return encrypted
}
