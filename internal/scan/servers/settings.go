package servers

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// setting is one value of a settings file.
type setting struct {
	// path holds the words of its key and of the keys above it, in lower case.
	path  []string
	value string
	// mention is where the project writes the setting, and origin where its value comes from, which may be a variable.
	mention, origin need.SettingPlace
	// conditional is true inside an "if" or a function, and optional below a comment that calls it so.
	conditional, optional bool
}

// block is a key, a section or a condition that the next lines stand under.
type block struct {
	column      int
	path        []string
	key, anchor string
	conditional bool
}

// outline reads settings by their keys and their indentation. That serves YAML with templates in it, JSON, TOML, INI, properties and
// the programs that frameworks take their settings from, none of which has to be valid. It never quotes a line in a message.
type outline struct {
	syntax    syntax
	variables *variables
	open      []block
	settings  []setting
	// anchors holds the settings under each YAML anchor, with paths that start there.
	anchors map[string][]setting
	at      need.Place
	comment comments
}

var (
	assignment = document.Regex(`^(?:(?:export|const|let|var|val|public|static|final) +)*["']?([A-Za-z_%][\w.%-]{0,99})["']?(?: *: *[\w\[\]| ]+ *= | *(?:=>|:=|=|:)) *`)
	keyword    = document.Regex(`^:([\w-]{1,99}) +`)
	section    = document.Regex(`^\[+([\w.: "-]+)\]+$`)
	mixConfig  = document.Regex(`^config +:\w+, *(?:(:\w+|[A-Z][\w.]*),)? *`)
	condition  = document.Regex(`^(?:\} *)?(?:if|elif|elsif|else|unless|case|switch|match|try|except|def|function)\b[^=]`)
	production = document.Regex(`(?i)(?:==|\bif|\bin) *\[?["':]?(?:is_?)?(?:prod|test)`)
)

const (
	longestLine  = 4 << 10
	mostSettings = 20_000
	deepestBlock = 24
)

// readSettings returns a file's settings, each with a path that starts with the given words. whole is false past the limit.
func readSettings(text document.Text, s syntax, v *variables, top []string) (settings []setting, whole bool) {
	o := &outline{syntax: s, variables: v, open: []block{{column: -2, path: top}}, anchors: map[string][]setting{}}
	call, lines := "", strings.Split(text.Body, "\n")
	for i := 0; i < len(lines) && len(o.settings) <= mostSettings; i++ {
		line := lines[i]
		switch {
		case line == "---" && len(o.settings) > 0:
			return o.settings, true
		case o.comment.take(line) || len(line) > longestLine:
			continue
		case call == "":
			o.at = need.Place{File: text.At.File, Line: text.At.Line + i}
		}
		// A call's arguments may take several lines.
		line = call + line
		isOpenCall := call != "" || strings.HasSuffix(line, "(")
		goesOn := isOpenCall && strings.Count(line, "(") > strings.Count(line, ")") || strings.HasSuffix(line, "\\")
		if call = ""; s == code && goesOn && len(line) < longestLine {
			call = strings.TrimSuffix(line, "\\") + " "
			continue
		}
		if s == yaml && opensBlockScalar().MatchString(line) {
			first := i
			for i+1 < len(lines) && indentOf(lines[i+1]) > indentOf(line) {
				i++
			}
			line = strings.Join(lines[first:i+1], "\n")
		}
		o.readLine(line)
	}
	return o.settings, len(o.settings) <= mostSettings
}

var opensBlockScalar = document.Regex(`: +[|>][+-]?(?: +#.*)? *$`)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (o *outline) readLine(line string) {
	column, rest := indentOf(line), strings.TrimSpace(line)
	if heading := section().FindStringSubmatch(rest); heading != nil && column == 0 {
		o.open = o.open[:1]
		o.enter(block{column: -1, path: words(heading[1])})
		return
	}
	o.leave(column)
	if o.syntax == code && condition().MatchString(rest+" ") && !assignment().MatchString(strings.TrimSuffix(rest, ":")) {
		branch := block{column: column, conditional: true}
		if production().MatchString(rest) {
			branch.path = []string{"production"}
		}
		o.enter(branch)
		return
	}
	if head := mixConfig().FindStringSubmatch(rest); head != nil {
		// Ecto calls a database a Repo.
		name := strings.Replace(head[1][strings.LastIndexByte(head[1], '.')+1:], "Repo", "Database", 1)
		o.enter(block{column: column, path: words(name)})
		column, rest = column+len(head[0]), rest[len(head[0]):]
	}
	for rest != "" {
		next := o.readPair(column, rest)
		column, rest = column+len(rest)-len(next), next
	}
}

