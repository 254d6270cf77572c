package install

import (
	"slices"

	"prereq/internal/advice"
	"prereq/internal/gate"
)

// Decision is the user's answer to one plan. The zero value declines all of it.
type Decision struct {
	// Scopes holds the option chosen for each accepted group.
	Scopes map[int]Scope
	// Trust is true when the user saw this very plan, or said to trust the repository.
	Trust bool
	// Checks are the presence checks that the user approved.
	Checks []gate.Check
	// Instead is set when nobody could be asked. It is what to do once the user agrees.
	Instead *advice.Action
}

// Accept takes every item, in the given scope where it has that option and else as recommended.
// It approves no presence check: each of those takes an approval of its own.
func (p Plan) Accept(scope Scope, trust bool) Decision {
	decision := Decision{Scopes: map[int]Scope{}, Trust: trust}
	for _, item := range p.Items {
		decision.Scopes[item.Group] = item.Options[0].Scope
		if slices.Contains(item.Scopes(), scope) {
			decision.Scopes[item.Group] = scope
		}
	}
	return decision
}

// Accepted reports whether the user agreed to the plan, or to a part of it.
func (d Decision) Accepted() bool { return d.Scopes != nil }

func (d Decision) option(item Item) (Option, bool) {
	i := slices.Index(item.Scopes(), d.Scopes[item.Group])
	if i < 0 {
		return Option{}, false
	}
	return item.Options[i], true
}

// ChecksFor returns the presence checks that still matter: not those of items that the decision declines.
func (p Plan) ChecksFor(decision Decision) []gate.Check {
	return slices.DeleteFunc(slices.Clone(p.Checks), func(check gate.Check) bool {
		return slices.ContainsFunc(p.Items, func(item Item) bool { return item.ID == check.ID && decision.Scopes[item.Group] == "" })
	})
}

func (d Decision) unasked(w Want) Result {
	result := w.Result(Cancelled, advice.New("Nobody could be asked. Once the user agrees to this plan, run: %s", *d.Instead))
	result.Reason = CannotAsk
	return result
}
