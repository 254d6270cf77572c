// Package export writes a project's needs for people and machines that have no prereq.
//
// It goes by the scan and the catalog alone, so that one commit gives the same bytes on every machine.
package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/fault"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/scan/generated"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	Script       Format = "script"
	Dockerfile   Format = "dockerfile"
	DevContainer Format = "devcontainer"
	GitHub       Format = "github"
	Mise         Format = "mise"
	Brewfile     Format = "brewfile"
	Nix          Format = "nix"
	Markdown     Format = "markdown"
)

// Formats lists every Format.
func Formats() []Format {
	return []Format{Script, Dockerfile, DevContainer, GitHub, Mise, Brewfile, Nix, Markdown}
}

// Options say what to write.
type Options struct {
	Format Format
	// All adds the recommended needs.
	All bool
	// Manager is the system's. It is "" for the format's usual one.
	Manager catalog.Manager
	// Job names a workflow's job.
	Job string
}

// exporter writes one file.
type exporter struct {
	Options
	report need.Report
	items  []item
	// leftOut holds a sentence on each thing that the format cannot express.
	leftOut []need.Warning
}

// Write returns the file, and a warning for each thing that it holds only as a comment.
func Write(ctx context.Context, report need.Report, options Options) (string, []need.Warning, error) {
	x := &exporter{Options: options, report: report}
	write, managers := x.writer()
	if x.Manager == "" {
		x.Manager = managers[0]
	}
	if !slices.Contains(managers, x.Manager) {
		return "", nil, fault.New(fmt.Sprintf("Leave --manager out, or give one of %v.", managers), "the format %s cannot be written for %s", x.Format, x.Manager)
	}
	x.items = x.itemsFor(ctx, x.Manager)
	for _, name := range report.PartlyRead {
		x.leaveOut(need.Place{File: name}, "%s could be read only in part, so the build may need more", name)
	}
	text := generated.Sign(write(ctx))
	return text, slices.Concat(report.Warnings, x.leftOut), nil
}

// writer also returns the managers that the format can be written for, the usual one first.
func (x *exporter) writer() (func(context.Context) string, []catalog.Manager) {
	linux := []catalog.Manager{catalog.Apt, catalog.Dnf, catalog.Yum, catalog.Pacman, catalog.Apk, catalog.Zypper}
	switch x.Format {
	case Script:
		return x.script, append(linux, catalog.Brew)
	case Dockerfile:
		return x.dockerfile, linux
	case DevContainer:
		return x.devContainer, linux[:1]
	case GitHub:
		return x.workflow, []catalog.Manager{catalog.Apt, catalog.Brew}
	case Mise:
		return x.miseConfig, []catalog.Manager{catalog.Apt, catalog.Dnf, catalog.Pacman, catalog.Apk, catalog.Brew}
	case Brewfile:
		return x.brewfile, []catalog.Manager{catalog.Brew}
	case Nix:
		return x.flake, []catalog.Manager{catalog.Nixpkgs}
	}
	return x.markdown, append(linux, catalog.Brew)
}

func (x *exporter) leaveOut(at need.Place, format string, args ...any) {
	if warning := (need.Warning{Place: at, Message: fmt.Sprintf(format, args...)}); !slices.Contains(x.leftOut, warning) {
		x.leftOut = append(x.leftOut, warning)
	}
}

// again is the command that writes the same file.
func (x *exporter) again() string {
	action := advice.To(advice.Export, string(x.Format))
	if x.All {
		action = action.With(advice.All)
	}
	if _, usual := x.writer(); x.Manager != usual[0] {
		action = action.Set("manager", string(x.Manager))
	}
	if x.Job != "" {
		action = action.Set("job", x.Job)
	}
	return action.String()
}

// heading is the comments that start a file: who wrote it, and what it leaves out. Call it once the body is written.
func (x *exporter) heading(commentMark string) string {
	lines := []string{generated.Mark + strings.TrimPrefix(x.again(), "prereq export") + "`. Run that again in place of editing this file.", generated.Blank}
	for _, warning := range x.report.Warnings {
		if warning.Unread {
			lines = append(lines, "Note: "+warning.File+" could not be read.")
		}
	}
	for _, warning := range x.leftOut {
		lines = append(lines, "Note: "+warning.Message+".")
	}
	for _, i := range x.items {
		if i.unvouched && len(i.names()) > 0 {
			lines = append(lines, fmt.Sprintf("Only this repository vouches for the name %s (%s).", strings.Join(i.names(), ", "), i.place().File))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(commentMark + " " + plain.Text(line) + "\n")
	}
	return text.String()
}

// servers are those that the export covers.
func (x *exporter) servers() []need.ServerNeed {
	return slices.DeleteFunc(slices.Clone(x.report.Servers), func(s need.ServerNeed) bool { return s.Level != need.Required && !x.All })
}

// leaveOutServers is for a format that runs nothing.
func (x *exporter) leaveOutServers() {
	for _, server := range x.servers() {
		x.leaveOut(firstPlace(server.Evidence), "the project needs %s running, which this file does not start", server.Name)
	}
}

func (x *exporter) steps(kinds ...need.StepKind) []need.Step {
	return slices.DeleteFunc(slices.Clone(x.report.Steps), func(step need.Step) bool { return !slices.Contains(kinds, step.Kind) })
}

func firstPlace(evidence []need.Evidence) need.Place {
	if len(evidence) == 0 {
		return need.Place{}
	}
	return evidence[0].Place
}

// quoted is a string as JSON, YAML and TOML all read it.
func quoted(text string) string {
	encoded, _ := plain.JSON(text, "") // a string always encodes
	return strings.TrimSpace(string(encoded))
}
