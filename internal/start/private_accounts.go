package start

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/instance"
	"prereq/internal/inventory/server"
	"prereq/internal/need"
)

// privateDialect is how a private server gets exactly the accounts that the settings name. Each function may be nil.
type privateDialect struct {
	// settings returns a file that the server reads as it starts.
	settings func([]account) string
	// create makes an account on the server as it runs.
	create func(context.Context, instance.Server, account) error
}

var privateDialects = map[string]privateDialect{
	"postgresql": {postgreSQLAccess, byClient(privatePSQL)},
	"mysql":      {create: byClient(privateMySQL)},
	"mongodb":    {create: mongoDBUser},
	"redis":      {settings: redisPassword},
	"rabbitmq":   {settings: rabbitMQDefinitions},
	"minio":      {settings: minIOLogin},
}

func (d privateDialect) input(accounts []account) string {
	if d.settings == nil {
		return ""
	}
	return d.settings(accounts)
}

func (d privateDialect) provide(ctx context.Context, own instance.Server, accounts []account) error {
	for i := 0; i < len(accounts) && d.create != nil; i++ {
		if err := d.create(ctx, own, accounts[i]); err != nil {
			return err
		}
	}
	return nil
}

// byClient makes an account with the administrator's command that client returns.
func byClient(client func(instance.Server, account) host.Command) func(context.Context, instance.Server, account) error {
	return func(ctx context.Context, own instance.Server, a account) error {
		command, printed := client(own, a), &strings.Builder{}
		command.Timeout = time.Minute
		if exit, err := host.Run(ctx, command, printed, printed); err != nil || !exit.OK() {
			return errors.Join(err, fmt.Errorf("%s could not be made: %s", a.summary(), strings.TrimSpace(printed.String())))
		}
		return nil
	}
}

func mongoDBUser(ctx context.Context, own instance.Server, a account) error {
	if a.isOwn || a.Password.Reveal() == "" {
		return nil
	}
	return server.CreateMongoDBUser(ctx, own.Port, a.Account)
}

func accountsOf(s need.ServerNeed) []need.Account {
	return append([]need.Account{s.Account}, s.OtherAccounts...)
}

func (p *planner) privateAccounts(s need.ServerNeed) (accounts []account) {
	for _, named := range accountsOf(s) {
		s.Account = named
		accounts = append(accounts, p.newAccount(s, ""))
	}
	return accounts
}

func digestOf(accounts []account, extensions []string) string {
	parts := []string{strings.Join(extensions, " ")}
	for _, a := range accounts {
		parts = append(parts, a.User, a.Database, a.Password.Reveal())
	}
	return gate.Digest(parts)
}

func summaries(accounts []account) string {
	var all []string
	for _, a := range accounts {
		all = append(all, a.summary())
	}
	return strings.Join(all, "; ")
}

// postgreSQLAccess lets in without a password only the roles that have none.
func postgreSQLAccess(accounts []account) string {
	var rules strings.Builder
	for _, a := range accounts {
		if a.Password.Reveal() == "" {
			fmt.Fprintf(&rules, "host all \"%s\" all trust\n", strings.ReplaceAll(a.User, `"`, `""`))
		}
	}
	return rules.String() + "host all all all md5\n" // which is SCRAM for a password that is stored so
}

