package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/scan/generated"
)

// readerSystems are the systems that a README gives a line for, with the command as a person would type it.
// Those that are rare have one only when they are asked for.
var readerSystems = []struct {
	manager        catalog.Manager
	label, command string
	rare           bool
}{
	{catalog.Apt, "Debian, Ubuntu", "sudo apt-get install", false},
	{catalog.Dnf, "Fedora", "sudo dnf install", false},
	{catalog.Yum, "RHEL", "sudo yum install", true},
	{catalog.Pacman, "Arch", "sudo pacman -S --needed", false},
	{catalog.Apk, "Alpine", "apk add", true},
	{catalog.Zypper, "openSUSE", "sudo zypper install", true},
	{catalog.Brew, "macOS", "brew install", false},
}

func (x *exporter) markdown(ctx context.Context) string {
	var rows, extensions, libraries []string
	for _, i := range x.items {
		switch {
		case i.Kind == need.PHPExtension:
			i.Name = need.ParseLookup(i.ID).Name
			extensions = append(extensions, describe(i))
		case i.Kind.IsLibrary():
			libraries = append(libraries, describe(i))
		default:
			rows = append(rows, "- "+describe(i))
		}
	}
	if len(extensions) > 0 {
		rows = append(rows, "- PHP extensions: "+strings.Join(extensions, ", "))
	}
	if len(libraries) > 0 {
		rows = append(rows, "- Libraries: "+strings.Join(libraries, ", "))
	}
	for _, server := range x.servers() {
		rows = append(rows, fmt.Sprintf("- %s, running on port %d", server.Name, server.Port))
	}
	var steps []string
	for _, step := range x.steps(need.Submodules, need.LFS, need.EnvFile, need.Deps, need.Build) {
		steps = append(steps, step.InSubshell())
	}
	paragraphs := []string{"## Prerequisites", strings.Join(rows, "\n"), codeBlock("", x.linesForSystems(ctx)), codeBlock("Then, in the project:\n\n", steps)}
	for line := range strings.Lines(strings.SplitN(x.heading(""), "\n", 3)[2]) {
		paragraphs = append(paragraphs, plain.Markdown(strings.TrimSpace(line)))
	}
	return generated.SectionStart + "\n" + joinParagraphs(paragraphs...) + "<!-- " + generated.Blank + " -->\n" + generated.SectionEnd + "\n"
}

func describe(i item) string {
	text := plain.Markdown(i.Name)
	if home := need.HomePage(i.ID); home != "" && !i.Kind.IsLibrary() && i.tool.Class == catalog.CLI {
		text = "[" + text + "](" + home + ")"
	}
	text = strings.TrimSpace(text + " " + plain.Markdown(i.wanted()))
	if i.Level != need.Required {
		text += " (optional)"
	}
	return text
}

// linesForSystems leaves to mise the tools whose version matters, or that the systems do not all have.
func (x *exporter) linesForSystems(ctx context.Context) (lines []string) {
	const getAppleTools = "xcode-select --install"
	chosen := x.sort(nil).withRuntimesByMise()
	for _, system := range readerSystems {
		if system.rare && system.manager != x.Manager {
			continue
		}
		var packages, lacking []string
		needsAppleTools := false
		for _, i := range x.itemsFor(ctx, system.manager) {
			switch {
			case !slices.ContainsFunc(chosen.packaged, i.is):
			case system.manager == catalog.Brew && i.isBasicTool():
				needsAppleTools = true
			case len(i.packages) > 0:
				packages = append(packages, i.packages...)
			default:
				lacking = append(lacking, i.Name)
			}
		}
		for _, server := range x.servers() {
			if names := server.Entry().Packages.For(system.manager); len(names) > 0 {
				packages = append(packages, names...)
			} else {
				lacking = append(lacking, server.Name)
			}
		}
		label, remark := "# "+system.label, ""
		if len(lacking) > 0 {
			remark = " (get these another way: " + strings.Join(lacking, ", ") + ")"
		}
		switch install := system.command + " " + plain.Command(packagesOf(nil, packages...)...); {
		case len(packages) > 0 && needsAppleTools:
			lines = append(lines, label+", after "+getAppleTools+remark, install)
		case len(packages) > 0:
			lines = append(lines, label+remark, install)
		case needsAppleTools:
			lines = append(lines, label+remark, getAppleTools)
		case len(lacking) > 0:
			lines = append(lines, label+remark)
		}
	}
	if tools := x.miseTools(chosen); len(tools) > 0 {
		lines = append(lines, "# On any system, with mise (https://mise.jdx.dev)", plain.Command(append([]string{"mise", "use", "--global"}, tools...)...))
	}
	return lines
}

// codeBlock has a fence that no line can close.
func codeBlock(introduction string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	text, fence := "", "```"
	for _, line := range lines {
		text += strings.ReplaceAll(plain.Text(line), "<!--", "<!-''-") + "\n"
	}
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return introduction + fence + "sh\n" + text + fence
}
