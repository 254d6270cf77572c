package start

import (
	"fmt"
	"strconv"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
)

// mySQLClient is named as the server is: MariaDB's packages no longer all have the old name.
func (p *planner) mySQLClient(a account) string {
	if a.service == "mariadb" {
		return p.client(a, "mariadb")
	}
	return p.client(a, "mysql")
}

// mySQLAdmin returns the command that reaches the server as its administrator.
func (p *planner) mySQLAdmin(a account, args ...string) *gate.Step {
	argv := append([]string{p.mySQLClient(a)}, args...)
	switch {
	case p.SystemManager() != catalog.Brew:
		return p.asRoot(argv...)
	case a.service != "mariadb":
		argv = append(argv, "--user=root")
	}
	return asUser(argv...)
}

func (p *planner) mySQLSteps(a account) []*gate.Step {
	create := p.mySQLAdmin(a, "--host=localhost", "--protocol=socket", "--batch", "--skip-column-names")
	create.Command.Input = &gate.Input{Shown: a.shownSQL("from localhost"), Text: mySQLScript(a)}
	if !a.triesLogin() {
		return []*gate.Step{create}
	}
	// As the only options file, so that nobody's own credentials are tried in its place.
	login := asUser(p.mySQLClient(a), "--defaults-file=/dev/stdin", "--protocol=tcp", "--host="+a.loopbackHost(), "--port="+strconv.Itoa(a.server.Port), "--execute=DO 0")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	options := fmt.Sprintf("[client]\nuser=\"%s\"\npassword=\"%s\"\n", quote(a.User), quote(a.Password.Reveal()))
	if a.Database != "" {
		options += fmt.Sprintf("database=\"%s\"\n", quote(a.Database))
	}
	login.Command.Input = &gate.Input{Shown: "that login, to try it", Text: options}
	return []*gate.Step{create, login}
}

// mySQLScript passes each value in hexadecimal, and has the server build the statements.
// The client prints a statement that fails, and so never one that holds the password.
func mySQLScript(a account) string {
	identified, plugin := `CONCAT(' IDENTIFIED BY ', QUOTE(@password))`, ""
	if a.isOwn && a.Password.Reveal() == "" {
		identified = `IF(VERSION() LIKE '%MariaDB%', ' IDENTIFIED WITH unix_socket', ' IDENTIFIED WITH auth_socket')`
		plugin = mySQLWhen(`@new_user AND VERSION() NOT LIKE '%MariaDB%' AND NOT EXISTS (SELECT 1 FROM information_schema.PLUGINS WHERE PLUGIN_NAME = 'auth_socket')`,
			mySQLString("INSTALL PLUGIN auth_socket SONAME 'auth_socket.so'")) // only Ubuntu's MySQL comes with it loaded
	}
	// In a grant, a database's name is a pattern.
	pattern := strings.NewReplacer(`\`, `\\`, `_`, `\_`, `%`, `\%`).Replace(a.Database)
	return `SET NAMES utf8mb4;
SET sql_mode = '';
SET @user = ` + mySQLString(a.User) + `, @database = ` + mySQLString(a.Database) + `, @password = ` + mySQLString(a.Password.Reveal()) + `;
SET @account = CONCAT(QUOTE(@user), '@localhost');
SET @new_user = NOT EXISTS (SELECT 1 FROM mysql.user WHERE BINARY User = BINARY @user);
SET @new_database = @database <> '' AND NOT EXISTS (SELECT 1 FROM information_schema.SCHEMATA WHERE BINARY SCHEMA_NAME = BINARY @database);
SET @grants = @new_database AND @user <> 'root' AND (@new_user OR EXISTS (SELECT 1 FROM mysql.user WHERE BINARY User = BINARY @user AND Host = 'localhost'));
` + plugin + mySQLWhen("@new_user", `CONCAT('CREATE USER ', @account, `+identified+`)`) +
		mySQLWhen("@new_database", mySQLString("CREATE DATABASE "+mySQLName(a.Database)+" CHARACTER SET utf8mb4")) +
		mySQLWhen("@grants", `CONCAT(`+mySQLString("GRANT ALL ON "+mySQLName(pattern)+".* TO ")+`, @account)`) +
		`SELECT '` + createdMark + `' FROM DUAL WHERE @new_user OR @new_database;
SELECT '` + keptRoleMark + `' FROM DUAL WHERE NOT @new_user;
SELECT '` + foreignOwnerMark + `' FROM DUAL WHERE @new_user AND @database <> '' AND NOT @new_database;
SELECT '` + doneMark + `';
`
}

func mySQLWhen(condition, statement string) string {
	return fmt.Sprintf("SET @statement = IF(%s, %s, 'DO 0');\nPREPARE statement FROM @statement;\nEXECUTE statement;\n", condition, statement)
}

func mySQLString(text string) string { return fmt.Sprintf("CONVERT(X'%x' USING utf8mb4)", text) }

func mySQLName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func (p *planner) mySQLPassword(a account) string {
	return fmt.Sprintf("open `%s` and use ALTER USER", p.mySQLShell(a))
}

func (p *planner) mySQLGrant(a account) string {
	return fmt.Sprintf("open `%s` and use GRANT ALL", p.mySQLShell(a))
}

// mySQLShell is the administrator's client as a person would open it.
func (p *planner) mySQLShell(a account) *gate.Step {
	step := p.mySQLAdmin(a)
	step.Command.Unattended = false
	return step
}
