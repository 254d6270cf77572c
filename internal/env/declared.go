package env

import (
	"maps"
	"path/filepath"
	"strings"
)

// rootMark stands for the project's folder in a value of prereq.toml.
const rootMark = "{root}"

// Declared reads an entry of [env]. "$NAME words" adds to the variable, and "folder:$NAME" goes before a list. No other $ is special.
func Declared(name, value, root string) Layer {
	filled := func(text string) string { return strings.ReplaceAll(text, rootMark, root) }
	if words, adds := strings.CutPrefix(value, "$"+name+" "); adds {
		return Layer{Append: map[string]string{name: filled(words)}}
	}
	list, extends := strings.CutSuffix(value, ":$"+name)
	if !extends && name != "PATH" {
		return Layer{Set: map[string]string{name: filled(value)}}
	}
	var dirs []string
	for dir := range strings.SplitSeq(list, ":") {
		if dir = filled(dir); !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
		dirs = append(dirs, filepath.Clean(dir))
	}
	return Layer{Prepend: map[string][]string{name: dirs}}
}

// Declaration is the reverse of Declared, for all the layers' variables that would hold on another machine.
func (s Stack) Declaration(root string) map[string]string {
	entries := map[string]string{}
	for _, layer := range s {
		maps.Copy(entries, layer.Set)
		for name, words := range layer.Append {
			if entries[name] == "" {
				entries[name] = "$" + name
			}
			entries[name] += " " + words
		}
		for name, dirs := range layer.Prepend {
			if entries[name] == "" {
				entries[name] = "$" + name
			}
			entries[name] = filepath.ToSlash(strings.Join(dirs, ":")) + ":" + entries[name]
		}
	}
	for name, value := range entries {
		if entries[name] = strings.ReplaceAll(value, filepath.ToSlash(root), rootMark); isSecret(name, value) {
			delete(entries, name)
		}
	}
	return entries
}
