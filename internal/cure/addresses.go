package cure

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/host"
	"prereq/internal/need"
)

var (
	// serverSetting has the word for the server, and the part of its address or login.
	serverSetting = document.Regex(`\A(DB|DATABASE|POSTGRES|POSTGRESQL|MYSQL|REDIS|MONGO|MONGODB)_(HOST|PORT|USER|USERNAME|PASSWORD|PASS|NAME|DB|DATABASE|URL|URI)\z`)
	holdsSettings = document.Regex(`(?i)(?:\A|/)(?:settings|config|configuration|database|db|env|knexfile|ormconfig|data-?source)(?:[/.][\w.-]*)?\.(?:py|[cm]?[jt]s|go)\z`)
	readsVariable = document.Regex(`(?:[Gg]etenv\(|environ(?:\.get\(|\[))["']([A-Z_]+)["'][)\]]|process\.env\.([A-Z_]+)[ \t]*(?:[,;)}!]|$|as )`)
)

// unsetAddresses is for settings that read a server's address from variables with no default, and fail without naming them.
func unsetAddresses(l *Loop, failure Failure) []Cure {
	if !failure.Step.Wanted || !slices.ContainsFunc(l.Project.Servers, func(s need.ServerNeed) bool { return s.Private }) || !deadEnd(failure.Log).IsZero() {
		return nil
	}
	const mostFiles = 40
	files := slices.DeleteFunc(slices.SortedStableFunc(slices.Values(l.Paths()), byDepth), func(name string) bool { return !holdsSettings().MatchString(name) })
	inFile := l.envFile(path.Join(failure.Step.Dir, ".env"))
	var names []string
	for _, file := range files[:min(len(files), mostFiles)] {
		for _, match := range readsVariable().FindAllStringSubmatch(l.text(file), document.MostMatches) {
			if name := match[1] + match[2]; l.isAddress(name) && inFile[name] == "" {
				names = append(names, name)
			}
		}
	}
	return l.settingVariables(names)
}

func (l *Loop) isAddress(name string) bool {
	return addressPart(name, l.Project.Servers, l.Platform) != ""
}

// Layer is the cure's part of the environment. An address follows its server, so that it never leads to one that has taken over the port.
func (c Cure) Layer(servers []need.ServerNeed, platform host.Platform) env.Layer {
	layer := c.Env
	if layer.Why = c.Why; len(c.Addresses) == 0 {
		return layer
	}
	layer.Set = map[string]string{}
	maps.Copy(layer.Set, c.Env.Set)
	for _, name := range c.Addresses {
		if value := addressPart(name, servers, platform); value != "" {
			layer.Set[name] = value
		}
	}
	return layer
}

// addressPart returns what a variable such as DB_HOST or REDIS_URL would hold for one of the checkout's private servers, or "".
func addressPart(name string, servers []need.ServerNeed, platform host.Platform) string {
	match := serverSetting().FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	named, isNamed := need.FindServer(strings.ToLower(match[1]))
	i := slices.IndexFunc(servers, func(s need.ServerNeed) bool {
		return s.Private && (isNamed && s.Entry().ID == named.ID || !isNamed && s.Entry().Relational)
	})
	if i < 0 {
		return ""
	}
	entry, port, account := servers[i].Entry(), strconv.Itoa(servers[i].Port), servers[i].Account
	user, password, database := account.User, account.Password.Reveal(), account.Database
	if entry.Relational {
		user = cmp.Or(user, platform.UserName())
		database = cmp.Or(database, user)
	}
	if entry.ID == "postgresql" {
		password = cmp.Or(password, "none") // a role without one takes any
	}
	address := url.URL{Scheme: entry.ID, Host: need.Localhost + ":" + port, Path: database}
	if user+password != "" {
		address.User = url.UserPassword(user, password)
	}
	return map[string]string{
		"HOST": need.Localhost, "PORT": port, "USER": user, "USERNAME": user, "PASSWORD": password, "PASS": password,
		"NAME": database, "DB": database, "DATABASE": database, "URL": address.String(), "URI": address.String(),
	}[match[2]]
}
