// Package cure holds the one loop of setup and run --fix: attempt the work, ask the sources for a cure of its failure, apply that, attempt again.
package cure

import (
	"maps"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/env"
	"prereq/internal/explain"
	"prereq/internal/install"
	"prereq/internal/need"
)

// Kind says what a cure changes.
type Kind string

// The kinds.
const (
	Install    Kind = "install"
	Version    Kind = "version"
	Variable   Kind = "variable"
	Command    Kind = "command"
	Dependency Kind = "dependency"
	Step       Kind = "step"
)

// Cure is one change that may make a failed step pass. What has a JSON name is stored, and comes back in a later run.
type Cure struct {
	Kind Kind `json:"kind"`
	// Key names the cure. No key is tried twice in a run.
	Key string `json:"key"`
	Why string `json:"why"`
	// Names holds what to install, by id, as it would be typed. Needs is the same with its evidence.
	Names map[string]string `json:"names,omitempty"`
	Needs []need.Need       `json:"-"`
	// Avoid holds, by id, the providers that have failed.
	Avoid map[string][]install.Manager `json:"avoid,omitempty"`
	// FileList downloads the system's list of files, which lets a log be explained better.
	FileList bool `json:"file_list,omitempty"`
	// Servers are to be started.
	Servers []string `json:"-"`
	// Login is for the one of them that is private.
	Login Login `json:"login,omitzero"`
	// Versions holds, by id, the range that a tool has to be in from now on.
	Versions map[string]string `json:"versions,omitempty"`
	Env      env.Layer         `json:"env,omitzero"`
	// Addresses names the variables that get a part of a private server's address or login.
	Addresses []string `json:"addresses,omitempty"`
	// EnvFile is a file of the project whose variables join the environment. They may be secrets, so only its name is stored.
	EnvFile string `json:"env_file,omitempty"`
	// Edits change steps, and Fallback is the key of the steps that take the place of the failed ones.
	Edits    []need.Edit `json:"edits,omitempty"`
	Fallback string      `json:"fallback,omitempty"`
	// Undo takes the place of the edits if the cure is dropped, where their absence would not take back what they did.
	Undo []need.Edit `json:"undo,omitempty"`
	// Copy holds a sample, and the file that it is to be copied to. With no sample, that file is made empty.
	Copy []string `json:"copy,omitempty"`
	// WithoutEmpty is a settings file of this run's making, whose keys without a value become comments.
	WithoutEmpty string `json:"-"`
	// Renew has the dependencies installed afresh, both when the cure is applied and when it is dropped.
	Renew bool `json:"renew,omitempty"`
	// OfInstaller marks a cure of how things are installed, and not of what is.
	OfInstaller bool `json:"-"`
	// JDKs tells the build of every JDK that is here.
	JDKs bool `json:"jdks,omitempty"`
	// Rebuild makes the next build compile again what it has compiled.
	Rebuild bool `json:"-"`
	// Redo is the command, from the root, of a step to take again.
	Redo string `json:"redo,omitempty"`
	// Vouched is true when prereq chose the names itself, and Approved when the first plan showed the cure.
	Vouched  bool `json:"vouched,omitempty"`
	Approved bool `json:"-"`
	// Local marks what only this machine calls for. It is not saved to prereq.toml.
	Local bool `json:"local,omitempty"`
	// Answers holds the digests of the files that it answers. It is forgotten when one of them changes.
	Answers map[string]string `json:"answers,omitempty"`
}

// NeedsTrust reports whether the cure changes how the repository's code is run.
func (c Cure) NeedsTrust() bool { return c.Kind != Install && !c.Approved }

// Changes says, a line for each, what the cure does beside installing.
func (c Cure) Changes() []string {
	changes := append([]string{}, env.Stack{c.Env}.Shown()[0].Assignments()...)
	for _, name := range c.Addresses {
		changes = append(changes, name+" of the private server")
	}
	for _, id := range slices.Sorted(maps.Keys(c.Versions)) {
		changes = append(changes, id+" "+c.Versions[id])
	}
	if c.Copy != nil || c.EnvFile+c.WithoutEmpty+c.Login.Server != "" {
		changes = append(changes, c.Key)
	}
	for _, edit := range c.Edits {
		changes = append(changes, edit.String())
	}
	return slices.DeleteFunc(append(changes, c.Fallback, c.Redo), func(line string) bool { return line == "" })
}

// Summary names the cure in a few words.
func (c Cure) Summary() string {
	if c.Kind == Install && len(c.Names) > 0 {
		return strings.Join(slices.Sorted(maps.Values(c.Names)), ", ")
	}
	return c.Key
}

// isStanding reports whether the cure is a part of the environment, which can be taken out again.
func (c Cure) isStanding() bool {
	return len(c.Versions)+len(c.Edits)+len(c.Addresses) > 0 || c.Fallback+c.EnvFile+c.Login.Server != "" || c.JDKs || !c.Env.IsZero()
}

// installing returns the cure with one more need, which name asks for.
func (c Cure) installing(n need.Need, name string) Cure {
	c.Names = maps.Clone(c.Names)
	if c.Names == nil {
		c.Names = map[string]string{}
	}
	c.Names[n.ID], c.Needs, c.Key = name, append(slices.Clip(c.Needs), n), c.Key+" "+n.Asked()
	return c
}

// Failure is an attempt that did not pass.
type Failure struct {
	// Step has only a folder and a command under run --fix.
	Step need.Step
	Log  string
	// Explained is what the log shows to be lacking.
	Explained explain.Report
	// Versions holds, by id, the version of each tool that the step ran with.
	Versions map[string]string
	// ByHand is a step that prepares this one, and that was left out because the user had taken it.
	ByHand *need.Step
	// Stage is the step's place in the work. It does not change as cures edit the steps.
	Stage int
	// IsSetBack is true when the step had passed, until a cure for a later one changed it.
	IsSetBack bool
	// Steps are all those of the step's folder and ecosystem, as they are now.
	Steps []need.Step
	// Shown is the key of the step's fallback, if the plan has shown it.
	Shown string
}

// The statuses of a fix that is no install.
const (
	Applied install.Status = "applied"
	Dropped install.Status = "dropped"
)

// Fix is one thing that a failure led to, as it is reported.
type Fix struct {
	ID       string         `json:"id"`
	Kind     Kind           `json:"kind"`
	Why      string         `json:"why"`
	Packages []string       `json:"packages"`
	Status   install.Status `json:"status"`
	// NextAction is set when it could not be applied.
	NextAction advice.Advice `json:"next_action,omitzero"`
}
