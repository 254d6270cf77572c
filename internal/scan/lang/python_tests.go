package lang

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/python"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// testRunner is "pytest", "django" or the path of a manage.py. It is "" for a project with no tests.
type testRunner string

const pytestRunner testRunner = "pytest"

// pythonTests is how a project's tests run, and what they need.
type pythonTests struct {
	runner testRunner
	// folders holds the tests that lie outside the project's own folder.
	folders        []string
	extras, groups []string
	// requirements holds pip's arguments: names, and -r with a file.
	requirements [][]string
}

var (
	testNames    = project.Words(`test tests testing unittest unittests pytest`)
	devNames     = project.Words(`dev develop development devel ci`)
	quotedExtra  = document.Regex(`["'](test|tests|testing|dev)["']\]? *[:=]|\b(test|tests|testing|dev) *= *[\[\w]`)
	djangoRunner = document.Regex(`(?:python3? -m django|django-admin(?:\.py)?|coverage run.* -m (?:django|manage)|python3? -m manage) test\b`)
)

func isForTests(name string, list *document.Node) bool {
	return testNames.Has(strings.ToLower(name)) || devNames.Has(name) && namesPytest(list)
}

func findPythonTests(p *steps.Part) (tests pythonTests) {
	if !holdsPythonTests(p) {
		if tests.folders = testsAtRoot(p); tests.folders == nil {
			return tests
		}
	}
	pyproject := p.TOML("pyproject.toml")
	tests.groups = listsForTests(pyproject.Get("dependency-groups"))
	tests.extras = slices.Concat(listsForTests(pyproject.Get("project", "optional-dependencies")), listsForTests(pyproject.Get("tool", "poetry", "extras")), extrasInSetup(p))
	hatch := pyproject.Get("tool", "hatch", "envs")
	lists := []*document.Node{pyproject.Get("tool", "uv", "dev-dependencies"), cmp.Or(hatch.Get("test"), hatch.Get("hatch-test"), hatch.Get("default")).Get("dependencies")}
	for _, name := range listsForTests(pyproject.Get("tool", "pdm", "dev-dependencies")) {
		lists = append(lists, pyproject.Get("tool", "pdm", "dev-dependencies", name))
	}
	for _, list := range lists {
		for _, r := range python.Lines(strings.Join(list.Strings(), "\n")) {
			tests.requirements = append(tests.requirements, []string{r.Text})
		}
	}
	if file := testRequirements(p); file != "" {
		tests.requirements = append(tests.requirements, []string{"-r", file})
	}
	// tox.ini is what is left to go by.
	if tox := python.ReadTox(p.Text("tox.ini").Body); len(tests.groups)+len(tests.extras)+len(tests.requirements) == 0 {
		tests.requirements = slices.DeleteFunc(tox.Requirements, func(words []string) bool { return words[0] == "-r" && !p.Exists(words[1]) })
		tests.extras = tox.Extras
	}
	tests.runner = runnerOf(p)
	return tests
}

func holdsPythonTests(p *steps.Part) bool {
	for d := range p.Tree() {
		// Django writes a tests.py without a test into each new app.
		holdsTests := func(name string) bool {
			return python.IsTestFile(name) && (name != "tests.py" || d.SourceFile(name).Contains("def test", "import *", "load_tests"))
		}
		if slices.ContainsFunc(d.Files, holdsTests) || (d == p.Folder || d.Has("__init__.py")) && (holdsTestFile(d, "tests", 2) || holdsTestFile(d, "test", 2)) {
			return true
		}
	}
	return p.Has("pytest.ini", "conftest.py") || p.Text("pyproject.toml").Contains("pytest") || p.Text("tox.ini").Contains("pytest")
}

// testsAtRoot returns the tests at the top that are this folder's: those under its name, or all where it is the only package.
func testsAtRoot(p *steps.Part) []string {
	isOther := func(d *project.Folder) bool { return d != p.Folder && d.Is("python") }
	switch {
	case p.Depth != 1 || p.Parent.Is("python"):
	case !slices.ContainsFunc(p.Parent.Folders(), isOther) && holdsTestFile(p.Parent, "tests", 2):
		return []string{"../tests"}
	case holdsTestFile(p.Parent, "tests/"+p.Name, 2):
		return []string{"../tests/" + p.Name}
	}
	return nil
}

// holdsTestFile looks below a folder of tests, where the scan does not go.
func holdsTestFile(d *project.Folder, folder string, depth int) bool {
	files, folders := d.List(folder)
	return slices.ContainsFunc(files, python.IsTestFile) ||
		depth > 0 && slices.ContainsFunc(folders, func(name string) bool { return holdsTestFile(d, folder+"/"+name, depth-1) })
}

// listsForTests returns the names of the extras or groups that tests need. One named for tests may be a library's helpers for its users' tests.
func listsForTests(table *document.Node) (names []string) {
	hasRunner := false
	for _, list := range table.Items() {
		if testNames.Has(strings.ToLower(list.Key)) {
			names, hasRunner = append(names, list.Key), hasRunner || namesPytest(list)
		}
	}
	for _, list := range table.Items() {
		if devNames.Has(list.Key) && !hasRunner && (namesPytest(list) || len(names) == 0) {
			names, hasRunner = append(names, list.Key), true
		}
	}
	return names
}

