package servers

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// syntax says how a file writes its values.
type syntax int

const (
	// data has bare or quoted values, as INI files do.
	data syntax = iota
	// dotenv is data in which $NAME is a variable, as it is in Compose files.
	dotenv
	yaml
	// properties has bare values, and no blocks.
	properties
	// code has expressions, with commas between them. JSON and TOML read as code.
	code
)

// hole stands for a part of a value that only running the project would tell.
const hole = "\x00"

var (
	reference        = document.Regex(`\$\{([\w.-]+)(?::?[-:=]([^{}]*)|:?\?[^{}]*)?\}|\$([A-Z_][A-Z0-9_]*)|<%=(.*?)-?%>|%env\((?:\w+:)*(\w+)\)%`)
	interpolation    = document.Regex(`[#$]?\{+[^{}]*\}+|%\(?[\w.]+[%)]s?|%s`)
	literal          = document.Regex(`"((?:[^"\\]|\\.)*)"|'([^']*)'|` + "`([^`]*)`" + `|\b(\d+|[Tt]rue|[Ff]alse)\b`)
	variableName     = document.Regex(`(?:["']|env\.)([A-Z][A-Z0-9_]+)\b`)
	readsVariable    = document.Regex(`(?i)env|config\(`)
	choosesAtRunTime = document.Regex(` if | \? |\.find\b`)
	bareWord         = document.Regex(`^:?[\w.-]+$`)
)

// cutValue returns the value that text starts with, and the pairs that follow it on its line.
func (s syntax) cutValue(text string) (value, rest string) {
	if s != code {
		return text, ""
	}
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.IndexByte("\"'`", c) >= 0:
			quote = c
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case depth > 0 && strings.IndexByte(")]}", c) >= 0:
			depth--
		case depth == 0 && i > 0 && strings.IndexByte(",]}", c) >= 0:
			return strings.TrimSpace(text[:i]), text[i:]
		case strings.HasPrefix(text[i:], " #") || strings.HasPrefix(text[i:], " //"):
			return strings.TrimSpace(text[:i]), ""
		}
	}
	return strings.TrimSuffix(text, ";"), ""
}

// evaluate returns what a value comes to, and the place of the variable that gave it, if one did.
func (v *variables) evaluate(written string, s syntax) (string, need.SettingPlace) {
	if s == code {
		return v.evaluateCode(written)
	}
	if value, ok := yamlScalar(written, s); ok {
		return v.expand(value, s)
	}
	quoted := literal().FindStringSubmatch(written)
	switch isQuoted := quoted != nil && strings.HasPrefix(written, quoted[0]) && s != properties && !strings.Contains(written, "<%"); {
	case isQuoted && written[0] == '\'' && !strings.Contains(written, "%env("):
		return quoted[2], need.SettingPlace{}
	case isQuoted && quoted[4] == "":
		written = unescape(quoted[1]) + quoted[2]
	case s != properties:
		written, _, _ = strings.Cut(written, " #")
		if written = strings.TrimSpace(written); strings.IndexAny(written, `"'`) == 0 {
			written = strings.Trim(written, `"'`)
		}
	}
	return v.expand(written, s)
}

// yamlScalar decodes a quoted or a block value. One with a template in it is not YAML yet.
func yamlScalar(written string, s syntax) (string, bool) {
	if s != yaml || strings.IndexAny(written, `"'|>`) != 0 || strings.Contains(written, "<%") {
		return "", false
	}
	parsed, err := document.ParseYAML(document.Text{Body: "key: " + written + "\n"})
	return parsed.Get("key").Scalar(), err == nil
}

func unescape(text string) string { return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text) }

// expand fills in the variables of a text. The inner ones of ${A:-${B}} go first.
func (v *variables) expand(text string, s syntax) (string, need.SettingPlace) {
	var from need.SettingPlace
	fill := func(match string) string {
		parts := reference().FindStringSubmatch(match)
		found, isSet := v.get(parts[1] + parts[3] + parts[5])
		switch {
		case parts[3] != "" && s != dotenv:
			return match
		case parts[4] != "":
			found.value, found.origin = v.evaluateCode(strings.TrimSpace(parts[4]))
		case isSet && found.value != "":
		case parts[3] != "":
			return match // more likely a password with a dollar sign
		case parts[2] != "" || isSet:
			return parts[2]
		default:
			return hole
		}
		if match == text {
			from = found.origin
		}
		return found.value
	}
	if strings.Count(text, "${") > 1 {
		text = reference().ReplaceAllStringFunc(text, fill)
	}
	text = reference().ReplaceAllStringFunc(text, fill)
	return text[:min(len(text), longestLine)], from
}

// evaluateCode knows literals, and the look-up of a variable with a default in any language's spelling.
func (v *variables) evaluateCode(expression string) (string, need.SettingPlace) {
	var none need.SettingPlace
	name := variableName().FindStringSubmatch(expression)
	looksUp := name != nil && readsVariable().MatchString(expression)
	if looksUp {
		if found, _ := v.get(name[1]); found.value != "" {
			return found.value, found.origin
		}
	}
	result := hole
	// Which of several defaults holds is decided at run time.
	looksUp = looksUp && !choosesAtRunTime().MatchString(expression)
	for _, found := range literal().FindAllStringSubmatch(expression, -1) {
		text := unescape(found[1]) + found[2] + found[3] + found[4]
		isVariable := looksUp && variableName().FindString(`"`+text) == `"`+text
		switch {
		case found[0] == expression && found[3] == "" && !strings.Contains(text, "#{"):
			return v.expand(text, code)
		case found[0] == expression || strings.Contains(text, "://") || strings.HasPrefix(expression, "f"+found[0]):
			return interpolation().ReplaceAllString(text, hole), none
		case looksUp && !isVariable && result == hole:
			result = text
		}
	}
	if strings.HasPrefix(expression, ":") && bareWord().MatchString(expression) {
		return expression[1:], none
	}
	return result, none
}
