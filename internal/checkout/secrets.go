package checkout

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/plain"
)

var (
	// assigned splits a line of an env file into what comes before its value, its name, its value and the rest.
	assigned    = document.Regex(`\A((?:\x{feff})?(?:export[ \t]+)?([A-Za-z_]\w{0,99})[ \t]*=[ \t]?)("[^"\n]*"|'[^'\n]*'|[^\s#"'][^\s]*|)((?:[ \t]+#.*|#.*|[ \t]*)\r?\n?)\z`)
	placeholder = document.Regex(`(?i)\A(?:|secret|x+|\.+|<.*>)\z|change|replace|your|todo|placeholder|generate|insert|example|random|fill.?(?:me|in)|here\z`)
	secretWord  = document.Regex(`(?:\A|_)(?:SECRET|KEY|TOKEN|SALT)(?:_|\z)`)
	ownSecret   = document.Regex(`(?:\A|_)(?:SECRET|SALT)(?:_KEY(?:_BASE)?)?\z|(?:APP|ENCRYPTION|SIGNING|JWT|SESSION)_KEY\z`)
	// ownWords name no other service.
	ownWords = strings.Fields(`APP DJANGO FLASK PAYLOAD NEXTAUTH BETTER AUTH JWT SESSION COOKIE CSRF ENCRYPTION SIGNING ACCESS REFRESH TOKEN
		SECRET KEY BASE SALT HASH PASSWORD RESET FORGOT CONFIRM EMAIL VERIFICATION SECURITY ADMIN SERVER`)
)

// filledIn returns a sample of an env file with random values for the application's own secrets, and with the addresses of private servers.
// left names the keys of other services that are still to be set.
func filledIn(sample string, addresses map[string]string) (settings string, left []string) {
	var filled strings.Builder
	for line := range strings.Lines(sample) {
		parts := assigned().FindStringSubmatch(line)
		if parts == nil {
			filled.WriteString(line)
			continue
		}
		name, value := parts[2], parts[3]
		isOwn := ownSecret().MatchString(name) && !slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return !slices.Contains(ownWords, word) })
		switch isUnset := placeholder().MatchString(strings.Trim(value, `"'`)) && !strings.Contains(value, "$"); {
		case addresses[name] != "":
			value = plain.Word(addresses[name])
		case isUnset && isOwn:
			value = randomSecret(name)
		case isUnset && secretWord().MatchString(name):
			left = append(left, name)
		}
		// Some readers, such as django-environ and Docker, take a comment after a value for a part of it.
		start, rest := parts[1], parts[4]
		if parts[3] == "" && value != "" {
			start = strings.TrimRight(start, " \t")
		}
		if comment := strings.TrimSpace(rest); comment != "" && (rest[0] != '#' || value != parts[3]) {
			rest = rest[len(strings.TrimRight(rest, "\r\n")):]
			assignment := strings.TrimPrefix(start, "\ufeff") // the mark stays first in the file
			start = strings.TrimSuffix(start, assignment) + comment + cmp.Or(rest, "\n") + assignment
		}
		filled.WriteString(start + value + rest)
	}
	return filled.String(), left
}

func randomSecret(name string) string {
	secret := make([]byte, 32)
	if name == "APP_KEY" {
		secret = secret[:16] // Laravel takes the 32 characters themselves for the key
	}
	_, _ = rand.Read(secret)
	return hex.EncodeToString(secret)
}

// UseAddresses gives the values that lead to the checkout's private servers, for the settings files that are yet to be made.
func (c *Checkout) UseAddresses(values map[string]string) { c.addresses = values }
