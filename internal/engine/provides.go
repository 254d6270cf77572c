package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/fault"
	"prereq/internal/gate"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// ProvidesRequest asks which packages have some headers, modules or programs.
type ProvidesRequest struct {
	Dir string
	IDs []string
	// Manager defaults to this machine's.
	Manager catalog.Manager
	// AtTerminal is true when somebody could type sudo's password.
	AtTerminal bool
}

// Provided is the answer.
type Provided struct {
	Schema  int                `json:"schema"`
	Manager catalog.Manager    `json:"manager"`
	Index   resolve.IndexState `json:"index"`
	Results []Provider         `json:"results"`
}

// Provider is the packages that have one thing.
type Provider struct {
	ID       string   `json:"id"`
	Packages []string `json:"packages"`
	// Candidates are the packages that would each do, when there is no telling which is meant.
	Candidates []string `json:"candidates"`
	// Confirmed is true when the machine's index vouches for the answer.
	Confirmed bool `json:"confirmed"`
	// Renamed is the name under which the packages install the program.
	Renamed       string `json:"renamed,omitempty"`
	ListWouldHelp bool   `json:"list_would_help,omitempty"`
}

// OK reports whether some package has each thing.
func (p Provided) OK() bool {
	return !slices.ContainsFunc(p.Results, func(r Provider) bool { return len(r.Packages)+len(r.Candidates) == 0 })
}

func (e Engine) indexOf(request ProvidesRequest) (catalog.Manager, manager.Machine, error) {
	project, err := e.Project(request.Dir)
	detected, _ := manager.Detect(e.Platform)
	return cmp.Or(request.Manager, detected, "none"), manager.Machine{Platform: e.Platform, Root: project.Root, AtTerminal: request.AtTerminal}, err
}

// Provides names the package that has each id. It downloads nothing.
func (e Engine) Provides(ctx context.Context, request ProvidesRequest) (Provided, error) {
	name, machine, err := e.indexOf(request)
	if err != nil {
		return Provided{}, err
	}
	needs := make([]need.Need, len(request.IDs))
	for i, id := range request.IDs {
		l := need.ParseLookup(id)
		if !l.Valid() {
			return Provided{}, fault.New("Name a program (xsltproc), or an id such as header:zlib.h, lib:libnotify, cmake:KF5Config or so:libsvm.so.", "%q is not an id", id)
		}
		// A program's own name asks for that very executable: libtool is not in the package that has libtoolize.
		if tool, known := catalog.ToolForCommand(id); known && id != tool.Executables[0] {
			l.Kind = need.Executable
		}
		needs[i] = need.Need{ID: id, Exact: &l}
	}
	target := manager.Target(name, machine)
	provided := Provided{Schema: need.Schema, Manager: name, Results: []Provider{}}
	for i, supply := range target.Packages(ctx, needs) {
		provided.Results = append(provided.Results, Provider{
			ID: request.IDs[i], Packages: append([]string{}, supply.Packages...), Candidates: append([]string{}, supply.Candidates...),
			Confirmed: supply.Confirmed, Renamed: supply.Renamed, ListWouldHelp: supply.ListWouldHelp,
		})
	}
	provided.Index = target.State(ctx)
	return provided, ctx.Err()
}

// UpdateFileList downloads the manager's list of which package has which file.
func (e Engine) UpdateFileList(ctx context.Context, request ProvidesRequest, progress func(gate.Progress)) error {
	name, machine, err := e.indexOf(request)
	if err != nil {
		return err
	}
	system, _ := manager.Open(name, machine)
	if !system.Present() || !system.Lists(need.Program) {
		return fault.New("Without --update, prereq answers from its catalog.", "this machine has no file list to download (manager: %s)", name)
	}
	steps := system.Fetch(ctx).Steps
	if len(steps) == 0 {
		return fault.New("Set HOME or XDG_CACHE_HOME to a folder that you can write.", "there is no cache folder for the file list")
	}
	runner := gate.Runner{Platform: e.Platform, Root: machine.Root, Progress: progress}
	outcome := runner.Run(ctx, steps)
	if outcome.Failed == nil {
		return nil
	}
	why := errors.Join(outcome.Err, ctx.Err())
	if why == nil {
		why = fmt.Errorf("%s: %s", outcome.Failed, strings.TrimSpace(outcome.Output))
	}
	return fmt.Errorf("the file list was not updated: %w\nAny earlier list stays in use. Mend that, then run: prereq provides --update", why)
}
