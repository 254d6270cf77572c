package mcpserver

import (
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/plain"
)

// word puts an action as the tool call that does it. What takes a flag that no tool has stays a command line.
func (c call) word(action advice.Action) string {
	line := action.String()
	if c.canAsk {
		action = action.Without(advice.Yes, advice.Trust) // the tool asks
	}
	options := map[advice.OptionName]string{}
	for _, option := range action.Options {
		options[option.Name] = option.Value
	}
	only := func(names ...advice.OptionName) bool { return len(action.Without(names...).Options) == 0 }
	_, recheck := options[advice.Recheck]
	_, test := options[advice.Test]
	switch {
	case action.Verb == advice.Install && len(action.IDs) == 0 && only():
		return "install_missing"
	case action.Verb == advice.Install && len(action.IDs) > 0 && only(advice.As, advice.Bin):
		var calls []string
		for _, id := range action.IDs {
			name, version, _ := strings.Cut(id, "@")
			calls = append(calls, toolCall("install_dependency", installDependencyArguments{
				Name: name, Version: version, Executable: options[advice.Bin], Classification: catalog.Class(options[advice.As]),
			}))
		}
		return strings.Join(calls, ", then ")
	case action.Verb == advice.Check && only(advice.Recheck):
		return toolCall("check_prerequisites", checkArguments{Tools: action.IDs, Recheck: recheck})
	case slices.Contains([]advice.Verb{advice.Setup, advice.Start}, action.Verb) && only(advice.Test):
		return toolCall("setup_project", setupArguments{Test: test})
	case action.Verb == advice.Up && only(advice.Test, advice.Detach):
		return toolCall("setup_project", setupArguments{Test: test, Start: true})
	case action.Verb == advice.Stop && len(action.IDs) == 0:
		return "stop_project"
	case action.Verb == advice.Run && only():
		return "run_commands"
	case action.Verb == advice.Run && only(advice.Fix):
		return `run_commands with "fix": true`
	}
	return line
}

func toolCall(name string, arguments any) string {
	encoded, _ := plain.JSON(arguments, "") // they are plain data
	return strings.TrimSuffix(name+" "+strings.TrimSpace(string(encoded)), " {}")
}