// readPair reads one key with its value, and returns the rest of the line.
func (o *outline) readPair(column int, text string) string {
	if strings.ContainsAny(text[:1], "{[, ") || strings.HasPrefix(text, "- ") {
		return text[1:]
	}
	if strings.ContainsAny(text[:1], "}]") {
		if top := len(o.open) - 1; o.open[top].key != "" {
			o.open = o.open[:top]
		}
		return text[1:]
	}
	if anchor, ok := strings.CutPrefix(text, "<<: *"); ok {
		for _, s := range o.anchors[strings.TrimSpace(anchor)] {
			if len(o.settings) <= mostSettings {
				o.add(s)
			}
		}
		return ""
	}
	key := ""
	pair := assignment().FindStringSubmatch(text)
	if pair == nil {
		pair = keyword().FindStringSubmatch(text)
	}
	// "localhost:6379" and "redis://x" are values.
	isValue := pair != nil && strings.HasSuffix(pair[0], pair[1]+":") && len(text) > len(pair[0]) && o.syntax != properties
	if pair != nil && !isValue {
		key, text = pair[1], text[len(pair[0]):]
	}
	opens := text == "" || strings.ContainsAny(text[:1], "{[&#") || strings.HasSuffix(text, "{")
	if opens && key != "" && o.syntax != properties {
		anchor, _, _ := strings.Cut(text, " ")
		o.enter(block{column: column, path: words(key), key: key, anchor: strings.TrimPrefix(anchor, "&")})
		if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			return text
		}
		return ""
	}
	written, rest := o.syntax.cutValue(text)
	o.addValue(key, written)
	return rest
}

var fallsBackOnSQLite = document.Regex(`(?:\bor|\|\||\?\?)\s+f?["']sqlite:`)

// addValue takes a value with no key as one of the list that it stands in.
func (o *outline) addValue(key, written string) {
	top := o.open[len(o.open)-1]
	mention := need.SettingPlace{Key: cmp.Or(key, top.key), Place: o.at}
	value, from := o.variables.evaluate(written, o.syntax)
	if from.Key == "" && o.syntax == code && fallsBackOnSQLite().MatchString(written) {
		value = "sqlite:"
	}
	if mention.Key != "" {
		o.add(setting{path: words(key), value: value, mention: mention, origin: cmp.Or(from, mention), conditional: top.conditional, optional: o.comment.optional})
	}
}

func (o *outline) add(s setting) {
	s.path = slices.Concat(o.open[len(o.open)-1].path, s.path)
	for _, b := range o.open {
		if b.anchor != "" && len(o.anchors[b.anchor]) < mostSettings {
			shared := s
			shared.path = s.path[len(b.path):]
			o.anchors[b.anchor] = append(o.anchors[b.anchor], shared)
		}
	}
	o.settings = append(o.settings, s)
}

func (o *outline) enter(b block) {
	if top := o.open[len(o.open)-1]; len(o.open) < deepestBlock {
		b.path, b.conditional = slices.Concat(top.path, b.path), b.conditional || top.conditional
		o.open = append(o.open, b)
	}
}

func (o *outline) leave(column int) {
	for o.open[len(o.open)-1].column >= column {
		o.open = o.open[:len(o.open)-1]
	}
}

// comments follows what the comments above a stretch of settings say of it.
type comments struct{ optional, inComment bool }

var saysOptional = document.Regex(`(?i)\boptional|\bonly (?:if|when|needed|required|used)|\bif (?:you (?:use|are using|want)|using)\b|\bnot required|\bfor (?:\w+ ){1,2}tests?\b`)

// take reports whether a line is a comment or blank.
func (c *comments) take(line string) bool {
	line = strings.TrimSpace(line)
	isComment := slices.ContainsFunc([]string{"#", "//", ";", "/*", "*", "<%#"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
	if startsComment := isComment && !c.inComment; line == "" || startsComment {
		c.optional = false
	}
	if c.inComment = isComment; isComment && saysOptional().MatchString(line) {
		c.optional = true
	}
	return isComment || line == ""
}
