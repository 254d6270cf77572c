package explain

import (
	"io"
	"slices"
	"strings"

	"prereq/internal/textfile"
)

// The bounds on the time that a log of any length takes.
const (
	mostRemembered = 4096
	// After mostTries of the regular expressions, only the last tailSize bytes of the log are still read.
	mostTries = 50_000
	tailSize  = 256 << 10
)

// reader tries the patterns on each line of a log, and hands what matches to a transcript.
type reader struct {
	log transcript
	// remembered spares the regular expressions the lines that a log repeats.
	remembered map[attempt][]capture
	candidates []*pattern
	tries      int
	tail       tail
}

type attempt struct {
	*pattern
	text string
}

// message is a short line, or the part of a long one around a keyword.
type message struct {
	line int
	// text is as the log has it, and english is what the patterns see.
	text, english string
}

func read(log io.Reader) (*transcript, error) {
	r := reader{log: newTranscript(), remembered: map[attempt][]capture{}}
	err := eachLine(textfile.Stream(log), func(number int, line []byte) {
		if r.tries < mostTries {
			r.readLine(number, line)
		} else {
			r.tail.add(number, line)
		}
	})
	r.log.partlyRead = r.log.partlyRead || r.tail.dropped
	for number, line := range r.tail.lines() {
		r.readLine(number, line)
	}
	r.log.finish()
	return &r.log, err
}

func (r *reader) readLine(number int, line []byte) {
	r.log.advance(number, line)
	var first, start, end int
	for at, k := range keywords().in(line) {
		if at+len(k.text) > end || at > first+margin {
			r.readMessage(number, line[start:end])
			first = at
			start, end = around(line, at)
		}
		r.candidates = append(r.candidates, k.pattern)
	}
	r.readMessage(number, line[start:end])
}

func (r *reader) readMessage(number int, part []byte) {
	if len(r.candidates) == 0 {
		return
	}
	text := strings.TrimSpace(string(part))
	r.try(message{number, text, text}, r.candidates)
	r.candidates = r.candidates[:0]
}

// try lets the first pattern that matches have the message.
func (r *reader) try(m message, candidates []*pattern) {
	slices.SortFunc(candidates, func(a, b *pattern) int { return a.rank - b.rank })
	var last *rule
	for _, p := range slices.Compact(candidates) {
		isTaken := last != nil && !last.leavesTo(p.rule)
		if isTaken || !r.log.heeds(p.rule, m.line) {
			continue
		}
		captures := r.captures(attempt{p, m.english})
		if len(captures) == 0 {
			continue
		}
		if p.Kind == translationRule {
			r.tryInEnglish(m, p)
			return
		}
		for _, c := range captures {
			r.log.add(&match{rule: p.rule, capture: c, line: m.line, text: m.text})
		}
		last = p.rule
	}
}

// tryInEnglish puts a translated phrase back into English, with English punctuation.
func (r *reader) tryInEnglish(m message, translation *pattern) {
	r.log.context[translated] = true
	m.english = translation.expression().ReplaceAllLiteralString(m.english, translation.Name)
	m.english = foreignColon().ReplaceAllLiteralString(m.english, ": ")
	var candidates []*pattern
	for _, k := range keywords().in([]byte(m.english)) {
		if k.Kind != translationRule {
			candidates = append(candidates, k.pattern)
		}
	}
	r.try(m, candidates)
}

var foreignColon = lazily(` : |： ?`)

func (r *reader) captures(a attempt) []capture {
	if a.literal {
		return []capture{{a.Name, a.Wanted}}
	}
	captures, known := r.remembered[a]
	if !known {
		if len(r.remembered) == mostRemembered {
			clear(r.remembered)
		}
		r.tries++
		captures = a.captures(a.text)
		r.remembered[a] = captures
	}
	return captures
}
