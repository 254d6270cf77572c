package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/proof"
)

// SetupPlan shows all that consent to a setup covers, and what will still be missing after it.
func SetupPlan(s Screen, plan engine.SetupPlan) {
	Plan(s, plan.Plan)
	s.plannedSteps(plan)
	if names := plan.LeftOut(); len(names) > 0 && plan.Asks() {
		s.paragraph(yellow, 0, "Required, but left for you to get (--dry-run tells how): "+strings.Join(names, ", "))
		s.blank()
	}
}

func (s Screen) cure(why string, changes []string) {
	s.paragraph(bold, 0, "Cure: "+why)
	for _, change := range changes {
		s.line(green, "    %s", change)
	}
}

func (s Screen) plannedSteps(plan engine.SetupPlan) {
	for _, c := range plan.Cures {
		s.cure(c.Why, c.Changes)
	}
	if len(plan.Environment) > 0 {
		s.line(bold, "The project's environment gets")
		for _, layer := range plan.Environment {
			s.line(green, "    %s", strings.Join(layer.Assignments(), " "))
		}
		s.blank()
	}
	if len(plan.Steps)+len(plan.Proofs) == 0 {
		return
	}
	s.line(bold, "Steps, which run the repository's code")
	steps := slices.Concat(plan.Steps, plan.Proofs)
	need.SortSteps(steps)
	for _, step := range steps {
		s.line(green, "    %s", step.FromRoot())
		if step.Caution != "" {
			s.paragraph(yellow, 6, step.Caution)
		}
	}
	if plan.Warning != "" {
		s.paragraph(yellow, 2, plan.Warning)
	}
	if len(plan.Fallbacks) > 0 {
		s.line(normal, "  Only if those fail, and nothing else cures them:")
	}
	for _, step := range plan.Fallbacks {
		s.line(green, "    %s", step.FromRoot())
	}
	s.blank()
}

// SetupDryRun returns the view of a setup that is only planned.
func SetupDryRun(apply advice.Action) func(Screen, engine.SetupReport) {
	return func(s Screen, r engine.SetupReport) {
		s.plan(r.Plan.Plan, len(r.Plan.Items))
		s.plannedSteps(r.Plan)
		s.results(r.Results)
		s.warnings(r.Warnings)
		if r.Plan.Asks() {
			s.toApply(r.Plan.Digest, apply)
		} else {
			s.line(normal, "Nothing to install, and no step to run.")
		}
	}
}

// SetupEnd says what the lines of the steps have not: why one failed, and what to type next.
func SetupEnd(s Screen, r engine.SetupReport) {
	for _, outcome := range r.Steps {
		if outcome.Output != "" {
			s.output(outcome.Output)
		}
		if outcome.Status == engine.Failed && outcome.Log != "" {
			s.line(normal, "The whole log: %s", outcome.Log)
		}
		if outcome.Note != "" {
			s.paragraph(yellow, 0, outcome.Note)
		}
	}
	for _, note := range r.Notes {
		s.paragraph(normal, 0, note)
	}
	s.saved(r.Saved)
	s.warnings(r.Warnings)
	s.tried(r)
	s.proofs(r.Proofs)
	for _, log := range r.Logs {
		s.line(normal, "Its log: %s", log)
	}
	left := slices.DeleteFunc(slices.Clone(r.Steps), func(o engine.StepOutcome) bool { return o.Status != engine.NotRun })
	switch _, stopped := r.StoppedServer(); {
	case r.URL != "":
		s.stepsLeft(left, need.Migrate, need.FirstAccount, need.Worker)
		s.advice(r.NextAction)
	case stopped || !r.Success || len(left) == 0:
		s.advice(r.NextAction)
	default:
		s.line(bold, "%s Next:", r.Verdict())
		s.stepsLeft(left, need.KindsLeftToUser()...)
	}
}

func (s Screen) stepsLeft(left []engine.StepOutcome, kinds ...need.StepKind) {
	for _, kind := range kinds {
		ofKind := slices.DeleteFunc(slices.Clone(left), func(o engine.StepOutcome) bool { return o.Kind != kind })
		for _, outcome := range ofKind[:min(len(ofKind), mostApart)] {
			s.line(normal, "  %-15s %s", kind.Purpose()+":", outcome.ToType)
		}
	}
}

func (s Screen) proofs(proofs []proof.Proof) {
	for _, p := range proofs {
		mark, place := s.paint(green, "✓"), ""
		if !p.Holds {
			mark = s.paint(yellow, "✗")
		}
		if p.Dir != "." {
			place = " in " + p.Dir
		}
		fmt.Fprintln(s, mark, plain.Text(strings.ReplaceAll(string(p.Kind), "_", " ")+place+": "+p.Detail))
	}
}

// tried lists the cures of a setup that failed all the same.
func (s Screen) tried(r engine.SetupReport) {
	if r.Success || len(r.Fixes) == 0 {
		return
	}
	s.line(bold, "Tried:")
	for _, fix := range r.Fixes {
		s.paragraph(normal, 2, fmt.Sprintf("%s (%s): %s", fix.ID, fix.Why, strings.ReplaceAll(string(fix.Status), "_", " ")))
	}
}

func (s Screen) saved(names []string) {
	if len(names) > 0 {
		s.paragraph(normal, 0, fmt.Sprintf("Added to prereq.toml: %s. Commit it, so that others get these from the start.", strings.Join(names, ", ")))
	}
}

// SetupBrief is for an agent: the outcome and the next action, and then as much as fits.
func SetupBrief(r engine.SetupReport) string {
	const most, cut = 1900, "\n(The structured content has the rest.)"
	var text strings.Builder
	s := Screen{Writer: &text, Width: most}
	s.line(normal, "success: %t", r.Success)
	s.line(normal, "next_action: %s", r.NextAction)
	s.proofs(r.Proofs)
	for _, outcome := range r.Steps {
		if outcome.Status == engine.Failed {
			s.line(normal, "failed: %s (log: %s)", outcome.FromRoot(), outcome.Log)
			s.output(outcome.Output)
		}
	}
	for _, result := range r.Results {
		if result.Status != install.AlreadyPresent {
			s.line(normal, "%s: %s", result.ID, result.Status)
		}
	}
	for _, outcome := range r.Steps {
		if outcome.Status != engine.Failed {
			s.line(normal, "%s (%s): %s", outcome.Kind, outcome.Status, cmp.Or(outcome.ToType, outcome.FromRoot()))
		}
	}
	s.tried(r)
	for _, note := range r.Notes {
		s.line(normal, "%s", note)
	}
	if text.Len() > most {
		return strings.ToValidUTF8(text.String()[:most], "") + cut
	}
	return text.String()
}
