package manager

import (
	"context"
	"path"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func pacman() Manager {
	return Manager{
		Name: catalog.Pacman, Program: "pacman", Search: "pacman -Ss", distributions: []string{"arch"},
		install: func(m Machine, packages []string) []gate.Command {
			operation := "-S"
			if m.Refresh || !hasPacmanDatabase(m) { // otherwise -Sy risks a partial upgrade
				operation = "-Sy"
			}
			return []gate.Command{{
				Argv:      slices.Concat([]string{"pacman", operation, "--needed", "--noconfirm"}, packages),
				LockFiles: []string{m.Platform.System("/var/lib/pacman/db.lck")},
			}}
		},
		installed: func(ctx context.Context, m Machine, name string) (string, bool) {
			listed, ok := m.ask(ctx, "pacman", "-Q", name)
			return firstGroup(`^\S+ (\S+)`, listed), ok
		},
		versions: func(ctx context.Context, m Machine, names []string) (map[string]string, bool) {
			if !hasPacmanDatabase(m) {
				return nil, false
			}
			info := m.query(ctx, nil, append([]string{"pacman", "-Si"}, names...)...) // one missing name makes it exit 1
			versions := pairs(`^Name\s*: (\S+)\nVersion\s*: (\S+)`, info.Stdout)
			for _, name := range without(names, versions) { // pacman also installs a group, and a name that a package only provides
				if _, ok := m.ask(ctx, "pacman", "-Sddp", "--noconfirm", "--print-format", "%n", name); ok {
					versions[name] = ""
				}
			}
			return versions, info.Code >= 0
		},
		files: &fileList{
			ready: func(_ context.Context, m Machine) bool { return m.hasFile("/var/lib/pacman/sync/*.files") },
			fetch: fetchAsRoot("pacman", "-Fy"), find: pacmanFind, brought: pacmanBrought,
		},
		Signs: Signs{
			Locked:      `unable to lock database`,
			Denied:      `unless you are root`,
			Unreachable: `failed retrieving file|download library error`,
			Removal:     `are in conflict.* Remove (\S+)\? \[y/N\]`, // --noconfirm answers no
			Unknown:     `target not found: (\S+)`,
		},
	}
}

func hasPacmanDatabase(m Machine) bool { return m.hasFile("/var/lib/pacman/sync/*.db") }

// pacmanFind searches by file name where that is known, which is several times faster than by an expression.
func pacmanFind(ctx context.Context, m Machine, lookups []need.Lookup) []resolve.File {
	var listed string
	if names := distinctOf(lookups, fileNames); len(names) > 0 {
		listed = m.query(ctx, nil, append([]string{"pacman", "-F", "--machinereadable"}, names...)...).Stdout
	}
	unnamed := slices.DeleteFunc(slices.Clone(lookups), func(l need.Lookup) bool { return len(fileNames(l)) > 0 })
	if patterns := distinctOf(unnamed, pathPatterns); len(patterns) > 0 {
		expression := "^" + strings.ReplaceAll(anyOf(patterns), "/usr/", "usr/") + "$"
		listed += m.query(ctx, nil, "pacman", "-Fx", "--machinereadable", expression).Stdout
	}
	var files []resolve.File
	for line := range strings.Lines(listed) {
		if fields := strings.Split(strings.TrimSpace(line), "\x00"); len(fields) == 4 { // repository, package, version, path
			files = append(files, resolve.File{Path: fields[3], Package: fields[1]})
		}
	}
	return files
}

// fileNames are the last parts of the paths that would answer a lookup, or none where only a pattern describes those.
func fileNames(l need.Lookup) []string {
	var names []string
	switch l.Kind {
	case need.Module, need.CMakePackage:
		for _, name := range spellings(l.Name) {
			names = append(names, path.Base(resolve.UsualPath(need.Lookup{Kind: l.Kind, Name: name})))
		}
		if l.Kind == need.CMakePackage {
			names = append(names, strings.ToLower(l.Name)+"-config.cmake", "Find"+l.Name+".cmake")
		}
	case need.SharedObject:
		if !strings.HasSuffix(l.Name, resolve.AnyVersion) {
			names = distinctOf([]need.Lookup{l}, pathPatterns)
		}
		for i := range names {
			names[i] = path.Base(names[i])
		}
	case need.Program, need.Executable, need.Header, need.PHPExtension, need.PerlModule:
		names = append(names, path.Base(resolve.UsualPath(l)))
	}
	return names
}

// pacmanBrought lists what an install would fetch. That leaves out the dependencies that are here already.
func pacmanBrought(ctx context.Context, m Machine, packages []string) []string {
	if len(packages) == 0 {
		return nil
	}
	listed, _ := m.ask(ctx, append([]string{"pacman", "-Sp", "--noconfirm", "--print-format", "%n"}, packages...)...)
	return slices.Concat(packages, strings.Fields(listed))
}
