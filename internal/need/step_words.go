package need

import (
	"slices"

	"prereq/internal/plain"
)

// FromRoot is the step's command as it would be typed in the project's root.
func (s Step) FromRoot() string {
	if s.Dir == "." {
		return s.Command
	}
	return plain.Command("cd", s.Dir) + " && " + s.Command
}

// InSubshell is FromRoot for one of several lines: it leaves the shell in the root.
func (s Step) InSubshell() string {
	if s.Dir == "." {
		return s.Command
	}
	return "(" + s.FromRoot() + ")"
}

// Purpose says what one takes a step of this kind for, where setup leaves it to the user.
func (k StepKind) Purpose() string {
	return map[StepKind]string{
		Script: "its own script", Migrate: "to migrate", FirstAccount: "first account", Launch: "to start it", Worker: "a worker", Test: "to test it",
	}[k]
}

// StepsToDo returns the steps that the checkout's files show to be outstanding.
func (c Checked) StepsToDo() []Step {
	return slices.DeleteFunc(slices.Clone(c.Steps), func(step Step) bool { return step.State != StepTodo })
}

// Chore names the work of a kind of step that setup runs.
func (k StepKind) Chore() string {
	return map[StepKind]string{
		Submodules: "fetch the submodules", LFS: "fetch the large files", EnvFile: "copy the settings", Deps: "install the dependencies", Build: "build",
	}[k]
}

// Listed returns the steps that a report shows.
func Listed(steps []Step) []Step {
	return slices.DeleteFunc(append([]Step{}, steps...), func(step Step) bool { return step.Dormant || step.Kind == Prove })
}
