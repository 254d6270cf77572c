package cure

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
	"prereq/internal/python"
)

var (
	// lacksVariable matches the words of Python, django-environ, decouple, Pydantic and the usual checks of Node.js.
	lacksVariable = document.Regex(`KeyError: '(\w+)'|Set the (\w+) environment variable|The (\w+) setting must not be empty|(\w+) not found\. Declare it|^(?:E +)?(\w+)\n(?:E)? +[Ff]ield required|` +
		`"?\b([A-Z][A-Z_]+)"? (?:is required|is not (?:set|defined)|must be (?:set|defined))|(?:[Mm]issing (?:required )?|Cannot resolve )env\w* var\w*:? "?([A-Z][A-Z_]+)`)
	// lacksLogin is what a driver says when it has been given no address.
	lacksLogin = document.Regex(`client password must be a string|fe_sendauth: no password supplied|Environment variable not found: DATABASE_URL`)
	// signingSecret is one whose loss only ends the sessions, since a cure is forgotten when the manifest changes.
	signingSecret = document.Regex(`\A(?:DJANGO_|FLASK_|APP_|JWT_|SESSION_|COOKIE_|ACCESS_TOKEN_|REFRESH_TOKEN_)?SECRET(?:_KEY)?\z`)
	// serverSetting has the word for the server, and the part of its address or login.
	serverSetting = document.Regex(`\A(DB|DATABASE|POSTGRES|POSTGRESQL|MYSQL|REDIS|MONGO|MONGODB)_(HOST|PORT|USER|USERNAME|PASSWORD|PASS|NAME|DB|DATABASE|URL|URI)\z`)
)

