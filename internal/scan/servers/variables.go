package servers

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// variables is the environment that a folder's project runs in: the real one, then its env files, then those of the folders above.
type variables struct {
	getenv func(string) string
	// own holds the variables of the folder's env files, and order their names as they were first met.
	own   map[string]setting
	order []string
	outer *variables
	// commentedOut holds the lines that a sample offers and leaves switched off.
	commentedOut []string
}

func (v *variables) get(name string) (setting, bool) {
	if v == nil || name == "" {
		return setting{}, false
	}
	if v.getenv != nil && v.getenv(name) != "" {
		return setting{path: words(name), value: screen(name, v.getenv(name)), origin: need.SettingPlace{Key: name}}, true
	}
	if s, ok := v.own[name]; ok {
		return s, true
	}
	return v.outer.get(name)
}

var envLine = document.Regex(`^[ \t]*(#[ \t]*)?(?:export[ \t]+)?([A-Za-z_][\w.]{0,99})(?:[ \t]*=|:[ \t])[ \t]*(.*)`)

// lay reads an env file over those that were read before it.
func (v *variables) lay(text document.Text) {
	var comment comments
	for at, line := range text.Lines() {
		parts := envLine().FindStringSubmatch(line[:min(len(line), longestLine)])
		switch isComment := comment.take(line); {
		case parts == nil:
		case isComment:
			v.commentedOut = append(v.commentedOut, parts[2])
		default:
			name := parts[2]
			if _, seen := v.own[name]; !seen {
				v.order = append(v.order, name)
			}
			value, _ := v.evaluate(strings.TrimSpace(parts[3]), dotenv)
			_, remark, _ := strings.Cut(parts[3], " #")
			optional := comment.optional || saysOptional().MatchString(remark)
			place := need.SettingPlace{Key: name, Place: at}
			v.own[name] = setting{path: words(name), value: value, mention: place, origin: place, optional: optional}
		}
	}
}

// ReadEnvFile returns the variables of an env file, but for those whose values only running the project would tell.
func ReadEnvFile(text document.Text) map[string]string {
	v, values := &variables{own: map[string]setting{}}, map[string]string{}
	v.lay(text)
	for name, s := range v.own {
		if !strings.Contains(s.value, hole) {
			values[name] = s.value
		}
	}
	return values
}

// settings returns the folder's own variables, each with the value that it has here.
func (v *variables) settings() []setting {
	all := make([]setting, len(v.order))
	for i, name := range v.order {
		all[i], _ = v.get(name)
		all[i].mention = v.own[name].mention
	}
	return all
}

// standard returns those of the variables that clients read by themselves which the real environment sets.
func (v *variables) standard() []setting {
	names := []string{"DATABASE_URL", "REDIS_URL", "MONGODB_URI", "PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE"}
	environment := &variables{getenv: v.getenv}
	var all []setting
	for _, name := range names {
		if s, ok := environment.get(name); ok && !slices.Contains(v.order, name) {
			s.mention = s.origin
			all = append(all, s)
		}
	}
	return all
}
