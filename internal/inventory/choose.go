package inventory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/store"
)

// Choice is what the project's environment takes from the machine.
type Choice struct {
	Copies []Copy
	// Dirs go before PATH, so that the copies are the ones that run.
	Dirs []string
	// Prefixes hold libraries that a build would not look for by itself.
	Prefixes []string
	// Unfit holds the tools that are here only in a version that is ruled out.
	Unfit map[string]string
	// Watched are the folders in which a new copy would appear.
	Watched []string
	// JDKs returns the home folder and the version of each that is here.
	JDKs func() []Copy `json:"-"`
}

// Copy is the copy of a tool that check calls present.
type Copy struct {
	ID, Path, Version string
	// Name is what projects call it. It is not the file's name for a copy that needs a link.
	Name string
	// Firm is false when any other copy would do as well.
	Firm bool
}

// NeedsLink reports whether the copy's file has another name than projects call.
func (c Copy) NeedsLink() bool { return c.Name != stem(c.Path) }

// Choose is Search for an environment. It asks no container engine whether it is ready.
func Choose(ctx context.Context, request Request) Choice {
	brews := (&view{Platform: request.Platform}).existing(brewRoots...)
	compiles := slices.ContainsFunc(request.Needs, func(n need.Need) bool { return n.Kind.IsLibrary() || n.ID == "cc" || n.ID == "cxx" })
	mayHaveKegs := len(brews) > 0 || request.Platform.OS == host.MacOS
	request.Needs = slices.DeleteFunc(slices.Clone(request.Needs), func(n need.Need) bool {
		return !n.Kind.IsRun() && (!mayHaveKegs || !n.Kind.IsLibrary())
	})
	s := newSearch(ctx, request)
	s.containers = sync.OnceValue(func() containerChoice {
		return containerChoice{engine: s.findTool(s.newQuery(cmp.Or(request.ProjectContainer, dockerCLI), need.Demand{}))}
	})
	result := s.result()
	choice := Choice{Dirs: result.HiddenDirs, Unfit: map[string]string{}, Watched: s.here.installFolders(), JDKs: s.allJDKs}
	for i, f := range result.Findings {
		switch chosen := s.inOrder[i]().chosen; {
		case chosen.path != "":
			choice.Copies = append(choice.Copies, copyOf(f, chosen))
		case f.State == need.Mismatch && f.Kind.IsRun():
			choice.Unfit[f.ID] = f.Version
		case f.State == need.Present && f.Kind.IsLibrary():
			choice.Prefixes = append(choice.Prefixes, prefixesOf(f, brews)...)
		}
	}
	if compiles && request.Platform.OS == host.MacOS {
		choice.Prefixes = append(choice.Prefixes, brews...)
	}
	return choice
}

func copyOf(f need.Finding, chosen toolCopy) Copy {
	c := Copy{ID: f.ID, Path: chosen.path, Version: f.Version, Name: chosen.name, Firm: chosen.constrained || !chosen.onPath}
	if len(f.Parts) > 0 && len(chosen.versions) > 0 {
		c.Version = chosen.versions[0]
	}
	isPython2 := f.ID == "python" && strings.HasPrefix(f.Version, "2.") // which must not hide the machine's python3
	if tool, _ := catalog.FindTool(f.ID); f.Exact == nil && !isPython2 && (tool.Interchangeable || f.UsualName != "") {
		c.Name = tool.Executables[0]
	}
	return c
}

func (s *search) allJDKs() (jdks []Copy) {
	q := s.newQuery("java", need.Demand{})
	for _, c := range append(s.here.inFolders(s.here.path, q.tool), s.inInstalls(s.here, q)...) {
		found := s.examine(q.tool, s.resolve(q, c))
		home := filepath.Dir(filepath.Dir(host.RealPath(found.path)))
		if found.reason == "" && len(found.versions) > 0 && !slices.ContainsFunc(jdks, func(jdk Copy) bool { return jdk.Path == home }) {
			jdks = append(jdks, Copy{ID: "java", Path: home, Version: found.versions[0]})
		}
	}
	return jdks
}

// prefixesOf returns the keg that holds a library, or the Homebrew that has linked it.
func prefixesOf(f need.Finding, brews []string) []string {
	for dir := range upward(f.Path) {
		if f.Source == "Homebrew" && filepath.Base(filepath.Dir(dir)) == "opt" {
			return []string{dir}
		}
	}
	return slices.DeleteFunc(slices.Clone(brews), func(brew string) bool { return !host.Within(f.Path, brew) })
}

// installFolders returns the folders in which the version managers would put a new install.
func (v *view) installFolders() []string {
	private := store.Store{Platform: v.Platform}
	dirs := []string{filepath.Join(v.DataDir(), "tools"), filepath.Join(v.DataDir(), "native")}
	for _, entry := range private.All() {
		dirs = append(dirs, string(entry), filepath.Join(string(entry), "users"))
	}
	for _, m := range versionManagers {
		for _, place := range m.roots {
			if root := v.expand(place); root != "" {
				dirs = append(dirs, root)
			}
		}
		for _, root := range v.existing(m.roots...) {
			for _, pattern := range m.installs {
				for ; pattern != "."; pattern = filepath.Dir(pattern) {
					dirs = append(dirs, glob(root, filepath.Dir(pattern))...)
				}
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// CopyOf returns the copy that was chosen for a need.
func (choice Choice) CopyOf(id string) (Copy, bool) {
	if i := slices.IndexFunc(choice.Copies, func(c Copy) bool { return c.ID == id }); i >= 0 {
		return choice.Copies[i], true
	}
	return Copy{}, false
}
