package install

import (
	"context"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/manager"
)

// Scope says whom an install is for.
type Scope string

// The scopes.
const (
	Local  Scope = "local"
	Global Scope = "global"
	System Scope = "system"
	// Private is for prereq's environments only.
	Private Scope = "private"
	NoScope Scope = "none"
)

// Manager is what carries out an install: a system's manager, or another provider.
type Manager = catalog.Manager

// The managers that stand where a system's own would, and run no install.
const (
	NixOSConfig Manager = "nixos-config"
	NoManager   Manager = "none"
)

// Unclassified is the class of a name that neither the catalog nor mise knows.
const Unclassified catalog.Class = "unknown"

// Plan is all that an install would do.
type Plan struct {
	Digest string `json:"digest"`
	Items  []Item `json:"items"`
	// Checks are the declared checks that need an approval before they run.
	Checks []gate.Check `json:"presence_checks"`
	// Settled are the results that take no step.
	Settled []Result `json:"-"`
	// Questions would, once answered, turn some of the settled results into items.
	Questions []Question `json:"-"`
	// AwaitingList holds the ids of the settled wants that a second plan takes up, once this one has downloaded the file list.
	AwaitingList []string `json:"-"`

	// awaiting are the wants with nothing to run, whose result depends on a presence check.
	awaiting []Offer
}

// Item is one want with the ways to get it.
type Item struct {
	ID             string        `json:"id"`
	Name           string        `json:"name"`
	Classification catalog.Class `json:"classification"`
	Description    string        `json:"tool_description"`
	WhyNeeded      string        `json:"why_needed"`
	// Notes are the consequences that the commands do not show.
	Notes []string `json:"notes"`
	// NeedsTrust is true when only the repository vouches for a package's name.
	NeedsTrust bool     `json:"needs_trust"`
	Options    []Option `json:"options"`
	// Group is shared by the items that the same commands install, and that one answer decides.
	Group int `json:"-"`

	// Packages are this item's own among those that its first option installs.
	Packages []string `json:"packages"`

	want    Want
	isChore bool
	job     *Job
}

// Option is one way to get an item.
type Option struct {
	Scope       Scope    `json:"scope"`
	Manager     Manager  `json:"manager"`
	Recommended bool     `json:"recommended"`
	Commands    []string `json:"commands"`
	// Dir is the folder that the option is for, when that matters.
	Dir string `json:"dir,omitempty"`
	// Diff is the change to a NixOS module.
	Diff []string `json:"diff,omitempty"`

	Steps []*gate.Step `json:"-"`
	Hooks `json:"-"`
	// packages are this item's own among those that the steps install.
	packages []string
}

// Hooks are how a provider takes part while its option is carried out. Each may be left out.
type Hooks struct {
	// Signs tell its failures apart, and Search says how to find a package that it does not have.
	Signs  manager.Signs
	Search func(id string) advice.Advice
	// Prepare gives the platform for the steps.
	Prepare func(context.Context, host.Platform) host.Platform
	// Dirs returns the folders of what has been installed off PATH.
	Dirs func(context.Context) []string
	// Finish has the last word on a result, in place of a search for what was installed.
	Finish func(result Result, outcome gate.Outcome, again advice.Action) Result
	// Note is said once after a success.
	Note string
}

// Question is something that the planner will not guess.
type Question struct {
	Which Which
	// Name is the want that the question is about, if it is about one.
	Name    string
	Answers []string
}

// Which is what a question asks for.
type Which int

// The kinds of question.
const (
	WhichHost Which = iota
	WhichClass
	WhichPackage
)

// NewOption returns a recommended option.
func NewOption(scope Scope, manager Manager, steps ...*gate.Step) Option {
	option := Option{Scope: scope, Manager: manager, Recommended: true, Steps: steps}
	for _, step := range steps {
		option.Commands = append(option.Commands, step.String())
	}
	return option
}

// Groups returns the items, gathered by the question that decides them.
func (p Plan) Groups() [][]Item {
	var groups [][]Item
	for _, item := range p.Items {
		if i := slices.IndexFunc(groups, func(g []Item) bool { return g[0].Group == item.Group }); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []Item{item})
		}
	}
	return groups
}

// Scopes returns the answers that accept the whole plan in different ways, the recommended one first.
func (p Plan) Scopes() []Scope {
	var widest []Scope
	for _, item := range p.Items {
		if len(item.Options) > len(widest) {
			widest = item.Scopes()
		}
	}
	return widest
}

// Scopes returns the scopes of an item's options.
func (item Item) Scopes() []Scope {
	scopes := make([]Scope, len(item.Options))
	for i, option := range item.Options {
		scopes[i] = option.Scope
	}
	return scopes
}

// digest covers all that could run, and none of the descriptions.
func (p Plan) digest(root string) string {
	effects := []any{root, p.Checks}
	for _, item := range p.Items {
		effects = append(effects, item.ID, item.NeedsTrust)
		for _, option := range item.Options {
			effects = append(effects, option.Scope, option.Steps)
		}
	}
	return gate.Digest(effects...)
}

// Asks reports whether the plan has anything to consent to.
func (p Plan) Asks() bool { return len(p.Items) > 0 || len(p.Checks) > 0 }

// LeftOut returns the names of what is wanted, and that prereq has no way to get here.
func (p Plan) LeftOut() []string {
	var names []string
	for _, result := range p.Settled {
		if (result.Status == NeedsMapping || result.Status == PermissionDenied) && !slices.Contains(p.AwaitingList, result.ID) {
			names = append(names, result.Name)
		}
	}
	return names
}

// PackagesOf returns the packages that the plan installs for an id.
func (p Plan) PackagesOf(id string) []string {
	if i := slices.IndexFunc(p.Items, func(item Item) bool { return item.ID == id }); i >= 0 {
		return p.Items[i].Packages
	}
	return []string{}
}
