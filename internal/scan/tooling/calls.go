package tooling

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// call is a command that setting the project up comes to run.
type call struct {
	command
	// origin is the guide's section that it comes from.
	origin project.SetupSection
	// through names the task or script that holds it. It is "" for the guide's own commands.
	through string
	// folder is where it runs.
	folder *project.Folder
	// drivesContainers is set on a script that does its work in containers, with the checkout mounted.
	drivesContainers bool
}

// tracer follows a guide's commands into the project's tasks and scripts.
type tracer struct {
	calls []call
	// followed holds the tasks and scripts that have been entered, by their file and name.
	followed map[string]bool
	tasks    map[string][]task
}

const mostCalls = 3_000

// traceSetup returns the commands of the set-up guide, with those that they run in turn.
func traceSetup(root *project.Folder) []call {
	t := tracer{followed: map[string]bool{}, tasks: map[string][]task{}}
	for _, section := range root.SetupGuide() {
		d := root
		for _, shown := range section.Commands() {
			d = t.script(d, shown.Text, call{origin: section, command: command{conditional: shown.Optional}})
		}
	}
	if !slices.ContainsFunc(t.calls, call.isDevelopmentStep) {
		t.followUsualTasks(root)
	}
	if len(t.calls) >= mostCalls {
		root.PastLimit(need.Place{File: "."}, mostCalls, "commands in the set-up guide and its scripts")
	}
	return t.calls
}

func (c call) isDevelopmentStep() bool {
	program := c.words[0]
	doesWork := runtimeOf(program) != "" || taskRunners.Has(program) || c.usesContainers() || c.drivesContainers
	return c.origin.ForDevelopers && doesWork && !slices.ContainsFunc(c.words, sideWork.Has)
}

// followUsualTasks stands in for a guide that is kept elsewhere: a newcomer would try the task files.
func (t *tracer) followUsualTasks(root *project.Folder) {
	unwritten := call{origin: project.SetupSection{ForDevelopers: true}}
	for _, runner := range []string{"make", "just", "task"} {
		file, tasks := t.tasksOf(root, runner)
		for _, name := range []string{"setup", "build", "all", "dev", "up", "start", "run", "serve", "test"} {
			t.task(root, file, tasks, name, unwritten)
		}
	}
}

// script follows the commands of a script that a caller runs in a folder, and returns the folder where it ends.
func (t *tracer) script(d *project.Folder, script document.Text, caller call) *project.Folder {
	for _, c := range commands(d, script) {
		if len(t.calls) >= mostCalls {
			break
		}
		c.conditional = c.conditional || caller.conditional
		if c.words[0] == "cd" && len(c.words) > 1 {
			d = cmp.Or(d.Sub(c.words[1]), d.Root().Sub(c.words[1]), d)
			continue
		}
		t.follow(d, call{command: c, origin: caller.origin, through: caller.through, folder: d})
	}
	return d
}

var shells = project.Words(`bash sh source .`)

func (t *tracer) follow(d *project.Folder, c call) {
	program, arguments := c.words[0], c.words[1:]
	if shells.Has(program) && len(arguments) > 0 {
		program = "./" + arguments[0]
	}
	if i := slices.Index(arguments, "-C"); i >= 0 && i+1 < len(arguments) {
		d, arguments = cmp.Or(d.Sub(arguments[i+1]), d), slices.Concat(arguments[:i], arguments[i+2:])
	}
	names := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool {
		return strings.HasPrefix(word, "-") || strings.Contains(word, "=") || word == "run"
	})
	if len(names) == 0 && slices.Contains(arguments, "run") {
		names = []string{"run"}
	}
	file, tasks := t.tasksOf(d, program)
	if len(names) == 0 && len(tasks) > 0 && taskRunners.Has(program) {
		names = []string{defaultTask(tasks)}
	}
	// "make sure that" is prose.
	isProse := program == "make" && c.through == "" && len(tasks) > 0 && len(names) > 2 && !hasTask(tasks, names[0])
	if isProse {
		return
	}
	t.calls = append(t.calls, c)
	if strings.Contains(program, "/") && !strings.Contains(program, "$") {
		t.file(d, path.Clean(program), c)
	}
	if runsPackageScripts(program) {
		names = names[:min(len(names), 1)]
	}
	for _, name := range names {
		t.task(d, file, tasks, name, c)
	}
}

