package install

import (
	"context"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/need"
)

// Job is an item that another package planned, and verifies. It is shown, decided and run like any other.
type Job struct {
	// Item has all but its options, which come from the next fields.
	Item
	Scope   Scope
	Manager Manager
	Steps   []*gate.Step
	// Dir is where the commands run, when that matters.
	Dir string
	// Question is what the user is asked.
	Question string
	// After is the id of an earlier item that has to succeed first, or "".
	After string
	// Again asks for the job anew.
	Again advice.Action
	// Finish has the last word on the result, which holds the diagnosis when a step has failed.
	Finish func(context.Context, Result, gate.Outcome) Result
}

// PlanJobs returns the plan of some jobs, each with a question of its own, and of the results that take no step.
func PlanJobs(root string, jobs []Job, settled []Result) Plan {
	plan := Plan{Items: []Item{}, Checks: []gate.Check{}, Settled: settled}
	for i, job := range jobs {
		item, option := job.Item, NewOption(job.Scope, job.Manager, job.Steps...)
		option.Dir, option.packages = job.Dir, item.Packages
		item.Options, item.Group, item.Classification, item.job = []Option{option}, i, catalog.System, &job
		item.Notes, item.Packages = append([]string{}, item.Notes...), append([]string{}, item.Packages...)
		item.want = bareWant(item.ID, item.Name)
		plan.Items = append(plan.Items, item)
	}
	plan.Digest = plan.digest(root)
	return plan
}

// Settle returns the result of a job that takes no step.
func Settle(id, name string, status Status, nextAction advice.Advice) Result {
	return bareWant(id, name).Result(status, nextAction.Or(nothingToDo()))
}

// bareWant stands for an item that is no need.
func bareWant(id, name string) Want {
	return Want{Finding: need.Finding{Need: need.Need{ID: id, Name: name}}, Class: catalog.System}
}

// Join returns one plan, in which the later one's items run after this one's.
func (p Plan) Join(later Plan) Plan {
	groups := 0
	for _, item := range p.Items {
		groups = max(groups, item.Group+1)
	}
	p.Items = slices.Clone(p.Items)
	for _, item := range later.Items {
		item.Group += groups
		p.Items = append(p.Items, item)
	}
	p.Checks = append(slices.Clone(p.Checks), later.Checks...)
	p.Settled, p.Questions = slices.Concat(p.Settled, later.Settled), slices.Concat(p.Questions, later.Questions)
	p.AwaitingList, p.awaiting = slices.Concat(p.AwaitingList, later.AwaitingList), slices.Concat(p.awaiting, later.awaiting)
	p.Digest = gate.Digest(p.Digest, later.Digest)
	return p
}

// Question is what a job or a chore asks the user. It is "" for an install.
func (item Item) Question() string {
	if item.isChore {
		return choreQuestions[item.ID]
	}
	if item.job == nil {
		return ""
	}
	return item.job.Question
}

// failedBefore returns the result of the item that a job waits for, if that did not succeed.
func (a *applier) failedBefore(item Item) (Result, bool) {
	for _, earlier := range a.report.Results {
		if item.job != nil && earlier.ID == item.job.After && !earlier.Status.OK() {
			return earlier, true
		}
	}
	return Result{}, false
}

func (a *applier) finish(ctx context.Context, job *Job, result Result, option Option, outcome gate.Outcome) Result {
	if outcome.Failed != nil {
		result = a.diagnose(result, option, outcome, job.Again)
	} else {
		result.Status, result.Scope, result.NextAction = Started, option.Scope, nothingToDo()
	}
	return job.Finish(ctx, result, outcome)
}
