package python

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"prereq/internal/document"
)

// Locked is the file in which uv gets another tool's lock file.
const Locked = Folder + "locked.txt"

// elsewhere matches, in the lock files of Poetry, PDM and Pipenv, a package that does not come from the usual index.
var elsewhere = []string{"\n[package.source]", "\ngit = \"", "\npath = \"", "\nurl = \"", `"git": `, `"path": `, `"file": `}

// IsFromIndex reports whether all of a lock file can be had from the user's index. Only its own tool knows any other source.
func IsFromIndex(lock document.Text) bool {
	return !lock.Contains(elsewhere...) && strings.Count(lock.Body, `"verify_ssl"`) <= 1
}

type lockedFile struct{ Hash string }

// Constraints turns the lock file of Poetry or PDM into constraints, each with its hashes.
func Constraints(lock []byte) (string, error) {
	var file struct {
		Package []struct {
			Name, Version, Marker string
			// Markers is text, or a table of texts by group.
			Markers any
			Files   []lockedFile
		}
		Metadata struct{ Files map[string][]lockedFile }
	}
	if err := toml.Unmarshal(lock, &file); err != nil {
		return "", err
	}
	versions := map[string][]string{}
	for _, p := range file.Package {
		if name := Normalize(p.Name); !slices.Contains(versions[name], p.Version) {
			versions[name] = append(versions[name], p.Version)
		}
	}
	var text strings.Builder
	for _, p := range file.Package {
		marker, _ := p.Markers.(string)
		// Without a marker, nothing says which of a package's several versions is for this machine.
		if marker += p.Marker; len(versions[Normalize(p.Name)]) == 1 {
			marker = ""
		} else if marker == "" {
			continue
		}
		var hashes []string
		for _, f := range slices.Concat(p.Files, file.Metadata.Files[p.Name], file.Metadata.Files[p.Name+" "+p.Version]) {
			hashes = append(hashes, f.Hash)
		}
		if err := pin(&text, p.Name+"=="+p.Version, marker, hashes); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// FromPipfileLock turns Pipenv's lock file into requirements, each with its hashes.
func FromPipfileLock(lock []byte) (string, error) {
	type packages map[string]struct {
		Version, Markers string
		Hashes           []string
	}
	var file struct{ Default, Develop packages }
	if err := json.Unmarshal(lock, &file); err != nil {
		return "", err
	}
	all := packages{}
	maps.Copy(all, file.Develop)
	maps.Copy(all, file.Default)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := pin(&text, name+all[name].Version, all[name].Markers, all[name].Hashes); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

var hash = document.Regex(`\A\w+:[0-9a-fA-F]+\z`)

// pin writes one line. Nothing in a lock file may become an option of the installer's.
func pin(text *strings.Builder, line, marker string, hashes []string) error {
	if marker != "" {
		line += " ; " + marker
	}
	if _, ok := Parse(line); !ok || strings.Contains(line, " -") {
		return fmt.Errorf("%q is not a requirement", line)
	}
	text.WriteString(line)
	for _, each := range hashes {
		if !hash().MatchString(each) {
			return fmt.Errorf("%q is not a hash", each)
		}
		text.WriteString(" --hash=" + each)
	}
	text.WriteString("\n")
	return nil
}

// OnCondaForge returns a conda environment with conda-forge as its only channel, and without its own name and place.
func OnCondaForge(environment []byte) (string, error) {
	var file struct {
		Channels     []string `yaml:"channels"`
		Dependencies []any    `yaml:"dependencies"`
	}
	if err := yaml.Unmarshal(environment, &file); err != nil {
		return "", err
	}
	file.Channels = []string{"conda-forge"}
	for i, dependency := range file.Dependencies {
		if spec, isText := dependency.(string); isText {
			file.Dependencies[i] = spec[strings.LastIndex("::"+spec, "::"):]
		}
	}
	text, err := yaml.Marshal(file)
	return string(text), err
}
