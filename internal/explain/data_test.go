package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func checkSamples(t *testing.T, target resolve.Target, names ...string) {
	for _, s := range samples(t, names...) {
		if got := summary(explained(t, string(s.Data), nil, target).Findings); got != strings.TrimPrefix(s.Name, "nothing") {
			t.Errorf("got %q, want %q, from:\n%s", got, s.Name, s.Data)
		}
	}
}

func TestSamples(t *testing.T) { checkSamples(t, catalogAlone, "samples", "servers") }

func TestSamplesWithTheIndex(t *testing.T) { checkSamples(t, debian(t), "indexed") }

func TestEveryPatternHasASample(t *testing.T) {
	var lines []string
	for _, r := range records(t, allLogs) {
		lines = append(lines, strings.Split(r.Log, "\n")...)
	}
	for _, s := range samples(t, "samples", "servers", "indexed") {
		lines = append(lines, strings.Split(string(s.Data), "\n")...)
	}
	sampled := map[*pattern]bool{}
	for _, line := range lines {
		line = strings.TrimSpace(line)
		for _, k := range keywords().in([]byte(line)) {
			sampled[k.pattern] = sampled[k.pattern] || len(k.captures(line)) > 0
		}
	}
	for _, p := range patterns() {
		if !sampled[p] && p.Kind != translationRule && p.Kind != contextRule {
			t.Errorf("no sample for %s", p.expression())
		}
	}
}

func TestEveryTranslationReadsAsItsEnglish(t *testing.T) {
	for _, p := range patterns() {
		if p.Kind != translationRule {
			continue
		}
		for _, phrase := range spellingsOf(parsed(p.expression().String())) {
			if got := summary(findingsOf(t, "make: jq: "+phrase, nil)); got != "jq" {
				t.Errorf("%s: got %q", phrase, got)
			}
		}
	}
}

func TestEveryPatternIsSound(t *testing.T) {
	others := []ruleKind{contextRule, quotedRule, inUseRule, folderRule, foundRule, copyRule, passedRule, headingRule, otherErrorRule, translationRule, harmlessRule}
	needNoName := []ruleKind{lookupRule, unexpandedRule, serverRule, fatalRule, complaintRule}
	isHeading := func(name string) bool {
		opensIt := func(h *pattern) bool { return h.Kind == headingRule && h.Name == name }
		return name == "" || slices.ContainsFunc(patterns(), opensIt)
	}
	log := newTranscript()
	for _, p := range patterns() {
		namesAThing := !slices.Contains(others, p.Kind) && !slices.Contains(needNoName, p.Kind)
		isNamed := p.Name != "" || p.List || p.Below || p.expression().SubexpIndex("name") >= 0
		trial := &match{rule: &rule{Kind: p.Kind}, capture: capture{name: "tkinter"}, text: "not found"}
		for fault, found := range map[string]bool{
			"its kind is unknown":          namesAThing && p.Kind != adviceRule && len(log.requestsOf(trial)[0].options) == 0,
			"its keyword is too short":     shortest(p.keywords) < shortestKeyword,
			"it has no name":               namesAThing && !isNamed,
			"it asks for nothing":          p.Kind == lookupRule && len(p.Asks) == 0,
			"it is under no known heading": !isHeading(p.Under) || !isHeading(p.NotUnder),
			"its context is unknown":       p.Kind == contextRule && !slices.Contains([]string{inPackageScript, inPrivatePython, inBuildRule, noPkgConfig, usesQt6, mayNameFolder}, p.Name),
		} {
			if found {
				t.Errorf("%s: %s", p.expression(), fault)
			}
		}
	}
}

func TestWordsThatAreIDsAreInTheCatalog(t *testing.T) {
	for id := range maps.Keys(words().Dependencies) {
		if got, known := resolve.ID(need.ParseLookup(id)); !known || got != id {
			t.Errorf("%s is not an id", id)
		}
	}
	for id := range maps.Keys(words().Clients) {
		if server, _ := catalog.FindServer(id); server.ID != id {
			t.Errorf("%s is not a server", id)
		}
	}
}

func TestEveryCommandOfTheCatalogIsExplained(t *testing.T) {
	for _, tool := range catalog.Tools() {
		for _, name := range slices.Concat(tool.Executables, tool.Commands) {
			found := findingsOf(t, "bash: line 1: "+name+": command not found", nil)
			if (len(found) == 0) != slices.Contains(words().LanguageCommands, name) {
				t.Errorf("%s: %+v", name, found)
			}
		}
	}
}

func TestEveryServerIsKnownByItsPortOnThisMachineAlone(t *testing.T) {
	for _, server := range catalog.Servers() {
		refused := func(host string) string {
			return summary(findingsOf(t, fmt.Sprintf("dial tcp %s:%d: connect: connection refused", host, server.Port), nil))
		}
		if local := refused("127.0.0.1"); local != "server:"+server.ID && server.Port != sharedPort {
			t.Errorf("%s: got %q", server.ID, local)
		}
		if remote := refused("10.0.0.7"); remote != "" {
			t.Errorf("%s elsewhere: got %q", server.ID, remote)
		}
	}
}
