//go:build unix

package inventory

import (
	"strings"
	"testing"

	"prereq/internal/need"
)

func FuzzPkgConfig(f *testing.F) {
	for _, seed := range []string{"Version: 1.2 # new\n", "a=${a}${a}\nVersion: ${a}\n", "v=3\r\nVersion: \"${v}.$x\"\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if version := pkgConfigVersion(text); strings.Contains(version, "\n") || len(version) > 200*len(text) {
			t.Fatalf("the version is %q", version)
		}
	})
}

// Whatever a shim and the files that steer it hold, a search ends and runs nothing of the project's.
func FuzzShims(f *testing.F) {
	const pyenv = "#!/usr/bin/env bash\nexport PYENV_ROOT=\"$ROOT/home/.pyenv\"\nexec pyenv exec \"$program\" \"$@\"\n"
	f.Add(pyenv, "../../../project/own\n")
	f.Add("#!/usr/bin/env bash\n# asdf-plugin: python 3.12.1\nexec asdf exec \"python3\" \"$@\"\n", "python path:own 3.12.1\n")
	f.Add("#!/bin/sh\nexec mise x -- python3\n", "[tools]\npython = { path = 'own' }\n")
	f.Fuzz(func(t *testing.T, shim, pin string) {
		m := newMachine(t, files{"project/own/bin/python3": forbidden, "home/.pyenv/versions/3.12.1/bin/python3": prints("Python 3.12.1")})
		for _, name := range []string{".python-version", ".tool-versions", "mise.toml", "package.json", "rust-toolchain.toml"} {
			m.write(files{"project/" + name: strings.TrimPrefix(pin, "-> ")})
		}
		s := newSearch(t.Context(), m.Request)
		for _, home := range []string{".pyenv", ".asdf", ".local/share/mise"} {
			path := "home/" + home + "/shims/python3"
			m.write(files{path: "#!" + strings.TrimPrefix(shim, "#!")})
			found := s.resolve(s.newQuery("python", need.Demand{}), candidate{view: s.here, name: "python3", path: m.at(path)})
			if found.reason == "" && s.isProjects(found.path) {
				t.Fatalf("the shim leads to %s", found.path)
			}
		}
	})
}
