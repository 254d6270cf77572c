package lang

import (
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild/autoconf"
)

// bootstrapScripts are rarer names of the script that generates configure. A project that has one often needs more than autoreconf does.
var bootstrapScripts = strings.Fields(`buildconf buildconf.sh autogen .bootstrap autoconf.sh boot.sh`)

var callsAutotools = document.Regex(`(?i)autoreconf|autoconf|aclocal|autogen`)

// planAutotools builds in the tree: many projects have rules that work nowhere else.
func planAutotools(p *steps.Part) {
	source := p.First("configure.ac", "configure.in")
	why := p.Because(source, "Autotools build")
	// The cache shows a configure script that was generated here, where git is not told to ignore it.
	generates := p.Kept("configure") == "" || p.Exists("autom4te.cache") || hasStubConfigure(p.Folder)
	if step := bootstrap(p, source); hasStubConfigure(p.Folder) {
		step.Outputs, step.Proofs, step.Caution = []string{"aclocal.m4"}, nil, "It replaces the tracked configure, which is only a hint."
		p.Add(step)
	} else if generates {
		p.Add(step)
	}
	configure := p.Step(need.Build, why, "./configure")
	configure.Configures, configure.Inputs = true, []string{source}
	configure.Proofs, configure.Caches = []string{"config.status"}, []string{"config.cache"}
	configure.Logs = []string{"config.log"}
	p.Add(configure)

	build := []string{"make"}
	if !generates && p.Has("Makefile.am") {
		// A clone's dates are in no order, so make would call the very release of Automake that wrote the tracked files.
		build = append(build, "ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:")
	}
	p.Run(need.Build, why, build...)
	if p.Has("Makefile.am") {
		p.Run(need.Test, p.Because("Makefile.am", "Automake's tests"), slices.Insert(slices.Clone(build), 1, "check")...)
	} else if target, at := steps.MakeTarget(p.Text("Makefile.in"), "check", "test"); target != "" {
		p.Run(need.Test, at, "make", target)
	}
}

func bootstrap(p *steps.Part, source string) need.Step {
	step := p.Step(need.Build, p.Because(source, "configure is generated"), "autoreconf", "-i")
	for _, script := range slices.Concat(autoconf.BootstrapScripts, bootstrapScripts) {
		if text := p.SourceFile(script); len(text.Matches(callsAutotools, 1)) > 0 {
			step = p.Step(need.Build, p.Because(script, "generates configure"), "./"+script)
			if text.Contains("NOCONFIGURE", "-autogen") {
				step = step.WithEnv("NOCONFIGURE=1")
			}
			break
		}
	}
	step.Configures, step.Inputs = true, []string{source}
	step.Outputs, step.Proofs = []string{"configure"}, []string{"configure"}
	// A macro that was missing stays unexpanded in all of these. The script may also run configure itself.
	step.Caches = []string{"autom4te.cache", "aclocal.m4", "configure", "config.status", "config.cache"}
	return step
}
