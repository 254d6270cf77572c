package cure

import (
	"maps"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
)

var (
	forgottenHeader = document.Regex(`is defined in header .<([\w./]+)>.|\+\+\+ \|\+#include <([\w./]+)>|include the header <([\w./]+)>`)
	undeclared      = document.Regex(`error: (?:.(?:std::)?(\w+). (?:is not a member of .std|in namespace .std. does not|has not been declared|was not declared|does not name a type)|no (?:member|type|template) named .(\w+). in namespace .std|.*incomplete type .*std::(\w+))`)
	cxxSource       = document.Regex(`\.(?:cc|cpp|cxx|hpp|hh|C):\d`)
	unknownOption   = document.Regex(`(?:unrecognized (?:command[- ]line )?option|unknown argument:) .(-[\w=+,-]+)`)
	// goneLibrary matches those that the C library or the compiler has taken in or dropped.
	goneLibrary = document.Regex(`cannot find (-l(?:mudflap|mudflapth|socket|iconv|intl|execinfo))\b`)
	clangsOwn   = document.Regex(`^-(?:W(?:everything|no-c\+\+98|shorten|thread-safety)|stdlib=|f(?:blocks|color-diagnostics|error-limit|objc|modules)|-?target|(?:i|no)builtininc|Qunused|mllvm|Oz)`)
)

// headers holds the names that old code got from a header which it never included.
var headers = map[string]string{
	"string": "string to_string", "cstdint": "uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t int64_t uintptr_t intptr_t", "limits": "numeric_limits",
	"cstring": "memcpy memset strlen strcmp strcpy strerror", "functional": "function bind", "memory": "unique_ptr shared_ptr make_shared",
	"stdexcept": "runtime_error logic_error out_of_range invalid_argument", "array": "array", "algorithm": "sort find_if remove_if transform reverse",
	"cmath": "sqrt fabs pow floor", "cstddef": "size_t ptrdiff_t", "utility": "exchange", "thread": "this_thread", "mutex": "mutex lock_guard unique_lock",
	"cassert": "assert", "cstdio": "printf stderr FILE", "ctime": "time_t", "numeric": "accumulate iota", "unistd.h": "usleep getpid",
}

func withFlags(key, why, variable, words string) Cure {
	return Cure{Kind: Variable, Key: key, Why: why, Env: env.Layer{Append: map[string]string{variable: words}}}
}

// compilerFlags holds the cures whose flags come from the log. Those that are fixed are data.
func compilerFlags(_ *Loop, failure Failure) (cures []Cure) {
	wanted := map[string]bool{}
	for _, match := range forgottenHeader().FindAllStringSubmatch(failure.Log, document.MostMatches) {
		wanted[strings.Join(match[1:], "")] = true
	}
	isCxx := cxxSource().MatchString(failure.Log)
	for _, match := range undeclared().FindAllStringSubmatch(failure.Log, document.MostMatches) {
		for header, names := range headers {
			if isCxx && slices.Contains(strings.Fields(names), strings.Join(match[1:], "")) {
				wanted[header] = true
			}
		}
	}
	if len(wanted) > 0 && compileError().MatchString(failure.Log) {
		words, variable := "-include "+strings.Join(slices.Sorted(maps.Keys(wanted)), " -include "), env.CFlags
		if isCxx {
			variable = env.CxxFlags
		}
		cures = append(cures, withFlags(words, "the code relies on a header that the system's own no longer include", variable, words))
	}
	var dropped []string
	for _, match := range slices.Concat(unknownOption().FindAllStringSubmatch(failure.Log, 20), goneLibrary().FindAllStringSubmatch(failure.Log, 5)) {
		if clangsOwn().MatchString(match[1]) {
			c := Cure{Kind: Version, Why: "the build passes an option that only Clang has", Env: env.Layer{Set: map[string]string{env.Compiler: "clang"}}, Rebuild: true, Vouched: true}
			c = c.installing(need.New("clang"), "clang")
			cures = append(cures, c)
		}
		if !slices.Contains(dropped, match[1]) && !strings.HasPrefix(match[1], "-Wno-") && !strings.HasPrefix(match[1], "--") {
			dropped = append(dropped, match[1])
		}
	}
	if words := strings.Join(dropped, " "); words != "" && !failure.Step.Configures {
		cures = append(cures, withFlags("without "+words, "this compiler does not have it", env.DroppedFlags, words))
	}
	return cures
}

var (
	documentationTool = document.Regex(`(?i)\b(?:a2x|xsltproc|docbook|gtk-?doc\w*|doxygen|sphinx\S*|asciidoc\w*|pandoc|scdoc|xmlto|help2man|rst2man)\b.*(?:error|not found|no such|fail)|(?:error|could not find).*\b(?:a2x|xsltproc|gtk.?doc\w*|doxygen|sphinx|asciidoc|pandoc|scdoc)`)
	cmakeDocs         = document.Regex(`(?i)^\s*option\s*\(\s*(\w*(?:DOCS?|DOCUMENTATION|MAN_?PAGES?|_MAN))\s+"[^"]*"\s+(?:ON|TRUE)`)
	mesonDocs         = document.Regex(`option\s*\(\s*'([\w-]*(?:docs?|documentation|man|man[-_]?pages?))'\s*,\s*type\s*:\s*'(boolean|feature)'`)
)

// withoutDocumentation uses the project's own switch, once the tool that makes its manual could not be got.
func withoutDocumentation(l *Loop, failure Failure) []Cure {
	configure := failure.step(need.Configure)
	if configure.Argv == nil || !documentationTool().MatchString(failure.Log) {
		return nil
	}
	var options []string
	for _, name := range l.Paths() {
		switch base := path.Base(name); {
		case strings.Count(name, "/") > 2:
		case base == "CMakeLists.txt" && configure.Argv[0] == "cmake":
			for _, match := range cmakeDocs().FindAllStringSubmatch(l.text(name), 5) {
				options = append(options, "-D"+match[1]+"=OFF")
			}
		case (base == "meson_options.txt" || base == "meson.options") && path.Dir(name) == configure.Dir && configure.Argv[0] == "meson":
			for _, match := range mesonDocs().FindAllStringSubmatch(l.text(name), 5) {
				options = append(options, "-D"+match[1]+map[string]string{"boolean": "=false", "feature": "=disabled"}[match[2]])
			}
		}
	}
	if len(options) == 0 {
		return nil
	}
	return []Cure{editing(Command, strings.Join(options, " "), "the documentation cannot be built here, so it is left out", failure.edit(need.Configure, options...))}
}
