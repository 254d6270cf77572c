package catalog

import (
	"cmp"
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"prereq/internal/version"
)

//go:embed data/tools
var toolFiles embed.FS

var tools = newEntries(toolFiles, "data/tools/*.toml", func(t *Tool, id string) { t.ID = id })

// Class says which installer a tool belongs to.
type Class string

// The classes.
const (
	// CLI tools are installed by mise.
	CLI Class = "cli"
	// System tools are installed by the system's package manager.
	System Class = "system"
)

// Cadence is a release 1.N every so many days from the date of 1.0.
type Cadence struct {
	Start time.Time `toml:"start"`
	Days  int       `toml:"days"`
}

// LineAt returns the line that was current on a day, or "".
func (c Cadence) LineAt(day time.Time) string {
	if c.Days == 0 || day.Before(c.Start) {
		return ""
	}
	return "1." + strconv.Itoa(int(day.Sub(c.Start).Hours()/24)/c.Days)
}

// Policy says which release a project with no pin gets.
type Policy string

// The policies.
const (
	// Current is for a tool that keeps old code building, and Minimum for one that does not.
	Current Policy = "current"
	Minimum Policy = "minimum"
)

// ToolKind marks the tools that are not confirmed by an executable alone.
type ToolKind string

// The kinds.
const (
	EngineKind  ToolKind = "container-engine"
	ComposeKind ToolKind = "compose"
	BrowserKind ToolKind = "browser"
)

// Tool is a program, or an editor extension when its id starts with "vscode:".
type Tool struct {
	ID       string   `toml:"-"`
	Name     string   `toml:"name"`
	Purpose  string   `toml:"purpose"`
	Category string   `toml:"category"`
	Class    Class    `toml:"class"`
	Kind     ToolKind `toml:"kind"`
	Home     string   `toml:"home"`
	// Executables are the names to search for, best first. Any one of them will do.
	Executables []string `toml:"executables"`
	// Commands are the other executables that come with the tool, such as npx.
	Commands []string `toml:"commands"`
	// Folders are patterns for where system packages put it off a user's PATH.
	Folders []string `toml:"folders"`
	// Aliases are the other names that people and manifests use, in lower case.
	Aliases []string `toml:"aliases"`
	// Probe is the arguments that print the version. A tool without one is never run.
	Probe []string `toml:"probe"`
	// ProbeEnv holds NAME=VALUE settings that keep the probe from calling home or writing there.
	ProbeEnv []string `toml:"probe_env"`
	// Pattern finds the version in the probe's output, as its first group that matches.
	Pattern string `toml:"pattern"`
	// Namesake matches the probe output of another program with the same name.
	Namesake string `toml:"namesake"`
	// LineDepth is how many numbers name a release line: 1 for Node.js 22, 2 for Python 3.12.
	LineDepth int `toml:"line_depth"`
	// Lines are the known release lines and LongTerm those with long support, newest first.
	Lines    []string `toml:"lines"`
	LongTerm []string `toml:"long_term"`
	// Released holds the month of each line that a project with no pin may get by its commit's date.
	Released map[string]string `toml:"released"`
	// Cadence stands in for that where releases come at fixed intervals.
	Cadence Cadence `toml:"cadence"`
	// Unpinned is set for a tool that is not chosen by date.
	Unpinned Policy `toml:"unpinned"`
	// VersionNames maps names such as lts/iron to release lines.
	VersionNames map[string]string `toml:"version_names"`
	// LegacyPrefix is dropped from a version: Java 1.8 is Java 8.
	LegacyPrefix string `toml:"legacy_prefix"`
	// Vendor is whose builds mise is asked for, where several make them. Vendors maps the names in pin files to mise's.
	Vendor  string            `toml:"vendor"`
	Vendors map[string]string `toml:"vendors"`
	// FetchesFrom is the first version that downloads the version a project asks for by itself.
	FetchesFrom string `toml:"fetches_from"`
	// ComesWith is the id of the tool whose mise install brings this one, as Node.js brings npm.
	ComesWith string `toml:"comes_with"`
	// RunsOn is the id of the tool that must be there before this one can be installed or used.
	RunsOn string `toml:"runs_on"`
	// Renamed holds, by manager, the name that its package gives the first executable, as Debian's fdfind for fd.
	Renamed map[Manager]string `toml:"renamed"`
	// Alternatives are those of its executables that a package links as it is installed, so that no file list has them.
	Alternatives []string `toml:"alternatives"`
	// Interchangeable marks a tool whose other executables can be run under the first one's name, as gmake for make.
	Interchangeable bool `toml:"interchangeable"`
	// Versioned is the start of the names that hold a release line, as python in python3.12.
	Versioned string `toml:"versioned"`
	// RootVariable is what other tools read to find the folder above its bin.
	RootVariable string `toml:"root_variable"`
	// Generator marks a program with which builds generate sources, and whose absence a script may hide.
	Generator bool `toml:"generator"`
	// FromApple marks what macOS gets from Apple's command line tools, and not from a package manager.
	FromApple bool `toml:"from_apple"`
	// FromMSVC marks what Visual Studio's compiler does on Windows.
	FromMSVC bool `toml:"from_msvc"`
	// Cask is its name among Homebrew's applications, which only macOS has.
	Cask string `toml:"cask"`
	// Mise is the name that `mise use` takes.
	Mise string `toml:"mise"`
	// MiseCompiles says where mise has no build of it on Linux, and what compiling it then takes.
	MiseCompiles string   `toml:"mise_compiles"`
	Packages     Packages `toml:"packages"`
}

