// Package python reads what Python projects write about their dependencies and their tests. It takes text, and returns values.
package python

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/version"
)

// Folder holds the files that prereq writes for Python's steps. It lies in the virtual environment, which git ignores.
const Folder = ".venv/prereq/"

// Requirement is one dependency, as pip takes it.
type Requirement struct {
	// Name is normalised.
	Name, Text string
}

var (
	requirement = document.Regex(`\A([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?) *(?:\[[\w, .-]*\])? *(?:\(?(?:[<>=!~]=?=? *[\w.*+!-]+ *,? *)+\)?)? *(?:;.*)?\z`)
	separators  = document.Regex(`[-_.]+`)
	trailing    = document.Regex(`(?:\s+#.*|\s+--hash.*|\s*\\)$`)
)

// Normalize returns the form of a distribution's name in which two spellings are equal.
func Normalize(name string) string { return strings.ToLower(separators().ReplaceAllString(name, "-")) }

// Parse takes a name with its extras, versions and marker. It refuses an address, a path and an option.
func Parse(text string) (Requirement, bool) {
	text = strings.TrimSpace(trailing().ReplaceAllString(strings.TrimSpace(text), ""))
	match := requirement().FindStringSubmatch(text)
	if match == nil {
		return Requirement{}, false
	}
	return Requirement{Normalize(match[1]), text}, true
}

// Lines returns the requirements among some lines.
func Lines(text string) (all []Requirement) {
	for line := range strings.Lines(text) {
		if r, ok := Parse(line); ok {
			all = append(all, r)
		}
	}
	return all
}

// FromPoetry turns a table of Poetry's into requirements. With locked, it leaves the versions to the lock file.
// It is not ok for a table that names a repository, a path or another index.
func FromPoetry(table *document.Node, locked bool) (all []string, ok bool) {
	for _, entry := range table.Items() {
		choices := []*document.Node{entry}
		if entry.Kind() == document.Array {
			choices = entry.Items()
		}
		for _, choice := range choices {
			for _, elsewhere := range []string{"git", "path", "url", "source", "file"} {
				if choice.Get(elsewhere) != nil {
					return nil, false
				}
			}
			if _, valid := Parse(entry.Key); valid && entry.Key != "python" && choice.Get("optional").Scalar() != "true" {
				all = append(all, poetryRequirement(entry.Key, choice, locked))
			}
		}
	}
	return all, true
}

func poetryRequirement(name string, entry *document.Node, locked bool) string {
	if extras := entry.Get("extras").Strings(); len(extras) > 0 {
		name += "[" + strings.Join(extras, ",") + "]"
	}
	written := strings.TrimPrefix(entry.Scalar()+entry.Get("version").Scalar(), "==")
	if _, exact := version.Parse(written); exact && !locked && !strings.Contains(written, "*") {
		name += "==" + written
	} else if allowed, err := version.ParseRange(version.Poetry, written); err == nil && !locked {
		name += strings.Join(allowed.Highest(), ",")
	}
	var markers []string
	if allowed, err := version.ParseRange(version.Poetry, entry.Get("python").Scalar()); err == nil {
		for _, term := range allowed.Highest() {
			number := strings.TrimLeft(term, "<>=")
			markers = append(markers, "python_full_version"+strings.TrimSuffix(term, number)+`"`+number+`"`)
		}
	}
	if marker := entry.Get("markers").Scalar(); marker != "" {
		markers = append(markers, "("+marker+")")
	}
	if platform := entry.Get("platform").Scalar(); platform != "" {
		markers = append(markers, `sys_platform=="`+platform+`"`)
	}
	if len(markers) > 0 {
		name += "; " + strings.Join(markers, " and ")
	}
	return name
}

// Tox is what the default environment of tox.ini installs and sets.
type Tox struct {
	// Requirements holds pip's arguments: names, and -r with a file.
	Requirements [][]string
	Extras       []string
	Variables    map[string]string
}

// factor matches the condition of a line that is only for some of tox's environments.
var factor = document.Regex(`\A[\w!,.{} -]+: `)

// reference matches a value that is taken from another section.
var reference = document.Regex(`\{\[([^\]]+)\](\w+)\}`)

// ReadTox leaves out the lines that are only for some environments, and those that tox would fill in.
func ReadTox(text string) Tox {
	sections := document.ParseINI(text)
	tox := Tox{Variables: map[string]string{}}
	lines := func(key string) (kept []string) {
		const mostReferences = 8
		value := sections["testenv"][key]
		for _, match := range reference().FindAllStringSubmatch(value, mostReferences) {
			value = strings.Replace(value, match[0], sections[match[1]][match[2]], 1)
		}
		for line := range strings.SplitSeq(value, "\n") {
			line = strings.NewReplacer("{toxinidir}", ".", "{tox_root}", ".", "{/}", "/").Replace(line)
			if line != "" && !factor().MatchString(line) && !strings.Contains(line, "{") {
				kept = append(kept, line)
			}
		}
		return kept
	}
	for _, line := range lines("deps") {
		if file, isFile := strings.CutPrefix(line, "-r"); isFile {
			tox.Requirements = append(tox.Requirements, []string{"-r", strings.TrimPrefix(strings.TrimSpace(file), "./")})
		} else if r, ok := Parse(line); ok {
			tox.Requirements = append(tox.Requirements, []string{r.Text})
		} else if extras, isSelf := strings.CutPrefix(line, ".["); isSelf {
			tox.Extras = append(tox.Extras, strings.Split(strings.Trim(extras, "] "), ",")...)
		}
	}
	for _, line := range lines("extras") {
		tox.Extras = append(tox.Extras, strings.Fields(strings.ReplaceAll(line, ",", " "))...)
	}
	for _, line := range append(lines("setenv"), lines("set_env")...) {
		if name, value, found := strings.Cut(line, "="); found {
			tox.Variables[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return tox
}
