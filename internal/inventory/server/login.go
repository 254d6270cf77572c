package server

import (
	"context"
	"io"
	"net"
	"time"

	"prereq/internal/need"
)

// Login is what came of trying a project's account.
type Login int

// The outcomes. Untried covers all that cannot be told, such as a server that insists on TLS.
const (
	Untried Login = iota
	Taken
	Refused
	// NoDatabase is an account that the server knows, without the database that the settings name.
	NoDatabase
)

// String says it of a server.
func (l Login) String() string {
	return map[Login]string{
		Untried: "answers; its login was not tried", Taken: "takes the login", Refused: "refuses the login", NoDatabase: "takes the login, and has no database yet",
	}[l]
}

// logins holds the servers whose login prereq can try.
var logins = map[string]func(context.Context, net.Conn, need.Account) Login{
	"postgresql": postgreSQLLogin, "mysql": mySQLLogin, "redis": redisLogin, "mongodb": mongoDBLogin, "rabbitmq": rabbitMQLogin,
}

// TryLogin logs in to a server on loopback as the project would.
func TryLogin(ctx context.Context, s need.ServerNeed) Login {
	login := logins[s.Entry().ID]
	// With no user, a relational database's clients log in as whoever runs them.
	if login == nil || s.Entry().Relational && s.Account.User == "" || s.Socket != "" || s.Encrypted {
		return Untried
	}
	connection, err := dial(ctx, s.Address, 2*time.Second)
	if err != nil {
		return Untried
	}
	defer connection.Close()
	return login(ctx, connection, s.Account)
}

// dial connects to an address on loopback, for no longer than patience.
func dial(ctx context.Context, address need.Address, patience time.Duration) (connection net.Conn, err error) {
	err = net.InvalidAddrError("it is not on this machine")
	for _, to := range loopbackEndpoints(address) {
		if connection, err = new(net.Dialer).DialContext(ctx, to.network, to.address); err == nil {
			return connection, connection.SetDeadline(time.Now().Add(patience))
		}
	}
	return nil, err
}

// readExactly returns nil where the bytes do not come, or are more than any login needs.
func readExactly(from io.Reader, count int) []byte {
	const most = 64 << 10
	if count < 0 || count > most {
		return nil
	}
	content := make([]byte, count)
	if _, err := io.ReadFull(from, content); err != nil {
		return nil
	}
	return content
}
