package explain

import (
	"slices"
	"strings"

	"prereq/internal/need"
)

// certainty says how directly a log names a lookup.
type certainty int

const (
	// named is the very thing that was missed.
	named certainty = iota
	// guessed is one reading of a name in prose. It counts when the catalog or the index knows it.
	guessed
	// mentioned may be an ordinary word. It counts only when the catalog knows it.
	mentioned
)

// option is one lookup that a message may stand for.
type option struct {
	need.Lookup
	certainty certainty
	// runtime is true for a library that is loaded, not built against.
	runtime bool
	// doubtful is true where the log would read the same if nothing were missing from the machine.
	doubtful bool
}

// request is one thing that a log asks for.
type request struct {
	// options are in the order in which to try them.
	options []option
	wanted  string
	problem Problem
	line    int
	text    string
	// fallback marks a request that counts only when nothing surer does.
	fallback bool
}

// mostFreeTexts is how many messages in free text are read at each end of a log. Each makes dozens of lookups.
const mostFreeTexts = 6

// requests returns what the log asks for, in its order.
func (t *transcript) requests(own *project) []request {
	var all []request
	skipped := t.middleFreeTexts()
	for _, m := range t.matches {
		if m.Kind == unexpandedRule {
			all = append(all, asFallbacks(macroRequests(m, own))...)
		} else if !slices.Contains(skipped, m) {
			all = append(all, t.requestsOf(m)...)
		}
	}
	// A script that ends on a failed check has stopped because of it.
	if last := len(t.checks) - 1; last >= 0 && t.checks[last].line == t.lastLine && strings.Contains(t.checks[last].text, "hecking ") {
		all = append(all, asFallbacks(t.requestsOf(t.checks[last]))...)
	}
	count := len(all)
	all = withoutMiddle(all)
	t.partlyRead = t.partlyRead || len(all) < count
	for i := range all {
		all[i].options = slices.DeleteFunc(all[i].options, func(o option) bool { return !o.Valid() })
	}
	return slices.DeleteFunc(all, func(r request) bool {
		isOvertaken := r.fallback && r.line < t.lastOtherError
		return len(r.options) == 0 || isOvertaken
	})
}

// mostOptions is how many lookups are made for each end of a log.
const mostOptions = 400

func withoutMiddle(requests []request) []request {
	head, tail := 0, len(requests)
	for count := 0; head < tail && count < mostOptions; head++ {
		count += len(requests[head].options)
	}
	for count := 0; head < tail && count < mostOptions; tail-- {
		count += len(requests[tail-1].options)
	}
	return slices.Delete(requests, head, tail)
}

func (t *transcript) middleFreeTexts() []*match {
	var middle []*match
	for _, kind := range []ruleKind{fatalRule, complaintRule, adviceRule} {
		texts := slices.DeleteFunc(slices.Clone(t.matches), func(m *match) bool { return m.Kind != kind })
		if len(texts) > 2*mostFreeTexts {
			middle = append(middle, texts[mostFreeTexts:len(texts)-mostFreeTexts]...)
		}
	}
	return middle
}

func (t *transcript) requestsOf(m *match) []request {
	switch m.Kind {
	case fatalRule:
		return t.fatalRequests(m)
	case complaintRule:
		return asFallbacks(t.complaintRequests(m))
	case adviceRule:
		return asFallbacks(t.adviceRequests(m))
	case findRule:
		return findRequests(m)
	case mesonRule:
		return t.mesonRequests(m)
	case typelibRule:
		return typelibRequests(m)
	case serverRule:
		return serverRequests(m)
	}
	if m.Below {
		name, _, _ := strings.Cut(strings.TrimSpace(m.following), " ")
		return []request{m.request(t.optionsFor(m, strings.TrimSuffix(name, ".")))}
	}
	if !m.List {
		return []request{m.request(t.optionsFor(m, m.name))}
	}
	var requests []request
	for _, name := range listed(m) {
		requests = append(requests, m.request(t.optionsFor(m, name)))
	}
	return requests
}

const mostListItems = 40

var (
	listItem = lazily(`[\w+][\w+./:-]*[\w+]|\w`)
	bullet   = lazily(` [*-] ([\w+.-]*[\w+])`)
)

// listed returns the first word after each bullet of a message, or with no bullets all its words.
func listed(m *match) []string {
	var names []string
	for _, groups := range bullet().FindAllStringSubmatch(m.following, mostListItems) {
		names = append(names, groups[1])
	}
	if len(names) == 0 && m.List {
		return listItem().FindAllString(m.name+m.following, mostListItems)
	}
	return names
}

// optionsFor returns the lookups that a name in a message may stand for.
func (t *transcript) optionsFor(m *match, name string) []option {
	if m.Loose && isEveryday(name) || m.OrFolder && t.named(folderRule, name) != nil {
		return nil
	}
	options := t.optionsOfKind(m, name)
	if m.Loose && m.Kind == commandRule && name != strings.ToLower(name) {
		options = append(options, catalogOnly(programOptions(name)...)...) // prose has CMake for cmake
	}
	for i := range options {
		options[i].runtime = options[i].runtime || m.Runtime
		options[i].doubtful = m.OrFolder && t.context[mayNameFolder]
		if m.CatalogOnly {
			options[i].certainty = mentioned
		}
	}
	return options
}

func (t *transcript) optionsOfKind(m *match, name string) []option {
	switch m.Kind {
	case lookupRule:
		return templateOptions(m.Asks, name)
	case commandRule:
		return commandOptions(name)
	case programRule:
		return programOptions(name)
	case headerRule:
		return t.headerOptions(name)
	case linkedRule:
		return t.linkedOptions(name)
	case loadedRule:
		return loadedOptions(name)
	case moduleRule:
		return moduleOptions(name)
	case libraryRule:
		return libraryOptions(name)
	case anythingRule:
		return t.wordOptions(name, "")
	case toolRule:
		return toolOptions(name)
	case configRule:
		return configOptions(name, m.whole())
	case variableRule:
		return variableOptions(name)
	case qtRule:
		return t.qtOptions(name)
	case perlRule:
		return perlOptions(name, m.whole())
	case pythonRule:
		return t.pythonOptions(name)
	}
	return nil
}

func (m *match) request(options []option) request {
	return request{options: options, wanted: m.wanted, problem: m.Problem, line: m.line, text: m.text}
}

func asFallbacks(requests []request) []request {
	for i := range requests {
		requests[i].fallback = true
	}
	return requests
}

// templateOptions fills in a rule's own lookups. A single one is what the log names, and several are guesses.
func templateOptions(templates []string, name string) []option {
	lower := strings.ToLower(name)
	fill := strings.NewReplacer("{name}", name, "{lower}", lower, "{dashed}", strings.NewReplacer(".", "-", "_", "-").Replace(lower))
	options := make([]option, len(templates))
	for i, template := range templates {
		options[i] = option{Lookup: need.ParseLookup(fill.Replace(template)), certainty: guessed}
	}
	if len(options) == 1 && options[0].Kind != need.Package {
		options[0].certainty = named
	}
	return options
}
