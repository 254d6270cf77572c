package catalog

import (
	"embed"
	"slices"
	"strings"
)

//go:embed data/packages.toml
var packageFiles embed.FS

var packageFacts = newEntries(packageFiles, "data/packages.toml", func(*PackageFacts, string) {})

// PackageFacts is what the catalog knows of one manager's packages. data/packages.toml describes the fields.
type PackageFacts struct {
	Companions map[string][]string `toml:"companions"`
	Daemons    []string            `toml:"daemons"`
	Idle       []string            `toml:"idle"`
	OnUbuntu   map[string]string   `toml:"on_ubuntu"`
}

// FactsOf returns a manager's facts, which may be empty.
func FactsOf(manager Manager) PackageFacts {
	facts, _ := packageFacts.byID(string(manager.Source()))
	return facts
}

// CompanionsOf returns what the packages do not work without. gcc-12 has the companions of gcc.
func (f PackageFacts) CompanionsOf(packages []string) (companions []string) {
	for _, name := range packages {
		for _, companion := range f.Companions[strings.TrimRight(name, "-0123456789")] {
			if !slices.Contains(packages, companion) && !slices.Contains(companions, companion) {
				companions = append(companions, companion)
			}
		}
	}
	return companions
}
