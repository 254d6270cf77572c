package cure

import (
	"cmp"
	"slices"

	"prereq/internal/document"
	"prereq/internal/need"
)

// Login is a role without a password, or a database, that a private server gets because a log has named it. It is stored.
type Login struct {
	Server   string `json:"server"`
	User     string `json:"user,omitempty"`
	Database string `json:"database,omitempty"`
}

// refusedLogins match a server's words for an unknown role, and for an unknown database.
// MySQL cannot take any password for a user, so only a login without one is there.
var refusedLogins = map[string]document.Pattern{
	"postgresql": document.Regex(`password authentication failed for user \\?["']([\w.-]+)|database \\?"([\w.-]+)\\?" does not exist`),
	"mysql":      document.Regex(`Access denied for user '([\w.-]+)'@\S+ \(using password: NO\)|Unknown database '([\w.-]+)'`),
}

// unknownLogins is for settings that the scan could not read. It changes only the checkout's private server.
func unknownLogins(l *Loop, failure Failure) (cures []Cure) {
	for _, server := range WithLogins(l.Project.Servers, l.Memory.Active()) {
		pattern := refusedLogins[server.Entry().ID]
		if pattern == nil || !server.Private || !readsSettings(failure.Step) {
			continue
		}
		match := pattern().FindStringSubmatch(failure.Log)
		if match == nil {
			continue
		}
		login := Login{Server: server.Entry().ID, User: match[1], Database: match[2]}
		isNamed := func(account need.Account) bool { return account.User == login.User }
		if login.User == need.PrivateAdministrator || login.User != "" && (isNamed(server.Account) || slices.ContainsFunc(server.OtherAccounts, isNamed)) {
			continue
		}
		key := "the database " + login.Database
		if login.User != "" {
			key = "the role " + login.User + ", without a password"
		}
		cures = append(cures, Cure{Kind: Step, Key: key, Why: "the project asks its private " + server.Name + " for it", Servers: []string{login.Server}, Login: login, Local: true})
	}
	return cures
}

// WithLogins returns the servers with the accounts of some cures. A database goes to the account before it.
func WithLogins(servers []need.ServerNeed, cures []Cure) []need.ServerNeed {
	servers = slices.Clone(servers)
	for i, server := range servers {
		owner := server.Account
		if owner.User == "" && len(server.OtherAccounts) > 0 {
			owner = server.OtherAccounts[0]
		}
		for _, c := range cures {
			if c.Login.Server != server.Entry().ID {
				continue
			} else if c.Login.User != "" {
				owner = need.Account{User: c.Login.User, ByTCP: true}
			}
			owner.Database = cmp.Or(c.Login.Database, owner.Database)
			servers[i].OtherAccounts = append(slices.Clip(servers[i].OtherAccounts), owner)
		}
	}
	return servers
}
