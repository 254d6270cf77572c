package cure

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
)

var (
	// lacksVariable matches the words of Python, django-environ, decouple, Pydantic and the usual checks of Node.js.
	lacksVariable = document.Regex(`KeyError: '(\w+)'|Set the (\w+) environment variable|The (\w+) setting must not be empty|(\w+) not found\. Declare it|^(?:E +)?(\w+)\n(?:E)? +[Ff]ield required|` +
		`"?\b([A-Z][A-Z_]+)"? (?:is required|is not (?:set|defined)|must be (?:set|defined))|[Mm]issing (?:required )?env\w* var\w*:? "?([A-Z][A-Z_]+)`)
	// lacksLogin is what a driver says when it has been given no address.
	lacksLogin = document.Regex(`client password must be a string|fe_sendauth: no password supplied|Environment variable not found: DATABASE_URL`)
	// signingSecret is one whose loss only ends the sessions, since a cure is forgotten when the manifest changes.
	signingSecret   = document.Regex(`\A(?:DJANGO_|FLASK_|APP_|JWT_|SESSION_|COOKIE_|ACCESS_TOKEN_|REFRESH_TOKEN_)?SECRET(?:_KEY)?\z`)
	databaseSetting = document.Regex(`\A(?:DB|DATABASE|POSTGRES|POSTGRESQL)_(HOST|PORT|USER|USERNAME|PASSWORD|PASS|NAME|DB|DATABASE|URL)\z`)
)

// unsetVariables gives a value to the variables that a project cannot start without, where any developer would give that one.
func unsetVariables(l *Loop, failure Failure) []Cure {
	if !readsSettings(failure.Step) {
		return nil
	}
	values := map[string]string{}
	var names []string
	for _, match := range lacksVariable().FindAllStringSubmatch(failure.Log, document.MostMatches) {
		names = append(names, strings.ToUpper(strings.Join(match[1:], "")))
	}
	if lacksLogin().MatchString(failure.Log) {
		names = append(names, "DATABASE_URL")
	}
	for _, name := range names {
		if value := l.usualValue(name); value != "" && l.Platform.Getenv(name) == "" {
			values[name] = value
		}
	}
	if len(values) == 0 {
		return nil
	}
	return []Cure{{
		Kind: Variable, Key: strings.Join(slices.Sorted(maps.Keys(values)), " "), Why: "the project reads it, and nothing sets it", Env: env.Layer{Set: values}, Local: true,
	}}
}

func (l *Loop) usualValue(name string) string {
	if signingSecret().MatchString(name) {
		return rand.Text() + rand.Text()
	} else if match := databaseSetting().FindStringSubmatch(name); match != nil {
		return l.ownDatabase(match[1])
	}
	return map[string]string{"DEBUG": "True", "ALLOWED_HOSTS": "localhost,127.0.0.1"}[strings.TrimPrefix(name, "DJANGO_")]
}

// ownDatabase returns a part of the address of the checkout's private PostgreSQL, or "".
func (l *Loop) ownDatabase(part string) string {
	i := slices.IndexFunc(l.Project.Servers, func(s need.ServerNeed) bool { return s.Private && s.Entry().ID == "postgresql" })
	if i < 0 {
		return ""
	}
	server := l.Project.Servers[i]
	user, port := cmp.Or(server.Account.User, l.Platform.UserName()), strconv.Itoa(server.Port)
	database, password := cmp.Or(server.Account.Database, user), cmp.Or(server.Account.Password.Reveal(), "none") // a role without one takes any
	address := url.URL{Scheme: "postgresql", User: url.UserPassword(user, password), Host: need.Localhost + ":" + port, Path: database}
	return map[string]string{
		"HOST": need.Localhost, "PORT": port, "USER": user, "USERNAME": user, "PASSWORD": password, "PASS": password,
		"NAME": database, "DB": database, "DATABASE": database, "URL": address.String(),
	}[part]
}

var makesFlaskApp = document.Regex(`^\w+ *= *(?:flask\.)?(?:Flask|create_app)\(|^def create_app\(`)

// flaskApplication names the module that Flask could not find by itself.
func flaskApplication(l *Loop, failure Failure) (cures []Cure) {
	if !strings.Contains(failure.Log, "Could not locate a Flask application") {
		return nil
	}
	const most = 2
	for _, file := range slices.SortedStableFunc(slices.Values(l.Paths()), byDepth) {
		name, isHere := strings.CutPrefix(file, strings.TrimPrefix(failure.Step.Dir+"/", "./"))
		isNear := isHere && strings.HasSuffix(name, ".py") && strings.Count(name, "/") < 2 && !strings.Contains(name, "test")
		if isNear && len(cures) < most && makesFlaskApp().MatchString(l.text(file)) {
			name = strings.TrimSuffix(name, "/__init__.py")
			cures = append(cures, Cure{Kind: Variable, Key: "FLASK_APP=" + name, Why: file + " makes the application", Env: env.Layer{Set: map[string]string{"FLASK_APP": name}}})
		}
	}
	return cures
}
