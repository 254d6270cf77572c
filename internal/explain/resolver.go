package explain

import (
	"context"
	"slices"

	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/version"
)

// resolver turns a log's requests into causes.
type resolver struct {
	log     *transcript
	project *project
	target  resolve.Target
	state   resolve.IndexState
	answers map[option]*answer
}

// answer is what the catalog and the index know of one option.
type answer struct {
	option
	need       need.Need
	catalogued bool
	supply     resolve.Supply
	// plain holds the packages for the need as a whole, without its very file.
	plain []string
}

const mostUnmatched = 10

func (r *resolver) report(ctx context.Context, requests []request) Report {
	requests = slices.DeleteFunc(requests, r.isExcused)
	r.ask(ctx, requests)
	report := Report{Schema: need.Schema, Findings: []Cause{}, Index: r.state, Unmatched: []Unmatched{}, PartlyRead: r.log.partlyRead}
	report.SearchFolders = map[string]string{}
	for _, fallback := range []bool{false, true} {
		if len(report.Findings) > 0 {
			break
		}
		for _, asked := range requests {
			if asked.fallback == fallback {
				r.add(&report, asked)
			}
		}
	}
	return report
}

func (r *resolver) add(report *Report, asked request) {
	if instead, variable, folder := r.log.searchPathAdvice(asked); !instead.IsZero() {
		if folder != "" {
			report.SearchFolders[variable] = folder
		}
		report.NextAction = report.NextAction.Or(instead)
		return
	}
	if answers := r.answersTo(asked); len(answers) > 0 {
		report.add(r.cause(asked, answers))
		if !answers[0].catalogued && answers[0].supply.ListWouldHelp {
			report.ListWouldHelp = true
		}
		return
	}
	report.NextAction = report.NextAction.Or(r.goneReleaseAdvice(asked))
	indexCouldTell := slices.ContainsFunc(asked.options, func(o option) bool { return o.certainty != mentioned })
	if indexCouldTell && r.state == resolve.IndexMissing {
		report.ListWouldHelp = true
	}
	first := asked.options[0]
	unmatched := Unmatched{ID: first.String(), Line: asked.line, Text: asked.text}
	isNew := !slices.ContainsFunc(report.Unmatched, func(u Unmatched) bool { return u.ID == unmatched.ID })
	if first.certainty == named && isNew && len(report.Unmatched) < mostUnmatched {
		report.Unmatched = append(report.Unmatched, unmatched)
	}
}

// ask looks up every option at once, since some managers start a process for each question.
func (r *resolver) ask(ctx context.Context, requests []request) {
	r.answers = map[option]*answer{}
	var asked []*answer
	for _, request := range requests {
		for _, o := range request.options {
			if r.answers[o] != nil {
				continue
			}
			a := newAnswer(o)
			if r.answers[o] = a; a.catalogued || o.certainty != mentioned {
				asked = append(asked, a)
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	var needs []need.Need
	for _, a := range asked {
		whole := a.need
		whole.Exact = nil
		needs = append(needs, a.need, whole)
	}
	supplies := r.target.Packages(ctx, needs)
	if r.state == resolve.IndexReady {
		r.state = r.target.State(ctx) // the search may have found the list damaged
	}
	for i, a := range asked {
		a.supply, a.plain = supplies[2*i], supplies[2*i+1].Packages
		// A file that no package has could never be confirmed, as with a header of a newer release.
		if a.isLibraryFile() && r.state == resolve.IndexReady && !a.supply.Confirmed {
			a.need.Exact = nil
		}
	}
}

// answersTo returns the options that something supplies.
func (r *resolver) answersTo(asked request) []*answer {
	var answers []*answer
	for _, o := range asked.options {
		a := r.answers[o]
		if r.isGoneRelease(a) {
			break
		}
		if a.catalogued || a.isSupplied() {
			answers = append(answers, a)
		}
	}
	return answers
}

// isGoneRelease is for a shared object such as libssl.so.1.1 that the system no longer has. Its current release would not do.
func (r *resolver) isGoneRelease(a *answer) bool {
	isRelease := a.Kind == need.SharedObject && a.certainty == named && versioned().MatchString(a.Name)
	return isRelease && r.state == resolve.IndexReady && !a.isSupplied()
}

// isExcused reports whether installing would not help, whatever the index has.
func (r *resolver) isExcused(asked request) bool {
	first := asked.options[0]
	id, catalogued := resolve.ID(first.Lookup)
	switch {
	case first.Kind != need.Executable && first.Kind != need.Program:
		isPipsToInstall := first.Kind == need.PythonModule && r.project.dependsOn(first.Name)
		return isPipsToInstall || r.project.has(first.Lookup)
	case asked.wanted != "":
		return r.isMet(id, asked.wanted)
	case slices.Contains(words().LanguageCommands, first.Name):
		return true
	case catalogued:
		return r.project.dependsOn(words().Dependencies[id])
	case first.certainty != named || len(configScriptOptions(first.Name)) > 0:
		return false
	}
	return isEveryday(first.Name) || r.log.context[inPackageScript] || r.project.dependsOn(first.Name) || r.project.hasFile(first.Name)
}

// isMet is for npm, which lists the ranges that are met beside the one that is not.
func (r *resolver) isMet(id, wanted string) bool {
	inUse := r.log.named(inUseRule, id)
	if inUse == nil {
		return false
	}
	have, known := version.Parse(inUse.wanted)
	constraint, err := need.NewStated(id, wanted, need.Place{})
	return known && err == nil && constraint.Allowed.Contains(have)
}
