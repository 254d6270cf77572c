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
	// Namespace is what an account of another server has in place of a database, if anything.
	Namespace Namespace `toml:"namespace"`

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
	// Private is the zero value for a server that prereq cannot run itself.
	Private Private `toml:"private"`
}

// Namespace is what a server keeps one project's data in.
type Namespace string

// The namespaces.
const (
	VirtualHost Namespace = "virtual_host"
	Bucket      Namespace = "bucket"
)

// Private is how to run a server from conda-forge for one checkout. In its commands and variables, {data} stands for the data folder,
// {port} for the port, and {input} for a file that only the server may read.
type Private struct {
	// Packages all get the release line. Extensions maps a word of an image's or a dependency's name to what it calls for.
	Packages   []string             `toml:"packages"`
	Extensions map[string]Extension `toml:"extensions"`
	Megabytes  int                  `toml:"megabytes"`
	// Lines are the release lines that conda-forge has, oldest first, and Line the one to take where the project names none.
	Lines []string `toml:"lines"`
	Line  string   `toml:"line"`
	// Clients are the programs that join the project's environment, with Variables.
	Clients   []string          `toml:"clients"`
	Variables map[string]string `toml:"variables"`
	// Create fills an empty data folder. CreateInput is its {input}, with {password} for the administrator's.
	Create      []string `toml:"create"`
	CreateInput string   `toml:"create_input"`
	Run         []string `toml:"run"`
	// Ready is what it prints once it takes logins.
	Ready string `toml:"ready"`
	// StopBy is "interrupt" for a server that would wait for its clients after SIGTERM.
	StopBy string `toml:"stop_by"`
	// Lock is the file in the data folder that starts with the number of its process.
	Lock string `toml:"lock"`
}

// Extension is a server's extension, by its own name and its package's.
type Extension struct {
	Name    string `toml:"name"`
	Package string `toml:"package"`
}

// LineFor returns the newest line that an image's tag, such as 16-alpine or pg16, stands for. It is the usual one for any other tag.
func (p Private) LineFor(tag string) string {
	numbers, _, _ := strings.Cut(tag[strings.LastIndex("pg"+tag, "pg"):], "-")
	for _, line := range slices.Backward(p.Lines) {
		if strings.HasPrefix(numbers+".", line+".") || strings.HasPrefix(line, numbers+".") {
			return line
		}
	}
	return p.Line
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
	// User and Database are the variables by which the image creates those, and Health is a command that passes once it is ready.
	User     string `toml:"user"`
	Database string `toml:"database"`
	Health   string `toml:"health"`
	// Logins are the ways in which the projects' images are told of an account, the likeliest first.
	Logins []Login `toml:"logins"`
}

// Login names the variables that hold an account.
type Login struct {
	User        string `toml:"user"`
	DefaultUser string `toml:"default_user"`
	Password    string `toml:"password"`
	Database    string `toml:"database"`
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
