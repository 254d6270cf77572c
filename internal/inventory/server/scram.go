package server

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"strconv"
	"strings"
)

const scramMechanism = "SCRAM-SHA-256"

// scram is the client's side of RFC 5802.
type scram struct{ opening, password string }

func newSCRAM(user, password string) scram {
	return scram{"n=" + strings.NewReplacer("=", "=3D", ",", "=2C").Replace(user) + ",r=" + rand.Text(), password}
}

func (s scram) first() string { return "n,," + s.opening }

func (s scram) answer(challenge string) string {
	const mostRounds = 1 << 20
	fields := map[string]string{}
	for field := range strings.SplitSeq(challenge, ",") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	salt, _ := base64.StdEncoding.DecodeString(fields["s"])
	rounds, _ := strconv.Atoi(fields["i"])
	salted, _ := pbkdf2.Key(sha256.New, s.password, salt, min(rounds, mostRounds), sha256.Size)
	sign := func(key []byte, text string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	key, answer := sign(salted, "Client Key"), "c=biws,r="+fields["r"]
	stored := sha256.Sum256(key)
	subtle.XORBytes(key, key, sign(stored[:], s.opening+","+challenge+","+answer))
	return answer + ",p=" + base64.StdEncoding.EncodeToString(key)
}
