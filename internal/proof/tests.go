package proof

import (
	"fmt"
	"strconv"
	"strings"

	"prereq/internal/document"
	"prereq/internal/plain"
)

// counts holds, for each runner, how it says how many tests ran. A pattern with no number says that none did.
var counts = []document.Pattern{
	document.Regex(`^=*\s*(?:\d+ \w+, )*(\d+) passed\b.* in [\d.]+ ?s|^=*\s*(?:no tests ran|\d+ (?:skipped|deselected)(?:, \d+ (?:skipped|deselected|warnings?))*) in [\d.]+ ?s`), // pytest
	document.Regex(`^Ran (\d+) tests? in `),                                                         // unittest, Django
	document.Regex(`^test result: ok\. (\d+) passed`),                                               // Cargo
	document.Regex(`^\s*Tests:?\s+(?:\d+ \w+, )*(\d+) passed|^No tests found|^No test files found`), // Jest, Vitest
	document.Regex(`^\s*(\d+) passing\b`),                                                           // Mocha
	document.Regex(`^(?:#|ℹ) pass +(\d+)`),                                                          // node --test, TAP
	document.Regex(`^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+\s*$|^(?:\[\w+\] )?(?:No tests to run\.|Tests are skipped\.)`), // Maven
	document.Regex(`tests passed, 0 tests failed out of (\d+)|^No tests were found`),                                                                       // CTest
	document.Regex(`^Ok: +(\d+)|^No tests defined`),                                                                                                        // Meson
	document.Regex(`^# PASS: +(\d+)`),                                 // Automake
	document.Regex(`^(\d+) (?:examples?|runs?|tests?), .*0 failures`), // RSpec, Minitest, ExUnit
	document.Regex(`^OK \((\d+) tests?|^No tests executed`),           // PHPUnit
	document.Regex(`^Passed! .*Passed: +(\d+)`),                       // .NET
}

var (
	goPackage = document.Regex(`^(?:ok|\?) +\t\S+\t.*`)
	// An npm script or a Gradle task may say that it had nothing to run.
	idleRunner = document.Regex(`^> Task \S*:test NO-SOURCE`)
	busyRunner = document.Regex(`^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?\s*$`)
)

func testsRan(log string) (holds bool, detail string) {
	log = plain.WithoutRedraws(log)
	total, counted := 0, false
	for _, pattern := range counts {
		for _, match := range pattern().FindAllStringSubmatch(log, -1) {
			number, _ := strconv.Atoi(match[1])
			total, counted = total+number, true
		}
	}
	packages := 0
	for _, line := range goPackage().FindAllString(log, -1) {
		if counted = true; !strings.Contains(line, "[no test") {
			packages++
		}
	}
	switch {
	case total > 0:
		return true, fmt.Sprintf("%d passed", total)
	case packages > 0:
		return true, fmt.Sprintf("%d packages passed", packages)
	case counted, idleRunner().MatchString(log) && !busyRunner().MatchString(log):
		return false, "no test ran"
	}
	return true, "it exited 0, and gave no count"
}

var collected = document.Regex(`^=*\s*(\d+)(?:/\d+)? tests? collected|^collected (\d+) items?`)

func testsFound(log string) (holds bool, detail string) {
	match := collected().FindStringSubmatch(plain.WithoutRedraws(log))
	if match == nil {
		return true, "they load; the runner gave no count"
	}
	return match[1]+match[2] != "0", match[1] + match[2] + " tests"
}

func lastLine(log string) string {
	log = strings.TrimSpace(plain.WithoutRedraws(log))
	return log[strings.LastIndex(log, "\n")+1:]
}
