package steps

import (
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var (
	migrationTargets = strings.Fields(`migrate db-migrate db_migrate migrate-db migrate-up migrate_up migrations-up db-upgrade db-up initdb init-db db-init db-setup runmigrations`)
	migrationScripts = strings.Fields(`bin/migrate script/migrate scripts/migrate scripts/migrate.sh dev/migrate.sh dev/migrate.ps1 scripts/migrate.ps1 migrate.sh`)
	// migrationCommand is a plain command, with no character that a shell would act on, that applies migrations or creates the tables.
	migrationCommand = document.Regex(`^(?:\./)?[a-z][\w./-]*(?: [\w:./-]+){0,4}? (?:(?:--)?(?:db[:-])?migrate(?:[ :](?:up|run|dev|deploy|latest))?|` +
		`migrations?[ :](?:up|run|apply|bootstrap)|(?:db|database)[ :](?:init|setup|upgrade|update))$`)
)

// planMigrations is for a project whose framework has no usual command for them.
func planMigrations(p *Part) {
	isProject := p.Parent == nil || p.IsService() || p.Workspace
	if !isProject || p.plannedAnywhere(need.Migrate) {
		return
	}
	planTarget(p, need.Migrate, migrationTargets...)
	script, schema := p.First(migrationScripts...), p.First("prisma/schema.prisma", "schema.prisma")
	switch {
	case p.Planned(need.Migrate):
	case strings.HasSuffix(script, ".ps1"):
		p.Run(need.Migrate, p.Because(script, "the project's script"), "pwsh", script)
	case script != "":
		p.Run(need.Migrate, p.Because(script, "the project's script"), AsProgram(script))
	case p.Has("diesel.toml"):
		p.Run(need.Migrate, p.Because("diesel.toml", "Diesel migrations"), "diesel", "migration", "run")
	case schema != "" && p.Exists(strings.TrimSuffix(schema, "schema.prisma")+"migrations"):
		p.Run(need.Migrate, p.Because(schema, "Prisma migrations"), "npx", "prisma", "migrate", "deploy") // dev may write a migration, or offer a reset
	case p.Role != project.Member:
		planDocumentedMigration(p)
	}
}

func planDocumentedMigration(p *Part) {
	for _, command := range commandsOf(p.Folder) {
		if !containsAny(command.text, "migrat", "db", "database") || !migrationCommand().MatchString(command.text) {
			continue
		}
		if argv := strings.Fields(command.text); command.isCode {
			p.Run(need.Migrate, need.Evidence{Place: command.at, Why: "the guide says so"}, argv...)
			return
		}
	}
}