// unsetVariables gives a value to the variables that a project cannot start without, where any developer would give that one.
func unsetVariables(l *Loop, failure Failure) []Cure {
	if !readsSettings(failure.Step) {
		return nil
	}
	values, names := map[string]string{}, lackedVariables(failure.Log)
	if lacksLogin().MatchString(failure.Log) {
		names = append(names, "DATABASE_URL")
	}
	// A sample may leave the addresses for the developer to fill in.
	for name, value := range l.envFile(path.Join(failure.Step.Dir, ".env")) {
		if value == "" && serverSetting().MatchString(name) && !strings.Contains(name, "PASS") {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if value := l.usualValue(name); value != "" && l.Platform.Getenv(name) == "" {
			values[name] = value
		}
	}
	return settingVariables(values)
}

var (
	holdsSettings = document.Regex(`(?i)(?:\A|/)(?:settings|config|configuration|database|db|env|knexfile|ormconfig|data-?source)(?:[/.][\w.-]*)?\.(?:py|[cm]?[jt]s|go)\z`)
	readsVariable = document.Regex(`(?:[Gg]etenv\(|environ(?:\.get\(|\[))["']([A-Z_]+)["'][)\]]|process\.env\.([A-Z_]+)[ \t]*(?:[,;)}!]|$|as )`)
)

// unsetAddresses is for settings that read a server's address from variables with no default, and fail without naming them.
func unsetAddresses(l *Loop, failure Failure) []Cure {
	if !failure.Step.Wanted || !slices.ContainsFunc(l.Project.Servers, func(s need.ServerNeed) bool { return s.Private }) || !deadEnd(failure.Log).IsZero() {
		return nil
	}
	const mostFiles = 40
	files := slices.DeleteFunc(slices.SortedStableFunc(slices.Values(l.Paths()), byDepth), func(name string) bool { return !holdsSettings().MatchString(name) })
	values, inFile := map[string]string{}, l.envFile(path.Join(failure.Step.Dir, ".env"))
	for _, file := range files[:min(len(files), mostFiles)] {
		for _, match := range readsVariable().FindAllStringSubmatch(l.text(file), document.MostMatches) {
			name := match[1] + match[2]
			if value := l.usualValue(name); serverSetting().MatchString(name) && value != "" && l.Platform.Getenv(name)+inFile[name] == "" {
				values[name] = value
			}
		}
	}
	return settingVariables(values)
}

func settingVariables(values map[string]string) []Cure {
	if len(values) == 0 {
		return nil
	}
	return []Cure{{
		Kind: Variable, Key: strings.Join(slices.Sorted(maps.Keys(values)), " "), Why: "the project reads it, and nothing sets it", Env: env.Layer{Set: values}, Local: true,
	}}
}

// lackedVariables returns the names of those that a log says are not set.
func lackedVariables(log string) (names []string) {
	for _, match := range lacksVariable().FindAllStringSubmatch(log, document.MostMatches) {
		if name := strings.ToUpper(strings.Join(match[1:], "")); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// unsetByProject says which variables only the user can give a value.
func (l *Loop) unsetByProject(failure Failure) advice.Advice {
	const most = 12
	// A KeyError of a lower-case key is no variable's.
	names := slices.DeleteFunc(lackedVariables(failure.Log), func(name string) bool {
		return l.usualValue(name) != "" || !strings.Contains(failure.Log, name) && !strings.Contains(failure.Log, "ield required")
	})
	if len(names) == 0 || !readsSettings(failure.Step) {
		return advice.Advice{}
	}
	return advice.New("The project needs a value for %s. Set that in %s or in your shell, then run it again.",
		strings.Join(names[:min(len(names), most)], ", "), path.Join(failure.Step.Dir, ".env"))
}

func (l *Loop) usualValue(name string) string {
	if signingSecret().MatchString(name) {
		return rand.Text() + rand.Text()
	} else if match := serverSetting().FindStringSubmatch(name); match != nil {
		return l.ownServer(match[1], match[2])
	}
	return map[string]string{"DEBUG": "True", "ALLOWED_HOSTS": "localhost,127.0.0.1"}[strings.TrimPrefix(name, "DJANGO_")]
}

// ownServer returns a part of the address of one of the checkout's private servers, or "".
func (l *Loop) ownServer(word, part string) string {
	named, isNamed := need.FindServer(strings.ToLower(word))
	i := slices.IndexFunc(l.Project.Servers, func(s need.ServerNeed) bool {
		return s.Private && (isNamed && s.Entry().ID == named.ID || !isNamed && s.Entry().Relational)
	})
	if i < 0 {
		return ""
	}
	server := l.Project.Servers[i]
	entry, port := server.Entry(), strconv.Itoa(server.Port)
	user, password, database := server.Account.User, server.Account.Password.Reveal(), server.Account.Database
	if entry.Relational {
		user = cmp.Or(user, l.Platform.UserName())
		database = cmp.Or(database, user)
	}
	if entry.ID == "postgresql" {
		password = cmp.Or(password, "none") // a role without one takes any
	}
	address := url.URL{Scheme: entry.ID, Host: need.Localhost + ":" + port, Path: database}
	if user+password != "" {
		address.User = url.UserPassword(user, password)
	}
	return map[string]string{
		"HOST": need.Localhost, "PORT": port, "USER": user, "USERNAME": user, "PASSWORD": password, "PASS": password,
		"NAME": database, "DB": database, "DATABASE": database, "URL": address.String(), "URI": address.String(),
	}[part]
}

// flaskApplication names the module that Flask could not find by itself.
func flaskApplication(l *Loop, failure Failure) (cures []Cure) {
	if !strings.Contains(failure.Log, "Could not locate a Flask application") {
		return nil
	}
	const most = 2
	for _, file := range slices.SortedStableFunc(slices.Values(l.Paths()), byDepth) {
		name, isHere := strings.CutPrefix(file, strings.TrimPrefix(failure.Step.Dir+"/", "./"))
		isNear := isHere && strings.HasSuffix(name, ".py") && strings.Count(name, "/") < 2 && !strings.Contains(name, "test")
		if isNear && len(cures) < most && python.MakesFlaskApp().MatchString(l.text(file)) {
			name = strings.TrimSuffix(name, "/__init__.py")
			cures = append(cures, Cure{Kind: Variable, Key: "FLASK_APP=" + name, Why: file + " makes the application", Env: env.Layer{Set: map[string]string{"FLASK_APP": name}}})
		}
	}
	return cures
}
