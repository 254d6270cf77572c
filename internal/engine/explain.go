package engine

import (
	"context"
	"io"
	"io/fs"
	"os"
	"sync"

	"prereq/internal/catalog"
	"prereq/internal/cure"
	"prereq/internal/explain"
	"prereq/internal/fault"
	"prereq/internal/host"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/plain"
)

// ExplainRequest is the output of a command that failed in a project.
type ExplainRequest struct {
	Dir string
	Log io.Reader
	// Manager is whose package names to give. It defaults to this machine's.
	Manager catalog.Manager
	// OnlyFindings leaves out the cures.
	OnlyFindings bool
}

// Explain names what a log shows to be lacking. It asks the package index, and probes nothing.
func (e Engine) Explain(ctx context.Context, request ExplainRequest) (explain.Report, error) {
	project, err := e.Project(request.Dir)
	if err != nil {
		return explain.Report{}, err
	}
	if request.Manager == "" {
		request.Manager, _ = manager.Detect(e.Platform)
	}
	// A home folder holds many projects, and a folder that can't be read holds none.
	var files fs.FS
	if confined, err := os.OpenRoot(project.Root); err == nil {
		defer confined.Close()
		if project.Root != host.RealPath(e.Platform.Home) {
			files = confined.FS()
		}
	}
	target := manager.Target(request.Manager, manager.Machine{Platform: e.Platform, Root: project.Root})
	const stepSignsWithin = 64 << 10 // such a failure comes at once
	const curesWithin = 256 << 10
	start, kept := host.NewCapped(stepSignsWithin), host.NewCapped(curesWithin)
	report, err := explain.Log(ctx, io.TeeReader(request.Log, io.MultiWriter(start, kept)), files, target)
	if err != nil {
		return explain.Report{}, fault.New("Name a readable file, or pipe the command's output in.", "reading the log: %w", err)
	}
	if len(report.Findings) == 0 && files != nil && !start.Truncated() {
		report.Findings = append(report.Findings, explain.StepCauses(start.String(), sync.OnceValue(func() []need.Step {
			scanned, _ := e.Scan(Selection{Dir: request.Dir}) // a project with a fault has no steps to name
			return need.Checked{Steps: scanned.Steps}.StepsToDo()
		}))...)
	}
	if !request.OnlyFindings {
		report.Cures = cure.ForLog(plain.WithoutRedraws(kept.String()), report)
	}
	return report, nil
}
