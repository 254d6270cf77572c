package tooling

import (
	"maps"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/lang"
	"prereq/internal/scan/project"
)

// pinFiles are the files that hold one tool's version.
var pinFiles = map[string]string{
	".nvmrc": "node", ".node-version": "node", ".bun-version": "bun", ".dvmrc": "deno", ".python-version": "python",
	".ruby-version": "ruby", ".go-version": "go", ".java-version": "java", ".php-version": "php", ".swift-version": "swift",
	".terraform-version": "terraform", ".opentofu-version": "tofu", ".terragrunt-version": "terragrunt",
	".zig-version": "zig", ".zigversion": "zig", ".elixir-version": "elixir", ".erlang-version": "erlang",
	".flutter-version": "flutter", ".bazelversion": "bazel",
}

// VersionFiles reads the files that pin versions, such as .nvmrc and .tool-versions.
func VersionFiles() project.Reader {
	return project.Reader{Markers: append(slices.Sorted(maps.Keys(pinFiles)), ".tool-versions", ".sdkmanrc"), Read: readVersionFiles}
}

func readVersionFiles(d *project.Folder) {
	for _, name := range d.Files {
		if id, isPin := pinFiles[name]; isPin {
			listed := lang.ListedVersions(d.Text(name))
			if len(listed) > 0 {
				lang.RecordPin(d, id, listed[0].At, listed...)
			}
		}
	}
	for at, line := range d.Text(".tool-versions").Without(document.HashComments).Lines() {
		if fields := strings.Fields(line); len(fields) > 0 {
			recordPinByName(d, fields[0], at, fields[1:])
		}
	}
	for at, line := range d.Text(".sdkmanrc").Without(document.HashComments).Lines() {
		if name, wanted, ok := strings.Cut(line, "="); ok {
			recordPinByName(d, strings.TrimSpace(name), at, strings.Fields(wanted))
		}
	}
}

// recordPinByName records a pin from a version manager's file, where a name may have a backend: "aqua:cli/cli".
// A name outside the catalog is only a warning, since a plugin's name need not be its executable's.
func recordPinByName(d *project.Folder, name string, at need.Place, versions []string) {
	written := name
	if _, tool, _ := strings.Cut(name, ":"); !isTool(d, name) {
		name = path.Base(tool)
	}
	if !isTool(d, name) {
		d.Warn(at, "prereq does not know %s, and does not look for it: list its program in prereq.toml", project.Shorten(written, 60))
		return
	}
	listed := make([]document.Text, len(versions))
	for i, v := range versions {
		listed[i] = document.Text{At: at, Body: v}
	}
	lang.RecordPin(d, name, at, listed...)
}
