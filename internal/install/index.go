package install

import (
	"context"

	"prereq/internal/manager"
	"prereq/internal/resolve"
)

// Index is the system's manager, with what it has said of each package while one plan is made.
type Index struct {
	// System is the zero value where there is no manager to run.
	manager.System
	Source    Manager
	permitted map[Manager]bool
}

// NewIndex asks the machine nothing yet.
func (s Setting) NewIndex() Index {
	system, _ := manager.Open(s.SystemManager(), s.ManagerMachine())
	return Index{system, s.SystemManager(), map[Manager]bool{}}
}

// Offer returns what the index has under a name.
func (x Index) Offer(ctx context.Context, name string) resolve.Offer {
	return x.Offers(ctx, name)[name]
}

// Permitted asks sudo once for each plan.
func (x Index) Permitted(ctx context.Context) bool {
	if _, known := x.permitted[x.Source]; !known {
		x.permitted[x.Source] = x.System.Permitted(ctx)
	}
	return x.permitted[x.Source]
}
