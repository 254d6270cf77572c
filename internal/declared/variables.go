package declared

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var variableName = document.Regex(`\A[A-Za-z_]\w{0,127}\z`)

// parseVariables reads [env]. A person has to read all of it before trusting it.
func parseVariables(table value) (variables []need.Variable) {
	const most, longest = 200, 4096
	names := table.keys()
	if len(names) > most {
		table.fault("has more than %d variables", most)
		return nil
	}
	for _, name := range names {
		entry := table.get(name)
		text := entry.text()
		if !variableName().MatchString(name) {
			entry.fault("%q is not the name of a variable", name)
		} else if len(text) > longest || strings.ContainsRune(text, 0) {
			entry.fault("must be text of at most %d bytes, with no NUL", longest)
		}
		variables = append(variables, need.Variable{Name: name, Value: text, Place: entry.place()})
	}
	return variables
}
