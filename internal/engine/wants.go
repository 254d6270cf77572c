package engine

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/install"
	"prereq/internal/need"
)

// wants returns what an install request is about, with what the machine has for each.
func (e Engine) wants(ctx context.Context, request InstallRequest, project Project) (Survey, []install.Want, error) {
	survey, asked, err := e.asked(request, project)
	if err != nil {
		return survey, nil, err
	}
	asked = slices.DeleteFunc(asked, func(w install.Want) bool { return slices.Contains(request.skip, w.ID) })
	asked = withBases(asked, survey.Report)
	sought := survey
	sought.Needs = make([]need.Need, len(asked))
	for i, w := range asked {
		sought.Needs[i] = w.Sought()
	}
	found, err := e.inspect(ctx, request.CheckRequest, sought)
	if err != nil {
		return survey, nil, err
	}
	e.sessionOf(project).judge(survey.AllSteps, found.Findings)
	var wants []install.Want
	for i, w := range asked {
		w.Check, w.Provider = checkFor(w.ID, slices.Concat(survey.Pending, survey.approved)), found.Findings[i].Provider
		if w.Provider != "" {
			w.Name = found.Findings[i].Name
		}
		parts := found.Findings[i].EachPart()
		for _, part := range parts {
			w.Status, w.Constraints = part.Status, part.Constraints
			w.Dir = pinFolder(project, w.Constraints, len(parts) > 1)
			usable := part.State == need.Present && (!part.Hidden() || request.ForSetup)
			if w.Typed || !usable || len(request.Needs) > 0 {
				wants = append(wants, w)
			}
		}
	}
	return survey, wants, nil
}

func wantOf(n need.Need) install.Want { return install.Want{Finding: need.Finding{Need: n}} }

// asked returns the needs that a request covers, each after those that its declaration depends on.
func (e Engine) asked(request InstallRequest, project Project) (Survey, []install.Want, error) {
	selection := request.Selection
	if len(selection.Catalog.Catalogs) > 0 {
		selection.Catalog.Select = slices.Concat(selection.Catalog.Select, selection.Tools)
	} else if len(selection.Tools)+len(request.Needs) > 0 {
		return e.askedByName(request, project)
	}
	selection.Tools = nil
	survey, err := e.Survey(selection)
	var wants []install.Want
	required := map[string]bool{}
	for _, n := range slices.Backward(survey.Needs) {
		selected := n.Declared != nil && n.Declared.Selected
		amongAll := request.All && n.Level != need.Unspecified
		if !n.Essential() && !required[n.ID] && !amongAll && !selected {
			continue
		}
		w := wantOf(n)
		w.Why = request.Why
		wants = append(wants, w)
		for i := 0; n.Declared != nil && i < len(n.Declared.Requires); i++ {
			required[n.Declared.Requires[i]] = true
		}
	}
	slices.Reverse(wants)
	if request.ForSetup {
		// Each virtual environment that uv makes has a pip of its own.
		tools := stepNeeds(survey.Report)
		hasUV := slices.ContainsFunc(tools, func(n need.Need) bool { return n.ID == "uv" })
		wants, request.also = slices.DeleteFunc(wants, func(w install.Want) bool { return hasUV && w.ID == "pip" }), slices.Concat(tools, request.also)
	}
	for _, n := range request.also {
		if !slices.ContainsFunc(wants, func(w install.Want) bool { return w.Same(n) }) {
			wants = append(wants, wantOf(n))
		}
	}
	return survey, wants, err
}

// askedByName takes from the project what it says about the named needs: their versions, reasons and hints.
func (e Engine) askedByName(request InstallRequest, project Project) (survey Survey, wants []install.Want, err error) {
	survey.Report = need.NewReport(project.Root)
	if e.isProject(project) {
		if survey, err = e.Survey(Selection{Dir: request.Dir}); err != nil {
			return survey, nil, err
		}
	}
	named, err := namedNeeds(project, request.Tools, func() need.Report { return survey.Report })
	for _, n := range named.Needs {
		w := wantOf(inProjectsTerms(n, survey.Report, request.Executable != ""))
		w.Typed, w.Executable, w.Description, w.Why = true, request.Executable, request.Description, request.Why
		w.OrPackage = w.OrPackage && request.Executable == ""
		wants = append(wants, w)
	}
	for _, n := range request.Needs {
		w := wantOf(inProjectsTerms(n, survey.Report, false))
		w.Typed = request.vouched
		wants = append(wants, w)
	}
	survey.Warnings = []need.Warning{}
	return survey, wants, err
}

// inProjectsTerms adds to a need what the project's own row for it says.
func inProjectsTerms(n need.Need, report need.Report, provenByExecutable bool) need.Need {
	i := report.Index(n.ID)
	if i < 0 {
		return n
	}
	row := report.Needs[i]
	row.OrPackage, row.Evidence = n.OrPackage, slices.Concat(n.Evidence, row.Evidence)
	// Whoever names a library wants to build against it, even where the project only loads it.
	row.Exact, row.RuntimeOnly = n.Exact, n.RuntimeOnly
	if len(n.Constraints) > 0 {
		row.Constraints = n.Constraints
	}
	// What prereq can look for itself needs no approval of the repository's check.
	if searchable := need.HomePage(n.ID) != "" || provenByExecutable; row.HasCheck() && searchable {
		row.Declared = &need.Declaration{Origin: row.Declared.Origin, Hints: row.Declared.Hints}
	}
	return row
}

// withBases puts before each tool the one that it comes with or runs on, adding that where nothing asked for it.
func withBases(wants []install.Want, report need.Report) []install.Want {
	for i := 0; i < len(wants); i++ {
		tool, _ := catalog.FindTool(wants[i].ID)
		if tool.Base() == "" {
			continue
		}
		at := slices.IndexFunc(wants, func(w install.Want) bool { return w.ID == tool.Base() })
		if at < 0 {
			base := wantOf(inProjectsTerms(need.New(tool.Base()), report, false))
			base.Evidence, base.For = append(base.Evidence, need.Evidence{Why: tool.Name + " needs it"}), []string{tool.ID}
			wants, at = append(wants, base), len(wants)
		} else if len(wants[at].For) > 0 {
			wants[at].For = append(wants[at].For, tool.ID)
		}
		if at > i {
			base := wants[at]
			wants = slices.Insert(slices.Delete(wants, at, at+1), i, base)
			i-- // the base may have one of its own
		}
	}
	return wants
}

// pinFolder is where a local install is recorded: the root, unless that would impose one sub-project's version on the others.
func pinFolder(project Project, constraints []need.Constraint, oneOfSeveral bool) string {
	deepest := "."
	for _, c := range constraints {
		if folder := path.Dir(c.File); len(c.Services) > 0 && !c.Allowed.Any() && len(folder) > len(deepest) {
			deepest = folder
		}
	}
	if !oneOfSeveral && project.Dir == project.Root {
		return project.Root
	}
	return filepath.Join(project.Root, filepath.FromSlash(deepest))
}
