package cure

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// unlockedCargo is for a lock file that is behind its manifest.
func unlockedCargo(_ *Loop, failure Failure) []Cure {
	if !slices.Contains(failure.Step.Argv, "--locked") || !strings.Contains(failure.Log, "--locked was passed") {
		return nil
	}
	c := editing(Command, "without --locked", "Cargo.lock is behind Cargo.toml, so this rewrites it")
	for _, role := range []need.Role{need.Install, need.Compile, need.Collect, need.Tests} {
		c.Edits = append(c.Edits, without(failure, role, "--locked"))
	}
	return []Cure{c}
}

var (
	// lacksFeature matches a name that a feature may bring, and a crate that refuses to build without one.
	lacksFeature  = document.Regex(`^error\[E0(?:405|412|425|432|433|599)\]|requires the features|compile_error!`)
	cargoFeatures = document.Regex(`\bcargo (?:\+\S+ )?(?:test|nextest run|build)\b[^\n#]*? (--all-features\b|--features[ =](?:[\w,/-]+|"[\w ,/-]+")(?:\s|$))`)
)

// featuresOfCI builds as the project's CI does, where the default features are not enough.
func featuresOfCI(l *Loop, failure Failure) (cures []Cure) {
	if need.IndexOfWords(failure.Step.Argv, "cargo") != 0 || !lacksFeature().MatchString(failure.Log) {
		return nil
	}
	const most = 2
	for _, file := range slices.DeleteFunc(slices.Clone(l.Paths()), func(name string) bool { return !isWorkflow(name) }) {
		for _, match := range cargoFeatures().FindAllStringSubmatch(l.text(file), document.MostMatches) {
			option := "--all-features"
			if names, isList := strings.CutPrefix(match[1], "--features"); isList {
				option = "--features=" + strings.Join(strings.Fields(strings.Trim(names, "=\" \n")), ",")
			}
			c := editing(Command, option, file+" runs Cargo with it", failure.edit(need.Collect, option), failure.edit(need.Tests, option))
			if failure.Step.Role == need.Compile {
				c.Edits = append(c.Edits, failure.edit(need.Compile, option))
			}
			if len(cures) < most && !slices.ContainsFunc(cures, func(other Cure) bool { return other.Key == option }) {
				cures = append(cures, c)
			}
		}
	}
	return cures
}
