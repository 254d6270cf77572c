package lang

import (
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/python"
	"prereq/internal/scan/steps"
)

// planInVirtualEnvironment installs with uv wherever that gives what the project's own tool would, and falls back on that tool.
func planInVirtualEnvironment(p *steps.Part, manager string, why need.Evidence) {
	if manager == "pixi" {
		planWithOwnTool(p, manager, why)
		return
	}
	tests := findPythonTests(p)
	own := func(p *steps.Part) { planWithOwnToolAndProofs(p, manager, why, tests) }
	interpreter := python.Interpreter
	install := func(p *steps.Part) { installWithUV(p, manager, why, pipRequest{tests: tests}) }
	if manager == "conda" {
		interpreter, install = ".conda/bin/python", func(p *steps.Part) { installFromCondaForge(p, why, tests) }
	}
	whole := func(install func(*steps.Part)) func(*steps.Part) {
		return func(p *steps.Part) {
			if install(p); p.Planned(need.Deps) {
				tests.plan(p, interpreter, why)
				planPythonApplication(p, []string{interpreter})
			}
		}
	}
	var fromIndex *need.Fallback
	if namesOnlyMirrors(p.TOML("pyproject.toml").Get("tool", manager, "source")) {
		withoutMirrors := func(p *steps.Part) { installWithUV(p, manager, why, pipRequest{tests: tests, ignoresSources: true}) }
		if fromIndex = p.Fallback(whole(withoutMirrors), "the project's mirror of the index cannot be reached, so your own index is used"); fromIndex != nil {
			fromIndex.When = unreachableSource().MatchString
		}
	}
	p.WithFallbacks(whole(install), fromIndex, p.Fallback(own, "the project's own tool may install what uv could not"))
}

var (
	// mirrorOfIndex is a source that calls itself one, and takes no login. Any other may hold private packages, whose names strangers can take on the index.
	mirrorOfIndex     = document.Regex(`\Ahttps?://mirrors?\.[\w.-]+/(?:\w+/)?pypi/(?:web/)?simple/?\z`)
	unreachableSource = document.Regex(`attempts to connect to|ConnectError|ConnectTimeout`)
)

func namesOnlyMirrors(sources *document.Node) bool {
	isOther := func(source *document.Node) bool { return !mirrorOfIndex().MatchString(source.Get("url").Scalar()) }
	return len(sources.Items()) > 0 && !slices.ContainsFunc(sources.Items(), isOther)
}

// planWithOwnToolAndProofs holds a tool that fills .venv to the same proofs, with the same cures.
func planWithOwnToolAndProofs(p *steps.Part, manager string, why need.Evidence, tests pythonTests) {
	if manager == "conda" || manager == "hatch" {
		planWithOwnTool(p, manager, why)
		return
	}
	environment := installPython(p, manager, why)
	if environment.python == nil {
		return
	}
	add := pipInto(p, venv, need.Add, why)
	if tests.runner == pytestRunner && !environment.hasPytest {
		add = need.Edit{Dir: add.Dir, Role: need.Add, Add: []string{"pytest"}}.Apply(add)
	}
	p.Add(add)
	tests.plan(p, python.Interpreter, why)
	planPythonApplication(p, []string{python.Interpreter})
}

func uvStep(p *steps.Part, role need.Role, why need.Evidence, arguments ...string) need.Step {
	step := inProject(p.Step(need.Deps, why, append([]string{"uv"}, arguments...)...))
	step.Role, step.Needs = role, []string{"uv"}
	return step
}

// pipInto returns a step that waits for a cure to name something.
func pipInto(p *steps.Part, folder string, role need.Role, why need.Evidence, arguments ...string) need.Step {
	step := uvStep(p, role, why, slices.Concat([]string{"pip", "install", "--python", folder}, arguments)...)
	step.Dormant = role != need.Install
	return step
}

