package servers

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var (
	urlStart    = document.Regex(`(?i)^(?:jdbc:|r2dbc:(?:pool:)?)?([a-z][a-z0-9]*)(?:\+[\w+]+)?:(//)?`)
	hostAndPort = document.Regex(`^(?:tcp[:(])?(?:([\w.-]{1,253})|\[([0-9a-fA-F:]+)\]|\x00)?(?:[:,](\d{1,5}|\x00))?\)?(?:[,; ]|$)`)
	queryStart  = document.Regex(`[?;][\w.-]+=`)
	// placeholder is what a sample has where the user is to put a host.
	placeholder = document.Regex(`(?i)^(?:host|hostname|server|change_?me|x+)$|^(?:your|my)[_-]|(?:^|\.)example\.(?:com|org|net)$`)
	textPair    = document.Regex(`(?i)([a-z][a-z ]*?) *= *("[^"]*"|'[^']*'|[^;]*)`)
	wordPair    = document.Regex(`(\w+)=('[^']*'|\S*)`)
)

func parsePort(text string) int {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int(port)
}

// setHost reads a host, host:port, a socket's path or a URL. It reports whether the value is one of them.
func setHost(a *need.Address, value string) bool {
	if strings.HasPrefix(value, "/") {
		if mayShow(value) {
			a.Socket = value
		}
		return a.Socket != ""
	}
	if scheme, rest, isURL := strings.Cut(value, "://"); isURL {
		_, value, _, _ = splitURL(rest)
		a.Encrypted = scheme == "https"
	}
	if value == unreadableHost {
		a.Host = value
		return true
	}
	if value == "::1" {
		value = "[::1]"
	}
	parts := hostAndPort().FindStringSubmatch(value)
	if parts == nil || placeholder().MatchString(parts[1]) {
		return false
	}
	if a.Host = parts[1] + parts[2]; a.Host == "." {
		a.Host = need.Localhost
	}
	a.Port = cmp.Or(parsePort(parts[3]), a.Port)
	return a.Host != "" || parsePort(parts[3]) != 0
}

// splitURL takes what follows "://". A password may hold any character, so the host starts after the last "@" before the options.
func splitURL(rest string) (user, host, path, query string) {
	end := len(rest)
	afterFirst := strings.IndexByte(rest, '@') + 1
	if slash := strings.IndexByte(rest, '/'); slash >= 0 && slash < afterFirst && queryStart().MatchString(rest[slash:afterFirst]) {
		afterFirst = 0 // that "@" is in an option
	}
	if options := queryStart().FindStringIndex(rest[afterFirst:]); options != nil {
		end = afterFirst + options[0]
		query = rest[end+1:]
	}
	at := strings.LastIndexByte(rest[:end], '@')
	host, path, _ = strings.Cut(rest[at+1:end], "/")
	// With a later "@", what reads as the host may as well be a part of the password.
	if name, _, _ := strings.Cut(host, ":"); strings.Contains(query, "@") && !(need.Address{Host: name}).IsLocal() {
		return "", unreadableHost, "", ""
	}
	return rest[:max(at, 0)], host, path, query
}

// unreadableHost counts as another machine, which prereq leaves alone.
const unreadableHost = "(unreadable)"

