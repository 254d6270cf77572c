package servers

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var (
	prismaProvider = document.Regex(`^datasource +\w+ *\{[^}]*?provider *= *"(\w+)"`)
	aspireResource = document.Regex(`\.Add(Postgres|MySql|SqlServer|Redis|Valkey|MongoDB|RabbitMQ|Kafka|Elasticsearch)\(`)
	railsCache     = document.Regex(`^  config\.cache_store *= *:(redis|mem_cache)`)
	ectoAdapter    = document.Regex(`adapter: Ecto\.Adapters\.(\w+)`)
	serviceImage   = document.Regex(`^[ \t-]*image: *["']?([\w./:-]+)`)
)

// readFrameworks reads the choices that frameworks keep outside their settings files.
func (s *signs) readFrameworks(d *project.Folder) {
	choose := func(text document.Text, pattern document.Pattern, key string) {
		if match, ok := text.Find(pattern); ok && serverNamed(words(match.Value())) != "" {
			mention := need.SettingPlace{Key: key, Place: match.At}
			s.add(d, fromDevelopmentFile, connection{server: serverNamed(words(match.Value())), chosen: true, mention: mention})
		}
	}
	for _, name := range d.WithExtension(".prisma") {
		choose(d.SourceFile(name), prismaProvider, "provider")
	}
	if d.Has("repo.ex") {
		choose(d.SourceFile("repo.ex"), ectoAdapter, "adapter")
	}
	if d.Name == "environments" && d.Has("development.rb") {
		choose(d.SourceFile("development.rb"), railsCache, "cache_store")
	}
	if strings.HasSuffix(d.Name, "AppHost") {
		for _, match := range d.SourceFile(d.First("AppHost.cs", "Program.cs")).Without(document.SlashComments).FindAll(aspireResource) {
			if server := s.of(serverNamed(words(match.Value()))); server.aspire == nil {
				server.aspire = []need.Evidence{{Place: match.At, Why: "Aspire's Add" + match.Value()}}
			}
		}
	}
}

// readWorkflows records the service containers of CI. They only bear out another sign: as often as not they are for an option's tests.
func (s *signs) readWorkflows(root *project.Folder) {
	const mostWorkflows = 40
	workflows := root.Sub(".github/workflows")
	names := workflows.WithExtension(".yml", ".yaml")
	for _, name := range names[:min(len(names), mostWorkflows)] {
		for _, match := range workflows.SourceFile(name).FindAll(serviceImage) {
			if id := serverOfImage(match.Value()); id != "" {
				s.of(id).inCI = append(s.of(id).inCI, need.Evidence{Place: match.At, Why: "CI runs it"})
				s.of(id).images = append(s.of(id).images, match.Value())
			}
		}
	}
}

// inUse leaves out the settings that a file only offers. Laravel's and CakePHP's files describe every driver, and choose one by "default".
// A file with a section for development means that section.
func inUse(settings []setting, f fileName) []setting {
	depth := len(f.topic())
	if f.extension == "php" && !f.isSample {
		settings = slices.DeleteFunc(settings, func(s setting) bool { return len(s.path) != depth+1 })
		for i, s := range settings {
			if s.path[depth] == "default" {
				settings[i].path = append(slices.Clone(f.stem), "driver")
			}
		}
		return settings
	}
	isDevelopment := func(s setting) bool { return len(s.path) > depth && s.path[depth] == "development" }
	if !slices.ContainsFunc(settings, isDevelopment) {
		return settings
	}
	return slices.DeleteFunc(settings, func(s setting) bool { return !isDevelopment(s) && depth > 0 })
}
