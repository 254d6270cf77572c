package declared

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prereq/internal/document"
	"prereq/internal/manager"
	"prereq/internal/need"
)

// ConfigName is the file at a project's root that corrects and extends the scan.
const ConfigName = "prereq.toml"

// Config is a prereq.toml.
type Config struct {
	// Exclude holds glob patterns of folders not to scan.
	Exclude   []string
	ignore    []string
	tools     []need.Need
	servers   []need.ServerNeed
	steps     stepLists
	variables []need.Variable
}

// ParseConfig reads a prereq.toml. Its error lists every fault.
func ParseConfig(text []byte) (Config, error) {
	root := parseTOML(ConfigName, text)
	root.only("ignore", "exclude", "tools", "steps", "env")
	config := Config{steps: parseSteps(root.get("steps")), variables: parseVariables(root.get("env"))}
	for _, item := range root.get("ignore").items() {
		config.ignore = append(config.ignore, need.Canonical(item.text()))
	}
	for _, item := range root.get("exclude").items() {
		pattern := strings.TrimPrefix(path.Clean(item.text()), "/")
		if !doublestar.ValidatePattern(pattern) {
			item.fault("%q is not a glob pattern", pattern)
		}
		config.Exclude = append(config.Exclude, pattern)
	}
	tools := root.get("tools")
	for _, name := range tools.keys() {
		if need.ParseLookup(name).Kind == need.Server {
			config.servers = append(config.servers, declaredServer(name, tools.get(name)))
			continue
		}
		tool := declaredTool(name, tools.get(name))
		if slices.ContainsFunc(config.tools, func(other need.Need) bool { return other.ID == tool.ID }) {
			tools.get(name).fault("%s is declared twice", tool.ID)
		}
		config.tools = append(config.tools, tool)
	}
	return config, root.file.err("Mend these, then run prereq again.")
}

func declaredTool(name string, entry value) need.Need {
	if !need.ValidName(name) {
		entry.fault("%q is not the name of a tool or a library", name)
	}
	n := need.New(name)
	n.Declared = &need.Declaration{Origin: need.FromRepository}
	version, why := entry, ""
	if entry.is(document.Table) {
		entry.only("version", "level", "set", "why", "check", "install")
		managers := []string{"mise", "npm", "pnpm"}
		for _, source := range manager.Sources() {
			managers = append(managers, string(source))
		}
		entry.get("install").only(managers...)
		version, why = entry.get("version"), entry.get("why").text()
		n.Level = cmp.Or(oneOf(entry.get("level"), need.Required, need.Recommended), need.Required)
		n.Set = cmp.Or(oneOf(entry.get("set"), need.Run, need.Debug), need.Run)
		n.Declared.Check, n.Declared.Hints = checkOf(entry), hints(entry.get("install"), managers...)
	}
	n.Evidence = []need.Evidence{{Place: entry.place(), Why: cmp.Or(why, "declared by the project")}}
	if text := strings.TrimSpace(version.text()); text != "" && text != "*" {
		constraint, err := need.NewStated(n.ID, text, version.place())
		if err != nil {
			version.fault("%v", err)
		}
		n.Constraints = []need.Constraint{constraint}
	}
	return n
}

// checkOf returns "" for a blank check, which every shell would pass.
func checkOf(entry value) string {
	const longest = 4096 // a person has to read it before approving
	command := entry.get("check").text()
	if len(command) > longest || strings.ContainsRune(command, 0) {
		entry.get("check").fault("must be a command of at most %d bytes, with no NUL", longest)
	}
	if strings.TrimSpace(command) == "" {
		return ""
	}
	return command
}

// Correct drops the ignored needs from a scan and adds the declared ones.
func (c Config) Correct(report need.Report) need.Report {
	report.AllSteps, report.Variables = c.steps.correct(report.AllSteps), c.variables
	report.Steps = need.Listed(report.AllSteps)
	report.Needs = slices.DeleteFunc(report.Needs, func(n need.Need) bool { return slices.Contains(c.ignore, n.ID) })
	report.Servers = c.correctServers(report)
	for _, tool := range c.tools {
		i := report.Index(tool.ID)
		if i < 0 {
			report.Needs = append(report.Needs, tool)
			continue
		}
		scanned := report.Needs[i]
		report.Warnings = append(report.Warnings, conflicts(tool, scanned)...)
		tool.Services, tool.RuntimeOnly = scanned.Services, scanned.RuntimeOnly
		tool.Evidence = append(tool.Evidence, scanned.Evidence...)
		tool.Constraints = append(tool.Constraints, scanned.Constraints...)
		report.Needs[i] = tool
	}
	return report
}

func conflicts(declared, scanned need.Need) []need.Warning {
	for _, own := range declared.Constraints {
		for _, other := range scanned.Constraints {
			if own.Allowed.Intersect(other.Allowed).Empty() {
				message := fmt.Sprintf("no version of %s meets both %s here and %s at %s; to overrule that, also list it under ignore",
					declared.Name, own.Range, other.Range, other.Place)
				return []need.Warning{{Place: own.Place, Message: message}}
			}
		}
	}
	return nil
}
