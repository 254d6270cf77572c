// Package provider lists the sources of installs. Each is a package below this one.
package provider

import (
	"prereq/internal/install"
	"prereq/internal/provider/conda"
	"prereq/internal/provider/mise"
	"prereq/internal/provider/nixos"
	"prereq/internal/provider/npm"
	"prereq/internal/provider/system"
)

// With returns a setting that is ready for one plan. Among offers of the same rank, the earlier provider's is taken.
func With(s install.Setting) install.Setting {
	s.Index = s.NewIndex()
	s.Providers = []install.Provider{
		mise.New(s),
		system.New(s),
		nixos.New(s),
		system.NewHomebrew(s),
		npm.New(s, npm.NPM),
		npm.New(s, npm.PNPM),
		conda.New(s),
	}
	return s
}