func installWithUV(p *steps.Part, manager string, why need.Evidence, request pipRequest) {
	tests := request.tests
	fill, ok := uvInstall(p, manager, why, request)
	if !ok {
		return
	}
	create := uvStep(p, need.Create, why, "venv", "--seed", "--allow-existing", "--python", "python3", "--python-preference", "system", venv)
	create.Installation = virtualEnvironment(python.Interpreter)
	create.Configures, create.Outputs, create.Proofs = true, []string{venv}, []string{venv + "/pyvenv.cfg"}
	fill.Outputs, fill.Fills = []string{venv}, []string{venvPackages, ".venv/Lib/site-packages/*"}
	add := pipInto(p, venv, need.Add, why)
	if i := slices.Index(fill.Argv, "-c"); i >= 0 {
		add = add.Running(append(add.Argv, fill.Argv[i:i+2]...)...)
	}
	// A tool that installs only what is locked leaves out a runner that the project never declared.
	if isPip := fill.Argv[1] == "pip"; !isPip && tests.runner == pytestRunner && !installsPytest(p, p.First("pyproject.toml", "Pipfile")) && len(tests.extras) == 0 {
		add = need.Edit{Dir: add.Dir, Role: need.Add, Add: []string{"pytest"}}.Apply(add)
	}
	if slices.ContainsFunc(fill.Inputs, func(name string) bool { return p.LockFile(name).Contains("nvidia-cu") }) {
		fill.Caution = "It locks PyTorch's libraries for NVIDIA cards: about 3 GB to download."
	}
	p.Add(create, pipInto(p, venv, need.Prepare, why), fill, add)
}

// uvInstall returns the step that fills the environment. It is false for a project with nothing to install or to test.
func uvInstall(p *steps.Part, manager string, why need.Evidence, r pipRequest) (need.Step, bool) {
	if manager == "uv" && declaresProject(p) {
		return uvSync(p, why, r.tests), true
	}
	if !r.readManager(p, manager) {
		// Only the project's own tool knows its sources.
		planned := p.Fallback(func(p *steps.Part) { installPython(p, manager, why) }, "")
		if planned == nil {
			return need.Step{}, false
		}
		own := planned.Steps[len(planned.Steps)-1]
		own.Installation, own.Role = nil, need.Install
		return own, true
	}
	r.readProject(p, manager)
	if r.readTests(p); len(r.arguments) == 0 {
		return need.Step{}, false
	}
	if !r.locked && !slices.ContainsFunc(r.inputs, func(name string) bool { return p.LockFile(name).Contains("pytorch.org", "+cu", "nvidia-") }) {
		r.arguments = append(r.arguments, "--torch-backend", "auto")
	}
	step := pipInto(p, venv, need.Install, why, r.arguments...)
	step.Inputs, step.Files = r.inputs, r.files
	return step, true
}

func uvSync(p *steps.Part, why need.Evidence, tests pythonTests) need.Step {
	arguments := []string{"sync", "--inexact", "--python", venv}
	if p.Kept("uv.lock") != "" {
		arguments = slices.Insert(arguments, 1, "--frozen")
	}
	if p.TOML("pyproject.toml").Get("tool", "uv", "workspace") != nil {
		arguments = append(arguments, "--all-packages")
	}
	for _, extra := range tests.extras {
		arguments = append(arguments, "--extra", extra)
	}
	for _, group := range tests.groups {
		arguments = append(arguments, "--group", group)
	}
	step := uvStep(p, need.Install, why, arguments...)
	step.Inputs = p.Below("pyproject.toml")
	return p.Locking(step, "uv.lock")
}

// pipRequest gathers the arguments of uv pip install.
type pipRequest struct {
	tests             pythonTests
	arguments, inputs []string
	files             []need.File
	locked            bool
	// ignoresSources takes from the user's index what the project would get from its mirrors.
	ignoresSources bool
}

func (r *pipRequest) add(arguments ...string) {
	if need.IndexOfWords(r.arguments, arguments...) < 0 {
		r.arguments = append(r.arguments, arguments...)
	}
}

