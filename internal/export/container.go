package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/mise"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// baseImages holds, for each manager, its system's image and the command that clears what an install downloaded.
var baseImages = map[catalog.Manager]struct{ image, clean string }{
	catalog.Apt:    {"debian:bookworm", "rm -rf /var/lib/apt/lists/*"},
	catalog.Dnf:    {"fedora:latest", "dnf clean all"},
	catalog.Yum:    {"rockylinux:9", "yum clean all"},
	catalog.Pacman: {"archlinux:latest", "rm -rf /var/cache/pacman/pkg/*"},
	catalog.Apk:    {"alpine:3", ""},
	catalog.Zypper: {"opensuse/tumbleweed:latest", "zypper clean --all"},
}

func (x *exporter) dockerfile(context.Context) string {
	base := baseImages[x.Manager]
	x.leaveOutServers()
	x.leaveOutEngine()
	chosen := slices.IndexFunc(x.items, func(i item) bool {
		return x.Manager == catalog.Apt && i.image() != "" && cmp.Or(i.IsRuntime, i.version != latest)
	})
	var inImage []string
	if chosen >= 0 {
		i := x.items[chosen]
		base.image, inImage = i.image(), []string{i.ID, i.tool.Base()}
	}
	s := x.sort(func(i item) bool { return slices.Contains(inImage, i.ID) })
	s, through := s.withRuntimesByMise().throughRuntimes()
	x.noteFloors(s.packaged)
	var more []string
	tools := x.miseTools(s)
	if len(tools) > 0 {
		more = x.downloadTools()
	}
	install := x.installLines(s.packaged, "", "      ", more...)
	if len(install) > 0 && base.clean != "" {
		install = append(install, base.clean)
	}
	paragraphs := []string{"FROM " + base.image, runInstruction(install), runInstruction(through)}
	if len(tools) > 0 {
		paragraphs = append(paragraphs, runInstruction(x.getMise("", "/usr/local/bin/")),
			"ENV MISE_DATA_DIR=/opt/mise MISE_CONFIG_DIR=/etc/mise PATH=/opt/mise/shims:$PATH\n"+runInstruction(useGlobally(tools)))
	}
	return x.heading("#") + joinParagraphs(append(paragraphs, "WORKDIR /workspace", x.stepsAsComment())...)
}

// useGlobally has a command for each tool, so that each finds the one that it runs on.
func useGlobally(tools []string) (commands []string) {
	for _, tool := range tools {
		commands = append(commands, plain.Command("mise", "use", "--global", tool))
	}
	return commands
}

// withRuntimesByMise takes from the packages the runtimes that have a floor, since an image's own are often years old.
func (s sorting) withRuntimesByMise() sorting {
	var packaged, moved []item
	for _, i := range s.packaged {
		if i.IsRuntime && i.floor() != "" && i.toolchain.Action.Uses != "" && i.tool.Mise != "" {
			moved = append(moved, i)
		} else if !i.comesWith(moved) {
			packaged = append(packaged, i)
		}
	}
	return sorting{s.own, append(moved, s.byMise...), packaged}
}

// throughRuntimes takes from mise the tools that a runtime of the image can install, and returns the commands for that.
func (s sorting) throughRuntimes() (rest sorting, commands []string) {
	s.byMise = slices.DeleteFunc(slices.Clone(s.byMise), func(i item) bool {
		through := i.toolchain.Through
		namesVersion := i.version == latest || strings.Contains(through.Command, "{line}") || i.ID == "yarn" // Corepack reads the project's pin
		usable := namesVersion && slices.ContainsFunc(s.own, func(runtime item) bool { return runtime.ID == through.Runtime })
		if usable {
			commands = append(commands, withLine(through.Command, i.version))
		}
		return usable
	})
	return s, commands
}

