package servers

import (
	"encoding/hex"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/scan/project"
)

// A repository's file can name any variable of the user's, in any place. So a value from the environment is sealed,
// unless it plainly describes a server. A sealed text holds a hole, which no host or name may have: only a password opens it.

const sealMark = hole + "\x01"

var (
	sealedText = document.Regex(sealMark + "([0-9a-f]*)\x01")
	// urlOption and textOption match one key=value of a URL or of libpq's string, and of .NET's.
	urlOption  = document.Regex(`([\w.]+)=('[^']*'|[^&; ]+)`)
	textOption = document.Regex(`([A-Za-z][A-Za-z ]*?) *= *("[^"]*"|'[^']*'|[^;]+)`)
	publicKeys = project.Words(`host server datasource filename socket unix_socket port user username userid uid database dbname databasename initialcatalog`)
)

func seal(text string) string {
	if text == "" || strings.Contains(text, sealMark) {
		return text
	}
	return sealMark + hex.EncodeToString([]byte(text)) + "\x01"
}

func unseal(text string) string {
	return sealedText().ReplaceAllStringFunc(text, func(sealed string) string {
		opened, _ := hex.DecodeString(sealed[len(sealMark) : len(sealed)-1])
		return string(opened)
	})
}

// screen returns a variable of the user's environment, with all that may be secret sealed.
func screen(name, value string) string {
	f, before := split(words(name))
	isAboutServer := serverNamed(before) != "" || slices.ContainsFunc(withPairs(words(name)), databaseWords.Has) || slices.Contains(before, "connection")
	start := urlStart().FindStringSubmatch(value)
	switch {
	case f == passwordField:
	case start != nil && (isAboutServer || serverNamed(start[1:2]) != "" || known().byScheme[strings.ToLower(start[1])] != ""):
		user, host, _, _ := splitURL(value[len(start[0]):])
		if host == unreadableHost {
			return start[0] + host
		}
		if _, password, _ := strings.Cut(user, ":"); password != "" {
			value = strings.Replace(value, ":"+password+"@", ":"+seal(password)+"@", 1)
		}
		return sealOptions(value, urlOption)
	case isAboutServer && strings.Contains(value, ";") && strings.Contains(value, "="):
		return sealOptions(value, textOption)
	case isAboutServer && strings.Contains(value, "="):
		return sealOptions(value, urlOption)
	case isAboutServer && f != otherField && !strings.Contains(value, "@"), name == "USER", f == portField && parsePort(value) != 0:
		return value
	case offValues.Has(strings.ToLower(value)), known().byWord[value] != "", embeddedNames.Has(value):
		return value
	}
	return seal(value)
}

func sealOptions(text string, option document.Pattern) string {
	return option().ReplaceAllStringFunc(text, func(pair string) string {
		parts := option().FindStringSubmatch(pair)
		if publicKeys.Has(strings.ToLower(strings.ReplaceAll(parts[1], " ", ""))) {
			return pair
		}
		return parts[1] + "=" + seal(strings.Trim(parts[2], `"'`))
	})
}

// mayShow reports whether a text can stand as a role's, a database's or a socket's name. A whole URL may hold a token.
func mayShow(name string) bool {
	return !strings.Contains(name, hole) && !strings.Contains(name, "://")
}
