package steps

import (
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
	runserver   = document.Regex(`manage\.py runserver ((?:[\d.]+:|localhost:)?\d{4,5})\z`)
	runsIn      = document.Regex(`\A(?:uv|poetry|pipenv|pdm) run `)
	localURL    = document.Regex(`http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,5}(?:/[\w/.-]*[\w/]|/)?`)
	webProcess  = document.Regex(`^web:[ \t]*(.*\S)`)
)

// planApplication holds the command that starts the application, and its sample data, against the guides and the Procfile.
func planApplication(p *Part) {
	if !p.Planned(need.Deps) && !p.Planned(need.Build) && !p.Planned(need.Launch) {
		return
	}
	commands := slices.Clone(commandsOf(p.Folder))
	for _, match := range p.Text("Procfile").FindAll(webProcess) {
		commands = append(commands, guideCommand{match.At, match.Value(), true})
	}
	hasSeed := false
	for _, command := range commands {
		text, why := runsIn().ReplaceAllString(command.text, ""), need.Evidence{Place: command.at, Why: "the guide says so"}
		switch {
		case !command.isCode:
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
		case seedCommand().MatchString(text) && p.Planned(need.Migrate) && !hasSeed:
			p.Run(need.Migrate, why, strings.Fields(text)...)
			hasSeed = true
		case runserver().MatchString(text):
			p.change(need.Launch, func(step *need.Step) {
				if step.Argv[len(step.Argv)-1] == "runserver" {
					*step = step.Running(append(step.Argv, runserver().FindStringSubmatch(text)[1])...)
				}
			})
		}
	}
	p.change(need.Launch, func(step *need.Step) { step.URLs = p.localURLs() })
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
