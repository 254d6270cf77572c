package explain

import (
	"bytes"
	"slices"
	"strings"
)

// match is a line that a rule matched.
type match struct {
	*rule
	capture
	line int
	text string
	// following holds the next lines of a message that continues, joined by spaces.
	following string
	// checks holds, for free text, the latest checks that failed, and blamed those right before it.
	checks, blamed []*match
}

// The facts about a whole log that context rules name.
const (
	inPackageScript = "package script"
	inPrivatePython = "private python"
	inBuildRule     = "build rule"
	noPkgConfig     = "no pkg-config"
	usesQt6         = "qt 6"
	// mayNameFolder is a traceback that does not show the call to have had no working folder.
	mayNameFolder = "working folder"
	translated    = "translated"
)

// cmakeWarning is the passage of a message that CMake goes on after.
const cmakeWarning = "cmake warning"

// The bounds on what a log of any length leaves to hold and to look up.
const (
	mostMatches      = 400
	mostFailedChecks = 12
	mostContinuing   = 4
	// errorReach is for how many lines after a fatal message the log is still about that failure.
	errorReach = 12
)

// transcript is what is kept of a log.
type transcript struct {
	matches []*match
	seen    map[matchKey]bool
	context map[string]bool
	// copies holds the folder of each library or pkg-config file that the log shows in a private prefix.
	copies map[string]string
	// checks holds the latest checks that failed. A build may well go on after those.
	checks     []*match
	continuing []*match
	heading    *match
	// above and current are the last two lines, kept only in a passage.
	above, current message
	// The numbers of the last line that is not blank, and of the last line of each of these kinds.
	lastLine, lastPassed, lastFatal, lastOtherError int
	// tentative holds the matches that a check which passes later would take back.
	tentative  []*match
	partlyRead bool
}

type matchKey struct {
	*rule
	capture
	// line tells apart the messages whose meaning depends on the lines around them.
	line int
}

func newTranscript() transcript {
	return transcript{seen: map[matchKey]bool{}, context: map[string]bool{}, copies: map[string]string{}, heading: &match{rule: &rule{}}}
}

// heeds reports whether a rule applies at this point of the log.
func (t *transcript) heeds(r *rule, line int) bool {
	heading := t.headingAt(line)
	switch {
	case r.Kind == contextRule:
		return !t.context[r.Name]
	case r.Under != "":
		return r.Under == heading
	}
	return r.NotUnder == "" || r.NotUnder != heading
}

// headingAt names the passage that a line is in, if any.
func (t *transcript) headingAt(line int) string {
	if line-t.heading.line > t.heading.Reach {
		return ""
	}
	return t.heading.name
}

// advance gives a line to the messages that continue on it.
func (t *transcript) advance(number int, line []byte) {
	t.lastLine = number
	if len(t.continuing) == 0 && number-t.heading.line > t.heading.Reach {
		return
	}
	line = line[bytes.LastIndexByte(line, '\r')+1:]
	next := string(line[:min(len(line), margin)])
	t.above, t.current = t.current, message{line: number, text: strings.TrimSpace(next)}
	t.continuing = slices.DeleteFunc(t.continuing, func(m *match) bool {
		if number == m.line {
			return false
		}
		more := withoutPrefixOf(m.text, next)
		if number > m.line+m.Continues || startsAnotherMessage(more) {
			return true
		}
		m.following += " " + more
		return false
	})
}

func startsAnotherMessage(line string) bool {
	return slices.ContainsFunc(words().MessageStarts, func(start string) bool { return strings.HasPrefix(line, start) })
}

