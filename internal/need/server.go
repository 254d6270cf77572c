package need

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/catalog"
)

// NotRunning is the reason for a server that is installed, or that the project's Compose file would start, and does not answer.
const NotRunning Reason = "not_running"

// PrivateAdministrator is the account by which prereq manages a private server.
const PrivateAdministrator = "prereq_admin"

// AccountSuffix follows a server's id in the id of the plan's item for its role and database.
const AccountSuffix = ":account"

// Localhost is the host of a server that the project gives no other.
const Localhost = "localhost"

// ServerNeed is a database or the like that a project needs running. Its id is unique in a report.
type ServerNeed struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Level Level  `json:"level"`
	Address
	Compose *ComposeService `json:"compose,omitempty"`
	// StartedBy names what starts the server along with the project, at an address of its own choice.
	StartedBy string     `json:"started_by,omitempty"`
	Evidence  []Evidence `json:"evidence"`
	// Account is what the development settings log in as. No view of a scan or a check shows it.
	Account Account `json:"-"`
	// OtherAccounts are those that the settings name for tests, and those of the code or the container where the settings name none.
	OtherAccounts []Account `json:"-"`
	// Tag is that of the image which the project's Compose file or CI runs, and Extensions are keys of the catalog's private.extensions.
	Tag        string   `json:"-"`
	Extensions []string `json:"-"`
	// Variables are those of the project's env files that hold the address.
	Variables []AddressVariable `json:"-"`
	// HasRival is true when the shell or the user's own settings name a database at another address.
	HasRival bool `json:"-"`
	// Embedded is true when the project uses a database that is a file instead.
	Embedded bool `json:"-"`
	// Private is true when the address is that of the checkout's own server. Written is then the one that the settings give.
	Private bool    `json:"private,omitempty"`
	Written Address `json:"-"`
}

// AddressVariable is a variable that holds a server's host, its port or both.
type AddressVariable struct {
	Name string
	// Format is its value with HostMark and PortMark in their places.
	Format Secret
}

// The marks of a format. No line of an env file holds them.
const (
	HostMark = "\n<host>"
	PortMark = "\n<port>"
)

// At returns the variable's value for a port of this machine.
func (v AddressVariable) At(port int) string {
	return strings.NewReplacer(HostMark, Localhost, PortMark, strconv.Itoa(port)).Replace(v.Format.Reveal())
}

// ReadsFromVariable reports whether the project would follow a change of the part of its address that a mark stands for.
func (s ServerNeed) ReadsFromVariable(mark string) bool {
	return slices.ContainsFunc(s.Variables, func(v AddressVariable) bool { return strings.Contains(v.Format.Reveal(), mark) })
}

// AsWritten returns the server at the address that the settings give.
func (s ServerNeed) AsWritten() ServerNeed {
	if s.Private {
		s.Address, s.Private = s.Written, false
	}
	return s
}

// Address is where a project looks for a server.
type Address struct {
	Host string `json:"host"`
	Port int    `json:"port"`
	// Socket is the path of a Unix socket, which is used in place of the host and the port.
	Socket string `json:"socket,omitempty"`
	// InContainers is true when the host is a Compose service or host.docker.internal, which only the project's own containers reach.
	InContainers bool `json:"in_containers,omitempty"`
	// Encrypted is true when the project speaks TLS from the first byte.
	Encrypted bool `json:"-"`
	// Origin is the setting that gave the address. It is the zero value for a default.
	Origin SettingPlace `json:"-"`
}

// SettingPlace is where a setting stands. A variable of the environment has a key and no place.
type SettingPlace struct {
	Key string
	Place
}

// ComposeService is the service of the project's Compose file that runs a server.
type ComposeService struct {
	File    string `json:"file"`
	Service string `json:"service"`
	// Image is "" for a service that is built.
	Image string `json:"-"`
	// Override is the file that Compose would lay over File by itself, and EnvFile the sample of a .env that is not there yet.
	Override, EnvFile string `json:"-"`
	// NamesEnvFile is true where a service has .env as its env_file. Compose then refuses to do without it.
	NamesEnvFile bool `json:"-"`
}

