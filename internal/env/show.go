package env

import (
	"maps"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/plain"
)

var (
	secretName  = document.Regex(`(?i)passw|secret|token|credential|(?:^|_)(?:pass|pwd|auth|key|apikey|dsn|salt)(?:_|$)`)
	secretValue = document.Regex(`(?i)://[^/\s]*@|(?:passw\w*|pwd|secret|token|api_?key)=|-----BEGIN|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk-|AKIA)[\w-]{12}`)
)

func isSecret(name, value string) bool {
	return secretName().MatchString(name) || secretValue().MatchString(value)
}

// Variables returns the values that the stack gives on a platform, and the names of those that may not be shown.
func (s Stack) Variables(p host.Platform) (shown map[string]string, withheld []string) {
	shown, p = map[string]string{}, s.Apply(p)
	for _, layer := range s {
		for _, name := range layer.Names() {
			shown[name] = p.Getenv(name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		isPublic := slices.ContainsFunc(s, func(l Layer) bool { return l.Public && l.Set[name] == shown[name] })
		if !isPublic && isSecret(name, shown[name]) {
			delete(shown, name)
			withheld = append(withheld, name)
		}
	}
	return shown, withheld
}

// Shown returns the layers with a mark in place of each secret.
func (s Stack) Shown() Stack {
	shown := append(Stack{}, s...)
	for i, layer := range shown {
		if !layer.Public {
			shown[i].Set, shown[i].Append = masked(layer.Set), masked(layer.Append)
		}
	}
	return shown
}

func masked(values map[string]string) map[string]string {
	values = maps.Clone(values)
	for name, value := range values {
		if isSecret(name, value) {
			values[name] = "(secret)"
		}
	}
	return values
}

// Assignments returns the layer in the words of a POSIX shell. Pass them through plain.Text to show them.
func (l Layer) Assignments() []string {
	var lines []string
	lists := l.lists()
	for _, name := range l.Names() {
		switch value, isSet := l.Set[name]; {
		case isSet:
			lines = append(lines, name+"="+plain.Word(value))
		case l.Append[name] != "":
			lines = append(lines, name+`="$`+name+` "`+plain.Word(l.Append[name]))
		case len(lists[name]) > 0:
			lines = append(lines, name+"="+plain.Word(strings.Join(lists[name], ":"))+":$"+name)
		}
	}
	return lines
}