// FindTool looks a tool up by id, alias or executable.
func FindTool(name string) (Tool, bool) {
	name = strings.ToLower(name)
	if tool, ok := tools.byID(name); ok {
		return tool, true
	}
	return tools.first(name, func(t Tool) bool { return slices.Contains(t.Aliases, name) || t.provides(name) })
}

// ToolForCommand returns the tool that provides an executable.
func ToolForCommand(executable string) (Tool, bool) {
	if tool, ok := tools.byID(executable); ok && tool.provides(executable) {
		return tool, true
	}
	return tools.first(executable, func(t Tool) bool { return t.provides(executable) })
}

// IsCask reports whether a name of Homebrew's is one of the catalog's applications.
func IsCask(name string) bool {
	_, ok := tools.first(name, func(t Tool) bool { return t.Cask == name })
	return ok
}

// ToolsForPackage returns the tools that a manager's package stands for.
func ToolsForPackage(manager Manager, name string) []Tool {
	return tools.mentioning(name, func(t Tool) bool { return t.Packages.leads(manager, name) })
}

// Tools decodes every tool, which takes milliseconds: keep it off the path of a plain check.
func Tools() []Tool { return tools.all() }

func (t Tool) provides(executable string) bool {
	return slices.Contains(t.Executables, executable) || slices.Contains(t.Commands, executable)
}

// ReadVersion finds the version in what a successful probe printed on both streams.
func (t Tool) ReadVersion(output string) (string, bool) {
	if t.Pattern == "" || t.IsNamesake(output) {
		return "", false
	}
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	groups := regexp.MustCompile("(?m)" + t.Pattern).FindStringSubmatch(colours.ReplaceAllString(output, ""))
	for i, group := range groups {
		if i > 0 && group != "" {
			return group, true
		}
	}
	return "", false
}

// IsNamesake reports whether probe output comes from another program with this tool's name.
func (t Tool) IsNamesake(output string) bool {
	return t.Namesake != "" && regexp.MustCompile("(?m)"+t.Namesake).MatchString(output)
}

// ParseVersion reads one of this tool's versions.
func (t Tool) ParseVersion(text string) (version.Version, bool) {
	return version.Parse(strings.TrimPrefix(text, t.LegacyPrefix))
}

// LineOf returns the release line of v. Below 1.0 every minor version is a line of its own.
func (t Tool) LineOf(v version.Version) version.Version {
	if v.Number(0) == 0 {
		return v.Line(max(t.LineDepth, 2))
	}
	return v.Line(max(t.LineDepth, 1))
}

// CanFetch reports whether version v of the tool downloads a newer one that a project asks for.
func (t Tool) CanFetch(v version.Version) bool {
	first, ok := version.Parse(t.FetchesFrom)
	return ok && version.AtLeast(first).Contains(v)
}

// Base is the id of the tool to install before this one, or "".
func (t Tool) Base() string { return cmp.Or(t.ComesWith, t.RunsOn) }