func (t *transcript) add(m *match) {
	switch {
	case m.Kind == harmlessRule:
	case m.Kind == complaintRule && t.headingAt(m.line) == cmakeWarning:
	case m.Kind == contextRule:
		t.context[m.Name] = true
	case m.Kind == copyRule:
		t.addCopy(m.name)
	case m.Kind == otherErrorRule:
		t.lastOtherError = m.line
	case m.Kind == passedRule:
		t.pass(m.line)
	case m.Kind == headingRule:
		t.heading = m
	case m.Above:
		t.addAbove(m)
	case m.Check:
		t.addCheck(m)
	case m.Tentative && !t.isFailingAt(m.line):
		t.addCheck(m)
		if t.keep(m) {
			t.tentative = append(t.tentative[max(0, len(t.tentative)+1-mostMatches):], m)
		}
	case m.Kind == fatalRule:
		t.lastFatal, t.tentative = m.line, nil
		m.checks, m.blamed = t.checks, t.checksBefore(m.rule, m.line)
		t.keep(m)
	case m.Kind == complaintRule, m.Kind == mesonRule:
		m.checks = t.checks
		t.keep(m)
	default:
		t.keep(m)
	}
}

// addAbove keeps the line above a match, if that holds one name and nothing else.
func (t *transcript) addAbove(m *match) {
	name := strings.TrimSuffix(withoutPrefixOf(m.text, t.above.text), " (ADVANCED)")
	if name != "" && !strings.Contains(name, " ") && !strings.Contains(t.above.text, m.name) {
		m.name, m.line, m.text = name, t.above.line, t.above.text
		t.keep(m)
	}
}

func (t *transcript) isFailingAt(line int) bool {
	return t.lastFatal > t.lastPassed && line-t.lastFatal <= errorReach
}

func (t *transcript) addCheck(m *match) {
	t.checks = append(t.checks[max(0, len(t.checks)+1-mostFailedChecks):], m)
}

// pass records that the checks went on, so that what pkg-config said before stopped nothing.
func (t *transcript) pass(line int) {
	t.lastPassed = line
	if len(t.tentative) > 0 {
		t.drop(func(_ int, m *match) bool { return slices.Contains(t.tentative, m) })
		t.tentative = nil
	}
}

func (t *transcript) checksBefore(fatal *rule, line int) []*match {
	first := slices.IndexFunc(t.checks, func(c *match) bool { return c.line > t.lastPassed && line-c.line <= fatal.Reach })
	switch {
	case first < 0:
		return nil
	case fatal.Every:
		return t.checks[first:]
	}
	return t.checks[len(t.checks)-1:]
}

// finish is for a log that has all of stderr before stdout. There the checks that led to a fatal message are at the end.
func (t *transcript) finish() {
	for _, m := range t.matches {
		if m.Kind == fatalRule && len(m.checks) == 0 {
			m.checks, m.blamed = t.checks, t.checksBefore(m.rule, t.lastLine)
		}
	}
}

// keep drops matches from the middle when there are too many: causes stand at the start of a log or at its end.
func (t *transcript) keep(m *match) (isNew bool) {
	if t.seen[m.key()] {
		return false
	}
	if len(t.matches) == mostMatches {
		t.partlyRead = true
		t.drop(func(i int, _ *match) bool { return i >= mostMatches/2 && i < mostMatches*3/4 })
	}
	t.seen[m.key()] = true
	t.matches = append(t.matches, m)
	if m.Continues > 0 && len(t.continuing) < mostContinuing {
		t.continuing = append(t.continuing, m)
	}
	return true
}

func (t *transcript) drop(unwanted func(int, *match) bool) {
	kept := t.matches[:0]
	for i, m := range t.matches {
		if unwanted(i, m) {
			delete(t.seen, m.key())
		} else {
			kept = append(kept, m)
		}
	}
	t.matches = kept
}

// named returns the match of a kind that has a name, or nil.
func (t *transcript) named(kind ruleKind, name string) *match {
	if i := slices.IndexFunc(t.matches, func(m *match) bool { return m.Kind == kind && m.name == name }); i >= 0 {
		return t.matches[i]
	}
	return nil
}

func (m *match) key() matchKey {
	key := matchKey{rule: m.rule, capture: m.capture}
	if m.Continues > 0 || len(m.blamed) > 0 {
		key.line = m.line
	}
	return key
}

// whole is the message with the lines that continue it, and one kind of quotation mark.
func (m *match) whole() string { return oneQuotationMark(m.text + m.following) }
