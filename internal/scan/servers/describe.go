package servers

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

const mostEvidence = 4

// describe gives a server its address, its account, its Compose service and its evidence.
func (v verdict) describe(entry catalog.Server) need.ServerNeed {
	s, server := v.signs, need.NewServer(entry)
	server.Level, server.Evidence = v.level(entry.ID), s.evidence(entry.ID)
	mayBeTheDatabase := server.Level == need.Required || len(v.databases) == 0
	all := slices.DeleteFunc(slices.Clone(s.connections), func(c connection) bool {
		isThisDatabase := c.server == "" && entry.Relational && mayBeTheDatabase
		return c.server != entry.ID && !isThisDatabase
	})
	slices.SortStableFunc(all, func(a, b connection) int {
		return cmp.Or(falseFirst(a.secondary, b.secondary), falseFirst(a.conditional, b.conditional),
			falseFirst(isForContainers(a), isForContainers(b)), cmp.Compare(a.rank, b.rank))
	})
	if i := slices.IndexFunc(all, func(c connection) bool { return c.address.Origin.Key != "" }); i >= 0 {
		server.Address = complete(all[i].address, entry)
	}
	if entry.Relational {
		server.Account = accountOf(all)
	}
	server.Account.ByTCP = slices.ContainsFunc(all, func(c connection) bool { return c.account.ByTCP && c.address.Origin == server.Origin })
	if i := slices.IndexFunc(all, func(c connection) bool { return c.address.Origin == server.Origin }); !entry.Relational && i >= 0 {
		server.Account.Password, server.Account.PasswordOrigin = all[i].account.Password, all[i].account.PasswordOrigin
		if entry.Namespace == catalog.VirtualHost || all[i].account.User != "" {
			// Symfony follows a virtual host with a queue's name.
			server.Account = all[i].account
			server.Account.Database, _, _ = strings.Cut(server.Account.Database, "/")
		}
	}
	if entry.Namespace == catalog.Bucket {
		server.Account = s.storeLogin()
	}
	s.placeInCompose(&server)
	s.describePrivate(&server)
	server.Embedded = entry.Relational && slices.Equal(v.databases, []string{embedded})
	if server.Origin.Key == "" && len(s.of(entry.ID).aspire) > 0 {
		server.StartedBy, server.Compose = "Aspire", nil
	}
	return server
}

// accountOf returns the first account. Its user or its database may stand under another key of the same file, as beside a JDBC URL.
func accountOf(all []connection) need.Account {
	var account need.Account
	for _, c := range all {
		switch other := c.account; {
		case account.Origin.Key == "":
			account = other
		case c.secondary || other.Origin.File != account.Origin.File:
		case account.User == "" && c.server == "":
			account.User, account.Password, account.PasswordOrigin = other.User, other.Password, other.PasswordOrigin
		case account.Database == "" && c.chosen:
			account.Database = other.Database
		}
	}
	return account
}

// isForContainers is true of a settings file that names a container, which a project keeps beside the one for this machine.
func isForContainers(c connection) bool {
	return c.rank >= fromDevelopmentFile && c.address.Host != "" && !c.address.IsLocal() && c.address.Origin.File != ""
}

func falseFirst(a, b bool) int { return cmp.Compare(strconv.FormatBool(a), strconv.FormatBool(b)) }

// complete fills in the defaults. PostgreSQL's clients name the folder of its socket.
func complete(a need.Address, entry catalog.Server) need.Address {
	a.Host, a.Port = cmp.Or(a.Host, need.Localhost), cmp.Or(a.Port, entry.Port)
	if a.Socket != "" && entry.ID == "postgresql" && !strings.Contains(a.Socket, ".s.PGSQL.") {
		a.Socket = path.Join(a.Socket, ".s.PGSQL."+strconv.Itoa(a.Port))
	}
	return a
}

// placeInCompose names the Compose service that answers where the project looks. With no address in the settings, the service gives one.
func (s *signs) placeInCompose(server *need.ServerNeed) {
	if server.Host == "host.docker.internal" { // this machine, by the name that containers have for it
		server.InContainers = true
		return
	}
	signs := s.of(server.Entry().ID)
	// Settings that choose the server and name its database, but no host, mean the client's default.
	meansDefault := slices.ContainsFunc(s.settingsFor(server.Entry().ID), func(c connection) bool { return c.chosen && c.account.Database != "" })
	hasAddress := server.Origin.Key != "" || meansDefault
	containers := slices.Clone(signs.containers)
	slices.SortStableFunc(containers, func(a, b container) int { return falseFirst(a.onDemand, b.onDemand) })
	for _, c := range containers {
		origin := need.SettingPlace{Key: "the service " + c.Service, Place: c.at}
		switch {
		case !server.IsLocal() && slices.Contains(c.hosts, server.Host):
			server.InContainers = true
		case server.Socket == "" && server.IsLocal() && slices.Contains(c.ports, server.Port):
		case hasAddress || c.onDemand:
			continue
		case len(c.ports) > 0:
			server.Port, server.Origin = c.ports[0], origin
		case c.servesBuild && len(s.settingsFor(server.Entry().ID)) == 0:
			server.Host, server.InContainers, server.Origin = c.Service, true, origin
		default:
			continue
		}
		server.Compose = &c.ComposeService
		return
	}
}

// evidence names keys, and never a value.
func (s *signs) evidence(id string) []need.Evidence {
	signs := s.of(id)
	all := slices.Clone(signs.aspire)
	settings := s.settingsFor(id)
	slices.SortStableFunc(settings, func(a, b connection) int { return falseFirst(!a.chosen, !b.chosen) })
	for _, c := range settings {
		all = append(all, need.Evidence{Place: c.mention.Place, Why: c.mention.Key})
	}
	all = slices.Concat(all, signs.neededBy)
	for _, c := range signs.containers {
		all = append(all, need.Evidence{Place: c.at, Why: "the service " + c.Service})
	}
	kept := []need.Evidence{}
	for _, e := range slices.Concat(all, signs.inGuide, signs.drivers, signs.inCI) {
		if len(kept) < mostEvidence && !slices.ContainsFunc(kept, func(other need.Evidence) bool { return other.File == e.File }) {
			kept = append(kept, e)
		}
	}
	return kept
}
