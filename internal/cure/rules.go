package cure

import (
	"bytes"
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
)

//go:embed data/rules.toml
var ruleData []byte

// rule is a cure that a pattern in the log calls for. The head of data/rules.toml describes its keys.
type rule struct {
	Key, Why, Log, Example string
	Install                []string
	Versions               map[string]string
	Set, Append            map[string]string
	Older, Newer, Requires string
	Rebuild                bool
	// Advice is the kind of a cure that only the user can apply.
	Advice Kind
	// Stop is what to say where nothing on this machine can help. $1 and $2 stand for the pattern's groups.
	Stop    string
	pattern *regexp.Regexp
}

var rules = sync.OnceValue(func() []rule {
	var data struct{ Rule []rule }
	if err := toml.NewDecoder(bytes.NewReader(ruleData)).DisallowUnknownFields().Decode(&data); err != nil {
		panic(err) // a test reads it
	}
	for i, r := range data.Rule {
		data.Rule[i].pattern = regexp.MustCompile("(?m)" + r.Log)
	}
	return data.Rule
})

// fromRules returns the cures that are data.
func fromRules(l *Loop, failure Failure) (cures []Cure) {
	for _, r := range rules() {
		if r.Advice == "" && r.Stop == "" && r.Older+r.Newer+r.Requires == "" && r.pattern.MatchString(failure.Log) {
			if c, possible := l.withVersions(r.cure(), failure, r.Versions); possible {
				cures = append(cures, c)
			}
		}
	}
	return cures
}

func (r rule) cure() Cure {
	c := Cure{Kind: Variable, Why: r.Why, Env: env.Layer{Set: r.Set, Append: r.Append}, Rebuild: r.Rebuild, Vouched: true}
	for _, name := range r.Install {
		n := need.New(name)
		n.Evidence = []need.Evidence{{Why: r.Why}}
		c = c.installing(n, name)
	}
	if c.Key = r.Key; c.Env.IsZero() {
		c.Kind = Install
	}
	return c
}

// mavenWarning names repositories that cannot be reached, and that the build does without.
var mavenWarning = document.Regex(`^\[WARN(?:ING)?\].*`)

// deadEnd says why nothing on this machine can cure a failure. It is zero where something may.
func deadEnd(log string) advice.Advice {
	log = mavenWarning().ReplaceAllString(log, "")
	for _, r := range rules() {
		if r.Stop == "" {
			continue
		}
		if match := r.pattern.FindStringSubmatchIndex(log); match != nil {
			return advice.New("%s", r.pattern.ExpandString(nil, r.Stop, log, match))
		}
	}
	return advice.Advice{}
}

// withVersions is false where the step has run with such a version already, or the project rules it out.
func (l *Loop) withVersions(c Cure, failure Failure, versions map[string]string) (Cure, bool) {
	key := c.Key
	for _, id := range slices.Sorted(maps.Keys(versions)) {
		n := need.New(id)
		if i := l.Project.Index(id); i >= 0 {
			n = l.Project.Needs[i]
		}
		tool, _ := catalog.FindTool(id)
		constraint, err := need.NewStated(id, versions[id], need.Place{})
		used, known := tool.ParseVersion(failure.Versions[id])
		if err != nil || known && constraint.Allowed.Contains(used) || need.Allowed(n.Constraints).Intersect(constraint.Allowed).Empty() {
			return c, false
		}
		n.Constraints, n.Evidence = append([]need.Constraint{constraint}, n.Constraints...), []need.Evidence{{Why: c.Why}}
		c = c.installing(n, id+"@"+versions[id])
		c.Kind, c.Versions, c.Key = Version, versions, key
	}
	return c, true
}
