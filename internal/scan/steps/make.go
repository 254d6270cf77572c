package steps

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var makeRule = document.Regex(`^([A-Za-z][\w./-]*(?:[ \t]+[\w./$()-]+)*)[ \t]*::?(?:[^=]|$)`)

// MakeTarget returns the first of some targets that a Makefile or a justfile has, or "".
func MakeTarget(file document.Text, wanted ...string) (string, need.Evidence) {
	rules := file.FindAll(makeRule)
	for _, target := range wanted {
		for _, rule := range rules {
			if slices.Contains(strings.Fields(rule.Value()), target) {
				return target, need.Evidence{Place: rule.At, Why: "the target " + target}
			}
		}
	}
	return "", need.Evidence{}
}

// recipeOf returns the lines that a target runs.
func recipeOf(file document.Text, target string) string {
	_, rest, _ := strings.Cut("\n"+file.Body, "\n"+target+":")
	_, rest, _ = strings.Cut(rest, "\n")
	length := 0
	for line := range strings.Lines(rest) {
		if line[0] != '\t' {
			break
		}
		length += len(line)
	}
	return rest[:length]
}

// Makefile is the folder's Makefile, unless a build generated it.
func (p *Part) Makefile() document.Text { return p.SourceFile(p.Kept(project.Makefiles...)) }

// firstTarget is what a bare make builds, unless the Makefile names a default.
func firstTarget(file document.Text) string {
	if file.Contains(".DEFAULT_GOAL") {
		return file.Capture(defaultGoal).Body
	}
	first, _, _ := strings.Cut(file.Capture(makeRule).Body, " ")
	return first
}

var (
	defaultGoal = document.Regex(`^\.DEFAULT_GOAL[ \t]*[:?]?=[ \t]*(\S+)`)
	// idleTargets build nothing, or change the machine.
	idleTargets = project.Words(`help usage info list clean install uninstall`)
	// changingTargets are never run, not even to see what they do.
	changingTargets = project.Words(`clean install uninstall`)
	plainTarget     = document.Regex(`\A\w[\w./-]*\z`)
)

// PlanMake adds the build and the tests of a Makefile.
func PlanMake(p *Part, why need.Evidence) {
	file, build := p.Makefile(), []string{"make"}
	if idleTargets.Has(firstTarget(file)) {
		if target, at := MakeTarget(file, "all", "build", "release"); target != "" {
			build, why = append(build, target), at
		} else if changingTargets.Has(firstTarget(file)) {
			rules := file.FindAll(makeRule)
			i := slices.IndexFunc(rules, func(rule document.Match) bool {
				return plainTarget().MatchString(rule.Value()) && !idleTargets.Has(rule.Value())
			})
			if i < 0 {
				return
			}
			build = append(build, rules[i].Value())
		}
	}
	p.Run(need.Build, why, build...)
	if target, at := MakeTarget(file, "check", "test", "tests"); target != "" {
		p.Run(need.Test, at, "make", target)
	}
}
