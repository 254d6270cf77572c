package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

// copilotJob is the job that GitHub's coding agent runs before it starts. It prepares, and neither builds nor tests.
const copilotJob = "copilot-setup-steps"

// IsJobName reports whether GitHub takes a name as a job's id.
func IsJobName(name string) bool { return regexp.MustCompile(`^[A-Za-z_][\w-]*$`).MatchString(name) }

func (x *exporter) workflow(context.Context) string {
	job, runner, triggers := cmp.Or(x.Job, "build"), "ubuntu-latest", "[push, pull_request]"
	kinds := []need.StepKind{need.EnvFile, need.Deps, need.Build, need.Test}
	if job == copilotJob {
		kinds, triggers = kinds[:2], "workflow_dispatch"
	}
	services := ""
	if x.Manager == catalog.Brew {
		runner = "macos-latest"
		x.leaveOutServers()
	} else {
		services = x.services()
		x.items = slices.DeleteFunc(x.items, func(i item) bool { return i.Kind == need.ContainerEngine || i.Kind == need.Compose }) // the runner has both
	}
	steps := slices.Concat([]string{x.checkout()}, x.setupSteps())
	for _, step := range x.steps(kinds...) {
		text := "- run: " + yamlText(step.Command)
		if step.Dir != "." {
			text += "\n  working-directory: " + yamlText(step.Dir)
		}
		steps = append(steps, text)
	}
	return x.heading("#") + fmt.Sprintf("name: %s\non: %s\npermissions:\n  contents: read\n\njobs:\n  %s:\n    runs-on: %s\n%s    steps:\n%s",
		yamlText(job), triggers, yamlText(job), runner, indented(services, "    "), indented(strings.Join(steps, "\n"), "      "))
}

func (x *exporter) checkout() string {
	inputs := map[string]string{}
	if len(x.steps(need.Submodules)) > 0 {
		inputs["submodules"] = "recursive"
	}
	if len(x.steps(need.LFS)) > 0 {
		inputs["lfs"] = "true"
	}
	return uses("actions/checkout@v7", inputs)
}

func (x *exporter) setupSteps() (steps []string) {
	var extensions []string
	hasPHP := slices.ContainsFunc(x.items, func(i item) bool { return i.toolchain.Action.Extensions != "" })
	x.items = slices.DeleteFunc(x.items, func(i item) bool {
		if i.Kind == need.PHPExtension && hasPHP {
			extensions = append(extensions, need.ParseLookup(i.ID).Name)
		}
		withPHP := i.Kind == need.PHPExtension || i.ID == "composer"
		return hasPHP && withPHP
	})
	s := x.sort(func(i item) bool { return i.toolchain.Action.Uses != "" })
	x.noteFloors(s.packaged)
	if lines := x.installLines(s.packaged, "sudo ", "  "); len(lines) > 0 {
		steps = append(steps, "- name: Install system packages\n  run: |\n"+strings.TrimSuffix(indented(noExpressions(strings.Join(lines, "\n")), "    "), "\n"))
	}
	for _, i := range s.own {
		steps = append(steps, uses(i.toolchain.Action.Uses, i.actionInputs(extensions)))
	}
	if tools := x.miseTools(s); len(tools) > 0 {
		var lines []string
		for _, tool := range tools {
			at := strings.LastIndex(tool, "@")
			lines = append(lines, tool[:at]+" "+tool[at+1:])
		}
		steps = append(steps, "- uses: jdx/mise-action@v4\n  with:\n    tool_versions: |\n"+strings.TrimSuffix(indented(noExpressions(strings.Join(lines, "\n")), "      "), "\n"))
	}
	return steps
}

// actionInputs point at the project's own file where the action can read it.
func (i item) actionInputs(extensions []string) map[string]string {
	a, inputs := i.toolchain.Action, map[string]string{}
	maps.Copy(inputs, a.With)
	if a.Extensions != "" && len(extensions) > 0 {
		inputs[a.Extensions] = strings.Join(extensions, ", ")
	}
	switch file := i.versionFile(a.Files); {
	case file != "" && a.File != "":
		inputs[a.File] = file
	case file != "" && path.Dir(file) == "." && i.version != latest:
	case i.version == latest && a.Newest != "":
		inputs[a.Version] = a.Newest
	default:
		inputs[a.Version] = i.featureVersion()
	}
	return inputs
}

func uses(name string, inputs map[string]string) string {
	lines := []string{"- uses: " + name}
	if len(inputs) > 0 {
		lines = append(lines, "  with:")
	}
	for _, key := range slices.Sorted(maps.Keys(inputs)) {
		lines = append(lines, "    "+key+": "+yamlText(inputs[key]))
	}
	return strings.Join(lines, "\n")
}

// openToAll lets the job's own throw-away server take any login, so that no password need be written here.
var openToAll = map[string]string{"postgresql": "POSTGRES_HOST_AUTH_METHOD=trust", "mysql": "MARIADB_ALLOW_EMPTY_ROOT_PASSWORD=1"}

func (x *exporter) services() string {
	var text strings.Builder
	for _, server := range x.servers() {
		entry := server.Entry()
		env := slices.DeleteFunc(slices.Clone(entry.Container.Env), func(setting string) bool { return !strings.Contains(setting, "=") })
		open, isOpen := openToAll[entry.ID]
		if needsMore := len(entry.Container.ToChoose()) > 0 && !isOpen; needsMore || len(entry.Container.Args) > 0 || entry.Container.Image == "" {
			x.leaveOut(firstPlace(server.Evidence), "%s takes a password or arguments, so add its service yourself", server.Name)
			continue
		}
		if isOpen {
			env = append(env, open)
		}
		for _, created := range [][2]string{{entry.Container.User, server.Account.User}, {entry.Container.Database, server.Account.Database}} {
			if created[0] != "" && created[1] != "" {
				env = append(env, created[0]+"="+created[1])
			}
		}
		image := strings.TrimPrefix(strings.TrimPrefix(entry.Container.Image, "docker.io/"), "library/")
		if len(server.Extensions) > 0 && server.Compose != nil && server.Compose.Image != "" {
			image = yamlText(server.Compose.Image) // the usual one lacks them
		}
		fmt.Fprintf(&text, "  %s:\n    image: %s\n    ports: [\"%d:%d\"]\n", entry.ID, image, server.Port, entry.Port)
		if health := entry.Container.Health; health != "" {
			fmt.Fprintf(&text, "    options: --health-cmd %q --health-interval 2s --health-retries 30\n", health)
		}
		if len(env) > 0 {
			text.WriteString("    env:\n")
		}
		for _, setting := range env {
			name, value, _ := strings.Cut(setting, "=")
			fmt.Fprintf(&text, "      %s: %s\n", name, yamlText(value))
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "services:\n" + text.String()
}

// yamlText is a string that neither YAML nor GitHub reads as anything else. It is quoted only where it must be.
func yamlText(text string) string {
	text = noExpressions(text)
	isPlain := regexp.MustCompile(`^([A-Za-z]|\.[/A-Za-z])[\w ./=,@+-]*[\w./]$`).MatchString(text)
	if isPlain && !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "null", ".inf", ".nan"}, strings.ToLower(text)) {
		return text
	}
	return quoted(text)
}

func noExpressions(text string) string { return strings.ReplaceAll(text, "${{", "${{ '${{' }}") }

func indented(text, indent string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(indent + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}
