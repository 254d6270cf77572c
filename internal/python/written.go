package python

import (
	"path"
	"strings"

	"prereq/internal/document"
)

// MayListRequirements reports whether Written reads a file.
func MayListRequirements(name string) bool {
	base, extension := path.Base(name), path.Ext(name)
	switch {
	case strings.Contains(strings.ToLower(name), "require") || strings.Contains(base, "deps"):
		return extension == ".txt" || extension == ".in"
	case extension == ".yml" || extension == ".yaml":
		return strings.Contains(name, "env") || strings.HasPrefix(name, ".github/workflows/")
	}
	return strings.Contains(" pyproject.toml setup.py setup.cfg tox.ini Pipfile noxfile.py ", " "+base+" ")
}

var (
	// listInCode matches the start of a list of requirements in setup.py.
	listInCode = document.Regex(`(?i)(?:requires?|requirements|extras?|deps|dependencies)\w*["']?\]? *\+?[=:] *(?:dict)?[\[({]|session\.install\(`)
	quoted     = document.Regex(`["']([^"'\n]+)["'] *(:?)`)
	pipCommand = document.Regex(`\bpip3? +install +([^\n#&|;]+)`)
)

// Written returns all that one of a project's files lists as a requirement, for whatever purpose.
func Written(name, text string) (all []Requirement) {
	add := func(text string) {
		if r, ok := Parse(text); ok {
			all = append(all, r)
		}
	}
	switch path.Ext(name) {
	case ".py":
		for _, start := range listInCode().FindAllStringIndex(text, document.MostMatches) {
			for _, match := range quoted().FindAllStringSubmatch(bracketed(text[start[1]:]), -1) {
				if match[2] == "" {
					add(match[1])
				}
			}
		}
	case ".toml", "":
		parsed, _ := document.ParseTOML(document.Text{Body: text})
		inTables(parsed, false, add)
	case ".cfg", ".ini":
		inINI(text, add)
	case ".yml", ".yaml":
		inWorkflowOrCondaFile(text, add)
	default:
		return Lines(text)
	}
	return all
}

func inINI(text string, add func(string)) {
	for section, values := range document.ParseINI(text) {
		for key, value := range values {
			if section == "options.extras_require" || strings.Contains(key, "_require") || key == "deps" {
				for line := range strings.Lines(value) {
					add(factor().ReplaceAllString(line, "")) // tox's conditions
				}
			}
		}
	}
}

// bracketed returns the text up to the bracket that closes an open one.
func bracketed(text string) string {
	const longest = 8 << 10
	text = text[:min(len(text), longest)]
	for i, depth := 0, 1; i < len(text); i++ {
		if strings.IndexByte("[({", text[i]) >= 0 {
			depth++
		} else if strings.IndexByte("])}", text[i]) >= 0 {
			if depth--; depth == 0 {
				return text[:i]
			}
		}
	}
	return ""
}

func inTables(node *document.Node, isList bool, add func(string)) {
	for _, item := range node.Items() {
		lists := strings.Contains(item.Key, "dependenc") || item.Key == "dev-packages" || item.Key == "packages" && item.Kind() == document.Table && item.Get("find") == nil
		switch {
		case isList && item.Key == "" && item.Scalar() != "":
			add(item.Scalar())
		case isList && item.Key != "include-group" && item.Key != "python" && (item.Scalar() != "" || item.Get("version") != nil):
			add(item.Key)
		case item.Key != "dynamic" && item.Key != "pixi":
			inTables(item, isList || lists, add)
		}
	}
}

// inWorkflowOrCondaFile takes only what is given to pip: conda's own names may be a stranger's in the index.
func inWorkflowOrCondaFile(text string, add func(string)) {
	parsed, _ := document.ParseYAML(document.Text{Body: text})
	for _, dependency := range parsed.Get("dependencies").Items() {
		for _, line := range dependency.Get("pip").Strings() {
			add(line)
		}
	}
	for _, match := range pipCommand().FindAllStringSubmatch(text, document.MostMatches) {
		words := strings.Fields(match[1])
		for i, word := range words {
			if i == 0 || !strings.HasPrefix(words[i-1], "-") || words[i-1] == "-U" || words[i-1] == "--upgrade" {
				add(strings.Trim(word, `"'`))
			}
		}
	}
}
