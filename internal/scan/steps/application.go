package steps

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var (
	// startCommand and seedCommand are plain commands, with no character that a shell would act on.
	startCommand = document.Regex(`\A(?:(?:python3? -m )?(?:uvicorn|gunicorn|hypercorn|flask(?: --app \S+)?(?: --debug)? run|fastapi (?:dev|run)|streamlit run)|` +
		`python3? (?:\w+/)?(?:app|main|run|server|wsgi)\.py|node (?:\w+/)?(?:app|index|main|server)(?:\.m?js)?|go run \.?[\w./]+)(?: [\w:./=-]+){0,8}\z`)
	seedCommand = document.Regex(`\A(?:python3? manage\.py (?:loaddata(?: [\w./-]+)+|seed\w*|load_\w*data)|(?:npm run|yarn|yarn run|pnpm|pnpm run) (?:db:)?seed|npx prisma db seed|flask seed)\z`)
	goMigration = document.Regex(`\Ago run \.?[\w./]+ (?:migrate|migrate:up|migration)(?: up)?\z`)
	goServer    = document.Regex(`\Ago run \.?[\w./]+ (?:serve|server|start|api|web|http|app:serve)\z`)
	runserver   = document.Regex(`manage\.py runserver ((?:127\.0\.0\.1:|0\.0\.0\.0:|localhost:)?\d{4,5})\z`)
	runsIn      = document.Regex(`\A(?:uv|poetry|pipenv|pdm) run `)
	runsManage  = document.Regex(`\A(?:python3? )?\./manage\.py`)
	localURL    = document.Regex(`http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,5}(?:/[\w/.-]*[\w/]|/)?`)
	webProcess  = document.Regex(`^(?:web|release):[ \t]*(.*\S)`)
	// developmentSetting is a variable that cannot lead to another database.
	developmentSetting = document.Regex(`\A(?:export )?((?:(?:DJANGO_|FLASK_|APP_)?DEBUG=(?:[Tt]rue|1|on)|FLASK_ENV=development|FLASK_APP=\w[\w./:]*))(?: +|\z)`)
	makesFolders       = document.Regex(`^[ \t@-]*mkdir(?: -p)?((?: \w[\w./-]*)+)[ \t]*$`)
)

// planApplication holds the command that starts the application, and its sample data, against the guides and the Procfile.
func planApplication(p *Part) {
	if !p.Planned(need.Deps) && !p.Planned(need.Build) && !p.Planned(need.Launch) {
		return
	}
	commands := slices.Clone(commandsOf(p.Folder))
	for _, match := range p.Text("Procfile").FindAll(webProcess) {
		commands = appendCommands(commands, match.At, match.Value(), true)
	}
	hasSeed := false
	var settings []string
	for _, command := range commands {
		text, why := strings.TrimPrefix(command.text, "exec "), need.Evidence{Place: command.at, Why: "the guide says so"}
		if match := developmentSetting().FindStringSubmatch(text); match != nil && command.isCode {
			settings, text = append(settings, match[1]), text[len(match[0]):]
		}
		switch text = withoutRunner(text); {
		case !command.isCode:
		case !seedCommand().MatchString(text):
			p.follow(text, why)
		case p.Planned(need.Migrate) && !hasSeed:
			p.Run(need.Migrate, why, strings.Fields(text)...)
			hasSeed = true
		}
	}
	p.change(need.Launch, func(step *need.Step) { step.URLs = p.localURLs() })
	if p.Is("python") {
		for _, kind := range []need.StepKind{need.Migrate, need.Launch} {
			p.change(kind, func(step *need.Step) { *step = step.WithEnv(firstOfEach(settings)...) })
		}
	}
	if p.Planned(need.Migrate) {
		planDataFolders(p)
	}
}

// withoutRunner spells a guide's command for the project's environment, which has its Python first.
func withoutRunner(text string) string {
	return runsManage().ReplaceAllString(runsIn().ReplaceAllString(text, ""), "python manage.py")
}

// follow takes a command of the guide for the migration or the start, where it knows better than the framework's habit.
func (p *Part) follow(text string, why need.Evidence) {
	switch {
	case text == "flask db upgrade":
		p.change(need.Migrate, func(step *need.Step) {
			if i := slices.Index(step.Argv, "alembic"); i > 0 {
				*step = step.Running(slices.Concat(step.Argv[:i], strings.Fields(text))...)
			}
		})
	case goMigration().MatchString(text):
		if !p.Planned(need.Migrate) && p.namesOwnFiles(text) {
			p.Run(need.Migrate, why, strings.Fields(text)...)
		}
	case goServer().MatchString(text) && p.Planned(need.Launch) && p.namesOwnFiles(text):
		p.change(need.Launch, func(step *need.Step) {
			if step.Argv[0] == "go" {
				*step = step.Running(strings.Fields(text)...)
			}
		})
	case startCommand().MatchString(text) && !p.Planned(need.Launch) && p.namesOwnFiles(text):
		p.Run(need.Launch, why, strings.Fields(text)...)
	case runserver().MatchString(text):
		p.change(need.Launch, func(step *need.Step) {
			if step.Argv[len(step.Argv)-1] == "runserver" {
				*step = step.Running(append(step.Argv, runserver().FindStringSubmatch(text)[1])...)
			}
		})
	}
}

// firstOfEach keeps one entry for each variable.
func firstOfEach(entries []string) (kept []string) {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		if !slices.ContainsFunc(kept, func(other string) bool { return strings.HasPrefix(other, name+"=") }) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// planDataFolders makes the folders that git leaves out and the guide makes, itself or through a target. SQLite makes none.
func planDataFolders(p *Part) {
	const most = 8
	var folders []string
	var why need.Evidence
	followed := map[string]bool{}
	for _, command := range commandsOf(p.Folder) {
		text := command.text
		if target, isMake := strings.CutPrefix(text, "make "); isMake && !followed[target] && len(followed) < most {
			text, followed[target] = recipeOf(p.Makefile(), target), true
		}
		for _, match := range makesFolders().FindAllStringSubmatch(text, most) {
			for name := range strings.FieldsSeq(match[1]) {
				name = path.Clean(name)
				top, _, _ := strings.Cut(name, "/")
				if command.isCode && fs.ValidPath(name) && (p.IgnoredFolder(top) || p.IgnoredFolder(name)) && !p.Exists(name) && !slices.Contains(folders, name) && len(folders) < most {
					folders, why = append(folders, name), need.Evidence{Place: command.at, Why: "the guide says so"}
				}
			}
		}
	}
	if len(folders) > 0 {
		p.Run(need.Deps, why, append([]string{"mkdir", "-p"}, folders...)...)
	}
}

func (p *Part) namesOwnFiles(command string) bool {
	return !slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		isFile := strings.HasSuffix(word, ".py") || strings.HasSuffix(word, ".js") || strings.HasSuffix(word, ".go") || strings.HasPrefix(word, "./")
		return isFile && !p.Exists(strings.TrimPrefix(word, "./"))
	})
}

func (p *Part) change(kind need.StepKind, change func(*need.Step)) {
	for i, step := range *p.steps {
		if step.Kind == kind {
			change(&(*p.steps)[i])
		}
	}
}

func (p *Part) localURLs() (urls []string) {
	const most = 8
	for _, guide := range BuildGuides(p.Folder) {
		if !guide.Contains("http://") {
			continue
		}
		for _, address := range localURL().FindAllString(guide.Body, most) {
			if address = strings.Replace(address, "0.0.0.0", "127.0.0.1", 1); !slices.Contains(urls, address) && len(urls) < most {
				urls = append(urls, address)
			}
		}
	}
	return urls
}