// image is the makers' own of the chosen version, or "".
func (i item) image() string {
	tag := i.anyLine()
	if v, ok := i.tool.ParseVersion(i.version); ok && v.Depth() == 3 && i.toolchain.ImageDepth == 0 && i.tool.Vendor == "" {
		tag = v.String()
	}
	if tag != "" && strings.Count(tag, ".")+1 < i.toolchain.ImageDepth {
		tag += ".0"
	}
	if i.toolchain.Image == "" || tag == "" {
		return ""
	}
	return withLine(i.toolchain.Image, tag)
}

// leaveOutEngine drops the container engine from a file that itself describes a container.
func (x *exporter) leaveOutEngine() {
	x.items = slices.DeleteFunc(x.items, func(i item) bool {
		if i.Kind == need.ContainerEngine {
			x.leaveOut(i.place(), "the project runs containers, for which the host needs an engine")
		}
		return i.Kind == need.ContainerEngine || i.Kind == need.Compose
	})
}

func runInstruction(commands []string) string {
	if len(commands) == 0 {
		return ""
	}
	return "RUN " + strings.Join(commands, " \\\n && ")
}

func (x *exporter) devContainer(context.Context) string {
	x.leaveOutServers()
	x.items = slices.DeleteFunc(x.items, func(i item) bool { return i.Kind == need.Compose }) // the engine's feature has it
	// The system's extensions load only into the system's PHP.
	hasExtensions := slices.ContainsFunc(x.items, func(i item) bool { return i.Kind == need.PHPExtension })
	s, through := x.sort(func(i item) bool {
		takesSystemsCopy := hasExtensions && i.toolchain.Action.Extensions != ""
		return i.toolchain.Feature != "" && !takesSystemsCopy
	}).throughRuntimes()
	x.noteFloors(s.packaged)
	members := []string{`"image": "mcr.microsoft.com/devcontainers/base:bookworm"`}
	var features []string
	for _, i := range s.own {
		options := strings.TrimSuffix(`"version": `+quoted(i.featureVersion())+", "+i.toolchain.FeatureOptions, ", ")
		features = append(features, fmt.Sprintf(`    %s: {%s}`, quoted(i.toolchain.Feature), options))
	}
	if len(features) > 0 {
		members = append(members, "\"features\": {\n"+strings.Join(features, ",\n")+"\n  }")
	}
	install := append(x.installLines(s.packaged, "sudo ", ""), through...)
	if tools := x.miseTools(s); len(tools) > 0 {
		install = slices.Concat(install, x.getMise("sudo ", "/usr/local/bin/"), useGlobally(tools))
		members = append(members, `"remoteEnv": {"PATH": "/home/vscode/.local/share/mise/shims:${containerEnv:PATH}"}`)
	}
	var steps []string
	for _, step := range x.steps(need.Deps) {
		// A dev container would replace ${...} in a command with a value of the host's.
		if strings.Contains(step.InSubshell(), "${") {
			x.leaveOut(firstPlace(step.Evidence), "a step holds a variable, which a dev container would fill in from the host")
		} else {
			steps = append(steps, step.InSubshell())
		}
	}
	for _, hook := range []struct {
		key      string
		commands []string
	}{{"onCreateCommand", install}, {"postCreateCommand", steps}} {
		if len(hook.commands) > 0 {
			line := strings.ReplaceAll(strings.Join(hook.commands, " && "), "${PREREQ_MISE_MIRROR:-"+mise.Releases+"}", mise.Releases)
			members = append(members, quoted(hook.key)+": "+quoted(line))
		}
	}
	return x.heading("//") + "{\n  " + strings.Join(members, ",\n  ") + "\n}\n"
}

func (i item) featureVersion() string {
	if i.tool.Vendor != "" || i.toolchain.ImageDepth > 0 { // these take a line, and no release of their own numbering
		if line := i.anyLine(); line != "" {
			return line + strings.Repeat(".0", max(i.toolchain.ImageDepth-1-strings.Count(line, "."), 0))
		}
	}
	return i.orLongTerm(cmp.Or(i.version, latest))
}
