package need

import (
	"slices"

	"prereq/internal/plain"
)

// StepKind says what a step is for.
type StepKind string

// The kinds of step.
const (
	Submodules StepKind = "submodules"
	LFS        StepKind = "lfs"
	EnvFile    StepKind = "env-file"
	Deps       StepKind = "deps"
	Build      StepKind = "build"
	// Prove is the kind of a step that only checks the others.
	Prove   StepKind = "proof"
	Test    StepKind = "test"
	Script  StepKind = "script"
	Migrate StepKind = "migrate"
	Launch  StepKind = "run"
	// FirstAccount and Worker are never run.
	FirstAccount StepKind = "account"
	Worker       StepKind = "worker"
)

// StepKinds returns the kinds in the order in which their steps are taken.
func StepKinds() []StepKind {
	return []StepKind{Submodules, LFS, EnvFile, Deps, Build, Test, Script, Migrate, Launch, Worker, FirstAccount}
}

// KindsLeftToUser returns the kinds that setup may leave, in the order in which to name them.
func KindsLeftToUser() []StepKind {
	return []StepKind{Script, Migrate, FirstAccount, Launch, Worker, Test}
}

// RunBySetup reports whether setup runs steps of this kind. It only names those that can touch data or never end.
func (k StepKind) RunBySetup(withTests bool) bool {
	if k == Test {
		return withTests
	}
	return !slices.Contains(KindsLeftToUser(), k)
}

// StepState is what a checkout's files say about a step.
type StepState string

// The states of a step.
const (
	StepDone    StepState = "done"
	StepTodo    StepState = "todo"
	StepUnknown StepState = "unknown"
)

// Step is one command that stands between the tools and a working checkout.
type Step struct {
	Kind StepKind `json:"kind"`
	// Dir is the working folder, relative to the root and with slashes. The step's other paths are relative to it.
	Dir string `json:"dir"`
	// Command is Env and Argv as a line for a POSIX shell. Pass it through plain.Text to show it.
	Command  string     `json:"command"`
	Evidence []Evidence `json:"evidence"`
	State    StepState  `json:"state"`
	// Note is a short remark, such as the keys that a settings file lacks.
	Note string `json:"note,omitempty"`

	// Caution is what to know before agreeing to it, such as the size of a large download.
	Caution string `json:"caution,omitempty"`

	// Argv and Env, a list of NAME=value, are what runs. Set them through Running and WithEnv, which keep Command true.
	Argv []string `json:"-"`
	Env  []string `json:"-"`
	// Unset names the user's variables that would lead the command out of the project.
	Unset []string `json:"-"`
	// Declared marks a shell line from prereq.toml.
	Declared bool `json:"-"`
	// Configures marks a step that prepares the next one of its kind and folder, as ./configure does for make.
	Configures bool `json:"-"`
	// Bundles marks a build whose output programs in other languages may embed, so that it goes first.
	Bundles bool `json:"-"`
	// Inputs are the files whose change calls for the step again. A build also depends on all sources in its folder.
	Inputs []string `json:"-"`
	// Outputs all exist when the step is done.
	Outputs []string `json:"-"`
	// Proofs are files that the tool writes when it has finished. Any one shows that someone has taken the step by hand.
	Proofs []string `json:"-"`
	// Fills holds patterns for what an install puts in place. What it did put there must stay.
	Fills []string `json:"-"`
	// Runtime is the id of the tool whose release line the results depend on.
	Runtime string `json:"-"`
	// Installation is a folder that the command would delete, or trip over, if it did not fit.
	Installation *Installation `json:"-"`
	// Caches remember what the machine lacked, and would hide a cure.
	Caches []string `json:"-"`
	// Logs are where a configuring step writes what its checks printed.
	Logs []string `json:"-"`
	// Litter holds the lock files that the command writes although the project keeps none.
	Litter []string `json:"-"`
	// BuildFolder is the folder of an out-of-tree build, as it stands in Argv and in the paths above.
	BuildFolder string `json:"-"`
	// BuildSigns are the files by which such a folder shows that the user has a build there.
	BuildSigns []string `json:"-"`
	// Ecosystem is "" for a step that no language's planner made. One folder may have the steps of several.
	Ecosystem Ecosystem `json:"-"`
	// Role names a step that cures may edit, and Dormant marks one that runs only once a cure has.
	Role    Role `json:"-"`
	Dormant bool `json:"-"`
	// Optional marks a step whose failure fails nothing else.
	Optional bool `json:"-"`
	// BlocksNothing marks a step whose failure fails the run, once the other steps have been taken.
	BlocksNothing bool `json:"-"`
	// OnlyWithTests marks a proof that costs too much for a run that does not go on to the tests.
	OnlyWithTests bool `json:"-"`
	// Wanted marks a step of a kind that setup only names, where this run is to take it.
	Wanted bool `json:"-"`
	// URLs are the addresses on this machine that the guides give for what the step starts.
	URLs []string `json:"-"`
	// Needs holds the ids of the tools that prereq chose for it, and that the project itself may not require.
	Needs []string `json:"-"`
	// Files are written before it runs.
	Files []File `json:"-"`
	// Proves is what a step of the kind Prove shows, and Makes what a build has to leave.
	Proves ProofKind `json:"-"`
	Makes  Artifact  `json:"-"`
	// Fallback is what takes the place of this step, and of the others that hold the same pointer.
	Fallback *Fallback `json:"-"`
}

