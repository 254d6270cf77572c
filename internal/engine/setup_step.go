package engine

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"prereq/internal/devshell"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// attempt runs a step once, and returns what it printed. An error means that it could not be tried.
func (s *setup) attempt(ctx context.Context, outcome *StepOutcome) (log string, err error) {
	if s.endSteps == nil {
		if s.endSteps, err = s.checkout.Begin(ctx); err != nil {
			return "", err
		}
	}
	if s.shell == nil {
		if err := s.openShell(ctx); err != nil {
			return "", err
		}
	}
	kept := host.NewCapped(logLimit)
	outputs := []io.Writer{kept, lastLines(s.watcher.Printed)}
	// Without a place for the file, the step still runs.
	if file, err := host.CreateLog(s.logPath(outcome.Step)); err == nil {
		defer file.Close()
		outcome.Log, outputs = s.logPath(outcome.Step), append(outputs, file)
	}
	outcome.Attempts++
	notify(s.watcher.Started, *outcome)
	started := time.Now()
	exit, err := s.checkout.Run(ctx, *s.shell, outcome.Step, io.MultiWriter(outputs...))
	outcome.Took, outcome.Status, outcome.State = time.Since(started), Failed, need.StepTodo
	if err != nil || exit.Cancelled {
		outcome.Status = NotRun
	} else if exit.OK() {
		outcome.Status, outcome.State = Succeeded, need.StepDone
	}
	notify(s.watcher.Ended, *outcome)
	return kept.String(), err
}

func (s *setup) openShell(ctx context.Context) error {
	plan := RunPlan{Dir: s.project.Dir}
	for _, step := range s.steps {
		plan.Steps = append(plan.Steps, devshell.Step{Command: step.Argv[0]})
	}
	var err error
	request := devshell.Request{Platform: s.engine.Platform, Root: s.project.Root, Dir: s.project.Dir, Kind: devshell.Auto}
	if plan.Env, err = devshell.Choose(request); err != nil {
		return err
	}
	shell, err := s.engine.openShell(ctx, plan, nil)
	if err != nil {
		return err
	}
	s.shell = &shell
	for _, note := range shell.Notes {
		if !slices.Contains(s.report.Notes, note) {
			s.report.Notes = append(s.report.Notes, note)
		}
	}
	return nil
}

// logPath is the same for each attempt at a step, so that the logs do not pile up.
func (s *setup) logPath(step need.Step) string {
	return s.engine.setupFile(s.project, fmt.Sprintf("%s-%s.log", step.Kind, gate.Digest(step.Dir, step.Argv)[:6]))
}

func notify[T any](listener func(T), value T) {
	if listener != nil {
		listener(value)
	}
}

// lastLines is a writer that tells of the last line in each piece of output.
type lastLines func(line string)

func (tell lastLines) Write(p []byte) (int, error) {
	text := strings.TrimSpace(string(p))
	if line := text[strings.LastIndexAny(text, "\r\n")+1:]; line != "" {
		notify(tell, line)
	}
	return len(p), nil
}

// linesThatMatter is the end of a log, after its first error where that lies further up, as in a parallel build.
func linesThatMatter(log string) string {
	const errorLines, endLines, widest = 5, 7, 300
	lines := slices.DeleteFunc(strings.Split(plain.WithoutRedraws(log), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	shown := lines[max(len(lines)-errorLines-endLines, 0):]
	isError := regexp.MustCompile(`(?i:\berror\b[: ])|\bERR!|^FAIL|undefined reference`)
	if first := slices.IndexFunc(lines, isError.MatchString); first >= 0 && first < len(lines)-len(shown) {
		shown = slices.Concat(lines[first:first+errorLines], []string{"…"}, lines[len(lines)-endLines:])
	}
	for i, line := range shown {
		if runes := []rune(line); len(runes) > widest {
			shown[i] = string(runes[:widest]) + "…"
		}
	}
	return strings.Join(shown, "\n")
}
