package catalog

import (
	"embed"
	"maps"
	"slices"
	"strconv"
	"strings"
)

//go:embed data/servers.toml
var serverFiles embed.FS

var servers = newEntries(serverFiles, "data/servers.toml", func(s *Server, id string) { s.ID = id })

// Server is a database or the like that a project needs running.
type Server struct {
	ID      string `toml:"-"`
	Name    string `toml:"name"`
	Purpose string `toml:"purpose"`
	Home    string `toml:"home"`
	// Aliases are the other names that it and the servers that speak its protocol go by, in lower case.
	Aliases []string `toml:"aliases"`
	// Port is the TCP port that it listens on by default.
	Port int `toml:"port"`
	// Relational servers stand in for each other: a project's settings choose one, or an embedded database.
	Relational bool `toml:"relational"`

	// Words name it in a setting's key or as an adapter, besides its id and aliases.
	Words []string `toml:"words"`
	// Schemes start its URLs, and SecureSchemes those that speak TLS from the first byte.
	Schemes       []string `toml:"schemes"`
	SecureSchemes []string `toml:"secure_schemes"`
	// Images are the last parts of its images' names, besides its id and aliases.
	Images []string `toml:"images"`
	// Drivers are the dependencies that talk to it, in lower case. NeededBy are those that do not work without it.
	Drivers  []string `toml:"drivers"`
	NeededBy []string `toml:"needed_by"`

	Greeting Greeting `toml:"greeting"`
	// Sockets are where the systems' packages listen, with {port} for the port.
	Sockets []string `toml:"sockets"`
	// Programs are the names of its daemon, or glob patterns of its paths.
	Programs []string `toml:"programs"`

	Packages Packages `toml:"packages"`
	// Services names the service that each manager's packages bring. OtherServices are those of other builds.
	Services      map[Manager]string `toml:"services"`
	OtherServices []string           `toml:"other_services"`
	// FirstRun is a shell command for root that creates the data folder, where a package leaves that undone. It keeps one that is there.
	FirstRun map[Manager]string `toml:"first_run"`
	// Confine is a shell command for root that keeps a package, which is about to be installed, on loopback. It changes no file that is there.
	Confine map[Manager]string `toml:"confine"`
	// OpenUnder lists the managers whose package listens on every address.
	OpenUnder []Manager `toml:"open_under"`
	// NixOS is the line of a NixOS configuration that runs it.
	NixOS     string    `toml:"nixos"`
	Container Container `toml:"container"`
}

// Greeting tells a server from any other program.
type Greeting struct {
	// Send holds Go's escapes. It is empty for a server that speaks first.
	Send string `toml:"send"`
	// Expect is a pattern for all that has been received. In it, one character stands for one byte.
	Expect string `toml:"expect"`
}

// Container is how to run a server for development where the system has no package.
type Container struct {
	Image string `toml:"image"`
	// Env holds NAME=value entries, or a NAME alone for a value that the user has to choose.
	Env  []string `toml:"env"`
	Args []string `toml:"args"`
}

// FindServer looks a server up by id or alias, without the "server:" prefix.
func FindServer(name string) (Server, bool) {
	name = strings.ToLower(name)
	if server, ok := servers.byID(name); ok {
		return server, true
	}
	return servers.first(name, func(s Server) bool { return slices.Contains(s.Aliases, name) })
}

// Servers returns every server.
func Servers() []Server { return servers.all() }

// ServiceNames returns the names that its service may have, those of a manager's own packages first.
func (s Server) ServiceNames(manager Manager) []string {
	if own := s.Services[manager.Source()]; own != "" {
		return append([]string{own}, s.OtherServices...)
	}
	return s.OtherServices
}

// AllServiceNames returns the names that its service has on any system.
func (s Server) AllServiceNames() []string {
	return slices.Concat(slices.Sorted(maps.Values(s.Services)), s.OtherServices)
}

// Bytes returns what the greeting sends.
func (g Greeting) Bytes() []byte { return []byte(must(strconv.Unquote(`"` + g.Send + `"`))) }

// FirstRunFor returns the command that a manager's packages need before their first start, or "".
func (s Server) FirstRunFor(manager Manager) string { return s.FirstRun[manager.Source()] }

// ToChoose returns the variables whose values the user has to choose.
func (c Container) ToChoose() []string {
	return slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool { return strings.Contains(entry, "=") })
}
