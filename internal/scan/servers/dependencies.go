package servers

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// manifests are the files that are searched for the names of dependencies. What a pattern's groups capture is a name.
var manifests = []struct {
	files   []string
	pattern document.Pattern
}{
	{[]string{"Gemfile"}, document.Regex(`^[ \t]*gem[ (]+["']([\w.-]+)`)},
	{[]string{"go.mod"}, document.Regex(`^(?:require)?[ \t]+([\w.-]+/\S+) v\S+\r?$`)},
	{[]string{"mix.exs"}, document.Regex(`^[^#\n]*?\{:(\w+), *(?:"|git)`)},
	{[]string{"shard.yml"}, document.Regex(`^  ([\w-]+):\r?$`)},
	{[]string{"cpanfile"}, document.Regex(`^requires +["']([\w:]+)`)},
	{[]string{"deps.edn", "project.clj"}, document.Regex(`([\w.-]+/[\w.-]+)\s+[{"]`)},
	{[]string{"build.sbt"}, document.Regex(`% *"([\w.-]+)" *% *[\w".-]+,?\r?$`)},
	{
		[]string{"build.gradle", "build.gradle.kts", "dependencies.gradle"},
		document.Regex(`^[ \t]*(?:implementation|api|runtimeOnly|compile)[ (]+["'][\w.-]+:([\w.-]+)`),
	},
	{[]string{"gradle/libs.versions.toml"}, document.Regex(`(?:module *= *["'][\w.-]+:|\bname *= *["'])([\w.-]+)["']`)},
	{[]string{"requirements.txt", "requirements.in", "Pipfile"}, requirement},
	{[]string{"requirements/base.txt", "requirements/main.in", "requirements/common.txt", "requirements/base.in"}, requirement},
}

var (
	requirement      = document.Regex(`^([A-Za-z][\w.-]*(?:\[\w+\])?)`)
	packageReference = document.Regex(`<PackageReference +Include="([\w.]+)"`)
)

// readDependencies records the drivers that a project's manifests ask for. Those that are only for tests or extras do not count.
func (s *signs) readDependencies(d *project.Folder) {
	for _, m := range manifests {
		for _, name := range m.files {
			if d.Has(name) {
				s.addMatches(d.SourceFile(name), m.pattern)
			}
		}
	}
	for _, name := range d.WithExtension(".csproj", ".fsproj") {
		s.addMatches(d.SourceFile(name), packageReference)
	}
	python, cargo := d.TOML("pyproject.toml"), d.TOML("Cargo.toml")
	crates := slices.Concat(cargo.Get("dependencies").Items(), cargo.Get("workspace", "dependencies").Items())
	for _, entry := range slices.Concat(crates, d.JSON("package.json").Get("dependencies").Items(), d.JSON("composer.json").Get("require").Items(),
		python.Get("tool", "poetry", "dependencies").Items()) {
		if entry.Get("optional").Scalar() != "true" {
			s.addDependency(entry.Key, entry.At)
		}
	}
	for _, crate := range crates {
		// These crates speak to the database that a feature names.
		if slices.Contains([]string{"sqlx", "diesel", "sea-orm"}, crate.Key) {
			for _, feature := range crate.Get("features").Strings() {
				s.addDependency(strings.TrimPrefix(feature, "sqlx-"), crate.At)
			}
		}
	}
	for _, entry := range python.Get("project", "dependencies").Items() {
		s.addDependency(requirement().FindString(entry.Scalar()), entry.At)
	}
	for _, entry := range d.XML("pom.xml").All("dependencies", "dependency") {
		if entry.Get("scope").Scalar() != "test" {
			s.addDependency(entry.Get("artifactId").Scalar(), entry.At)
		}
	}
}

func (s *signs) addMatches(text document.Text, pattern document.Pattern) {
	for _, match := range text.FindAll(pattern) {
		s.addDependency(match.Value(), match.At)
	}
}

func (s *signs) addDependency(name string, at need.Place) {
	name = strings.ToLower(name)
	// Outside Java's world, h2 is HTTP/2.
	isJava := strings.HasSuffix(at.File, ".xml") || strings.Contains(at.File, "gradle") || strings.HasSuffix(at.File, ".sbt")
	if isJavasOwn := isJava && embeddedNames.Has(name); isJavasOwn || strings.Contains(name, "sqlite") {
		s.embedsDatabase = true
	}
	if strings.Contains(name, "pgvector") || strings.Contains(name, "postgis") {
		s.of("postgresql").extensions = append(s.of("postgresql").extensions, name)
	}
	// A name may go on with extras, or with a Go module's sub-folder and major version.
	for known().byDependency[name] == "" {
		end := strings.LastIndexAny(name, "[/")
		isModule := strings.Contains(name[:max(end, 0)], ".")
		if isScope := end >= 0 && name[end] == '/' && !isModule; end < 0 || isScope {
			return
		}
		name = name[:end]
	}
	id := known().byDependency[name]
	evidence := need.Evidence{Place: at, Why: "depends on " + name}
	s.of(id).drivers = append(s.of(id).drivers, evidence)
	if slices.Contains(known().byID[id].NeededBy, name) {
		s.of(id).neededBy = append(s.of(id).neededBy, evidence)
	}
}
