package explain

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

const (
	mostPackages     = 3
	mostCandidates   = 8
	mostAlternatives = 3
	// outputName stands for the log in a need's evidence, where a file's name would.
	outputName = "output"
)

func newAnswer(o option) *answer {
	l := o.Lookup
	if l.Kind == need.Package {
		l, o.runtime = entryOfPackage(l)
	}
	_, catalogued := resolve.ID(l)
	a := &answer{option: o, catalogued: catalogued || l.Kind == need.Server}
	if !a.catalogued && o.certainty == mentioned {
		return a
	}
	a.need = resolve.Need(l)
	if o.runtime && a.need.Category == "Library" {
		a.need.RuntimeOnly = true
	}
	if a.need.Exact != nil && !a.isExact() {
		a.need.Exact = nil
	}
	// A program's id is its bare name, unless the catalog has that name for something else.
	if _, taken := catalog.FindTool(l.Name); l.Kind == need.Executable && !catalogued && !taken {
		a.need = need.New(l.Name)
		a.need.Exact = &l
	}
	return a
}

// entryOfPackage takes a package that a log names, which is most often Debian's, to its entry. That has a name for every manager.
func entryOfPackage(l need.Lookup) (entry need.Lookup, runtime bool) {
	if libraries := catalog.LibrariesForPackage(catalog.Apt, l.Name); len(libraries) > 0 {
		return need.Lookup{Kind: need.Module, Name: libraries[0].ID}, !slices.Contains(libraries[0].Packages.For(catalog.Apt), l.Name)
	}
	if tools := catalog.ToolsForPackage(catalog.Apt, l.Name); len(tools) > 0 {
		return need.Lookup{Kind: need.Program, Name: tools[0].ID}, false
	}
	return l, false
}

// isExact is false for a guess, and for what is there whenever its tool or library is.
func (a *answer) isExact() bool {
	switch a.Kind {
	case need.M4Macro:
		return false
	case need.Executable:
		tool, _ := catalog.FindTool(a.need.ID)
		return !slices.Equal(tool.Executables, []string{a.Name})
	}
	return a.certainty == named || versioned().MatchString(a.Name)
}

func (a *answer) isLibraryFile() bool {
	return a.Kind == need.Header || a.Kind == need.SharedObject || a.Kind == need.CMakePackage
}

// isSupplied reports whether a package has a name that the catalog lacks. A file that many have is one that any project may have.
func (a *answer) isSupplied() bool {
	if a.Kind == need.Package {
		return a.supply.Confirmed && len(a.supply.Packages) > 0
	}
	hasFewCandidates := len(a.supply.Candidates) > 0 && len(a.supply.Candidates) <= mostCandidates
	return len(a.supply.Packages) > 0 || hasFewCandidates
}

func (a *answer) packages() []string {
	if len(a.supply.Packages) == 0 {
		return append([]string{}, a.supply.Candidates[:min(len(a.supply.Candidates), 1)]...)
	}
	packages := slices.Clone(a.supply.Packages)
	// A program that loads libx.so needs the link from the development package, and the library that it leads to.
	if a.need.RuntimeOnly && strings.HasSuffix(a.Name, ".so") && len(a.plain) > 0 && !slices.Contains(packages, a.plain[0]) {
		packages = append(packages, a.plain[0])
	}
	return packages[:min(len(packages), mostPackages)]
}

// typed is the name to give to install: the id, unless that might count as present already or get other packages.
func (a *answer) typed(target resolve.Target) string {
	exact := a.need.Exact
	if exact == nil {
		// A bare name that is also a library's could be taken for the project's library.
		tool, isTool := catalog.FindTool(a.need.ID)
		if _, isLibrary := catalog.FindLibrary(a.need.ID); isTool && isLibrary {
			return need.Lookup{Kind: need.Executable, Name: tool.Executables[0]}.String()
		}
		return a.need.ID
	}
	samePackages := slices.Equal(a.supply.Packages, a.plain)
	surelyInThem := a.supply.Confirmed || a.isMainFile()
	if a.isLibraryFile() && samePackages && surelyInThem && !a.need.RuntimeOnly {
		return a.need.ID
	}
	if samePackages && a.isToolsOnlyName(target) {
		return a.need.ID
	}
	return exact.String()
}