// privatePSQL makes a superuser, as the project's container would, unless any user of this machine could log in as that role.
func privatePSQL(own instance.Server, a account) host.Command {
	command := own.Command("psql", "-X", "-w", "-q", "-h", "127.0.0.1", "-p", "{port}", "-U", need.PrivateAdministrator, "-d", "postgres")
	command.Env = command.Env.With("PGPASSWORD=" + own.Password)
	a.ByTCP, a.Database = false, cmp.Or(a.Database, a.User)
	command.Input = postgreSQLScript(a) + `ALTER DATABASE :"database" OWNER TO :"role";
\if :has_password
  ALTER ROLE :"role" SUPERUSER PASSWORD :'password';
\else
  ALTER ROLE :"role" NOSUPERUSER;
  \setenv PGDATABASE :database
`
	login := fmt.Sprintf("host=127.0.0.1 user=%s port=%d", need.PrivateAdministrator, own.Port)
	for _, connect := range []string{login, "dbname=template1 " + login} {
		command.Input += "\\connect -reuse-previous=off \"" + connect + "\"\nGRANT ALL ON SCHEMA public TO :\"role\";\n"
		for _, word := range own.Extensions {
			command.Input += "CREATE EXTENSION IF NOT EXISTS " + own.Entry.Private.Extensions[word].Name + ";\n"
		}
	}
	command.Input += "\\endif\n"
	return command
}

// privateMySQL grants all databases, since frameworks make their own for tests.
func privateMySQL(own instance.Server, a account) host.Command {
	command := own.Command("mysql", "--no-defaults", "--protocol=tcp", "--host=127.0.0.1", "--port={port}", "--user="+need.PrivateAdministrator, "--batch")
	command.Env = command.Env.With("MYSQL_PWD=" + own.Password)
	const rights = "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, REFERENCES, INDEX, ALTER, SHOW DATABASES, CREATE TEMPORARY TABLES, LOCK TABLES, " +
		"EXECUTE, CREATE VIEW, SHOW VIEW, CREATE ROUTINE, ALTER ROUTINE, EVENT, TRIGGER, PROCESS"
	a.isOwn, a.Database = false, cmp.Or(a.Database, a.User)
	command.Input = mySQLScript(a) + mySQLWhen("TRUE", `CONCAT('ALTER USER ', @account, ' IDENTIFIED BY ', QUOTE(@password))`) +
		mySQLWhen("TRUE", `CONCAT('GRANT `+rights+` ON *.* TO ', @account)`)
	return command
}

func redisPassword(accounts []account) string {
	quote := func(text string) string {
		var escaped strings.Builder
		for _, b := range []byte(text) {
			fmt.Fprintf(&escaped, `\x%02x`, b)
		}
		return `"` + escaped.String() + `"`
	}
	a := accounts[0]
	settings := "requirepass " + quote(a.Password.Reveal()) + "\n"
	if !a.isOwn && a.User != "default" && a.Password.Reveal() != "" {
		settings += "user " + quote(a.User) + " on " + quote(">"+a.Password.Reveal()) + " ~* &* +@all\n"
	}
	return settings
}

// rabbitMQDefinitions names the user and the virtual host, which the server makes as it starts.
func rabbitMQDefinitions(accounts []account) string {
	a := accounts[0]
	user, password, vhost := a.User, a.Password.Reveal(), cmp.Or(a.Database, "/")
	if a.isOwn {
		user, password = "guest", "guest"
	}
	type named struct {
		Name     string `json:"name"`
		Password string `json:"password,omitempty"`
		Tags     string `json:"tags,omitempty"`
	}
	type permission struct {
		User      string `json:"user"`
		VHost     string `json:"vhost"`
		Configure string `json:"configure"`
		Write     string `json:"write"`
		Read      string `json:"read"`
	}
	text, _ := json.Marshal(struct { // it is plain data
		Users       []named      `json:"users"`
		VHosts      []named      `json:"vhosts"`
		Permissions []permission `json:"permissions"`
	}{[]named{{user, password, "administrator"}}, []named{{Name: vhost}}, []permission{{user, vhost, ".*", ".*", ".*"}}})
	return string(text)
}

// minIOLogin is a line each for the keys and the bucket.
func minIOLogin(accounts []account) string {
	a := accounts[0]
	user, password := a.User, a.Password.Reveal()
	if a.isOwn || password == "" {
		user, password = "minioadmin", "minioadmin"
	}
	return user + "\n" + password + "\n" + a.Database + "\n"
}
