package servers

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// connection is what one URL, or one group of keys with a common start, says of a server.
type connection struct {
	// server is an id, embedded, or "" for "the database" where nothing says which.
	server string
	// address has an origin when the settings give a host, a port or a socket.
	address need.Address
	account need.Account
	// mention is the setting that says most about it.
	mention need.SettingPlace
	rank    rank
	// owner is the project whose settings these are, or the root.
	owner *project.Folder
	// chosen is true where the settings pick the server among others, as an adapter or a URL's scheme does.
	chosen                        bool
	conditional, optional, inCode bool
	// secondary marks a replica, or a connection for migrations.
	secondary bool
}

// field is what a key's last word says that it holds.
type field int

const (
	otherField field = iota
	adapterField
	hostField
	portField
	userField
	passwordField
	databaseField
)

var (
	fieldWords = map[field]project.Set{
		adapterField: project.Words(`adapter engine driver dialect connection type client provider backend vendor store kind transport`),
		hostField: project.Words(`host hosts hostname server servers address addr addresses nodes brokers endpoint url urls uri uris dsn
			location socket`),
		portField:     project.Words(`port`),
		userField:     project.Words(`user username uid`),
		passwordField: project.Words(`password pass passwd pwd`),
		databaseField: project.Words(`database db name`),
	}
	secondaryWords = project.Words(`shadow direct replica readonly read migration migrations sentinel cluster root admin exporter`)
	switchWords    = project.Words(`enable enabled use`)
	offValues      = project.Words(`false no off 0`)
)

// split returns a path's field, and the words before it.
func split(path []string) (field, []string) {
	last := len(path) - 1
	if choosesDatabase(path) {
		return adapterField, []string{"database"}
	}
	for f, names := range fieldWords {
		if last >= 0 && names.Has(path[last]) {
			// "db-name" and "database" are one field of one group.
			if path[last] == "name" && last > 1 && databaseWords.Has(path[last-1]) {
				last--
			}
			return f, path[:last]
		}
	}
	return otherField, path
}

// connections reads one source's settings. It also returns the servers that they switch off.
func connections(settings []setting) (found []connection, off []string) {
	var prefixes []string
	groups := map[string]*connection{}
	for _, s := range settings {
		if slices.ContainsFunc(s.path, otherEnvironments.Has) || isUnset(s) {
			continue
		}
		if id := switchedOff(s); id != "" {
			off = append(off, id)
		}
		if c, ok := parseConnection(s); ok {
			found = append(found, c)
			continue
		}
		f, before := split(s.path)
		if f == otherField {
			continue
		}
		prefix := strings.Join(before, " ")
		if s.conditional {
			prefix += " if"
		}
		if groups[prefix] == nil {
			groups[prefix], prefixes = &connection{server: serverNamed(before), conditional: s.conditional}, append(prefixes, prefix)
		}
		if other, differs := groups[prefix].set(f, s); differs {
			found = append(found, other)
		}
	}
	for _, prefix := range prefixes {
		if c, ok := groups[prefix].finish(strings.Fields(prefix)); ok {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b connection) int { return cmp.Compare(a.mention.Line, b.mention.Line) })
	return found, off
}

// isUnset is false for an empty DATABASE_URL, which still says that there is a database.
func isUnset(s setting) bool {
	isEmpty := slices.Contains([]string{"", "null"}, s.value) || isFalseAddress(s)
	return isEmpty && !slices.Equal(s.path, []string{"database", "url"})
}

// isFalseAddress is true of getenv("MONGO_URL", False), which switches a server off.
func isFalseAddress(s setting) bool {
	f, _ := split(s.path)
	return f == hostField && strings.EqualFold(s.value, "false")
}

// choosesDatabase is true of the keys in DB=postgres and APP_DATABASE=sqlite, and not of those in POSTGRES_DB=shop and DB_DATABASE=shop.
func choosesDatabase(path []string) bool {
	if len(path) == 0 || len(path) > 2 {
		return false
	}
	last, first := path[len(path)-1], path[0]
	isQualified := len(path) == 2 && cmp.Or(databaseWords.Has(first), known().byWord[first] != "")
	isBare := !isQualified && slices.Contains([]string{"db", "database"}, last)
	return isBare || slices.Equal(path, []string{"database", "default"})
}

// switchedOff returns the server of a setting such as USE_REDIS=false or kafka.enabled=false.
func switchedOff(s setting) string {
	rest := slices.DeleteFunc(slices.Clone(s.path), switchWords.Has)
	if len(rest) == len(s.path) || len(rest) == 0 || !offValues.Has(strings.ToLower(s.value)) {
		return ""
	}
	return serverNamed(rest[len(rest)-1:])
}

// set takes in one key of a group. Where branches of a program choose different servers, it returns the earlier choice.
func (c *connection) set(f field, s setting) (earlier connection, differs bool) {
	isKnown := mayShow(s.value)
	switch {
	case f == adapterField:
		id := serverNamed(words(s.value))
		// A key that names the server describes it, and another setting may choose it.
		onlyDescribes := !isDatabase(id) && serverNamed(s.path) == id
		if id == "" || id == "minio" || onlyDescribes {
			break
		}
		if differs = c.chosen && c.server != id && c.conditional; differs {
			earlier, *c = *c, connection{conditional: true}
		}
		c.server, c.chosen, c.mention, c.optional = id, true, s.mention, s.optional
	case f == hostField:
		if s.value != "" && setHost(&c.address, s.value) {
			c.address.Origin, c.account.ByTCP = s.origin, c.address.Socket == ""
		}
		c.mention, c.optional = cmp.Or(c.mention, s.mention), c.optional || s.optional
	case f == portField && parsePort(s.value) != 0:
		c.address.Port, c.address.Origin, c.mention = parsePort(s.value), s.origin, cmp.Or(c.mention, s.mention)
	case f == userField && isKnown:
		c.account.User, c.account.Origin, c.mention = s.value, s.origin, cmp.Or(c.mention, s.mention)
	case f == passwordField && !strings.Contains(unseal(s.value), hole):
		c.account.Password, c.account.PasswordOrigin = need.NewSecret(unseal(s.value)), s.origin
	case f == databaseField && isKnown:
		c.account.Database, c.account.Origin, c.mention = s.value, cmp.Or(c.account.Origin, s.origin), cmp.Or(c.mention, s.mention)
	}
	return earlier, differs
}

// finish reports whether a group is about a server.
func (c connection) finish(prefix []string) (connection, bool) {
	isAboutDatabase := slices.ContainsFunc(withPairs(prefix), databaseWords.Has)
	c.secondary = slices.ContainsFunc(prefix, secondaryWords.Has)
	// Many programs use port 9000.
	if byPort := known().byPort[c.address.Port]; c.server == "" && byPort != "minio" {
		c.server = byPort
	}
	switch {
	case c.mention.Key == "":
		return c, false
	case c.server == "":
		return c, isAboutDatabase
	case isDatabase(c.server):
		return c, c.server != embedded || c.chosen
	case c.server == "minio": // any other S3 is somebody's cloud
		return c, c.address.IsLocal() || c.address.Host == c.server
	}
	return c, c.chosen || c.address.Origin.Key != ""
}