// Account is the role and the database that settings name. Each may be "".
type Account struct {
	User, Database string
	Password       Secret
	// Origin is where the account is named, and PasswordOrigin where the password stands.
	Origin, PasswordOrigin SettingPlace
	// ByTCP is true when the settings name a host, so that the login is not by the system's own user.
	ByTCP bool
}

// Secret is text that prints and encodes as nothing of itself.
type Secret struct{ text *string }

// NewSecret wraps a password.
func NewSecret(text string) Secret { return Secret{&text} }

// Reveal returns the text, for the one program that has to get it.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return *s.text
}

// ServerFinding is a server with its state on this machine.
type ServerFinding struct {
	ServerNeed
	Status
}

// NewServer returns a required server at its default address.
func NewServer(server catalog.Server) ServerNeed {
	return ServerNeed{
		ID: Lookup{Server, server.ID}.String(), Name: server.Name, Level: Required,
		Address: Address{Host: Localhost, Port: server.Port}, Evidence: []Evidence{},
	}
}

// FindServer returns the catalog's entry for a name that may start with "server:".
func FindServer(name string) (catalog.Server, bool) {
	return catalog.FindServer(strings.TrimPrefix(name, prefixes[Server]))
}

// Entry is what the catalog knows of the server.
func (s ServerNeed) Entry() catalog.Server {
	server, _ := FindServer(s.ID)
	return server
}

// ServerIndex returns the position of a server in the report, or -1.
func (r Report) ServerIndex(id string) int {
	return slices.IndexFunc(r.Servers, func(s ServerNeed) bool { return s.ID == id })
}

// AsNamed returns a server as required, at the address that the project has for it or else at its default.
func (r Report) AsNamed(entry catalog.Server) ServerNeed {
	named := NewServer(entry)
	for _, s := range slices.Concat(r.Servers, r.UnlistedServers) {
		if s.ID == named.ID {
			named = s
		}
	}
	named.Level = Required
	return named
}

// Blocks reports whether the server stands between the project and its running.
func (f ServerFinding) Blocks() bool { return f.Level == Required && f.Missing() }

// Where is host:port, or the socket.
func (a Address) Where() string {
	if a.Socket != "" {
		return a.Socket
	}
	return net.JoinHostPort(a.Host, strconv.Itoa(a.Port))
}

// Loopback returns the addresses of this machine that the host stands for, which is none for any other host. It asks no resolver.
func (a Address) Loopback() []netip.Addr {
	both := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	name := strings.ToLower(a.Host)
	if name == Localhost || strings.HasSuffix(name, "."+Localhost) {
		return both
	}
	switch ip, err := netip.ParseAddr(name); {
	case err == nil && ip.IsUnspecified():
		return both
	case err == nil && ip.IsLoopback():
		return []netip.Addr{ip}
	}
	return nil
}

// IsLocal reports whether the address is a socket or loopback.
func (a Address) IsLocal() bool { return a.Socket != "" || len(a.Loopback()) > 0 }

// String is "KEY at file:line", or "KEY in the environment".
func (p SettingPlace) String() string {
	if p.File == "" {
		return p.Key + " in the environment"
	}
	return p.Key + " at " + p.Place.String()
}

// ServersToStart returns the required servers that do not answer.
func (c Checked) ServersToStart() []ServerFinding {
	return slices.DeleteFunc(slices.Clone(c.Servers), func(f ServerFinding) bool { return !f.Blocks() })
}

// ConnectsByLibpq reports whether the project reaches the server through PostgreSQL's own client library.
func (s ServerNeed) ConnectsByLibpq() bool {
	return s.Entry().ID == "postgresql" && (strings.HasSuffix(s.Origin.File, ".py") || strings.HasSuffix(s.Origin.File, "config/database.yml"))
}
