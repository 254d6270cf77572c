package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/document"
	"prereq/internal/engine"
	"prereq/internal/explain"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/resolve"
)

const (
	// longestList keeps the text at a session's start within 600 characters.
	longestList  = 150
	mostFindings = 6
	consent      = " It shows a plan first. Add --yes only once the user agrees."
)

// adviser words the answer to one event.
type adviser struct {
	engine.Engine
	event
	// slowShell is true when the login shell has not answered in time.
	slowShell bool
}

func (a adviser) atStart(ctx context.Context) string {
	a.Engine = a.ScanningOnce(a.dir)
	checked, ok := a.check(ctx)
	if !ok {
		return ""
	}
	var missing, left []string
	for _, f := range checked.Needs {
		if f.Essential() && f.Missing() {
			missing = append(missing, f.ID)
		}
	}
	for _, step := range checked.StepsToDo() {
		left = append(left, string(step.Kind))
	}
	var said []string
	if len(missing) > 0 {
		said = append(said, fmt.Sprintf("This project needs, and this machine lacks: %s. To get them: prereq install.", idList(missing)))
	}
	if left = slices.Concat(serversDown(checked), slices.Compact(left)); len(left) > 0 {
		said = append(said, fmt.Sprintf("Not set up yet: %s. For all of it, up to a working build: prereq setup.", idList(left)))
	}
	if len(said) > 0 {
		said[len(said)-1] += consent
	}
	if !a.handOver(ctx) {
		said = append(said, "Your shell lacks a part of the project's environment. Run commands with: prereq run -- COMMAND")
	}
	if len(said) == 0 || !a.isNew("start") {
		return ""
	}
	return "prereq: " + strings.Join(said, " ")
}

// check gives the login shell half of the time, and then does without it.
func (a *adviser) check(ctx context.Context) (need.Checked, bool) {
	request := engine.CheckRequest{Selection: engine.Selection{Dir: a.dir, Set: need.Run}, SpareEngine: true}
	if !a.IsProjectAt(a.dir) {
		return need.Checked{}, false
	}
	first, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	checked, err := a.Check(first, request)
	if request.NoShell = true; first.Err() != nil {
		a.slowShell = true
		checked, err = a.Check(ctx, request)
	}
	return checked, err == nil
}

// handOver reports whether the agent's commands get the project's environment. It uses the file whose lines Claude Code runs before each.
func (a adviser) handOver(ctx context.Context) bool {
	env, err := a.Env(ctx, engine.CheckRequest{Selection: engine.Selection{Dir: a.dir, Set: need.Run}, NoShell: a.slowShell})
	if err != nil || len(env.Layers) == 0 {
		return true
	}
	var lines string
	if len(env.Added) > 0 {
		lines = "export PATH=" + plain.Word(strings.Join(env.Added, ":")) + ":\"$PATH\"\n"
	}
	for _, name := range env.Names() {
		lines += "export " + name + "=" + plain.Word(env.Variables[name]) + "\n"
	}
	file := a.Platform.Getenv("CLAUDE_ENV_FILE")
	return filepath.IsAbs(file) && host.Append(file, lines) == nil && len(env.Withheld) == 0
}

func (a adviser) afterFailure(ctx context.Context) string {
	explained, err := a.Explain(ctx, engine.ExplainRequest{Dir: a.dir, Log: strings.NewReader(a.wholeOutput()), OnlyFindings: true})
	if err != nil {
		return ""
	}
	called, onlyDisplays := programs(a.command)
	var said []string
	for _, cause := range explained.Findings {
		// Of a log that was only displayed nothing counts, but the viewer itself may be missing.
		isCalled := slices.ContainsFunc(called, func(name string) bool { return need.Canonical(name) == cause.ID })
		counts := !onlyDisplays || isCalled
		if sentence, ok := describe(cause, explained.Index == resolve.IndexReady); counts && ok && len(said) < mostFindings && a.isNew(cause.ID+cause.Need.Asked()) {
			said = append(said, sentence)
		}
	}
	switch {
	case len(said) > 0:
		return "prereq: " + strings.Join(said, " ") + consent
	case onlyDisplays || len(explained.Findings) > 0:
		return ""
	case a.isCutShort():
		return a.whatCheckLacks(ctx)
	case explained.ListWouldHelp && a.isNew("file list"):
		return "prereq: this may have failed for lack of a system package. To find and install it, run the command again as: prereq run --fix -- COMMAND"
	}
	return ""
}

func (a adviser) whatCheckLacks(ctx context.Context) string {
	checked, _ := a.check(ctx)
	var missing []string
	for _, f := range checked.Needs {
		if f.Essential() && f.Lacking() && a.isNew(f.ID) {
			missing = append(missing, f.ID)
		}
	}
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("prereq: the end of the output was cut off. The likely cause is that this machine lacks: %s. To get them: prereq install.%s", idList(missing), consent)
}

// describe names a finding. Its id is the catalog's or the index's. The very file that the log names is only the log's word,
// unless the index was there to confirm it.
func describe(cause explain.Cause, indexed bool) (string, bool) {
	if cause.Problem == explain.StepTodo {
		return cause.ID + " has not been run. The cure: `prereq setup`.", true
	}
	actions := cause.NextAction.Actions()
	if !isID(cause.ID) || len(actions) == 0 || slices.ContainsFunc(actions[0].IDs, func(id string) bool { return !isID(id) }) {
		return "", false
	}
	cure := advice.To(actions[0].Verb, actions[0].IDs...)
	if exact := cause.Need.Exact; exact != nil && !indexed && !exact.Kind.IsRun() {
		cure = cure.On(cause.ID)
	}
	problem := map[explain.Problem]string{
		explain.Missing: "is missing", explain.WrongVersion: "has the wrong version", explain.NotRunning: "does not answer", explain.NotSetUp: "is not set up",
	}[cause.Problem]
	return fmt.Sprintf("%s %s. The cure: `%s`.", cause.ID, problem, cure), true
}

// isID takes a valid name, with at most a plain range of versions.
func isID(id string) bool {
	name, wanted, _ := strings.Cut(id, "@")
	return need.ValidName(name) && regexp.MustCompile(`^[\d.x<>=^~| ]{0,30}$`).MatchString(wanted)
}

// idList names what prereq's own data knows, and counts the rest: any other id is the repository's own words.
// It gives one of those, if that is too short to say anything.
func idList(ids []string) string {
	var shown []string
	room, hasForeign := longestList, false
	for _, id := range ids {
		_, isServer := need.FindServer(id)
		isKnown := isServer || need.HomePage(id) != "" || slices.Contains(need.StepKinds(), need.StepKind(id))
		if mayShow := isKnown || !hasForeign && shortName().MatchString(id); mayShow && len(id)+2 <= room {
			shown, room, hasForeign = append(shown, id), room-len(id)-2, hasForeign || !isKnown
		}
	}
	if more := len(ids) - len(shown); more > 0 && len(shown) > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	} else if more > 0 {
		return fmt.Sprintf("%d of the needs that prereq check lists", more)
	}
	return strings.Join(shown, ", ")
}

var shortName = document.Regex(`\A[a-z0-9][a-z0-9.:+-]{0,21}\z`)

func serversDown(checked need.Checked) (ids []string) {
	for _, server := range checked.ServersToStart() {
		ids = append(ids, server.ID)
	}
	return ids
}