// Installation is a folder of installed dependencies, such as a virtual environment.
type Installation struct {
	Folder string
	// Runtime is the id of the tool that it was made with, and Release finds that tool's version in the file ReleaseFile.
	Runtime, ReleaseFile string
	Release              func(text string) string
	// Unfit says why the project rules that version out, or is "".
	Unfit string
	// Programs are in every such folder that works.
	Programs []string
	// Bin is the folder of its programs, as Programs spell it, and Variable what tells its tools of Folder. Both join the environment.
	Bin, Variable string
}

// Compiles reports whether the step is a build that makes something, and does not only prepare one.
func (s Step) Compiles() bool { return s.Kind == Build && !s.Configures }

// IsDue reports whether setup runs the step. It always runs a build, since only the build tool knows what is stale.
func (s Step) IsDue(withTests bool) bool {
	return !s.Dormant && s.IsAskedFor(withTests) && (s.State != StepDone || s.Compiles())
}

// IsAskedFor reports whether a run is about the step, done or not.
func (s Step) IsAskedFor(withTests bool) bool {
	return s.Wanted || s.Kind.RunBySetup(withTests) && (withTests || !s.OnlyWithTests)
}

// NewStep returns a step that has not been judged.
func NewStep(kind StepKind, dir string, evidence Evidence, argv ...string) Step {
	return Step{Kind: kind, Dir: dir, Evidence: []Evidence{evidence}, State: StepUnknown}.Running(argv...)
}

// NewDeclaredStep returns a step that is a shell line, run in the root.
func NewDeclaredStep(kind StepKind, evidence Evidence, line string) Step {
	step := NewStep(kind, ".", evidence, "sh", "-c", line)
	step.Command, step.Declared = line, true
	return step
}

// Running returns the step with another program and arguments.
func (s Step) Running(argv ...string) Step {
	s.Argv, s.Command = argv, plain.Assignments(s.Env)+plain.Command(argv...)
	return s
}

// WithEnv returns the step with more variables.
func (s Step) WithEnv(entries ...string) Step {
	s.Env = slices.Concat(s.Env, entries)
	return s.Running(s.Argv...)
}

// SortSteps orders steps by kind, and keeps the order within each.
func SortSteps(steps []Step) {
	kinds := StepKinds()
	kinds = slices.Insert(kinds, slices.Index(kinds, Test), Prove)
	slices.SortStableFunc(steps, func(a, b Step) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
}
