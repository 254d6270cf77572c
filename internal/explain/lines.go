package explain

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"slices"
	"strings"
)

const (
	// A line longer than pieceSize comes in pieces that overlap, so that no message is cut in all of them.
	pieceSize = 64 << 10
	overlap   = 4 * margin
	// margin is how much of a long line is read on each side of a keyword.
	margin = 400
	escape = '\x1b'
)

// eachLine calls read with every line that is not empty, without its escape sequences. The bytes are valid only during the call.
func eachLine(log io.Reader, read func(number int, line []byte)) error {
	scanner := bufio.NewScanner(log)
	scanner.Buffer(make([]byte, 2*pieceSize), 2*pieceSize)
	var unfinished bool
	scanner.Split(func(unread []byte, atEOF bool) (int, []byte, error) {
		unfinished = len(unread) >= pieceSize && bytes.IndexByte(unread, '\n') < 0
		if unfinished {
			return len(unread) - overlap, unread, nil
		}
		return bufio.ScanLines(unread, atEOF)
	})
	var clean []byte
	for number := 1; scanner.Scan(); {
		if line := scanner.Bytes(); len(line) > 0 {
			clean = appendWithoutEscapes(clean[:0], line)
			if len(clean) > 0 {
				read(number, withPlainSpaces(clean))
			}
		}
		if !unfinished {
			number++
		}
	}
	return scanner.Err()
}

// withPlainSpaces is for logs that were copied from a web page.
func withPlainSpaces(line []byte) []byte {
	if noBreak := []byte("\u00a0"); bytes.Contains(line, noBreak) {
		return bytes.ReplaceAll(line, noBreak, []byte(" "))
	}
	return line
}

func appendWithoutEscapes(clean, line []byte) []byte {
	for {
		i := bytes.IndexByte(line, escape)
		if i < 0 {
			return append(clean, line...)
		}
		clean = append(clean, line[:i]...)
		line = afterSequence(line[i+1:])
	}
}

// afterSequence skips the rest of an ECMA-48 escape sequence: a colour, a cursor move, a link or a title.
func afterSequence(rest []byte) []byte {
	lowestFinal := byte('0')
	switch {
	case bytes.HasPrefix(rest, []byte("]")):
		if end := bytes.IndexAny(rest, "\a\x1b"); end >= 0 {
			return bytes.TrimPrefix(rest[end:], []byte("\a"))
		}
	case bytes.HasPrefix(rest, []byte("[")):
		rest, lowestFinal = rest[1:], '@'
	}
	for i, b := range rest {
		if b >= lowestFinal {
			return rest[i+1:]
		}
	}
	return nil
}

// around returns the bounds of the message that holds a position. A carriage return ends one, as in a progress bar.
func around(line []byte, at int) (start, end int) {
	start, end = max(at-margin, 0), min(at+2*margin, len(line))
	start += bytes.LastIndexByte(line[start:at], '\r') + 1
	if i := bytes.IndexByte(line[at:end], '\r'); i >= 0 {
		end = at + i
	}
	return start, end
}

// withoutPrefixOf takes off a line the words that it starts with as an earlier line did, such as a time or "npm error".
func withoutPrefixOf(earlier, line string) string {
	prefix, fields := strings.Fields(earlier), strings.Fields(line)
	notDigit := func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}
	for len(prefix) > 0 && len(fields) > 0 && strings.Map(notDigit, prefix[0]) == strings.Map(notDigit, fields[0]) {
		prefix, fields = prefix[1:], fields[1:]
	}
	return strings.Join(fields, " ")
}

// tail holds the last lines of a log: at least tailSize bytes of them, and at most about twice that.
type tail struct {
	older, newer lineBuffer
	dropped      bool
}

type lineBuffer struct {
	text          []byte
	numbers, ends []int
}

func (t *tail) add(number int, line []byte) {
	if len(t.newer.text) >= tailSize {
		t.dropped = t.dropped || len(t.older.text) > 0
		t.older, t.newer = t.newer, lineBuffer{t.older.text[:0], t.older.numbers[:0], t.older.ends[:0]}
	}
	t.newer.text = append(t.newer.text, line...)
	t.newer.numbers, t.newer.ends = append(t.newer.numbers, number), append(t.newer.ends, len(t.newer.text))
}

func (t *tail) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for _, buffer := range []lineBuffer{t.older, t.newer} {
			start := 0
			for i, end := range buffer.ends {
				if !yield(buffer.numbers[i], slices.Clip(buffer.text[start:end])) {
					return
				}
				start = end
			}
		}
	}
}
