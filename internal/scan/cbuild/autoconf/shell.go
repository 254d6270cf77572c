package autoconf

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/need"
)

// execute returns the status of the last statement. An empty list succeeds.
func (r *run) execute(statements []statement) bool {
	succeeded := true
	for _, s := range statements {
		if r.leaving != "" {
			return !r.failed
		}
		if s.joiner == "" || succeeded == (s.joiner == "&&") {
			r.Nested(func() { succeeded = r.statement(s) })
			r.failed = !succeeded
		}
	}
	return succeeded
}

func (r *run) statement(s statement) bool {
	r.at = s.at
	switch s.keyword {
	case "if", "{":
		for _, b := range s.branches {
			if r.execute(b.condition) {
				return r.execute(b.body)
			}
		}
	case "case":
		for _, b := range s.branches {
			if r.matches(s.words[0], b.patterns) {
				return r.execute(b.body)
			}
		}
	case "for":
		items := r.positional
		if len(s.words) > 1 {
			items = r.fields(s.words[2:])
		}
		r.loop(items, func(item string) {
			r.variables[strings.Join(s.words[:min(1, len(s.words))], "")] = item
			r.execute(s.branches[0].body)
		})
	case "function":
		r.functions[s.words[0]] = s.branches[0].body
	case "":
		return r.command(s, s.words)
	}
	return true
}

// loop runs a body for each item, until it breaks or returns.
func (r *run) loop(items []string, body func(item string)) {
	for _, item := range items {
		if body(item); r.leaving == "continue" {
			r.leaving = ""
		}
		if r.leaving != "" || !r.Spend(0) {
			break
		}
	}
	if r.leaving == "break" {
		r.leaving = ""
	}
}

func (r *run) matches(subject string, patterns []string) bool {
	// To path.Match a slash is special.
	unslash := strings.NewReplacer("/", "\x01")
	subject = unslash.Replace(r.expand(subject))
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "[") || r.project.isM4 {
			pattern = r.expand(pattern)
		}
		matched := false
		if r.Spend(len(pattern) * len(subject)) {
			matched, _ = path.Match(unslash.Replace(pattern), subject)
		}
		return matched || pattern == "*"
	})
}

func (r *run) command(s statement, words []string) bool {
	if words[0] == "!" && len(words) > 1 {
		succeeded := false
		r.Nested(func() { succeeded = !r.command(s, words[1:]) })
		return succeeded
	}
	r.at = s.at
	if words = r.assign(words); len(words) == 0 {
		return !r.substitutionFailed
	}
	// The parser passes over opening brackets, as they may be m4's.
	if last := len(words) - 1; last > 0 && strings.Trim(words[last], "]") == "" {
		return r.test(r.expandEach(words[:last]))
	}
	switch words[0] {
	case "test":
		return r.test(r.expandEach(words[1:]))
	case "local", "export", "readonly":
		r.assign(words[1:])
		return true
	}
	if s.args != nil || isMacroName(words[0]) {
		r.macro(call{words[0], s.args, s.at})
		return true
	}
	words, output := withoutRedirections(words)
	expanded := r.fields(words)
	if len(expanded) == 0 {
		return true
	}
	if output != "" && slices.Contains([]string{"cat", "echo", "printf"}, expanded[0]) {
		r.write(output, r.expandDocument(s.document)+strings.Join(expanded[1:], " "))
		return true
	}
	return r.invoke(expanded, s)
}

// assign carries out the assignments at the start of a command, and returns the rest.
func (r *run) assign(words []string) []string {
	r.substitutionFailed = false
	for ; len(words) > 0; words = words[1:] {
		name := leadingName(words[0])
		value, assigns := strings.CutPrefix(words[0][len(name):], "=")
		if name == "" || !assigns {
			break
		}
		r.variables[name] = r.expand(value)
	}
	return words
}

// invoke runs a command whose words are expanded. One that is not known succeeds.
func (r *run) invoke(words []string, s statement) bool {
	if body, defined := r.functions[words[0]]; defined {
		return r.callFunction(body, words[1:], s.at)
	}
	status := strings.Join(words[1:], "")
	switch words[0] {
	case "exit":
		if status != "0" {
			r.fail(s.at)
		}
	case "return":
		r.leaving = words[0]
		if status == "" {
			return !r.failed
		}
		return status == "0"
	case "break", "continue":
		r.leaving = words[0]
	case "shift":
		r.positional = r.positional[min(1, len(r.positional)):]
	case "eval":
		return r.script(source{strings.Join(words[1:], " "), s.at})
	case ".", "source":
		r.sourceFile(words[min(1, len(words)-1)])
	case "false", "grep", "egrep", "fgrep":
		// What scripts grep for is mostly the sign of an unusual system.
		return false
	default:
		return r.examine(words, s)
	}
	return true
}

func (r *run) callFunction(body []statement, arguments []string, at need.Place) bool {
	outerArguments, outerCaller := r.positional, r.caller
	if r.positional = arguments; r.caller.Line == 0 {
		r.caller = at
	}
	succeeded := r.execute(body)
	r.positional, r.caller, r.leaving = outerArguments, outerCaller, ""
	return succeeded
}

// place is where a command's subject is written: in a function, that is the outermost call.
func (r *run) place(at need.Place) need.Place {
	if r.caller.Line > 0 {
		return r.caller
	}
	return at
}

func (r *run) fail(at need.Place) { r.Fail(r.place(at)) }

func (r *run) sourceFile(name string) {
	file := path.Join(r.project.folder, name)
	if r.Spend(32*len(file)) && r.Exists(file) {
		r.script(r.project.load(file))
		r.leaving = ""
	}
}
