// Package need holds the values that pass between the stages: what a project
// needs, why, and what the machine has. Their JSON form is the public contract.
package need

import (
	"slices"
	"strconv"
	"strings"
)

// Schema is the version of every JSON object that prereq prints.
const Schema = 1

// Level says how much a need matters.
type Level string

// The levels. Unspecified occurs only in agent-rigger catalogs.
const (
	Required    Level = "required"
	Recommended Level = "recommended"
	Unspecified Level = "unspecified"
)

// Set says whether a need is for running the project or for debugging it.
type Set string

// The sets.
const (
	Run   Set = "run"
	Debug Set = "debug"
)

// The prefixes of ids that are not tools.
const (
	LibraryPrefix   = "lib:"
	ExtensionPrefix = "vscode:"
)

// AllServices stands alone in Need.Services when every service has the need.
const AllServices = "*"

// Report is what a project needs.
type Report struct {
	Schema   int          `json:"schema"`
	Root     string       `json:"root"`
	Services []Service    `json:"services"`
	Needs    []Need       `json:"needs"`
	Servers  []ServerNeed `json:"servers"`
	Steps    []Step       `json:"steps"`
	Warnings []Warning    `json:"warnings"`
	// PartlyRead names the build files whose needs were only estimated, such as a hand-written configure.
	PartlyRead []string `json:"partly_read,omitempty"`
	// Mentioned is kept apart from the needs, so that their table stays short.
	Mentioned []Mention `json:"mentioned,omitempty"`
	// UnlistedServers are the other servers, at the addresses that the settings would give them if they were named.
	UnlistedServers []ServerNeed `json:"-"`
	// AllSteps is Steps with those that only setup knows of: proofs, and dormant ones.
	AllSteps []Step `json:"-"`
	// Variables are those of [env] in prereq.toml.
	Variables []Variable `json:"-"`
	// ContainerTool is the engine that the project's own tooling calls: docker, podman or "".
	ContainerTool string `json:"-"`
}

// Variable is an entry of [env], as it is written.
type Variable struct {
	Name, Value string
	Place
}

// Service is a sub-project. Its path is relative to the root, with slashes.
type Service struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Need is one tool, library or editor extension that a project needs. Its id is unique in a report.
type Need struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Category    string       `json:"category"`
	Level       Level        `json:"level"`
	Set         Set          `json:"set"`
	Services    []string     `json:"services"`
	Constraints []Constraint `json:"constraints"`
	Evidence    []Evidence   `json:"evidence"`
	// RuntimeOnly marks a library that is loaded when the project runs: its headers are not needed.
	RuntimeOnly bool `json:"runtime_only,omitempty"`
	// Kind says how the need is confirmed.
	Kind Kind `json:"-"`
	// Exact is the very file or executable that was asked for, where the id stands for more than that.
	Exact *Lookup `json:"-"`
	// OrPackage marks a bare name that the user typed, which may be that of a system package as well as of a program.
	OrPackage bool `json:"-"`
	// Doubtful marks a name in a log that may not be a program's at all.
	Doubtful bool `json:"-"`
	// IsRuntime is true when a sub-project is written for this tool, and does not merely call it.
	IsRuntime bool `json:"-"`
	// Declared is set when prereq.toml or an agent-rigger catalog wrote the need.
	Declared *Declaration `json:"-"`
}

// Place is a position in a project file. File is relative to the root, with slashes; Line counts from 1.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Evidence is one reason for a need.
type Evidence struct {
	Place
	Why string `json:"why"`
	// Via is the dependency that brings the need in, such as psycopg2 for libpq.
	Via string `json:"via,omitempty"`
}

// Warning is a fault in a project file that did not stop the scan.
type Warning struct {
	Place
	Message string `json:"message"`
	// Unread marks a main project's manifest that could not be read, so that the project cannot count as ready.
	Unread bool `json:"unread,omitempty"`
}

// Library returns the pkg-config name of a library need.
func (n Need) Library() (string, bool) { return strings.CutPrefix(n.ID, LibraryPrefix) }

// Extension returns the marketplace id of an editor extension need.
func (n Need) Extension() (string, bool) { return strings.CutPrefix(n.ID, ExtensionPrefix) }

// Same reports whether two needs ask for the same thing.
func (n Need) Same(other Need) bool { return n.ID == other.ID && n.Asked() == other.Asked() }

// Asked is the id, or the exact file where the need names one.
func (n Need) Asked() string {
	if n.Exact != nil {
		return n.Exact.String()
	}
	return n.ID
}

// Essential reports whether the need counts towards readiness: required, in the run set.
func (n Need) Essential() bool { return n.Level == Required && n.Set == Run }

// String is file:line, or as much of it as is known.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// NewReport returns a report with nothing in it.
func NewReport(root string) Report {
	return Report{Schema: Schema, Root: root, Services: []Service{}, Needs: []Need{}, Servers: []ServerNeed{}, Steps: []Step{}, Warnings: []Warning{}}
}

// Index returns the position of a need in the report, or -1.
func (r Report) Index(id string) int {
	return slices.IndexFunc(r.Needs, func(n Need) bool { return n.ID == id })
}
