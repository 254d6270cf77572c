package steps

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/scan/cbuild"
)

var (
	// plainWords holds nothing that a shell would expand, and no path out of the project.
	plainWords = document.Regex(`\A[\w ./=,+:*"-]+\z`)
	jobOption  = document.Regex(`\s+(?:-j|--parallel) ?(?:\d+|\$\(nproc[^)]*\)|\$\{?\w+\}?)?(?:\s|$)`)
	unwanted   = document.Regex(`(?i)(?:install|clean|deploy|publish|upload|push|flash)[\w-]*(?:\s|$)|\b(?:sudo|release-\w+|dist|distcheck|package|docs?|\w*tests?|\w*check|run|start|serve|valgrind|bench\w*|help|format|lint|menuconfig|apt-get|rm)(?:\s|$)|[ =]/|toolchain|sanitize|coverage|Visual|Xcode|mingw`)
	// changesMachine matches what a script of the project's may not do, if it is to run as a cure.
	changesMachine       = document.Regex(`\b(?:sudo|apt(?:-get)?|yum|dnf|brew|docker|make +install|git +(?:clean|reset|checkout|pull)|rm +-\w*r)\b`)
	buildScript          = document.Regex(`\A(?:\./|(?:ba)?sh +)(?:\./)?((?:\w+/)?(?:build|compile|make)[\w-]*\.sh)`)
	preparation          = document.Regex(`\A(?:\.{1,2}/(?:[Cc]onfigure(?:\.\w+)?|config|autogen\.sh|bootstrap(?:\.sh)?)|autoreconf|autoconf|aclocal|automake|qmake|premake[45]|cmake|meson)(?: |\z)`)
	interpretedConfigure = document.Regex(`\A(?:perl|python3?) (?:\./)?[Cc]onfigure(?:\.p[ly])?(?: |\z)`)
	compilation          = document.Regex(`\A(?:make|ninja|scons|xmake|cmake --build|meson compile|bazel build|(?:gcc|g\+\+|cc|clang|clang\+\+) .*\.c(?:pp|c|xx)?)(?: |\z)`)
)

// DocumentedBuilds returns the builds that the folder's guides and CI spell out, the likeliest first.
// It takes only commands that configure or compile, with nothing for a shell to expand.
func (p *Part) DocumentedBuilds() (fallbacks []*need.Fallback) {
	const most = 2
	var runs [][]guideCommand
	onLinux := map[need.Place]bool{}
	for at := range LinuxLines(p.Folder) {
		onLinux[at] = true
	}
	for _, command := range commandsOf(p.Folder) {
		last := len(runs) - 1
		if !command.isCode || !onLinux[command.at] {
			continue
		} else if last >= 0 && runs[last][0].at.File == command.at.File && command.at.Line-runs[last][len(runs[last])-1].at.Line <= 2 {
			runs[last] = append(runs[last], command)
		} else {
			runs = append(runs, []guideCommand{command})
		}
	}
	for _, run := range append(runs, p.jobsOnLinux()...) {
		for len(run) > 0 && len(fallbacks) < most {
			var step need.Step
			if step, run = p.firstBuild(run); step.Argv != nil && step.Command != "make" {
				fallbacks = append(fallbacks, &need.Fallback{Steps: []need.Step{step}, Why: step.Evidence[0].String() + " builds it this way"})
			}
		}
	}
	return fallbacks
}

func (p *Part) jobsOnLinux() (jobs [][]guideCommand) {
	if p.Parent != nil {
		return nil
	}
	workflows := p.Sub(".github/workflows")
	for _, name := range workflows.WithExtension(".yml", ".yaml") {
		for _, job := range workflows.YAML(name).Get("jobs").Items() {
			var commands guideCommands
			for _, step := range job.Get("steps").Items() {
				if dir := step.Get("working-directory").Scalar(); dir != "" {
					commands = append(commands, guideCommand{text: "cd " + dir})
				}
				for at, line := range step.Get("run").Text().Lines() {
					commands = appendCommands(commands, at, line, true)
				}
				commands = append(commands, guideCommand{text: "cd -"})
			}
			if !cbuild.NamesOtherSystem(job.Key + " " + job.Get("runs-on").Scalar()) {
				jobs = append(jobs, commands)
			}
		}
	}
	return jobs
}

// firstBuild returns the commands up to the first that compiles, as one step, and the rest of the run.
func (p *Part) firstBuild(run []guideCommand) (step need.Step, rest []guideCommand) {
	var lines, made, caches []string
	dir := "."
	for i, command := range run {
		text := strings.TrimSpace(jobOption().ReplaceAllString(command.text+" ", " "))
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		target := path.Join(dir, words[len(words)-1])
		script := buildScript().FindStringSubmatch(text)
		isBuild := compilation().MatchString(text) || script != nil && p.Text(path.Join(dir, script[1])).Body != "" && !changesMachine().MatchString(p.Text(path.Join(dir, script[1])).Body)
		prepares := preparation().MatchString(text) || interpretedConfigure().MatchString(text)
		switch isPlain := plainWords().MatchString(text) && strings.Count(text, `"`)%2 == 0 && !unwanted().MatchString(text) && !cbuild.NamesOtherSystem(text) && staysInside(dir, words); {
		case text == "cd -" && dir != ".":
			lines, dir = append(lines, "cd "+strings.TrimSuffix(strings.Repeat("../", strings.Count(dir, "/")+1), "/")), "."
		case !isPlain && (isBuild || prepares):
			return need.Step{}, run[i+1:]
		case !isPlain:
		case words[0] == "mkdir" && (!p.Exists(target) || p.Exists(target+"/.prereq") || p.Exists(target+"/.prereq-guide")):
			lines, made = append(lines, plain.Command("mkdir", "-p", words[len(words)-1]), "touch "+plain.Word(words[len(words)-1]+"/.prereq-guide")), append(made, target)
			caches = append(caches, target+"/CMakeCache.txt")
		case words[0] == "mkdir":
			return need.Step{}, nil // the folder is the user's
		case words[0] == "cd" && len(words) == 2 && (slices.Contains(made, target) || p.Sub(target) != nil):
			lines, dir = append(lines, text), target
		case isBuild, i == len(run)-1 && interpretedConfigure().MatchString(text):
			if lines = append(lines, text); !isBuild {
				lines = append(lines, "make") // the guide goes on in prose
			}
			step = p.Step(need.Build, need.Evidence{Place: command.at, Why: "the guide says so"}, "sh", "-c", strings.Join(lines, " && "))
			step.Command, step.Caches = strings.Join(lines, " && "), caches
			return step, run[i+1:]
		case prepares:
			lines = append(lines, text)
		}
	}
	return need.Step{}, nil
}

func staysInside(dir string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(path.Join(dir, word[strings.LastIndex(word, "=")+1:]), "..")
	})
}
