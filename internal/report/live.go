package report

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"prereq/internal/cure"
	"prereq/internal/engine"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/plain"
)

// Live shows work as it goes on. On a terminal one line has what runs, its time and its last output, and only the outcomes stay.
type Live struct {
	screen Screen

	mutex       sync.Mutex
	title, last string
	started     time.Time
	ticking     *time.Timer
}

// NewLive returns a view that shows nothing yet.
func NewLive(s Screen) *Live { return &Live{screen: s} }

// Progress tells of a command of an install. The zero value ends the last one.
func (l *Live) Progress(progress gate.Progress) {
	switch {
	case progress.Line != "":
		l.Printed(progress.Line)
	case progress.Step != "" && !l.screen.Colour:
		l.screen.line(faint, "$ %s", progress.Step)
	default:
		l.begin(progress.Step)
	}
}

// Installed shows how an install went.
func (l *Live) Installed(r install.Report) {
	l.begin("")
	l.screen.results(r.Results)
}

// Proposed shows a cure with its reason. The plan of an install says why by itself.
func (l *Live) Proposed(c cure.Cure) {
	if l.begin(""); c.Kind != cure.Install {
		l.screen.cure(c.Why, c.Changes())
	}
}

// Started announces a step.
func (l *Live) Started(outcome engine.StepOutcome) {
	l.Progress(gate.Progress{Step: outcome.FromRoot()})
}

// Printed shows a line of output until the next one comes.
func (l *Live) Printed(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.last = line
}

// Ended leaves one line for an attempt at a step.
func (l *Live) Ended(outcome engine.StepOutcome) {
	l.mutex.Lock()
	last := l.last
	l.mutex.Unlock()
	l.begin("")
	s, mark := l.screen, l.screen.paint(yellow, "✗")
	if outcome.Status == engine.Succeeded {
		mark = s.paint(green, "✓")
	}
	fmt.Fprintln(s, mark, l.row(outcome.FromRoot(), outcome.Took, last))
}

// begin replaces the line that is being redrawn. With no title it only takes that line away.
func (l *Live) begin(title string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.ticking != nil {
		l.ticking.Stop()
		fmt.Fprint(l.screen, clearLine)
	}
	l.title, l.last, l.started, l.ticking = title, "", time.Now(), nil
	if title != "" && l.screen.Colour {
		l.redraw()
	}
}

const clearLine = "\r\x1b[K"

// redraw is called with the mutex held. It waits for the first output, since until then sudo may be asking for a password.
func (l *Live) redraw() {
	const frame, spinner = 100 * time.Millisecond, "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
	took, frames := time.Since(l.started), []rune(spinner)
	mayPrompt := strings.HasPrefix(l.title, "sudo ") || strings.HasPrefix(l.title, "doas ")
	if l.last != "" || !mayPrompt {
		fmt.Fprint(l.screen, clearLine, string(frames[int(took/frame)%len(frames)]), " ", l.row(l.title, took, l.last))
	}
	var timer *time.Timer
	timer = time.AfterFunc(frame, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.ticking == timer {
			l.redraw()
		}
	})
	l.ticking = timer
}

// row is a command, its time, and as much of a line of its output as fits beside a mark.
func (l *Live) row(command string, took time.Duration, output string) string {
	const marked, leastOutput = 3, 10
	command = cutEnd(plain.Text(command), max(l.screen.Width/2, widestCell))
	rest := gap + took.Round(time.Second).String()
	if room := l.screen.Width - marked - width(command+rest+gap); room >= leastOutput && output != "" {
		rest += gap + cutEnd(plain.Text(strings.Join(strings.Fields(plain.WithoutRedraws(output)), " ")), room)
	}
	return command + l.screen.paint(faint, rest)
}
