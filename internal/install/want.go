package install

import (
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// Want is a finding that an install was asked to cure, whether it came from a scan, a typed name or a log.
type Want struct {
	// Finding has only the constraints that this copy must meet.
	need.Finding
	// Typed is true when the user named it.
	Typed bool
	// For holds the ids of the wants that run on this one, when nothing else asks for it.
	For []string
	// Executable is what to look for, when that is not the id.
	Executable string
	// Check is its declared check. While the finding is unverified, the install depends on that check's answer.
	Check *gate.Check
	// Dir is the folder whose mise.toml would record it.
	Dir string
	// Description and Why are the caller's words.
	Description, Why string

	// The planner fills in the rest before it asks the providers.
	Tool   catalog.Tool
	Class  catalog.Class
	Supply resolve.Supply
	// Unvouched is true of a program or a package that is wanted on the word of whoever asked for it.
	Unvouched bool
}

// Sought is what a search has to look for.
func (w Want) Sought() need.Need {
	if w.Executable == "" || w.HasCheck() {
		return w.Need
	}
	sought := need.New(w.Executable)
	sought.Constraints = w.Constraints
	return sought
}

// supplied is what the packages have to deliver.
func (w Want) supplied() need.Need {
	switch {
	case w.Provider != "":
		return need.New(w.Provider)
	case w.Declared != nil && w.Declared.Origin == need.FromCatalog:
		return need.New(need.BareName(w.ID))
	}
	return w.Need
}

// asTyped is the name that asks for this very want again.
func (w Want) asTyped() string {
	name := w.Asked()
	if i := slices.IndexFunc(w.Constraints, func(c need.Constraint) bool { return c.File == "" }); i >= 0 {
		name += "@" + w.Constraints[i].Range
	}
	return name
}
