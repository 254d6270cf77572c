package catalog

import "embed"

//go:embed data/conda.toml
var condaFiles embed.FS

var condaEntries = newEntries(condaFiles, "data/conda.toml", func(*Conda, string) {})

// Conda is how conda-forge has a need. data/conda.toml describes the fields.
type Conda struct {
	Packages  []string          `toml:"packages"`
	OnLinux   []string          `toml:"on_linux"`
	Programs  []string          `toml:"programs"`
	Prefer    Preference        `toml:"prefer"`
	With      string            `toml:"with"`
	Alone     bool              `toml:"alone"`
	Native    bool              `toml:"native"`
	LinuxOnly bool              `toml:"linux_only"`
	Megabytes int               `toml:"megabytes"`
	LocatedBy string            `toml:"located_by"`
	Compiling map[string]string `toml:"compiling"`
}

// Preference says when setup takes a private copy although the system's package would do.
type Preference string

// The preferences.
const (
	Always    Preference = "always"
	AsRuntime Preference = "as_runtime"
)

// FindConda looks a need up by its id.
func FindConda(id string) (Conda, bool) { return condaEntries.byID(id) }
