package need

import (
	"slices"
	"strings"

	"prereq/internal/plain"
)

// Ecosystem names a language with its tools.
type Ecosystem string

// The ecosystems that code outside the scan asks for by name.
const (
	Python Ecosystem = "python"
	Maven  Ecosystem = "maven"
)

// Role says what part a step has in its folder and ecosystem, whatever its command is.
type Role string

// The roles.
const (
	// Create makes the folder that dependencies go into.
	Create Role = "create"
	// Install installs the project's dependencies. Prepare comes before it and Add after it, each for what a cure adds.
	Prepare Role = "prepare"
	Install Role = "install"
	Add     Role = "add"
	// Generate makes code from the project's settings.
	Generate Role = "generate"
	// Configure prepares a build, and Compile is that build.
	Configure Role = "configure"
	Compile   Role = "compile"
	// Imports loads the project, Collect its tests, and Tests runs those.
	Imports Role = "imports"
	Collect Role = "collect"
	Tests   Role = "tests"
)

// File is one that a step reads, and that prereq writes for it. Its name is relative to the step's folder.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Convert, if set, makes the text from the project's file From.
	From    string                       `json:"-"`
	Convert func([]byte) (string, error) `json:"-"`
}

// Edit is a cure's change to a step. It is stored.
type Edit struct {
	Dir       string    `json:"dir"`
	Ecosystem Ecosystem `json:"ecosystem"`
	Role      Role      `json:"role"`
	// Remove holds runs of words to take out, and Add the words to put at the end.
	Remove [][]string `json:"remove,omitempty"`
	Add    []string   `json:"add,omitempty"`
	// Files are added, or their text is added to that of a file of the same name.
	Files []File `json:"files,omitempty"`
}

// Apply returns the step as the edit leaves it.
func (e Edit) Apply(step Step) Step {
	if step.Dir != e.Dir || step.Ecosystem != e.Ecosystem || step.Role != e.Role {
		return step
	}
	argv := slices.Clone(step.Argv)
	for _, words := range e.Remove {
		if i := IndexOfWords(argv, words...); i >= 0 {
			argv = slices.Delete(argv, i, i+len(words))
		}
	}
	if IndexOfWords(argv, e.Add...) < 0 {
		argv = append(argv, e.Add...)
	}
	step.Files = slices.Clone(step.Files)
	for _, file := range e.Files {
		if i := slices.IndexFunc(step.Files, func(old File) bool { return old.Name == file.Name }); i >= 0 {
			step.Files[i].Text += file.Text
		} else {
			step.Files = append(step.Files, file)
		}
	}
	// Options alone give a dormant step nothing to do.
	step.Dormant = step.Dormant && (len(e.Add) == 0 || e.Add[0][0] == '-' && e.Add[0] != "-r")
	return step.Running(argv...)
}

// IndexOfWords returns where a run of words starts in a command, or -1.
func IndexOfWords(argv []string, words ...string) int {
	for i := 0; i+len(words) <= len(argv); i++ {
		if slices.Equal(argv[i:i+len(words)], words) {
			return i
		}
	}
	return -1
}

// ProofKind says what a proof shows.
type ProofKind string

// The kinds of proof.
const (
	Built     ProofKind = "built"
	Loads     ProofKind = "loads"
	Login     ProofKind = "login"
	TestsLoad ProofKind = "tests_load"
	TestsPass ProofKind = "tests_pass"
	Answers   ProofKind = "answers"
)

// Unproven begins the last line in the log of a step that exited 0, and did not prove its point.
const Unproven = "prereq: it exited 0, but that proves nothing: "

// Artifact is the kind of file that a build has to leave.
type Artifact string

// The artifacts.
const (
	// Binaries are native programs and libraries, and Classes are the JVM's.
	Binaries Artifact = "programs or libraries"
	Classes  Artifact = "classes or jars"
	// Packages are Go's, which stay in its cache.
	Packages Artifact = "packages"
)

// String says what the edit changes.
func (e Edit) String() string {
	parts := []string{map[Role]string{
		Create: "the environment", Prepare: "install first", Install: "the install", Add: "install also", Configure: "configuring", Compile: "the build",
		Collect: "loading the tests", Tests: "the tests",
	}[e.Role] + ":"}
	for _, words := range e.Remove {
		parts = append(parts, "without "+plain.Command(words...)+";")
	}
	if len(e.Add) > 0 {
		parts = append(parts, plain.Command(e.Add...))
	}
	for _, file := range e.Files {
		if line := strings.TrimSpace(file.Text); !strings.Contains(line, "\n") {
			parts = append(parts, "("+line+")")
		}
	}
	return strings.TrimSuffix(strings.Join(parts, " "), ";")
}
