package report

import (
	"fmt"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/install"
	"prereq/internal/plain"
)

// mostApart is how many results that ended alike get a line each.
const mostApart = 3

// results shows first what went well, then what did not. Those that ended alike, as one transaction's do, are told together.
func (s Screen) results(results []install.Result) {
	for _, succeeded := range []bool{true, false} {
		var groups [][]install.Result
		for _, result := range results {
			if result.Status.OK() != succeeded {
				continue
			}
			if i := slices.IndexFunc(groups, func(group []install.Result) bool { return endedAlike(group[0], result) }); i >= 0 {
				groups[i] = append(groups[i], result)
			} else {
				groups = append(groups, []install.Result{result})
			}
		}
		for _, group := range groups {
			s.resultGroup(group)
		}
	}
}

func endedAlike(a, b install.Result) bool {
	forAnyID := func(action advice.Action) string { return action.On().String() }
	return ending(a) == ending(b) && a.Output == b.Output && slices.Equal(a.Candidates, b.Candidates) &&
		a.NextAction.Worded(forAnyID) == b.NextAction.Worded(forAnyID)
}

// ending is a result's status in words.
func ending(result install.Result) string {
	switch {
	case serverEnding(result) != "":
		return serverEnding(result)
	case result.PendingRebuild:
		return "added to the configuration"
	case result.Status == install.InstalledSystem:
		return "installed with " + string(result.Manager)
	case result.Status == install.InstalledPrivate:
		return "installed privately"
	case result.Status == install.InstalledLocal:
		return "installed for this project"
	case result.Status == install.InstalledGlobal:
		return "installed for all your projects"
	case result.Reason == install.Interrupted:
		return "interrupted"
	case result.Status == install.Cancelled:
		return "not installed"
	}
	return strings.ReplaceAll(string(result.Status), "_", " ")
}

func (s Screen) resultGroup(group []install.Result) {
	first := group[0]
	mark := s.paint(green, "✓")
	if first.Status == install.Cancelled {
		mark = s.paint(faint, "-")
	} else if !first.Status.OK() {
		mark = s.paint(yellow, "✗")
	}
	var names []string
	for _, result := range group {
		names = append(names, strings.TrimSpace(result.Name+" "+result.Version))
	}
	if len(names) > mostApart {
		fmt.Fprintln(s, mark, plain.Text(fmt.Sprintf("%d %s:", len(names), ending(first))))
		s.paragraph(faint, 4, strings.Join(names, ", "))
	} else {
		for _, name := range names {
			fmt.Fprintln(s, mark, plain.Text(name+": "+ending(first)))
		}
	}
	s.output(first.Output)
	if len(first.Candidates) > 0 {
		s.paragraph(normal, 4, "Candidates: "+strings.Join(first.Candidates, ", "))
	}
	if first.NextAction.String() != install.NothingToDo && first.Status != install.Removed && first.Status != install.Stopped {
		s.adviceWorded(4, first.NextAction, func(action advice.Action) string { return forAll(action, group).String() })
	}
}

// forAll widens the first result's action to the ids that the others' advice names in its place.
func forAll(action advice.Action, group []install.Result) advice.Action {
	ids := slices.Clone(action.IDs)
	for _, result := range group[1:] {
		for _, other := range result.NextAction.Actions() {
			if other.Verb == action.Verb {
				ids = append(ids, slices.DeleteFunc(slices.Clone(other.IDs), func(id string) bool { return slices.Contains(ids, id) })...)
			}
		}
	}
	return action.On(ids...)
}

// output shows what another program printed.
func (s Screen) output(text string) {
	for line := range strings.Lines(text) {
		s.line(faint, "    | %s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
	}
}

func (s Screen) advice(given advice.Advice) {
	s.adviceWorded(0, given, advice.Action.String)
}

// adviceWorded wraps the prose, and keeps an action at its end on one line so that it can be copied.
func (s Screen) adviceWorded(indent int, given advice.Advice, word func(advice.Action) string) {
	text, last := given.Worded(word), ""
	if actions := given.Actions(); len(actions) > 0 {
		last = word(actions[len(actions)-1])
	}
	prose, endsInAction := strings.CutSuffix(text, last)
	if last == "" || !endsInAction || indent+width(text) <= s.Width {
		s.paragraph(normal, indent, text)
		return
	}
	if prose != "" {
		s.paragraph(normal, indent, prose)
		indent += 2
	}
	s.line(normal, "%s%s", strings.Repeat(" ", indent), last)
}
