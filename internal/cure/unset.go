package cure

import (
	"crypto/rand"
	"path"
	"slices"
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
)

// unsetVariables gives a value to the variables that a project cannot start without, where any developer would give that one.
func unsetVariables(l *Loop, failure Failure) []Cure {
	if !readsSettings(failure.Step) {
		return nil
	}
	names := lackedVariables(failure.Log)
	if lacksLogin().MatchString(failure.Log) {
		names = append(names, "DATABASE_URL")
	}
	if strings.Contains(failure.Log, "The SECRET_KEY setting") {
		names = append(names, "DJANGO_SECRET_KEY") // Django names the setting, and not the variable that it comes from
	}
	// A sample may leave the addresses for the developer to fill in.
	for name, value := range l.envFile(path.Join(failure.Step.Dir, ".env")) {
		if value == "" && serverSetting().MatchString(name) && !strings.Contains(name, "PASS") && failure.Step.Kind != need.Test {
			names = append(names, name)
		}
	}
	return l.settingVariables(names)
}

// settingVariables returns the cure for those of some variables that have a usual value, and none in the shell.
func (l *Loop) settingVariables(names []string) []Cure {
	c := Cure{Kind: Variable, Why: "the project reads it, and nothing sets it", Env: env.Layer{Set: map[string]string{}}, Local: true}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		switch value := usualValue(name); {
		case l.Platform.Getenv(name) != "":
			continue
		case value != "":
			c.Env.Set[name] = value
		case l.isAddress(name):
			c.Addresses = append(c.Addresses, name)
		default:
			continue
		}
		c.Key = strings.TrimSpace(c.Key + " " + name)
	}
	if c.Key == "" {
		return nil
	}
	return []Cure{c}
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
		return usualValue(name) != "" || l.isAddress(name) || !strings.Contains(failure.Log, name) && !strings.Contains(failure.Log, "ield required")
	})
	if len(names) == 0 || !readsSettings(failure.Step) {
		return advice.Advice{}
	}
	return advice.New("The project needs a value for %s. Set that in %s or in your shell, then run it again.",
		strings.Join(names[:min(len(names), most)], ", "), path.Join(failure.Step.Dir, ".env"))
}

func usualValue(name string) string {
	if signingSecret().MatchString(name) {
		return rand.Text() + rand.Text()
	}
	return map[string]string{"DEBUG": "True", "ALLOWED_HOSTS": "localhost,127.0.0.1"}[strings.TrimPrefix(name, "DJANGO_")]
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
