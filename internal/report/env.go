package report

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"prereq/internal/engine"
	"prereq/internal/plain"
)

// Shell is a syntax in which to set a variable.
type Shell string

// The shells.
const (
	Sh         Shell = "sh"
	Fish       Shell = "fish"
	PowerShell Shell = "powershell"
)

// Env prints the commands that set the variables. No value can act on the shell, or on the terminal.
func (shell Shell) Env(s Screen, env engine.Environment) {
	if shell == Fish {
		shell.set(s, "PATH", env.Dirs...)
	} else {
		shell.set(s, "PATH", env.Path)
	}
	for _, name := range env.Names() {
		shell.set(s, name, env.Variables[name])
	}
}

// set takes several values only for fish, whose PATH is a list.
func (shell Shell) set(s Screen, name string, values ...string) {
	switch shell {
	case Fish:
		words := []string{"set", "-gx", name}
		for _, value := range values {
			words = append(words, quote(value, fishCharacter))
		}
		fmt.Fprintln(s, strings.Join(words, " "))
	case PowerShell:
		fmt.Fprintln(s, "$env:"+name+" = "+quote(values[0], powerShellCharacter))
	default:
		fmt.Fprintln(s, "export "+name+"="+quote(values[0], shCharacter))
	}
}

// EnvNotes says what the printed environment lacks.
func EnvNotes(s Screen, env engine.Environment) {
	if len(env.Untrusted) > 0 {
		RunNote(s, engine.UntrustedNote(env.Untrusted))
	}
	if len(env.Withheld) > 0 {
		RunNote(s, "Left out as secret, and set by prereq run and prereq shell: "+strings.Join(env.Withheld, ", "))
	}
}

// quote puts text in single quotes. spell says how a character, or a stray byte, is written inside them.
func quote(text string, spell func(string) string) string {
	var quoted strings.Builder
	for len(text) > 0 {
		_, size := utf8.DecodeRuneInString(text)
		quoted.WriteString(spell(text[:size]))
		text = text[size:]
	}
	return "'" + quoted.String() + "'"
}

func shCharacter(c string) string {
	switch {
	case c == "'":
		return `'\''`
	case c == "\n" || plain.Text(c) == c: // a command substitution would drop the line break
		return c
	}
	return `'"$(printf '` + eachByte(`\%03o`, c) + `')"'`
}

func fishCharacter(c string) string {
	switch {
	case c == "'" || c == `\`:
		return `\` + c
	case plain.Text(c) == c:
		return c
	}
	return "'" + eachByte(`\X%02x`, c) + "'"
}

// powerShellCharacter writes only ASCII: PowerShell takes typographic quotes for quotes, and reads a pipe in the console's code page.
func powerShellCharacter(c string) string {
	switch {
	case c == "'":
		return "''"
	case len(c) == 1 && plain.Text(c) == c:
		return c
	}
	var units strings.Builder
	for _, unit := range utf16.Encode([]rune(c)) {
		fmt.Fprintf(&units, " + [char]0x%x", unit)
	}
	return "'" + units.String() + " + '"
}

func eachByte(format, c string) string {
	var spelled strings.Builder
	for _, b := range []byte(c) {
		fmt.Fprintf(&spelled, format, b)
	}
	return spelled.String()
}