// extrasInSetup goes by the names alone, since setup.py may compute the lists.
func extrasInSetup(p *steps.Part) []string {
	var names []string
	if _, code, found := strings.Cut(strings.ToLower(p.Text("setup.py").Body), "extra"); found {
		for _, match := range quotedExtra().FindAllStringSubmatch(code, document.MostMatches) {
			names = append(names, match[1]+match[2])
		}
	}
	for name := range document.ParseINI(p.Text("setup.cfg").Body)["options.extras_require"] {
		if testNames.Has(name) || name == "dev" {
			names = append(names, name)
		}
	}
	for _, list := range p.TOML("pyproject.toml").Get("tool", "setuptools", "dynamic", "optional-dependencies").Items() {
		if testNames.Has(list.Key) || list.Key == "dev" {
			names = append(names, list.Key)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > 1 && names[0] == "dev" {
		return names[1:]
	}
	return names
}

// testRequirements returns the file that is named for tests, else the one for development that has pytest or that the guide installs.
func testRequirements(p *steps.Part) string {
	var forDevelopment string
	for _, d := range []*project.Folder{p.Folder, p.Sub("requirements"), p.Sub("tests"), p.Sub("test")} {
		for _, name := range d.WithExtension(".txt") {
			file := p.Relative(d.File(name))
			words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(file, ".txt")), func(r rune) bool { return strings.ContainsRune("-_./", r) })
			switch {
			case len(words) != 2 || !slices.Contains(words, "requirements"):
			case slices.ContainsFunc(words, testNames.Has):
				return file
			case (slices.ContainsFunc(words, devNames.Has) || slices.Contains(words, "local")) &&
				(p.LockFile(file).Contains("pytest") || p.GuideShows("pip install -r "+file)):
				forDevelopment = cmp.Or(forDevelopment, file)
			}
		}
	}
	return forDevelopment
}

func runnerOf(p *steps.Part) testRunner {
	usesPytest := p.Has("pytest.ini", "conftest.py") || p.Sub("tests").Has("conftest.py")
	for _, name := range slices.Concat([]string{"pyproject.toml", "setup.cfg", "tox.ini", "Pipfile", testRequirements(p)}, runtimeRequirements) {
		usesPytest = usesPytest || p.LockFile(name).Contains("pytest")
	}
	if manage := findNear(p, "manage.py"); !usesPytest && p.SourceFile(manage).Contains("django") {
		return testRunner(steps.AsArgument(manage))
	}
	workflows := p.Root().Sub(".github/workflows")
	for _, name := range workflows.WithExtension(".yml", ".yaml") {
		if !usesPytest && djangoRunner().MatchString(workflows.Text(name).Body) {
			return "django"
		}
	}
	return pytestRunner
}

// plan adds the proofs, and the step that runs the tests.
func (t pythonTests) plan(p *steps.Part, interpreter string, why need.Evidence) {
	add := func(kind need.StepKind, role need.Role, proves need.ProofKind, argv ...string) {
		step := inProject(p.Step(kind, why, argv...))
		if step.Role, step.Proves = role, proves; slices.Contains(argv, python.Collector.Name) {
			step.Files = []need.File{python.Collector}
		}
		p.Add(step)
	}
	manager, _ := p.FirstRequired("poetry")
	if module := mainModule(p); module != "" && (isPythonPackage(p, manager) || p.TOML("pyproject.toml").Get("project") != nil && !p.Has("manage.py")) {
		add(need.Prove, need.Imports, need.Loads, interpreter, "-c", "import "+module+`; print("`+module+` imports")`)
	}
	switch t.runner {
	case "":
		if manage := findNear(p, "manage.py"); p.SourceFile(manage).Contains("django") {
			add(need.Test, need.Tests, "", interpreter, steps.AsArgument(manage), "test")
		}
	case pytestRunner:
		// People type pytest, which finds less than python -m pytest: it leaves the working folder off the path.
		pytest := python.Beside(interpreter, "pytest")
		add(need.Prove, need.Collect, need.TestsLoad, slices.Concat([]string{pytest}, python.PytestCollect, t.folders)...)
		add(need.Test, need.Tests, "", append([]string{pytest}, t.folders...)...)
	case "django":
		add(need.Prove, need.Collect, need.TestsLoad, interpreter, python.Collector.Name, "django")
		add(need.Test, need.Tests, "", interpreter, "-m", "django", "test")
	default:
		add(need.Prove, need.Collect, need.TestsLoad, interpreter, python.Collector.Name, string(t.runner))
		add(need.Test, need.Tests, "", interpreter, string(t.runner), "test")
	}
}

var (
	nameInSetup = document.Regex(`\bname *= *["']?([\w.-]+)`)
	identifier  = document.Regex(`\A[A-Za-z_]\w*\z`)
)

// moduleName is the project's name as an import would spell it.
func moduleName(p *steps.Part) string {
	pyproject := p.TOML("pyproject.toml")
	name := cmp.Or(pyproject.Get("project", "name").Scalar(), pyproject.Get("tool", "poetry", "name").Scalar(),
		p.Text("setup.cfg").Capture(nameInSetup).Body, p.Text("setup.py").Capture(nameInSetup).Body)
	return strings.ReplaceAll(python.Normalize(name), "-", "_")
}

// mainModule returns the package that has the project's name, else its only one, else "".
func mainModule(p *steps.Part) string {
	name := moduleName(p)
	var packages []string
	for _, holder := range []*project.Folder{p.Sub("src"), p.Folder} {
		for _, d := range holder.Folders() {
			if d.Has("__init__.py") && identifier().MatchString(d.Name) && strings.EqualFold(d.Name, name) {
				return d.Name
			} else if d.Has("__init__.py") && identifier().MatchString(d.Name) && d.InSideFolder() == p.InSideFolder() && d.Name != "src" {
				packages = append(packages, d.Name)
			}
		}
		if holder.Has(name+".py") && identifier().MatchString(name) && name != "setup" {
			return name
		}
	}
	if len(packages) == 1 {
		return packages[0]
	}
	return ""
}
