package manager

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// brew tells no versions: "brew info" may download its index, and planning is offline.
func brew() Manager {
	return Manager{
		Name: catalog.Brew, Program: "brew", AsUser: true, Search: "brew search",
		install: brewInstall, installed: brewInstalled,
		files: &fileList{
			kinds: []need.Kind{need.Program, need.Executable},
			ready: func(_ context.Context, m Machine) bool { return !newest(brewPrograms(m)).IsZero() },
			fetch: func(context.Context, Machine) Fetch {
				return Fetch{Steps: []*gate.Step{{Command: &gate.Command{Argv: []string{"brew", "which-formula", "git"}}}}} // any question makes it fetch its list
			},
			find: brewFind,
		},
		Signs: Signs{
			Locked:      `process has already locked`,
			Denied:      `not writable by your user|Running Homebrew as root`,
			Unreachable: `Failed to download resource|curl: \((?:5|6|7|28|35)\)`,
			Removal:     "Please `brew unlink ([^`]+)`",
			Unknown:     `No available formula (?:or cask )?with the name "([^"]+)"|Cask '([^']+)' is unavailable`,
		},
	}
}

func brewInstall(_ Machine, packages []string) (commands []gate.Command) {
	// An install otherwise ends with a clean-up, which deletes old versions and unused formulae.
	keep := []string{"HOMEBREW_NO_INSTALL_CLEANUP=1"}
	if formulae := slices.DeleteFunc(slices.Clone(packages), catalog.IsCask); len(formulae) > 0 {
		commands = append(commands, gate.Command{Argv: slices.Concat([]string{"brew", "install"}, formulae), Env: keep})
	}
	if casks := slices.DeleteFunc(slices.Clone(packages), func(name string) bool { return !catalog.IsCask(name) }); len(casks) > 0 {
		commands = append(commands, gate.Command{Argv: slices.Concat([]string{"brew", "install", "--cask"}, casks), Env: keep})
	}
	return commands
}

// brewInstalled reads the folders that are Homebrew's database. Asking brew takes a second, and may go online.
func brewInstalled(_ context.Context, m Machine, name string) (string, bool) {
	program, ok := m.Platform.LookPath("brew", m.Root)
	if !ok {
		return "", false
	}
	for _, rack := range []string{"Cellar", "Caskroom"} {
		if kegs, _ := filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(program)), rack, name, "[^.]*")); len(kegs) > 0 {
			return filepath.Base(kegs[len(kegs)-1]), true
		}
	}
	return "", false
}

// brewPrograms is the list behind "brew which-formula". prereq reads it itself, since that command may go online.
func brewPrograms(m Machine) string {
	cache := filepath.Join(cmp.Or(m.Platform.Getenv("XDG_CACHE_HOME"), filepath.Join(m.Platform.Home, ".cache")), "Homebrew")
	if m.Platform.OS == host.MacOS {
		cache = filepath.Join(m.Platform.Home, "Library", "Caches", "Homebrew")
	}
	return filepath.Join(cmp.Or(m.Platform.Getenv("HOMEBREW_CACHE"), cache), "api", "internal", "executables.txt")
}

// brewFind reads lines such as "ripgrep(14.1.1):rg", in which the version may be left out.
func brewFind(_ context.Context, m Machine, lookups []need.Lookup) []resolve.File {
	list, _ := os.ReadFile(brewPrograms(m))
	var files []resolve.File
	for line := range strings.Lines(string(list)) {
		formula, programs, _ := strings.Cut(line, ":")
		formula, _, _ = strings.Cut(formula, "(")
		for _, l := range lookups {
			if strings.Contains(programs, l.Name) && slices.Contains(strings.Fields(programs), l.Name) {
				files = append(files, resolve.File{Path: resolve.UsualPath(l), Package: formula})
			}
		}
	}
	return files
}
