package declared

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// stepLists is the [steps] table. A kind that it names has these steps and no others.
type stepLists map[need.StepKind][]need.Step

func parseSteps(table value) stepLists {
	const longest = 4096 // a person has to read it before approving
	var names []string
	lists := stepLists{}
	for _, kind := range need.StepKinds() {
		names = append(names, string(kind))
		list := table.get(string(kind))
		if list.present() {
			lists[kind] = nil
		}
		for _, item := range list.items() {
			line := strings.TrimSpace(item.text())
			isBlank := line == "" && item.is(document.String)
			if isBlank || len(line) > longest || strings.ContainsRune(line, 0) {
				item.fault("must be a command of 1 to %d bytes, with no NUL", longest)
			}
			lists[kind] = append(lists[kind], need.NewDeclaredStep(kind, need.Evidence{Place: item.place(), Why: "declared by the project"}, line))
		}
	}
	table.only(names...)
	return lists
}

// correct replaces the scanned steps of each declared kind. The declared ones take over what those knew,
// so that a changed lock file or a removed node_modules still calls for an install, and a cure is still seen.
func (lists stepLists) correct(scanned []need.Step) []need.Step {
	steps, replaced := []need.Step{}, map[need.StepKind]need.Step{}
	for _, step := range scanned {
		_, isDeclared := lists[step.Kind]
		// A proof that rests on prereq's own install or build says nothing of the project's.
		if step.Kind == need.Prove && slices.ContainsFunc([]need.StepKind{need.Deps, need.Build}, func(kind need.StepKind) bool { _, set := lists[kind]; return set }) {
			continue
		} else if !isDeclared {
			steps = append(steps, step)
			continue
		}
		all := replaced[step.Kind]
		all.Inputs, all.Caches = appendIn(all.Inputs, step.Dir, step.Inputs), appendIn(all.Caches, step.Dir, step.Caches)
		if step.Kind == need.Deps {
			all.Fills = appendIn(all.Fills, step.Dir, slices.Concat(step.Fills, step.Outputs, step.Proofs))
		}
		replaced[step.Kind] = all
	}
	for kind, list := range lists {
		for i, step := range list {
			if step.Inputs, step.Fills = replaced[kind].Inputs, replaced[kind].Fills; i == 0 {
				step.Caches = replaced[kind].Caches
			}
			steps = append(steps, step)
		}
	}
	need.SortSteps(steps)
	return steps
}

func appendIn(paths []string, dir string, names []string) []string {
	for _, name := range names {
		paths = append(paths, path.Join(dir, name))
	}
	return paths
}
