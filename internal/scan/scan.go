// Package scan reads a project's files and says what it needs. It runs nothing.
//
// Package project lists the folders in one walk. The readers in lang and tooling then record facts
// about the folders that hold their marker files, and project merges the facts into needs.
package scan

import (
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// Source is a project to scan.
type Source = project.Source

// Project returns the needs of a project. A file that cannot be read is a warning.
func Project(source Source) need.Report {
	report := project.Scan(source, readers())
	report.AllSteps, report.Steps = report.Steps, need.Listed(report.Steps)
	return report
}
