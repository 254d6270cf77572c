package manager

import (
	"context"
	"os"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/gate"
)

// Package is what the manager's database says of one package.
type Package struct {
	// Installed is false for one that has only left its settings. Automatic marks one that came as a dependency.
	Installed, Automatic bool
	// needs holds the choices of each dependency, and provides its other names.
	needs    [][]string
	provides []string
}

var dependencyName = document.Regex(`(?:^|[,|] )([\w.+-]+)`)

// Packages returns the database, by name. It is nil for a manager whose packages prereq does not remove.
func (s System) Packages() map[string]Package {
	if s.Name != catalog.Apt {
		return nil
	}
	packages := map[string]Package{}
	names := func(relations string) (names []string) {
		for _, match := range dependencyName().FindAllStringSubmatch(relations, -1) {
			names = append(names, match[1])
		}
		return names
	}
	for _, fields := range s.stanzas("/var/lib/dpkg/status") {
		p := packages[fields["Package"]]
		p.Installed = p.Installed || !strings.HasSuffix(fields["Status"], "config-files") && !strings.HasSuffix(fields["Status"], "not-installed")
		for relation := range strings.SplitSeq(fields["Depends"]+", "+fields["Pre-Depends"], ", ") {
			p.needs = append(p.needs, names(relation))
		}
		p.provides = names(fields["Provides"])
		packages[fields["Package"]] = p
	}
	for _, fields := range s.stanzas("/var/lib/apt/extended_states") {
		if p, known := packages[fields["Package"]]; known {
			p.Automatic = fields["Auto-Installed"] == "1"
			packages[fields["Package"]] = p
		}
	}
	return packages
}

func (s System) stanzas(file string) (all []map[string]string) {
	content, _ := os.ReadFile(s.machine.Platform.System(file))
	for text := range strings.SplitSeq(string(content), "\n\n") {
		fields := map[string]string{}
		for line := range strings.SplitSeq(text, "\n") {
			if name, value, found := strings.Cut(line, ": "); found {
				fields[name] = value
			}
		}
		if fields["Package"] != "" {
			all = append(all, fields)
		}
	}
	return all
}

// Unneeded returns those of some packages that no package outside them needs, directly or not.
// A dependency that a package which stays would meet as well does not hold one back.
func Unneeded(packages map[string]Package, candidates []string) []string {
	going, providers, staying := map[string]bool{}, map[string][]string{}, []string{}
	for _, name := range candidates {
		going[name] = packages[name].Installed
	}
	for name, p := range packages {
		if p.Installed && !going[name] {
			staying = append(staying, name)
		}
		for _, provided := range append(slices.Clip(p.provides), name) {
			if p.Installed {
				providers[provided] = append(providers[provided], name)
			}
		}
	}
	stays := func(name string) bool { return !going[name] }
	slices.Sort(staying)
	for i := 0; i < len(staying); i++ {
		for _, choices := range packages[staying[i]].needs {
			var meeting []string
			for _, choice := range choices {
				meeting = append(meeting, providers[choice]...)
			}
			if !slices.ContainsFunc(meeting, stays) {
				for _, name := range meeting {
					going[name], staying = false, append(staying, name)
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), stays)
}

// Removal returns the steps that remove packages. It is not ok where a simulation shows that another would go or come.
// Those in configured keep their settings and data.
func (s System) Removal(ctx context.Context, names, configured []string) (steps []*gate.Step, ok bool) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isPackageName(name) })
	options := []string{"-o", "APT::Get::AutomaticRemove=false", "-o", "APT::Cmd::Pattern-Only=true", "-o", "DPkg::Lock::Timeout=" + lockWaitSeconds()}
	simulated, ok := s.machine.ask(ctx, slices.Concat([]string{"apt-get", "-s", "remove", "-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache="}, options, names)...)
	for name := range pairs(`^(?:Remv|Purg|Inst) ([^\s:]+)()`, simulated) {
		ok = ok && slices.Contains(names, name)
	}
	add := func(argv ...string) {
		steps = append(steps, s.machine.AsRoot(gate.Command{Argv: argv, Env: []string{aptAsksNothing}, Transaction: true}))
	}
	// dpkg refuses to break a dependency, where apt would remove what has come to need a package since the simulation.
	add(append([]string{"dpkg", "--remove"}, names...)...)
	if purged := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(configured, name) }); len(purged) == len(names) {
		steps[0].Command.Argv[1] = "--purge"
	} else if len(purged) > 0 {
		add(append([]string{"dpkg", "--purge"}, purged...)...)
	}
	return steps, ok
}
