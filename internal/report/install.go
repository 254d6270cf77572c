package report

import (
	"strings"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/install"
)

// DryRun returns the view of a plan that is not applied. apply is the command that would apply it.
func DryRun(apply advice.Action) func(Screen, install.Report) {
	return func(s Screen, r install.Report) {
		s.plan(r.Plan, len(r.Plan.Items))
		if !r.Plan.Asks() {
			Installed(s, r)
			return
		}
		if len(r.Results) > 0 {
			Installed(s, r)
			s.blank()
		}
		s.toApply(r.Plan.Digest, apply)
	}
}

func (s Screen) toApply(digest string, apply advice.Action) {
	s.line(normal, "Plan %s. Nothing was changed. To apply this very plan:", digest)
	s.line(bold, "  %s", apply)
}

// Installed shows the results of an install: first what went well, then what is still missing, then what is unverified.
func Installed(s Screen, r install.Report) {
	s.results(r.Results)
	if len(r.Unverified) > 0 {
		s.line(bold, "Unverified: their checks were not allowed to run, so nothing was installed")
		s.paragraph(normal, 2, strings.Join(r.Unverified, ", "))
		s.line(normal, "  Approve them in a terminal, or read them and pass --trust.")
	} else if len(r.Results) == 0 {
		s.line(normal, "Nothing to install: prereq found nothing required that is missing.")
	}
	if prose, command, found := strings.Cut(r.Note, ": "); found {
		s.paragraph(normal, 0, prose+":")
		s.line(bold, "  %s", command)
	}
	s.warnings(r.Warnings)
}

// Approvals returns the view of some approvals. heading stands above them, and none in their place.
func Approvals(heading, none string) func(Screen, engine.Approvals) {
	return func(s Screen, list engine.Approvals) {
		if len(list.Approvals) == 0 {
			s.line(normal, "%s", none)
		}
		project := ""
		for _, approval := range list.Approvals {
			if approval.Project != project {
				project = approval.Project
				s.line(bold, "%s %s", heading, project)
			}
			PresenceCheck(s, approval.Check)
		}
	}
}

// Uninstall returns the view of some removals. apply is set for a dry run, and is the command that would apply it.
func Uninstall(apply *advice.Action) func(Screen, engine.UninstallReport) {
	return func(s Screen, r engine.UninstallReport) {
		if apply != nil {
			s.plan(r.Plan, len(r.Plan.Items))
		}
		s.results(r.Results)
		if !r.Plan.Asks() {
			s.line(normal, "Nothing to remove.")
		}
		for _, sentence := range r.Left {
			s.paragraph(normal, 0, sentence)
		}
		if apply != nil && r.Plan.Asks() {
			s.toApply(r.Plan.Digest, *apply)
		}
	}
}
