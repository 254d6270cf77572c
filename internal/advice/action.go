package advice

import (
	"slices"

	"prereq/internal/plain"
)

// Verb is one of prereq's use cases.
type Verb string

// The verbs that advice names.
const (
	Check     Verb = "check"
	Why       Verb = "why"
	Env       Verb = "env"
	Export    Verb = "export"
	Install   Verb = "install"
	Provides  Verb = "provides"
	Setup     Verb = "setup"
	Start     Verb = "start"
	Run       Verb = "run"
	Stop      Verb = "stop"
	Up        Verb = "up"
	Uninstall Verb = "uninstall"
)

// OptionName is one way in which an action can be varied.
type OptionName string

// The options that advice sets by itself. A door may pass on any other that it was called with.
const (
	All     OptionName = "all"
	As      OptionName = "as"
	Bin     OptionName = "bin"
	Detach  OptionName = "detach"
	Fix     OptionName = "fix"
	Host    OptionName = "host"
	Plan    OptionName = "plan"
	Recheck OptionName = "recheck"
	Refresh OptionName = "refresh"
	Scope   OptionName = "scope"
	Select  OptionName = "select"
	Test    OptionName = "test"
	Trust   OptionName = "trust"
	Update  OptionName = "update"
	Yes     OptionName = "yes"
)

// Option is a name with its value, which is "" for a switch.
type Option struct {
	Name  OptionName
	Value string
}

// Action is one call of prereq.
type Action struct {
	Verb Verb
	// Dir is the project's folder, or "" for the caller's own.
	Dir     string
	IDs     []string
	Options []Option
	// Command is what Run is to run.
	Command []string
}

// To returns the action that applies a verb to some ids.
func To(verb Verb, ids ...string) Action { return Action{Verb: verb, IDs: ids} }

// On returns the same action for other ids.
func (a Action) On(ids ...string) Action {
	a.IDs = ids
	return a
}

// With returns the action with switches turned on.
func (a Action) With(names ...OptionName) Action {
	for _, name := range names {
		a = a.Set(name, "")
	}
	return a
}

// Set returns the action with one more option, unless it has that already.
func (a Action) Set(name OptionName, value string) Action {
	if option := (Option{name, value}); !slices.Contains(a.Options, option) {
		a.Options = append(slices.Clone(a.Options), option)
	}
	return a
}

// Without returns the action with none of the named options.
func (a Action) Without(names ...OptionName) Action {
	a.Options = slices.DeleteFunc(slices.Clone(a.Options), func(o Option) bool { return slices.Contains(names, o.Name) })
	return a
}

// String is the action as a command line.
func (a Action) String() string {
	argv := []string{"prereq"}
	if a.Dir != "" && a.Dir != "." {
		argv = append(argv, "-C", a.Dir)
	}
	argv = append(append(argv, string(a.Verb)), a.IDs...)
	for _, option := range a.Options {
		if argv = append(argv, "--"+string(option.Name)); option.Value != "" {
			argv = append(argv, option.Value)
		}
	}
	if len(a.Command) > 0 {
		argv = slices.Concat(argv, []string{"--"}, a.Command)
	}
	return plain.Command(argv...)
}