func runsPackageScripts(program string) bool { return runtimeOf(program) == "node" }

func hasTask(tasks []task, name string) bool {
	return slices.ContainsFunc(tasks, func(t task) bool { return t.name == name })
}

func defaultTask(tasks []task) string {
	first := slices.IndexFunc(tasks, func(t task) bool { return !strings.HasPrefix(t.name, ".") })
	return tasks[max(first, 0)].name
}

// tasksOf returns the file in which a runner finds its tasks, and those tasks.
func (t *tracer) tasksOf(d *project.Folder, runner string) (string, []task) {
	if runsPackageScripts(runner) {
		runner = "npm"
	}
	key := d.File(runner)
	tasks, known := t.tasks[key]
	if !known {
		_, tasks = readTasks(d, runner)
		t.tasks[key] = tasks
	}
	return key, tasks
}

// chores are the tasks that a guide shows beside the ordinary ones.
var chores = project.Words(`lint fmt format tidy vet clean purge doc docs image images e2e integration bench
	benchmark coverage cover generate gen update upgrade help package dist helm kind precommit pre-commit`)

func isChore(name string) bool { return namesAny(name, chores) || namesAny(name, maintainersTasks) }

func (t *tracer) task(d *project.Folder, file string, tasks []task, name string, caller call) {
	namesFile := strings.Contains(name, "/")
	passedOver := isChore(name) && !namesFile
	if passedOver || !t.enter(file+" "+name, caller) {
		return
	}
	for _, found := range tasks {
		if found.name != name {
			continue
		}
		for _, earlier := range found.needs {
			t.task(d, file, tasks, earlier, caller)
		}
		inside := caller
		inside.through = cmp.Or(caller.through, "the task "+name)
		for _, script := range found.scripts {
			t.script(d, script, inside)
		}
	}
}

// enter reports whether a task or script is new to a caller of this kind.
func (t *tracer) enter(key string, caller call) bool {
	if caller.conditional || !caller.origin.ForDevelopers {
		key += " perhaps"
	}
	isNew := !t.followed[key] && len(t.followed) < mostCalls
	t.followed[key] = true
	return isNew
}

// startupCheck matches a test for a command that ends the script when it fails.
var startupCheck = document.Regex(`(?:command -v|which|\btype|\bhash) "?([a-z][\w.+-]*).*(?:\n.*){0,3}?(?:\bexit [1-9]|die\b|\bfatal\b|\babort\b)`)

// containerEntry matches a command that works inside a container: in one that runs, or in a new one with a folder mounted.
var containerEntry = document.Regex(`^[^#\n]*\bdocker(?:[ -]compose\b.* (?:exec|run)\b| exec -[it]| run(?:.*\\\n)*.*(?: -v |--volume|--mount))`)

// file follows a shell script of the project's own.
func (t *tracer) file(d *project.Folder, name string, caller call) {
	if !d.Has(name) {
		d = d.Root()
	}
	if !d.Has(name) || isChore(path.Base(name)) || isWrapper(name) || !t.enter(d.File(name), caller) {
		return
	}
	script := d.SourceFile(name)
	interpreter, _, _ := strings.Cut(script.Body, "\n")
	isShell := strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "sh")
	if !isShell && path.Ext(name) != ".sh" {
		return
	}
	caller.through = d.File(name)
	if entries := script.Matches(containerEntry, 1); len(entries) > 0 && !installsOnHost(d, script) {
		// Its other commands may be meant for the inside.
		words := []string{"docker"}
		if script.Contains("docker compose", "docker-compose ") {
			words = []string{"docker", "compose"}
		}
		driver := caller
		driver.at, driver.words, driver.drivesContainers = entries[0].At, words, true
		t.calls = append(t.calls, driver)
		return
	}
	t.script(d, script, caller)
	const mostChecks = 20
	for _, check := range script.Matches(startupCheck, mostChecks) {
		if !strings.Contains(check.Groups[0], "elif") {
			checked := caller
			checked.at, checked.words = check.At, []string{check.Value()}
			t.calls = append(t.calls, checked)
		}
	}
}

func isWrapper(name string) bool { return runtimeOf(name) != "" }

// installsOnHost reports whether a script calls a language's tools whatever its arguments.
func installsOnHost(d *project.Folder, script document.Text) bool {
	return slices.ContainsFunc(commands(d, script), func(c command) bool { return !c.conditional && runtimeOf(c.words[0]) != "" })
}
