package tooling

import (
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// mostQuestions bounds each kind of question to the catalog, since a repository chooses the names.
const mostQuestions = 5_000

// answers remembers what the catalog said of each name. Past the limit, the answer is the zero value.
type answers[T any] map[string]T

func (a *answers[T]) get(d *project.Folder, name string, ask func() T) T {
	answer, asked := (*a)[name]
	if !asked && len(*a) == mostQuestions {
		d.PastLimit(need.Place{File: "."}, mostQuestions, "different commands or packages")
	} else if !asked {
		if *a == nil {
			*a = answers[T]{}
		}
		answer = ask()
		(*a)[name] = answer
	}
	return answer
}

// catalogAnswers is kept for each scan.
type catalogAnswers struct {
	tools    answers[bool]
	commands answers[catalog.Tool]
	packages answers[packageContent]
}

func isTool(d *project.Folder, name string) bool {
	return project.PerScan[catalogAnswers](d).tools.get(d, name, func() bool {
		_, known := catalog.FindTool(name)
		return known
	})
}

// toolFor returns the catalog's tool for a command. Its ID is "" when there is none.
func toolFor(d *project.Folder, name string) catalog.Tool {
	if strings.ContainsAny(name, "/$") {
		return catalog.Tool{}
	}
	return project.PerScan[catalogAnswers](d).commands.get(d, name, func() catalog.Tool {
		tool, _ := catalog.ToolForCommand(name)
		return tool
	})
}
