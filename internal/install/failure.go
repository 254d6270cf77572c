package install

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/manager"
	"prereq/internal/plain"
	"prereq/internal/store"
)

const (
	deniedAnywhere = `(?m)^sudo: |is not in the sudoers file|is not allowed to (?:execute|run sudo)|Permission denied|EACCES`
	diskFull       = "o space left on device"
	outputLines    = 15
)

func shows(pattern, output string) bool {
	return pattern != "" && regexp.MustCompile(pattern).MatchString(output)
}

// captured returns the different words in the groups of a pattern's matches.
func captured(pattern, output string) []string {
	var words []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(output, -1) {
		for word := range strings.FieldsSeq(strings.Join(match[1:], " ")) {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// diagnose turns a failed list of steps into a status with its way out. again is the command that asks for the item anew.
func (s Setting) diagnose(result Result, option Option, outcome gate.Outcome, again advice.Action) Result {
	output := outcome.Output
	if outcome.Err != nil {
		output += outcome.Err.Error()
	}
	result.Output = tail(output)
	// sudo also warns, and goes on, when the machine's own name does not resolve.
	output = regexp.MustCompile(`(?m)^sudo: unable to resolve host.*`).ReplaceAllString(output, "")
	manager, signs := managerOf(outcome.Failed, option)
	unknown := shows(signs.Unknown, output)
	// With a dead repository, some managers end on their "no such package".
	unreachable := shows(signs.Unreachable, output)
	unknownForLackOfIndex := unknown && shows(signs.Unreachable, outcome.Earlier)
	switch {
	case outcome.Exit.Cancelled:
		result.Status, result.Reason = Cancelled, Interrupted
		result.NextAction = advice.New("It was interrupted. To finish, run: %s", again)
	case errors.Is(outcome.Err, host.ErrLocked) || shows(signs.Locked, output):
		result.Status, result.Reason = Failed, Locked
		result.NextAction = advice.New("Another process holds %s's lock. Let it finish, then run: %s", manager, again)
	case shows(signs.Removal, output):
		result.Status, result.Reason = Failed, Conflict
		result.NextAction = advice.New("Nothing was installed, because %s would remove %s. If you can do without that, remove it yourself, then run: %s",
			manager, strings.Join(captured(signs.Removal, output), ", "), again)
	case strings.Contains(output, diskFull):
		result.Status, result.NextAction = Failed, advice.New("The disk is full. Make room, then run: %s", again)
	case shows(signs.Unfinished, output):
		result.Status, result.NextAction = Failed, advice.New("An earlier install was interrupted. This finishes it first: %s", again)
	case errors.Is(outcome.Err, gate.ErrUnreachable) || unreachable || unknownForLackOfIndex:
		result.Status = Unreachable
		result.NextAction = advice.New("Restore the network, the proxy or the package source, then run: %s", again)
		if _, isOnChannel := catalog.FindConda(result.ID); isOnChannel && option.Manager != store.Channel && (store.Store{Platform: s.Platform}).Supported() {
			private := again.Without(advice.Scope).Set(advice.Scope, string(Private))
			result.NextAction = advice.New("%s. Or, for prereq's environments alone: %s", result.NextAction, private)
		}
	case errors.Is(outcome.Err, fs.ErrPermission) || shows(signs.Denied, output) || shows(deniedAnywhere, output):
		result.Status, result.NextAction = PermissionDenied, deniedAdvice(option, outcome.Failed, again)
	case unknown && manager == option.Manager:
		return s.diagnoseUnknown(result, option, captured(signs.Unknown, output), output, again)
	case outcome.Exit.TimedOut:
		result.Status, result.NextAction = Failed, advice.New("It did not end in time. To see why, run it yourself: %s", outcome.Failed)
	default:
		result.Status, result.NextAction = Failed, advice.New("Mend what the output names, then run: %s", again)
	}
	return result
}

// managerOf tells a system's manager that gets a provider from that provider itself.
func managerOf(step *gate.Step, option Option) (Manager, manager.Signs) {
	for _, m := range manager.All() {
		if step.Command != nil && step.Command.Argv[0] == m.Program {
			return m.Name, m.Signs
		}
	}
	return option.Manager, option.Signs
}

func deniedAdvice(option Option, failed *gate.Step, again advice.Action) advice.Advice {
	if failed.Command == nil || !failed.Command.Sudo {
		return advice.New("Run this as the user who owns what the output names, or make that writable: %s", again)
	}
	var commands []string
	for _, step := range option.Steps {
		if step.Command != nil && step.Command.Sudo {
			commands = append(commands, plain.Command(step.Command.Argv...))
		}
	}
	return advice.New("Have an administrator run `%s` as root. Or, in a terminal where sudo works, run: %s", strings.Join(commands, "; "), again)
}

// diagnoseUnknown blames only the names that the manager refused: the others fell with their transaction.
func (s Setting) diagnoseUnknown(result Result, option Option, refused []string, output string, again advice.Action) Result {
	own := slices.ContainsFunc(option.packages, func(name string) bool { return slices.Contains(refused, name) })
	if option.Scope == System && len(refused) > 0 && !own {
		result.Status = Failed
		result.NextAction = advice.New("%s stopped the transaction. Install this without it: %s", strings.Join(refused, ", "), again)
		return result
	}
	result.Status = NeedsMapping
	search := s.SystemSearch(result.ID)
	if option.Search != nil {
		search = option.Search(result.ID)
	}
	result.Candidates = append(suggestionsIn(output), SimilarNames(result.ID)...)
	result.NextAction = advice.New("%s has no %s. %s", option.Manager, strings.Join(option.packages, " or "), search)
	if option.Manager == catalog.Pacman {
		result.NextAction = advice.New("%s (if its database is old, run `%s`)", result.NextAction, again.With(advice.Refresh))
	}
	return result
}

// suggestionsIn reads brew's and mise's "Did you mean".
func suggestionsIn(output string) []string {
	offered := firstGroup(`Did you mean(?:\?\n((?:  \S+\n)+))`, output) + firstGroup(`Did you mean ([^?\n]+)\?`, output)
	return slices.DeleteFunc(append([]string{}, strings.Fields(strings.ReplaceAll(offered, ",", " "))...), func(word string) bool { return word == "or" })
}

func tail(output string) string {
	lines := strings.Split(strings.TrimSpace(plain.WithoutRedraws(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-outputLines):], "\n")
}