func (r *pipRequest) require(file string) {
	r.add("-r", steps.AsArgument(file))
	r.inputs = append(r.inputs, file)
}

// readManager takes the lock file and the tables of the project's tool. It is false where one of them names a source of its own.
func (r *pipRequest) readManager(p *steps.Part, manager string) bool {
	pyproject := p.TOML("pyproject.toml")
	lock := p.Kept(map[string]string{"poetry": "poetry.lock", "pdm": "pdm.lock", "pipenv": "Pipfile.lock"}[manager])
	hasSources := manager != "pip" && !r.ignoresSources && pyproject.Get("tool", manager, "source") != nil
	if hasSources || !python.IsFromIndex(p.LockFile(lock)) {
		return false
	} else if pipfile := p.TOML("Pipfile"); manager == "pipenv" && lock == "" {
		r.inputs = append(r.inputs, "Pipfile")
		hasOwnSource := slices.ContainsFunc(pipfile.Get("source").Items(), func(source *document.Node) bool { return source.Get("name").Scalar() != "pypi" })
		return !hasOwnSource && r.readTables(pipfile.Get("packages"), pipfile.Get("dev-packages"))
	}
	if r.locked = lock != ""; r.locked {
		file, option := need.File{Name: python.Locked, From: lock, Convert: python.Constraints}, "-c"
		if manager == "pipenv" {
			file.Convert, option = python.FromPipfileLock, "-r"
		}
		r.add(option, file.Name)
		r.files, r.inputs = append(r.files, file), append(r.inputs, lock)
	}
	if manager != "poetry" {
		return true
	}
	poetry := pyproject.Get("tool", "poetry")
	tables := []*document.Node{poetry.Get("dev-dependencies")}
	if !isPythonPackage(p, manager) {
		tables = append(tables, poetry.Get("dependencies"))
	} else if _, ok := python.FromPoetry(poetry.Get("dependencies"), true); !ok {
		return false
	}
	for _, group := range poetry.Get("group").Items() {
		if isForTests(group.Key, group) || group.Key == "dev" {
			tables = append(tables, group.Get("dependencies"))
		}
	}
	return r.readTables(tables...)
}

// readTables takes Poetry's tables of dependencies, or those of a Pipfile, which has the same form.
func (r *pipRequest) readTables(tables ...*document.Node) bool {
	for _, table := range tables {
		requirements, ok := python.FromPoetry(table, r.locked)
		for _, requirement := range requirements {
			r.add(requirement)
		}
		if !ok {
			return false
		}
	}
	return true
}

// readProject takes the main requirements, and the package itself.
func (r *pipRequest) readProject(p *steps.Part, manager string) {
	if !r.locked && manager != "poetry" {
		for _, file := range mainRequirements(p) {
			r.require(file)
		}
	}
	pyproject, extras := p.TOML("pyproject.toml"), r.tests.extras
	r.inputs = append(r.inputs, "pyproject.toml", "setup.py", "setup.cfg")
	switch {
	case isPythonPackage(p, manager):
		self := "."
		if len(extras) > 0 {
			self += "[" + strings.Join(extras, ",") + "]"
		}
		// An editable Meson build breaks once the tools that it was made with are gone.
		if pyproject.Get("build-system", "build-backend").Scalar() == "mesonpy" {
			r.arguments = append(r.arguments, self)
		} else {
			r.arguments = append(r.arguments, "-e", self)
		}
	case pyproject.Get("project") != nil:
		r.require("pyproject.toml")
		for _, extra := range extras {
			r.add("--extra", extra)
		}
	case len(r.arguments) == 0 && !p.Has(devRequirements...):
		_, framework := webApplication(p.Folder)
		r.add(framework...)
	}
}

