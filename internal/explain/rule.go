package explain

import (
	"bytes"
	"embed"
	"io/fs"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data
var data embed.FS

// ruleKind says what the name in a message stands for, or what else the message tells.
type ruleKind string

// The kinds that name something. data/rules/0-context.toml describes each.
const (
	lookupRule     ruleKind = "lookup"
	commandRule    ruleKind = "command"
	programRule    ruleKind = "program"
	headerRule     ruleKind = "header"
	linkedRule     ruleKind = "linked"
	loadedRule     ruleKind = "loaded"
	moduleRule     ruleKind = "module"
	libraryRule    ruleKind = "library"
	anythingRule   ruleKind = "anything"
	toolRule       ruleKind = "tool"
	unexpandedRule ruleKind = "unexpanded"
	configRule     ruleKind = "cmake config"
	findRule       ruleKind = "cmake find"
	variableRule   ruleKind = "cmake variable"
	mesonRule      ruleKind = "meson dependency"
	typelibRule    ruleKind = "typelib"
	qtRule         ruleKind = "qt module"
	perlRule       ruleKind = "perl"
	pythonRule     ruleKind = "python"
	serverRule     ruleKind = "server"
	fatalRule      ruleKind = "fatal"
	complaintRule  ruleKind = "complaint"
	adviceRule     ruleKind = "advice"
)

// The kinds that only bear on other messages.
const (
	contextRule     ruleKind = "context"
	quotedRule      ruleKind = "quoted"
	inUseRule       ruleKind = "in use"
	folderRule      ruleKind = "folder"
	foundRule       ruleKind = "found"
	copyRule        ruleKind = "copy"
	passedRule      ruleKind = "passed"
	headingRule     ruleKind = "heading"
	otherErrorRule  ruleKind = "other error"
	translationRule ruleKind = "translation"
	harmlessRule    ruleKind = "harmless"
)

// rule is an entry of data/rules, whose first file describes the fields.
type rule struct {
	Kind        ruleKind `toml:"kind"`
	Match       []string `toml:"match"`
	Keyword     string   `toml:"keyword"`
	Unless      string   `toml:"unless"`
	Name        string   `toml:"name"`
	Wanted      string   `toml:"wanted"`
	Asks        []string `toml:"asks"`
	Problem     Problem  `toml:"problem"`
	List        bool     `toml:"list"`
	Above       bool     `toml:"above"`
	Below       bool     `toml:"below"`
	Runtime     bool     `toml:"runtime"`
	Check       bool     `toml:"check"`
	Tentative   bool     `toml:"tentative"`
	Loose       bool     `toml:"loose"`
	CatalogOnly bool     `toml:"catalog_only"`
	OrFolder    bool     `toml:"or_folder"`
	Under       string   `toml:"under"`
	NotUnder    string   `toml:"not_under"`
	Continues   int      `toml:"continues"`
	Reach       int      `toml:"reach"`
	Every       bool     `toml:"every"`
}

// leavesTo reports whether a later rule still gets a line that this one matched. A loose wording may turn out to name nothing.
func (r *rule) leavesTo(later *rule) bool {
	if r.Loose {
		return later.Kind == complaintRule || later.Kind == adviceRule
	}
	return r.Kind == contextRule || r.Kind == headingRule
}

// pattern is one wording of a rule.
type pattern struct {
	*rule
	rank     int
	keywords []string
	// literal is true when finding a keyword is as good as matching.
	literal    bool
	expression func() *regexp.Regexp
	unless     func() *regexp.Regexp
}

// capture is what a pattern's placeholders held.
type capture struct{ name, wanted string }

var patterns = sync.OnceValue(func() []*pattern {
	placeholders := strings.NewReplacer(
		"{name}", `(?P<name>[\w+./-]+)`,
		"{header}", `(?P<name>[\w+./-]+\.(?:h|hh|hpp|hxx|H))`,
		"{soname}", `(?P<name>[\w+./-]+\.so(?:\.\d+)*)`,
		"{text}", `(?P<name>.*)`,
		"{version}", `v?(?P<version>\d+(?:\.\d+)*)`,
		"{range}", `(?P<range>[\w.*<>=!~^|, -]+)`,
	)
	var rules []*rule
	files, _ := fs.Glob(data, "data/rules/*.toml")
	for _, file := range files {
		rules = append(rules, decode[struct{ Rule []*rule }](file).Rule...)
	}
	var all []*pattern
	for _, r := range rules {
		unless := lazily(r.Unless)
		for _, text := range r.Match {
			text = placeholders.Replace(text)
			tree := parsed(text)
			p := &pattern{rule: r, rank: len(all), keywords: keywordsOf(tree), expression: lazily(text), unless: unless}
			if r.Keyword != "" {
				p.keywords = []string{r.Keyword}
			}
			p.literal = tree.Op == syntax.OpLiteral && r.Unless == "" && !strings.Contains(text, `"`)
			all = append(all, p)
		}
	}
	return all
})

func parsed(expression string) *syntax.Regexp {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return tree
}

var keywords = sync.OnceValue(func() *keywordIndex { return newKeywordIndex(patterns()) })

func oneQuotationMark(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\'', '`', '‘', '’', '“', '”', '„', '«', '»':
			return '"'
		}
		return r
	}, strings.ReplaceAll(text, `\"`, `"`))
}

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// decode is for the embedded data, which a test reads in full.
func decode[T any](file string) (value T) {
	text, _ := data.ReadFile(file)
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&value); err != nil {
		panic(file + ": " + err.Error())
	}
	return value
}

func (p *pattern) captures(text string) []capture {
	text = oneQuotationMark(text)
	all := p.expression().FindAllStringSubmatch(text, -1)
	if all == nil {
		return nil
	}
	if p.Unless != "" && p.unless().MatchString(text) {
		return nil
	}
	found := make([]capture, len(all))
	for i, groups := range all {
		found[i] = capture{p.Name, p.Wanted}
		for j, placeholder := range p.expression().SubexpNames() {
			found[i].fill(placeholder, strings.TrimSpace(groups[j]))
		}
	}
	return found
}

func (c *capture) fill(placeholder, text string) {
	if text == "" {
		return
	}
	switch placeholder {
	case "name":
		c.name = strings.TrimRight(text, ".")
	case "version":
		c.wanted = ">=" + text
	case "range":
		c.wanted = strings.TrimRight(text, "., ")
	}
}
