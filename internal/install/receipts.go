package install

import (
	"maps"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/store"
)

// keepReceipts records what the run has installed, so that it can be undone. before is the system's database at the start.
func (a *applier) keepReceipts(plan Plan, before map[string]manager.Package) error {
	private, index := store.Store{Platform: a.Platform}, a.NewIndex()
	system := store.Receipt{Manager: string(index.Source), Projects: []string{a.Root}}
	var added []store.Receipt
	holdsData := false
	for _, result := range a.report.Results {
		holdsData = holdsData || need.ParseLookup(result.ID).Kind == need.Server
		switch entry, isPrivate := private.Holding(result.Path); {
		case len(result.Attempted) == 0:
		case isPrivate:
			_ = entry.Use(a.Root) // a setup marks it again
		case before != nil && (result.Manager == index.Source || need.ParseLookup(result.ID).Kind == need.Server):
			system.IDs = append(system.IDs, result.ID)
		case result.Status.OK() && result.Manager != store.Channel:
			added = append(added, store.Receipt{IDs: []string{result.ID}, Manager: string(result.Manager), Packages: plan.PackagesOf(result.ID), Projects: []string{a.Root}})
		}
	}
	if native := private.Native(a.Root); a.Platform.DataDir() != "" && native.IsWhole() {
		_ = native.Use(a.Root)
	}
	after := index.Packages()
	isNew := func(name string) bool { return after[name].Installed && !before[name].Installed }
	holdsData = holdsData || slices.ContainsFunc(catalog.FactsOf(index.Source).Daemons, isNew)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		_, wasKnown := before[name]
		if !isNew(name) {
			continue
		}
		if system.Packages = append(system.Packages, name); after[name].Automatic {
			system.Automatic = append(system.Automatic, name)
		}
		if wasKnown || holdsData {
			system.Configured = append(system.Configured, name)
		}
	}
	return private.ChangeReceipts(func(receipts []store.Receipt) []store.Receipt { return append(append(receipts, system), added...) })
}
