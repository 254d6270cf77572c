package cure

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
	"prereq/internal/python"
)

var (
	missingVariable = document.Regex(`KeyError: '([A-Z][A-Z0-9_]+)'|(?:variable|var) ['"]?([A-Z][A-Z0-9]*_[A-Z0-9_]+)|(DJANGO_SETTINGS_MODULE)|\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)['"]? (?:environment variable|is not set|must be set|not found)`)
	sharedNames     = document.Regex(`import file mismatch|ImportPathMismatchError|No module named 'tests\.|attempted relative import|No module named '[\w.]*\.(?:test_\w+|\w+_test)'`)
	missingSample   = document.Regex(`(?:[Cc]onfiguration|[Ss]ettings) (?:file|module) (?:is )?(?:not (?:present|found)|missing)`)
)

// pythonTests cures what the tests need beside modules: their variables, and another way to import them.
func pythonTests(l *Loop, failure Failure) (cures []Cure) {
	if !loadsPython(failure) {
		return nil
	}
	for _, match := range missingVariable().FindAllStringSubmatch(failure.Log, document.MostMatches) {
		name := strings.Join(match[1:], "")
		for _, found := range l.valuesOf(name, failure.Step.Dir) {
			cures = append(cures, Cure{Kind: Variable, Key: name + "=" + found.value, Why: found.file + " sets it", Env: env.Layer{Set: map[string]string{name: found.value}, Public: true}})
		}
	}
	if missingSample().MatchString(failure.Log) {
		for _, module := range []string{"configuration", "config", "settings", "local_settings"} {
			if sample, copied := l.sampleOf(module); copied != "" {
				cures = append(cures, copyCure(sample, copied))
			}
		}
	}
	if sharedNames().MatchString(failure.Log) {
		cures = append(cures, Cure{
			Kind: Variable, Key: "--import-mode=importlib", Why: "test files share a name, or lie in no package",
			Env: env.Layer{Append: map[string]string{"PYTEST_ADDOPTS": "--import-mode=importlib"}},
		})
	}
	return cures
}

type setting struct{ value, file string }

// valuesOf returns what the project's own files for tests give a variable. A value that CI would fill in is none.
func (l *Loop) valuesOf(name, dir string) (found []setting) {
	if value := python.ReadTox(l.text(path.Join(dir, "tox.ini"))).Variables[name]; value != "" {
		found = append(found, setting{value, "tox.ini"})
	}
	assigned := regexp.MustCompile(`\b` + name + `["']?\]? *[:=,] *["']?([\w./:@-]+)["']?(?:[\s)]|$)`)
	for _, file := range slices.SortedStableFunc(slices.Values(l.Paths()), byDepth) {
		base := path.Base(file)
		if isWorkflow(file) || slices.Contains([]string{"manage.py", "runtests.py", "Makefile", "justfile", "noxfile.py", ".env.test"}, base) {
			if match := assigned.FindStringSubmatch(l.text(file)); match != nil && len(found) < 3 {
				found = append(found, setting{match[1], file})
			}
		}
		if module, isSettings := strings.CutSuffix(file, "settings.py"); isSettings && name == "DJANGO_SETTINGS_MODULE" && strings.Contains(module, "test") {
			found = append(found, setting{strings.ReplaceAll(module, "/", ".") + "settings", file})
		}
	}
	return found
}

func isWorkflow(file string) bool {
	return strings.HasPrefix(file, ".github/workflows/") || file == ".gitlab-ci.yml" || file == ".travis.yml" || file == ".circleci/config.yml"
}

var (
	pytestCall   = document.Regex(`\bpytest((?: +[^\s&|;#]+)*)`)
	unittestCall = document.Regex(`-m unittest(?: discover)?(?: +-[vb]| +-s)*(?: +([\w./]+))?`)
)

// testPaths returns those of every call of pytest in a text. One call's alone would leave out tests that the project runs.
func testPaths(text string, exists func(name string) bool) (paths []string) {
	for _, match := range pytestCall().FindAllStringSubmatch(text, document.MostMatches) {
		words := strings.Fields(match[1])
		for i, word := range words {
			isValue := i > 0 && strings.HasPrefix(words[i-1], "--") && !strings.Contains(words[i-1], "=")
			if !strings.HasPrefix(word, "-") && !isValue && exists(word) && !slices.Contains(paths, word) {
				paths = append(paths, word)
			}
		}
	}
	return paths
}

// otherTests takes only the tests that the project's CI runs, or its own runner, where pytest cannot load all that it finds.
func otherTests(l *Loop, failure Failure) (cures []Cure) {
	if failure.Step.Role != need.Collect || need.IndexOfWords(failure.Step.Argv, python.PytestCollect...) < 0 || len(failure.Step.Argv) > 1+len(python.PytestCollect) {
		return nil
	}
	exists := func(name string) bool {
		name = path.Join(failure.Step.Dir, name)
		return name != failure.Step.Dir && slices.ContainsFunc(l.Paths(), func(file string) bool { return strings.HasPrefix(file+"/", name+"/") && strings.HasSuffix(file, ".py") })
	}
	only := func(why string, paths ...string) {
		stillFails := func(name string) bool { return strings.Contains(failure.Log, "ERROR collecting "+path.Clean(name)+"/") }
		if slices.ContainsFunc(paths, stillFails) && !strings.Contains(failure.Log, "import file mismatch") {
			return
		}
		cures = append(cures, Cure{
			Kind: Command, Key: "pytest " + strings.Join(paths, " "), Why: why, Local: true,
			Edits: []need.Edit{failure.edit(need.Collect, paths...), failure.edit(need.Tests, paths...)},
		})
	}
	for _, folder := range []string{"tests", "test"} {
		holdsTests := func(file string) bool {
			return strings.HasPrefix(file, path.Join(failure.Step.Dir, folder)+"/") && python.IsTestFile(path.Base(file))
		}
		failsOutside := strings.Contains(failure.Log, "ERROR collecting") && !strings.Contains(failure.Log, "ERROR collecting "+folder)
		if failsOutside && slices.ContainsFunc(l.Paths(), holdsTests) {
			only("what fails to load lies outside "+folder, folder)
		}
	}
	for _, file := range l.Paths() {
		if !isWorkflow(file) && !slices.Contains([]string{"tox.ini", "Makefile", "noxfile.py"}, file) {
			continue
		}
		text := l.text(file)
		if paths := testPaths(text, exists); len(paths) > 0 {
			only(file+" runs these tests", paths...)
		}
		for _, match := range unittestCall().FindAllStringSubmatch(text, 3) {
			start := slices.DeleteFunc(match[1:], func(folder string) bool { return !exists(folder) })
			interpreter := python.Beside(failure.Step.Argv[0], "python")
			collect := failure.edit(need.Collect, slices.Concat([]string{interpreter, python.Collector.Name, "unittest"}, start)...)
			run := failure.edit(need.Tests, slices.Concat([]string{interpreter, "-m", "unittest", "discover"}, start)...)
			if len(start) == 0 {
				collect.Add = append(collect.Add, ".")
			}
			collect.Remove, collect.Files, run.Remove = [][]string{failure.Step.Argv}, []need.File{python.Collector}, [][]string{failure.Step.Argv[:1]}
			cures = append(cures, Cure{Kind: Command, Key: "unittest", Why: file + " runs the tests with unittest", Edits: []need.Edit{collect, run}, Local: true})
		}
	}
	return cures
}
