// Package host is the only package that starts a process or writes a file.
package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// OS is an operating system, named as Go names it.
type OS string

// The systems that prereq tells apart.
const (
	Linux   OS = "linux"
	MacOS   OS = "darwin"
	Windows OS = "windows"
)

// Platform is the machine as a value, so that the logic for each system can be tested on any other.
type Platform struct {
	OS   OS
	Arch string
	Env  Env
	// Home is "" when the user has none.
	Home   string
	IsRoot bool
	// SystemRoot stands before the system's fixed folders. It is "" outside tests.
	SystemRoot string
}

// Current describes the machine that prereq runs on.
func Current() Platform {
	home, _ := os.UserHomeDir()
	return Platform{OS: OS(runtime.GOOS), Arch: runtime.GOARCH, Env: os.Environ(), Home: home, IsRoot: os.Geteuid() == 0}
}

// System returns a fixed place, such as /usr/include, on this platform's file system.
func (p Platform) System(path string) string { return p.SystemRoot + path }

// Getenv returns a variable's value. Windows ignores the case of its name.
func (p Platform) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if sameOnWindows := p.OS == Windows && strings.EqualFold(key, name); key == name || sameOnWindows {
			return value
		}
	}
	return ""
}

// ListSeparator stands between the folders of PATH.
func (p Platform) ListSeparator() string {
	if p.OS == Windows {
		return ";"
	}
	return ":"
}

// CacheDir is prereq's cache folder, or "" when there is no place for one.
func (p Platform) CacheDir() string { return p.ownDir("XDG_CACHE_HOME", ".cache", "Library/Caches") }

// StateDir is prereq's state folder, or "" when there is no place for one.
func (p Platform) StateDir() string {
	return p.ownDir("XDG_STATE_HOME", ".local/state", "Library/Application Support")
}

// DataDir holds prereq's private installs. It is "" when there is no place for them.
func (p Platform) DataDir() string {
	// Many a build cannot bear the space in "Application Support".
	return p.ownDir("XDG_DATA_HOME", ".local/share", ".local/share")
}

func (p Platform) ownDir(variable, onLinux, onMacOS string) string {
	switch {
	case filepath.IsAbs(p.Getenv(variable)):
		return filepath.Join(p.Getenv(variable), "prereq")
	case p.OS == Windows && p.Getenv("LOCALAPPDATA") != "":
		return filepath.Join(p.Getenv("LOCALAPPDATA"), "prereq")
	case p.Home == "":
		return ""
	case p.OS == MacOS:
		return filepath.Join(p.Home, onMacOS, "prereq")
	}
	return filepath.Join(p.Home, onLinux, "prereq")
}

// Env is a process environment, as NAME=value entries of which the last wins.
type Env []string

// With returns a copy in which the NAME=value entries are set.
func (e Env) With(entries ...string) Env { return slices.Concat(e, entries) }

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// SpareDir stands in for the cache or state folder of a user who has none.
func SpareDir() string { return filepath.Join(os.TempDir(), "prereq-"+strconv.Itoa(os.Getuid())) }

// UserName is that of the person, also under sudo.
func (p Platform) UserName() string {
	if p.IsRoot {
		return cmp.Or(p.Getenv("SUDO_USER"), "root")
	}
	return cmp.Or(p.Getenv("USER"), p.Getenv("LOGNAME"), filepath.Base(p.Home))
}
