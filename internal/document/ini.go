package document

import "strings"

// ParseINI reads a file as Python's configparser does: values by section and key. An indented line continues a value.
func ParseINI(text string) map[string]map[string]string {
	sections := map[string]map[string]string{"": {}}
	section, key := "", ""
	var lines []string
	end := func() {
		if key != "" {
			sections[section][key] = strings.TrimSpace(strings.Join(lines, "\n"))
		}
		key, lines = "", nil
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch at := strings.IndexAny(trimmed, "=:"); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case key != "" && (line[0] == ' ' || line[0] == '\t'):
			lines = append(lines, trimmed)
		case trimmed[0] == '[':
			end()
			if section, _, _ = strings.Cut(trimmed[1:], "]"); sections[section] == nil {
				sections[section] = map[string]string{}
			}
		case at > 0:
			end()
			key, lines = strings.ToLower(strings.TrimSpace(trimmed[:at])), []string{strings.TrimSpace(trimmed[at+1:])}
		}
	}
	end()
	return sections
}
