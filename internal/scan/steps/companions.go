package steps

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var (
	// workerCommand and accountCommand are plain commands, with no character that a shell would act on.
	workerCommand = document.Regex(`\A(?:(?:python3? -m )?(?:celery(?: [\w:./=-]+){0,4}? (?:worker|beat)|rq worker|dramatiq|huey_consumer(?:\.py)?|arq|taskiq worker)|` +
		`python3? manage\.py (?:\w*worker|qcluster|run_huey|process_tasks|rundramatiq)|(?:bundle exec )?sidekiq|php artisan (?:queue:(?:work|listen)|horizon)|` +
		`(?:make|just|npm run|(?:yarn|pnpm|bun)(?: run)?) (?:[\w-]+[:-])?workers?(?::dev)?|go run \./(?:cmd/)?worker[\w./]*)(?: [\w:./=,-]+){0,8}\z`)
	accountCommand = document.Regex(`\A(?:python3?|flask|php|make|just|npm|yarn|pnpm|bun|node|go|bundle|rails|rake|mix|(?:\./)?bin/\w+)(?: [\w:./-]+){0,3}? (?:[\w./]+[/:])?` +
		`(?:(?:create|add|make)[:_-]?(?:super[_-]?user|admin|user)(?:[_-]user)?|(?:super)?(?:users?|admin)[ :_-](?:create|add))(?:\.\w+)?(?: [\w:./=@-]+){0,8}\z`)
	otherProcess = document.Regex(`^([\w-]+):[ \t]*(.*\S)`)
	isWorker     = document.Regex(`work|celery|beat|sidekiq|queue|job|clock|schedul`)
)

// planCompanions names an application's workers, and the command that makes its first account.
// What the guide or the Procfile says takes the place of the framework's habit.
func planCompanions(p *Part) {
	if !p.Planned(need.Launch) {
		return
	}
	var said []need.Step
	has := func(kind need.StepKind) bool {
		return slices.ContainsFunc(said, func(step need.Step) bool { return step.Kind == kind })
	}
	for _, command := range commandsOf(p.Folder) {
		if !command.isCode || !containsAny(command.text, "work", "beat", "q", "huey", "task", "horizon", "user", "admin") {
			continue
		}
		text, why := withoutRunner(command.text), need.Evidence{Place: command.at, Why: "the guide says so"}
		isVariant := func(step need.Step) bool { return withoutOptions(step.Command) == withoutOptions(text) }
		switch {
		case slices.ContainsFunc(said, isVariant) || !p.namesOwnFiles(text):
		case workerCommand().MatchString(text):
			said = append(said, p.Step(need.Worker, why, strings.Fields(text)...))
		case accountCommand().MatchString(text) && !has(need.FirstAccount):
			said = append(said, p.Step(need.FirstAccount, why, strings.Fields(text)...))
		}
	}
	if !has(need.Worker) {
		said = append(said, p.workersOfProcfile()...)
	}
	for _, kind := range []need.StepKind{need.Worker, need.FirstAccount} {
		ofKind := slices.DeleteFunc(slices.Clone(said), func(step need.Step) bool { return step.Kind != kind })
		if len(ofKind) > 0 && p.Planned(kind) { // a habit has one step
			p.change(kind, func(habit *need.Step) { *habit = ofKind[0] })
			ofKind = ofKind[1:]
		}
		p.Add(ofKind...)
	}
}

func (p *Part) workersOfProcfile() (workers []need.Step) {
	for at, line := range p.Text(p.First("Procfile.dev", "Procfile")).Lines() {
		match := otherProcess().FindStringSubmatch(line)
		if match == nil || !isWorker().MatchString(match[1]) {
			continue
		}
		argv := []string{"sh", "-c", match[2]}
		if workerCommand().MatchString(match[2]) {
			argv = strings.Fields(match[2])
		}
		workers = append(workers, p.Step(need.Worker, need.Evidence{Place: at, Why: "the process " + match[1]}, argv...))
	}
	return workers
}

var lastOptions = document.Regex(`( worker| beat) -.*`)

func withoutOptions(command string) string { return lastOptions().ReplaceAllString(command, "$1") }
