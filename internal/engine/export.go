package engine

import (
	"context"

	"prereq/internal/catalog"
	"prereq/internal/export"
	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/need"
)

// ExportRequest asks for a project's needs as a file.
type ExportRequest struct {
	Dir string
	export.Options
	// Output is the file to write, or "". With Check it is only compared.
	Output string
	Check  bool
}

// ExportStatus is what became of the file.
type ExportStatus string

// The statuses.
const (
	Printed  ExportStatus = "printed"
	Written  ExportStatus = "written"
	UpToDate ExportStatus = "up_to_date"
	Stale    ExportStatus = "stale"
)

// Exported is an export.
type Exported struct {
	Schema  int           `json:"schema"`
	Format  export.Format `json:"format"`
	Content string        `json:"content"`
	Path    string        `json:"path,omitempty"`
	Status  ExportStatus  `json:"status"`
	// Diff is what would change in a stale file.
	Diff string `json:"diff,omitempty"`
	// Kept is a copy of the file as it was, where prereq could not tell whether someone had edited it.
	Kept     string         `json:"kept,omitempty"`
	Warnings []need.Warning `json:"warnings"`
}

// Export goes by the project's files alone, and not by the machine or by the state of the checkout.
func (e Engine) Export(ctx context.Context, request ExportRequest) (Exported, error) {
	switch {
	case request.Check && request.Output == "":
		return Exported{}, fault.New("Name the file with --output.", "there is no file to check")
	case request.Job != "" && request.Format != export.GitHub:
		return Exported{}, fault.New("Leave --job out.", "only a workflow has a job")
	case request.Job != "" && !export.IsJobName(request.Job):
		return Exported{}, fault.New("Use letters, digits, - and _.", "%q is not the name of a job", request.Job)
	}
	project, err := e.Project(request.Dir)
	if err != nil {
		return Exported{}, err
	}
	if project.system = host.Linux; request.Manager == catalog.Brew || request.Format == export.Brewfile {
		project.system = host.MacOS
	}
	report, err := scanFiles(project, userFacts{})
	if err != nil {
		return Exported{}, err
	}
	exported := Exported{Schema: need.Schema, Format: request.Format, Path: request.Output, Status: Printed}
	exported.Content, exported.Warnings, err = export.Write(ctx, report, request.Options)
	if exported.Warnings = append([]need.Warning{}, exported.Warnings...); err != nil || request.Output == "" {
		return exported, err
	}
	return e.writeExport(project, request, exported)
}
