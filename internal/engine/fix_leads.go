package engine

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
)

// tryLeads offers, once, what the scan knows of and does not require.
func (f *fixer) tryLeads(ctx context.Context) bool {
	if f.triedLeads || ctx.Err() != nil {
		return false
	}
	f.triedLeads = true
	request := f.request
	leads := slices.DeleteFunc(f.leads(), func(n need.Need) bool { return !mayCureSilentFailure(n) })
	// A configure script that lacks pkg-config often guesses at a library's flags, and says nothing.
	if slices.ContainsFunc(leads, func(n need.Need) bool { return n.Kind.IsLibrary() && !n.RuntimeOnly }) {
		leads = append(leads, need.New("pkg-config"))
	}
	for _, n := range leads {
		if !f.tried[n.Asked()] {
			f.tried[n.Asked()], request.Needs = true, append(request.Needs, n)
		}
	}
	return len(request.Needs) > 0 && f.install(ctx, request, nil)
}

// mayCureSilentFailure is true of what a build compiles against or generates code with. CI also installs servers, emulators and linters.
func mayCureSilentFailure(n need.Need) bool {
	if n.Set != need.Run || n.HasCheck() {
		return false
	}
	tool, _ := catalog.FindTool(n.ID)
	isDevelopmentPackage := n.Kind == need.Package && (strings.HasSuffix(n.ID, "-dev") || strings.HasSuffix(n.ID, "-devel"))
	return n.Kind.IsLibrary() && !n.RuntimeOnly || isDevelopmentPackage || n.Kind == need.M4Macro || tool.Generator
}

var (
	// nativeError matches a configure script, a compiler or a linker that gives up.
	nativeError  = document.Regex(`configure: error|^CMake Error|meson\.build:\d+:\d+: ERROR|^Project ERROR|\.(?:[chm]|cc|[ch]pp|[ch]xx|hh|C|vala):\d[\d:.-]*: (?:fatal )?error|undefined reference to|\bld(?:\.\w+)?: |linker command failed`)
	networkError = document.Regex(`(?i)could not resolve host|name resolution|failed to (?:connect|clone|download)|network is unreachable|connection (?:refused|timed out)`)
)

// isNativeFailure reports whether a library or a generator could be what a step lacks.
func isNativeFailure(step need.Step, log string) bool {
	configures := step.Kind == need.Build && step.Configures
	return (configures || nativeError().MatchString(log)) && !networkError().MatchString(log)
}

// leads are all that the scan knows of: its needs, and what the project's guides, CI and packaging install.
func (f *fixer) leads() []need.Need {
	scanned, _ := f.engine.Scan(Selection{Dir: f.request.Dir}) // a fault in prereq.toml leaves no leads
	return slices.Concat(scanned.Needs, scanned.MentionedFor(f.systemManager()))
}
