package servers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// The logins here are for a project whose settings name none. They never decide which server it needs, or where.

var (
	connectingModules = project.Words(`database db connection session engine pool env alembic knex sequelize`)
	moduleExtensions  = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".go", ".ini"}
	// literalURL has nothing to fill in, and stands in no comment.
	literalURL = document.Regex(`^[^#;/*\n]*?\b((?:postgres(?:ql)?|mysql|mariadb)(?:\+\w+)?://[^\s"'\x60{}$%<>]+)(?:["'\x60]|$)`)
)

// readModules takes the addresses that are spelt out in the code which opens the database.
func (s *signs) readModules(folders []*project.Folder) {
	const mostFiles = 100
	read := 0
	for _, d := range folders {
		for _, name := range d.WithExtension(moduleExtensions...) {
			if !connectingModules.Has(strings.TrimSuffix(name, path.Ext(name))) || !isVisible(d, name) {
				continue
			}
			if read++; read > mostFiles {
				return
			}
			for _, match := range d.SourceFile(name).FindAll(literalURL) {
				place := need.SettingPlace{Key: "the URL", Place: match.At}
				if c, ok := parseConnection(setting{value: match.Value(), mention: place, origin: place}); ok {
					s.inModules = append(s.inModules, c)
				}
			}
		}
	}
}

// loginOfService returns the account that a server's image makes from a Compose service's variables.
func loginOfService(service *document.Node, logins []catalog.Login, v *variables) need.Account {
	values := map[string]string{}
	for _, entry := range service.Get("environment").Items() {
		name, value := entry.Key, entry.Scalar()
		if name == "" {
			name, value, _ = strings.Cut(value, "=")
		}
		values[name], _ = v.expand(value, dotenv)
	}
	for _, login := range logins {
		place := need.SettingPlace{Key: "the service " + service.Key, Place: service.At}
		account := need.Account{User: cmp.Or(values[login.User], login.DefaultUser), Database: values[login.Database], Origin: place, PasswordOrigin: place}
		if password := unseal(values[login.Password]); password != "" && account.User != "" && mayShow(password+account.User+account.Database) {
			account.Password = need.NewSecret(password)
			return account
		}
	}
	return need.Account{}
}

// addUnnamedLogins gives a private server the login of the code, else that of the project's container.
func (s *signs) addUnnamedLogins(server *need.ServerNeed) {
	entry := server.Entry()
	hasAddress := slices.ContainsFunc(s.settingsFor(entry.ID), func(c connection) bool { return c.address.Origin.Key != "" })
	var accounts []need.Account
	for _, c := range s.inModules {
		if isHere := c.server == entry.ID && isAt(complete(c.address, entry), server.Address); isHere && c.account.User != "" {
			accounts = append(accounts, c.account)
		} else if !isHere && !hasAddress && entry.Relational {
			server.HasRival = true
		}
	}
	for _, c := range s.of(entry.ID).containers {
		if c.account.User != "" {
			accounts = append(accounts, c.account)
		}
	}
	switch {
	case server.Account.User != "" || len(accounts) == 0:
	case entry.Relational:
		server.OtherAccounts = append(server.OtherAccounts, accounts[0])
	default:
		accounts[0].Database = cmp.Or(server.Account.Database, accounts[0].Database)
		server.Account = accounts[0]
	}
}

var (
	storeSetting = document.Regex(`\A(?:\w+_)?(?:MINIO|S3|AWS)_(?:\w+_)??(ACCESS_KEY(?:_ID)?|ROOT_USER|SECRET_(?:ACCESS_)?KEY|ROOT_PASSWORD|BUCKET(?:_NAME)?)\z`)
	bucketName   = document.Regex(`\A[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]\z`)
)

// storeLogin returns the keys and the bucket that the env files give an object store.
func (s *signs) storeLogin() (account need.Account) {
	for _, variable := range slices.Backward(s.fileVariables) {
		match := storeSetting().FindStringSubmatch(variable.origin.Key)
		switch {
		case match == nil || variable.value == "" || !mayShow(variable.value):
		case strings.HasPrefix(match[1], "BUCKET"):
			account.Database = bucketName().FindString(variable.value)
		case strings.HasPrefix(match[1], "SECRET") || match[1] == "ROOT_PASSWORD":
			account.Password, account.PasswordOrigin = need.NewSecret(variable.value), variable.origin
		default:
			account.User, account.Origin = variable.value, variable.origin
		}
	}
	return account
}