// isToolsOnlyName reports whether the lookup is a tool's id and usual command, and no other name of that tool could pass for it here.
func (a *answer) isToolsOnlyName(target resolve.Target) bool {
	tool, isTool := catalog.FindTool(a.need.ID)
	if !isTool || a.Kind != need.Executable || a.Name != tool.ID || target.HasProgram == nil {
		return false
	}
	isUsual := slices.Index(tool.Executables, a.Name) == 0 && tool.Renamed[target.Manager] == ""
	return isUsual && !slices.ContainsFunc(tool.Executables[1:], target.HasProgram)
}

// isMainFile reports whether the lookup is what its library is known by, and so surely in the library's packages.
func (a *answer) isMainFile() bool {
	library, _ := catalog.FindLibrary(strings.TrimPrefix(a.need.ID, need.LibraryPrefix))
	return a.Kind == need.CMakePackage || slices.Index(library.Headers, a.Name) == 0 ||
		slices.Index(library.SharedObjects, strings.TrimSuffix(a.Name, ".so")) == 0
}

// needFor returns an answer's need with the log's evidence and version.
func (a *answer) needFor(asked request) need.Need {
	n, at := a.need, need.Place{File: outputName, Line: asked.line}
	n.Evidence, n.Doubtful = []need.Evidence{{Place: at, Why: asked.text}}, a.doubtful
	if constraint, err := need.NewStated(n.ID, asked.wanted, at); err == nil {
		n.Constraints = []need.Constraint{constraint}
	}
	return n
}

func (r *resolver) cause(asked request, answers []*answer) Cause {
	best := answers[0]
	n := best.needFor(asked)
	c := Cause{
		ID: n.ID, Name: n.Name, Problem: cmp.Or(asked.problem, Missing), Line: asked.line, Text: asked.text,
		Packages: best.packages(), Candidates: best.supply.Candidates, Need: n,
	}
	action := advice.To(advice.Install, best.typed(r.target))
	switch {
	case !c.Installable():
		action = advice.To(advice.Start, need.BareName(n.ID))
		if server, ok := catalog.FindServer(best.Name); ok {
			c.Name = server.Name
		}
	case len(n.Constraints) > 0:
		c.Problem, c.Wanted, c.Need.Exact = WrongVersion, asked.wanted, nil
		action = action.On(n.ID + "@" + asked.wanted)
	}
	c.NextAction = advice.Do(action)
	c.Alternatives = alternatives(asked, answers)
	return c
}

// alternatives returns the needs of the later answers that would get other packages.
func alternatives(asked request, answers []*answer) []need.Need {
	var needs []need.Need
	offered := answers[0].packages()
	for _, a := range answers[1:] {
		packages := a.packages()
		if answers[0].certainty == named || len(packages) == 0 || slices.Contains(offered, packages[0]) || len(needs) == mostAlternatives {
			continue
		}
		offered = append(offered, packages...)
		needs = append(needs, a.needFor(asked))
	}
	return needs
}

// add keeps one finding for each cure: the first, unless a later one is the first to name a version.
func (r *Report) add(found Cause) {
	i := slices.IndexFunc(r.Findings, func(c Cause) bool {
		sameID := c.ID == found.ID
		if len(c.Packages) == 0 || c.Problem != Missing || found.Problem != Missing {
			return sameID
		}
		// A command may still be lacking once its package is there, as yarn is where Debian names it yarnpkg.
		isAnotherTool := !sameID && found.Need.Exact != nil && found.Need.Exact.Kind == need.Executable
		return slices.Equal(c.Packages, found.Packages) && !isAnotherTool
	})
	if i < 0 {
		r.Findings = append(r.Findings, found)
	} else if r.Findings[i].Wanted == "" && found.Wanted != "" {
		r.Findings[i] = found
	}
}
