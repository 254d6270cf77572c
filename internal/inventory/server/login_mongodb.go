package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	"prereq/internal/mongowire"
	"prereq/internal/need"
)

// MongoDB's codes.
const (
	unauthorized         = 13
	authenticationFailed = 18
	userExists           = 51003
)

// authSources are the databases that may hold an account: the URL's own, unless it names admin, as most do.
func authSources(account need.Account) []string {
	return slices.Compact([]string{"admin", cmp.Or(account.Database, "admin")})
}

func mongoDBLogin(_ context.Context, connection net.Conn, account need.Account) Login {
	outcome := func(reply mongowire.Reply) Login {
		if reply.OK {
			return Taken
		}
		return map[int]Login{unauthorized: Refused, authenticationFailed: Refused}[reply.Code]
	}
	if account.User == "" {
		return outcome(mongowire.Run(connection, cmp.Or(account.Database, "test"), mongowire.Int("listCollections", 1)))
	}
	for _, source := range authSources(account) {
		exchange := newSCRAM(account.User, account.Password.Reveal())
		reply := mongowire.Run(connection, source, mongowire.Int("saslStart", 1), mongowire.String("mechanism", scramMechanism), mongowire.Binary("payload", exchange.first()))
		if reply.OK {
			reply = mongowire.Run(connection, source,
				mongowire.Int("saslContinue", 1), mongowire.Int("conversationId", reply.Conversation), mongowire.Binary("payload", exchange.answer(reply.Payload)))
		}
		if outcome(reply) != Refused {
			return outcome(reply)
		}
	}
	return Refused
}

// CreateMongoDBUser makes an account on a private server, which has no client program, or sets its password.
func CreateMongoDBUser(ctx context.Context, port int, account need.Account) error {
	connection, err := dial(ctx, need.Address{Host: need.Localhost, Port: port}, time.Minute)
	if err != nil {
		return err
	}
	defer connection.Close()
	password := mongowire.String("pwd", account.Password.Reveal())
	roles := mongowire.Array("roles", mongowire.Document("0", mongowire.String("role", "root"), mongowire.String("db", "admin")))
	for _, source := range authSources(account) {
		reply := mongowire.Run(connection, source, mongowire.String("createUser", account.User), password, roles)
		if reply.Code == userExists {
			reply = mongowire.Run(connection, source, mongowire.String("updateUser", account.User), password)
		}
		if !reply.OK {
			return fmt.Errorf("the user %q could not be made: %s", account.User, cmp.Or(reply.Message, "the server did not answer"))
		}
	}
	return nil
}
