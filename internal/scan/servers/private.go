package servers

import (
	"maps"
	"slices"
	"strings"

	"prereq/internal/need"
)

// describePrivate adds what a server of the checkout's own has to be like, and how the project can be told its address.
func (s *signs) describePrivate(server *need.ServerNeed) {
	entry := server.Entry()
	signs := s.of(entry.ID)
	var images []string
	for _, c := range signs.containers {
		images = append(images, c.Image)
	}
	images = append(images, signs.images...)
	for _, image := range slices.Backward(images) {
		if _, tag, found := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":"); found {
			server.Tag = tag
		}
	}
	for _, word := range slices.Sorted(maps.Keys(entry.Private.Extensions)) {
		if slices.ContainsFunc(slices.Concat(images, signs.extensions), func(name string) bool { return strings.Contains(name, word) }) {
			server.Extensions = append(server.Extensions, word)
		}
	}
	for _, variable := range s.fileVariables {
		if variable.origin.File != "" && variable.origin.File == server.Origin.File && !strings.Contains(variable.value, hole) {
			addVariable(server, variable)
		}
	}
	server.HasRival = slices.ContainsFunc(s.connections, func(c connection) bool {
		isUsers := c.rank <= fromOwnFile || c.rank == fromStandardVariable
		mayBeDatabase := c.server == "" || isDatabase(c.server) || c.server == entry.ID
		return isUsers && mayBeDatabase && c.address.Origin.Key != "" && c.address.Origin != server.Origin && !isAt(complete(c.address, entry), server.Address)
	})
	s.addUnnamedLogins(server)
}

func isAt(a, b need.Address) bool {
	return a.Port == b.Port && a.Socket == b.Socket && (a.Host == b.Host || a.IsLocal() && b.IsLocal())
}

// addVariable takes a URL of the server, or the host or the port that stands beside its other keys.
func addVariable(server *need.ServerNeed, variable setting) {
	add := func(format string) {
		server.Variables = append(server.Variables, need.AddressVariable{Name: variable.origin.Key, Format: need.NewSecret(format)})
	}
	if scheme, rest, isURL := strings.Cut(variable.value, "://"); isURL {
		c, _ := parseConnection(variable)
		user, host, _, _ := splitURL(rest)
		if c.server != server.Entry().ID || host == "" || !isAt(complete(c.address, server.Entry()), server.Address) {
			return
		}
		add(scheme + "://" + user + strings.Replace(rest[len(user):], host, need.HostMark+":"+need.PortMark, 1))
		if c.account.Database != server.Account.Database && server.Entry().Relational {
			server.OtherAccounts = append(server.OtherAccounts, c.account)
		}
		return
	}
	_, group := split(words(server.Origin.Key))
	switch f, before := split(variable.path); {
	case !slices.Equal(before, group):
	case f == hostField && variable.value == server.Host:
		add(need.HostMark)
	case f == hostField && variable.value == server.Where():
		add(need.HostMark + ":" + need.PortMark)
	case f == portField && parsePort(variable.value) == server.Port:
		add(need.PortMark)
	}
}