// mainRequirements prefers the file that an application's guide installs for development, since the plain one is often for production.
func mainRequirements(p *steps.Part) (files []string) {
	isShown := func(file string) bool {
		return p.Has(file) && p.GuideShows("pip install -r "+file, "pip3 install -r "+file)
	}
	main := p.First(append([]string{"pylock.toml"}, runtimeRequirements...)...)
	i := slices.IndexFunc(devRequirements, isShown)
	if i < 0 || findNear(p, "manage.py") == "" {
		return strings.Fields(main)
	} else if file := devRequirements[i]; p.LockFile(file).Contains("-r ") && !isShown(main) {
		return []string{file}
	}
	return append(strings.Fields(main), devRequirements[i])
}

func (r *pipRequest) readTests(p *steps.Part) {
	for _, group := range r.tests.groups {
		r.add("--group", group)
	}
	for _, arguments := range r.tests.requirements {
		if arguments[0] == "-r" && !r.locked {
			r.require(arguments[1])
		} else if arguments[0] != "-r" {
			r.add(arguments...)
		}
	}
	if file := p.First(devRequirements...); len(r.arguments) == 0 && file != "" {
		r.require(file)
	}
	if r.tests.runner == pytestRunner && !slices.ContainsFunc(r.arguments, func(word string) bool { parsed, _ := python.Parse(word); return parsed.Name == "pytest" }) {
		r.add("pytest")
	}
}

func isPythonPackage(p *steps.Part, manager string) bool {
	pyproject := p.TOML("pyproject.toml")
	if manager == "poetry" {
		return pyproject.Get("tool", "poetry", "package-mode").Scalar() != "false" && pyproject.Get("build-system") != nil && isPoetryPackage(p)
	}
	declared := pyproject.Get("build-system") != nil && pyproject.Get("tool", "poetry", "package-mode").Scalar() != "false" ||
		p.Text("setup.py").Contains("setup(") || pyproject.Get("project") != nil && mainModule(p) != "" && p.Sub("src") != nil
	isApplication := p.First(runtimeRequirements...) != "" && findNear(p, "manage.py") != "" && !strings.Contains(findNear(p, "manage.py"), "test")
	return declared && !isApplication && pyproject.Get("tool", "pdm", "distribution").Scalar() != "false"
}

// isPoetryPackage is false where Poetry would find no code under the project's name.
func isPoetryPackage(p *steps.Part) bool {
	tool := p.TOML("pyproject.toml").Get("tool", "poetry")
	name := moduleName(p)
	return tool.Get("packages") != nil || slices.ContainsFunc([]string{name, name + ".py", "src/" + name, "src/" + name + ".py"}, p.Exists)
}

// installFromCondaForge makes the project's conda environment from conda-forge alone, whatever channels the file names.
func installFromCondaForge(p *steps.Part, why need.Evidence, tests pythonTests) {
	manifest := p.First("environment.yml", "environment.yaml", "conda.yml", "conda.yaml")
	// pip's lines in it are relative to the file, so the copy lies beside it.
	file := need.File{Name: ".prereq-environment.yml", From: manifest, Convert: python.OnCondaForge}
	create := inProject(p.Step(need.Deps, why, "sh", "-c",
		`test -d .conda/conda-meta && verb=install || verb=create; exec micromamba $verb -y --no-rc --override-channels -c conda-forge -p ./.conda -f `+file.Name))
	create.Inputs, create.Outputs, create.Files, create.Litter, create.Needs = []string{manifest}, []string{".conda"}, []need.File{file}, []string{file.Name}, []string{"micromamba"}
	create.Installation = &need.Installation{Folder: ".conda", Bin: ".conda/bin"}
	add := pipInto(p, ".conda", need.Add, why)
	if isPythonPackage(p, "conda") {
		add = add.Running(append(add.Argv, "-e", ".")...)
		add.Dormant = false
	}
	if tests.runner == pytestRunner && !p.Text(manifest).Contains("pytest") {
		add = need.Edit{Dir: add.Dir, Role: need.Add, Add: []string{"pytest"}}.Apply(add)
	}
	p.Add(create, add)
}