// parseConnection reads a value that is a whole connection: a URL, or a string of key=value pairs.
func parseConnection(s setting) (connection, bool) {
	c := connection{mention: s.mention, conditional: s.conditional, optional: s.optional, secondary: slices.ContainsFunc(s.path, secondaryWords.Has)}
	isDatabaseKey := slices.ContainsFunc(withPairs(s.path), databaseWords.Has)
	start := urlStart().FindStringSubmatch(s.value)
	if start == nil {
		return c, strings.Contains(s.value, "=") && c.readPairs(s, isDatabaseKey)
	}
	scheme := strings.ToLower(start[1])
	if isDatabaseFile := scheme == "file" && isDatabaseKey; isDatabaseFile || embeddedNames.Has(scheme) {
		c.server, c.chosen = embedded, true
		return c, true
	}
	if c.server = known().byScheme[scheme]; scheme == "ecto" {
		c.server = ""
	} else if c.server == "" || start[2] == "" {
		return c, false
	}
	// REDIS_URL says where Redis would be. CACHE_URL=redis://… says that it is used.
	isGeneralKey := serverNamed(s.path) == "" && c.server != ""
	c.chosen = isDatabase(c.server) || isGeneralKey
	user, host, path, query := splitURL(s.value[len(start[0]):])
	c.account.ByTCP = setHost(&c.address, host)
	c.address.Encrypted = slices.Contains(known().byID[c.server].SecureSchemes, scheme)
	name, password, _ := strings.Cut(user, ":")
	c.setPair("user", decode(name))
	c.setPair("password", decode(unseal(password)))
	c.setPair("database", decode(path))
	for option := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		key, value, _ := strings.Cut(option, "=")
		c.setPair(key, decode(openPassword(key, value)))
	}
	c.placeAt(s.origin)
	return c, true
}

func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// readPairs reads .NET's "Server=x;Database=y" and libpq's "host=x dbname=y", whose keys tell the server where the setting's own does not.
func (c *connection) readPairs(s setting, isDatabaseKey bool) bool {
	pattern := wordPair
	if strings.Contains(s.value, ";") || strings.Contains(strings.ToLower(s.value), "source=") {
		pattern = textPair
	}
	has := map[string]string{}
	for _, pair := range pattern().FindAllStringSubmatch(s.value, -1) {
		key, value := strings.ToLower(strings.ReplaceAll(pair[1], " ", "")), strings.Trim(pair[2], `"' `)
		has[key] = strings.ToLower(value)
		c.setPair(key, openPassword(key, value))
	}
	hasAny := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return has[key] != "" })
	}
	source := has["datasource"] + has["filename"] + has["server"]
	switch named := serverNamed(s.path); {
	case strings.HasSuffix(source, ".db") || strings.Contains(source, ".sqlite") || source == ":memory:" || strings.HasPrefix(source, "(localdb)"):
		c.server = embedded
	case !hasAny("database", "dbname", "initialcatalog"), named == "" && !isDatabaseKey && !slices.Contains(s.path, "connection"):
		return false
	case named != "":
		c.server = named
	case known().byPort[c.address.Port] != "":
		c.server = known().byPort[c.address.Port]
	case hasAny("initialcatalog", "trustservercertificate", "multipleactiveresultsets") || has["userid"] == "sa" || strings.Contains(s.value, "Trusted_Connection"):
		c.server = "mssql"
	case hasAny("host", "dbname"):
		c.server = "postgresql"
	}
	c.chosen = c.server != ""
	c.placeAt(s.origin)
	return true
}

func isPasswordKey(key string) bool {
	return strings.EqualFold(key, "password") || strings.EqualFold(key, "pwd")
}

func openPassword(key, value string) string {
	if isPasswordKey(key) {
		return unseal(value)
	}
	return value
}

// setPair takes one option of a URL or of a connection string.
func (c *connection) setPair(key, value string) {
	if isPasswordKey(key) && value != "" && !strings.Contains(value, hole) {
		c.account.Password = need.NewSecret(value)
	}
	if value == "" || !mayShow(value) {
		return
	}
	switch strings.ToLower(key) {
	case "host", "server", "datasource", "socket", "unix_socket":
		c.account.ByTCP = setHost(&c.address, value) && c.address.Socket == ""
	case "port":
		c.address.Port = parsePort(value)
	case "user", "username", "userid", "uid":
		c.account.User = value
	case "database", "dbname", "databasename", "initialcatalog":
		c.account.Database = value
	}
}

// placeAt says that all the parts which a connection has stand in one setting.
func (c *connection) placeAt(origin need.SettingPlace) {
	if c.address.Host != "" || c.address.Port != 0 || c.address.Socket != "" {
		c.address.Origin = origin
	}
	if c.account.User != "" || c.account.Database != "" {
		c.account.Origin, c.account.PasswordOrigin = origin, origin
	}
}
