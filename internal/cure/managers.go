package cure

import (
	"time"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/version"
)

var wantedToolchain = document.Regex(`(?:toolchain|Toolchain)[^\n]*(?:\n[^\n]*)?jdk \[.*version='\[?(?:1\.)?(\d+)|(?:No matching toolchains found|Cannot find a Java installation|No compatible toolchains found).*languageVersion=(\d+)`)

// toolchains gets the JDK that Maven or Gradle asks for beside the one that it runs on.
func toolchains(_ *Loop, failure Failure) []Cure {
	matches := wantedToolchain().FindAllStringSubmatch(failure.Log, -1)
	if matches == nil {
		return nil
	}
	last := matches[len(matches)-1] // Maven also names those of the modules that it has built
	name := "java@" + last[1] + last[2]
	n, _ := resolve.Typed(name, nil) // the pattern allows only digits
	n.Evidence = []need.Evidence{{Why: "the build's toolchain"}}
	c := Cure{Kind: Version, Why: "the build compiles with a toolchain of its own choice", JDKs: true, Local: true, Vouched: true}.installing(n, name)
	c.Key = "toolchain " + name
	return []Cure{c}
}

// npmOfItsDay installs a project with no lock file as it was on the day of its commit.
func npmOfItsDay(l *Loop, failure Failure) []Cure {
	install := failure.step(need.Install)
	if need.IndexOfWords(install.Argv, "npm", "install", "--no-package-lock") != 0 || l.isRecent() || !deadEnd(failure.Log).IsZero() {
		return nil
	}
	if npm, known := version.Parse(failure.Versions["npm"]); known && npm.Number(0) < 6 {
		return nil // it has no such option
	}
	// As one word, the date is never taken for the name of a package.
	c := editing(Dependency, "as of "+l.dayAfter(), movedOnSince, failure.edit(need.Install, "--before="+l.dayAfter()))
	c.Renew = true
	return []Cure{c}
}

const movedOnSince = "a dependency may have moved on since the commit. Those of its day lack later security fixes"

func (l *Loop) isRecent() bool { return l.Day.IsZero() || time.Since(l.Day) < 14*24*time.Hour }

func (l *Loop) dayAfter() string { return l.Day.AddDate(0, 0, 1).Format(time.DateOnly) }
