package cure

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/explain"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

var (
	// nativeError matches a configure script, a compiler or a linker that gives up.
	nativeError = document.Regex(`configure: error|^CMake Error|meson\.build:\d+:\d+: ERROR|^Project ERROR|` +
		`\.(?:[chm]|cc|[ch]pp|[ch]xx|hh|C|vala):\d[\d:.-]*: (?:fatal )?error|undefined reference to|\bld(?:\.\w+)?: |linker command failed`)
	developmentName = document.Regex(`-dev(?:el|-tools|-bin)?\z`)
	networkError    = document.Regex(`(?i)could not resolve host|name resolution|failed to (?:connect|clone|download)|network is unreachable|connection (?:refused|timed out)`)
)

// hinted offers, after a native build has failed for no known cause, the libraries and generators that the project's guides and CI install.
func hinted(l *Loop, failure Failure) []Cure {
	configures := failure.Step.Kind == need.Build && failure.Step.Configures
	isNative := (configures || nativeError().MatchString(failure.Log)) && !networkError().MatchString(failure.Log)
	// What was installed for the log, and is still asked for, may have been the wrong one of its kind.
	unmended := failure
	unmended.Explained.Findings = slices.DeleteFunc(slices.Clone(failure.Explained.Findings), func(c explain.Cause) bool { return l.Mended(c.ID) })
	if !isNative || !l.Obstacle(unmended).IsZero() || lacksUnpackaged(failure) {
		return nil
	}
	hints := slices.DeleteFunc(l.Hints(), func(n need.Need) bool { return !mayCureSilentFailure(n) })
	// A configure script that lacks pkg-config often guesses at a library's flags, and says nothing.
	if slices.ContainsFunc(hints, func(n need.Need) bool { return n.Kind.IsLibrary() && !n.RuntimeOnly }) {
		n := need.New("pkg-config")
		n.Evidence = []need.Evidence{{Why: "the build may guess at its libraries without it"}}
		hints = append(hints, n)
	}
	c := Cure{Kind: Install, Why: "the project's files name it, and the build failed without it"}
	for _, n := range hints {
		if _, added := c.Names[n.ID]; !l.tried[n.Asked()] && !added {
			c = c.installing(n, n.Asked())
		}
	}
	return ifInstalls(c)
}

// lacksUnpackaged is true where the log names a file that would come with a package, and no package has it.
func lacksUnpackaged(failure Failure) bool {
	return failure.Explained.Index == resolve.IndexReady && slices.ContainsFunc(failure.Explained.Unmatched, func(u explain.Unmatched) bool {
		kind := need.ParseLookup(u.ID).Kind
		return kind == need.Module || kind == need.CMakePackage && strings.Contains(failure.Log, "package configuration file provided by")
	})
}

// Hints returns all that the scan knows of: its needs, and what the project's guides, CI and packaging install.
func (l *Loop) Hints() []need.Need {
	return slices.Concat(l.Project.Needs, l.Project.MentionedFor(l.Manager))
}

// mayCureSilentFailure is true of what a build compiles against or generates code with. CI also installs servers, emulators and linters.
func mayCureSilentFailure(n need.Need) bool {
	if n.Set != need.Run || n.HasCheck() {
		return false
	}
	tool, _ := catalog.FindTool(n.ID)
	isDevelopmentPackage := n.Kind == need.Package && developmentName().MatchString(n.ID)
	return n.Kind.IsLibrary() && !n.RuntimeOnly || isDevelopmentPackage || n.Kind == need.M4Macro || tool.Generator
}
