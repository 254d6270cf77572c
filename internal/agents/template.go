package agents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"prereq/internal/edit"
)

// The values of a template that stand for the server's command line.
const (
	commandMark = "$command"
	argsMark    = "$args"
	argvMark    = "$argv"
	// powerShellMark is a hook's line for PowerShell.
	powerShellMark = "$powershell"
)

// template is a JSON object whose keys keep their order.
type template []edit.Field

func (t *template) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return errors.New(`"entry" and "defaults" must be objects`)
	}
	for decoder.More() {
		key, _ := decoder.Token() // the text is known to be valid
		field := edit.Field{Key: key.(string)}
		if decoder.Decode(&field.Value) != nil || field.Value == nil || t.has(field.Key) {
			return fmt.Errorf("the key %q of an entry is null or repeated", field.Key)
		}
		*t = append(*t, field)
	}
	return nil
}

func (t template) has(key string) bool {
	return slices.ContainsFunc(t, func(field edit.Field) bool { return field.Key == key })
}

func (t template) startsServer() bool {
	uses := func(mark string) bool {
		return slices.ContainsFunc(t, func(field edit.Field) bool { return field.Value == mark })
	}
	inTwoParts := uses(commandMark) && uses(argsMark)
	return uses(argvMark) || inTwoParts
}

// fill puts a command line in place of the marks.
func (t template) fill(argv []string) []edit.Field {
	fields := slices.Clone(t)
	for i, field := range fields {
		switch field.Value {
		case commandMark:
			fields[i].Value = argv[0]
		case argsMark:
			fields[i].Value = argv[1:]
		case argvMark:
			fields[i].Value = argv
		}
	}
	return fields
}
