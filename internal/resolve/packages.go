package resolve

import (
	"context"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

// Target is a system to find packages for. With a nil Index, only the catalog answers.
type Target struct {
	Manager catalog.Manager
	Index   Index
	// Release names the system, as catalog.CheckedRelease does. It may be "".
	Release string
	// Casks is true for Homebrew on macOS, where it also installs applications.
	Casks bool
	// HasProgram reports whether this machine's PATH has a name. It may be nil.
	HasProgram func(name string) bool
}

// Supply is what supplies one need. With neither packages nor candidates, nothing is known to.
type Supply struct {
	// Packages are to be installed together. The first holds the thing itself.
	Packages []string
	// Candidates are the packages that would each do, best first, when there is no telling which is meant.
	Candidates []string
	// Confirmed is true when the index vouches for the answer, and false when only the catalog or the need's own name does.
	Confirmed bool
	// Renamed is the name under which the packages install a program, when that is not the name asked for.
	Renamed string
	// ListWouldHelp is true when the answer is empty or in doubt for lack of a file list that can be downloaded.
	ListWouldHelp bool
}

// State says whether the target can tell which package has a file.
func (t Target) State(ctx context.Context) IndexState {
	if t.Index == nil {
		return IndexUnsupported
	}
	return t.Index.State(ctx)
}

// Packages returns what supplies each need, in their order. It reads a need's ID, RuntimeOnly and Exact.
// Ask for all needs at once: a manager is then started once, and one need's packages can settle another's tie.
func (t Target) Packages(ctx context.Context, needs []need.Need) []Supply {
	claims := make([]claim, len(needs))
	var wanted []need.Lookup
	for i, n := range needs {
		claims[i] = t.claimFor(n)
		wanted = slices.Concat(wanted, claims[i].proofs, claims[i].companions)
	}
	s := search{Target: t, state: t.State(ctx)}
	if s.state == IndexReady {
		s.files = findFiles(ctx, t.Index, slices.DeleteFunc(wanted, func(l need.Lookup) bool { return !t.Index.Lists(l.Kind) }))
		s.state = t.State(ctx) // a search may find the list damaged
	}
	s.askExistence(ctx, claims)
	supplies := make([]Supply, len(needs))
	for i, c := range claims {
		supplies[i] = s.supply(ctx, c)
	}
	if s.state == IndexReady {
		s.settleTogether(ctx, supplies)
	}
	return supplies
}
