package lang

import (
	"path"
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/python"
	"prereq/internal/scan/project"
)

const (
	venv         = ".venv"
	venvPackages = venv + "/lib/*/site-packages/*-info"
)

// inProject keeps a tool from installing into, or running in, an environment that the user has activated.
func inProject(step need.Step) need.Step {
	step.Unset = []string{"VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV"}
	return step
}

var venvVersion = document.Regex(`^version(?:_info)? *= *(\d+\.\d+(?:\.\d+)?)`)

// virtualEnvironment describes the folder's .venv. uv and Poetry would delete one whose Python does not fit.
func virtualEnvironment(programs ...string) *need.Installation {
	return &need.Installation{
		Folder: venv, Programs: programs, Bin: venv + "/bin", Variable: "VIRTUAL_ENV", Runtime: "python", ReleaseFile: venv + "/pyvenv.cfg",
		Release: func(text string) string { return document.Text{Body: text}.Capture(venvVersion).Body },
	}
}

// pythonEnvironment is how to run Python with the project's packages.
type pythonEnvironment struct {
	python    []string
	hasPytest bool
}

func planPython(p *steps.Part) {
	manager, why := p.FirstRequired("pixi", "conda", "uv", "poetry", "pdm", "pipenv", "hatch", "pip")
	bindsCrate := p.Has("Cargo.toml") && p.IsBuiltAbove("Cargo.toml")
	if manager == "" || bindsCrate || bindsC(p) || p.IsMemberOf("pyproject.toml") {
		return
	}
	if p.Portable() {
		planWithOwnTool(p, manager, why)
		return
	}
	planInVirtualEnvironment(p, manager, why)
}

// planWithOwnTool uses only the tool that the project names.
func planWithOwnTool(p *steps.Part, manager string, why need.Evidence) {
	environment := installPython(p, manager, why)
	if environment.python == nil {
		return
	}
	python := func(kind need.StepKind, why need.Evidence, arguments ...string) {
		p.Add(inProject(p.Step(kind, why, slices.Concat(environment.python, arguments)...)))
	}
	manage := findNear(p, "manage.py")
	isDjango := p.SourceFile(manage).Contains("django")
	switch {
	case environment.hasPytest:
		python(need.Test, why, "-m", "pytest")
	case isDjango:
		python(need.Test, p.Because(manage, "Django project"), steps.AsArgument(manage), "test")
	}
	planPythonApplication(p, environment.python)
}

func planPythonApplication(p *steps.Part, interpreter []string) {
	run := func(kind need.StepKind, why need.Evidence, arguments ...string) {
		p.Add(inProject(p.Step(kind, why, slices.Concat(interpreter, arguments)...)))
	}
	if manage := findNear(p, "manage.py"); p.SourceFile(manage).Contains("django") {
		run(need.Migrate, p.Because(manage, "Django project"), steps.AsArgument(manage), "migrate")
		run(need.Launch, p.Because(manage, "Django project"), steps.AsArgument(manage), "runserver")
		planDjangoCompanions(p, manage, run)
	} else if p.SourceFile("migrations/env.py").Contains("current_app") {
		run(need.Migrate, p.Because("migrations/env.py", "Flask-Migrate"), "-m", "flask", "db", "upgrade")
	} else if settings := findNear(p, "alembic.ini"); settings != "" {
		run(need.Migrate, p.Because(settings, "Alembic migrations"), "-m", "alembic", "-c", steps.AsArgument(settings), "upgrade", "head")
	}
	if app := p.First("wsgi.py", "app.py"); p.SourceFile(app).Contains("Flask(", "create_app") && !p.Planned(need.Launch) && !p.GuideShows("flask", "python "+app, "python3 "+app) {
		run(need.Launch, p.Because(app, "Flask application"), "-m", "flask", "run")
	} else if p.Text(".flaskenv").Contains("FLASK_APP") && !p.Planned(need.Launch) {
		run(need.Launch, p.Because(".flaskenv", "Flask application"), "-m", "flask", "run")
	}
	if p.Planned(need.Launch) {
		return
	}
	for _, file := range []string{findNear(p, "main.py"), findNear(p, "app.py")} {
		if app := p.SourceFile(file).Capture(fastAPIApp).Body; app != "" && p.SourceFile(file).Contains("FastAPI") && !p.Planned(need.Launch) && !p.GuideShows("uvicorn", "fastapi", "python "+file) {
			top := importRoot(p, file)
			module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(file, top+"/"), ".py"), "/", ".")
			run(need.Launch, p.Because(file, "FastAPI application"), "-m", "uvicorn", "--app-dir", steps.AsArgument(top), steps.AsArgument(module)+":"+app)
		}
	}
	app := makerOf(p.Folder, python.MakesFlaskApp)
	if p.SourceFile(app).Contains("flask", "Flask") && !p.Planned(need.Launch) && !p.GuideShows("flask run", "flask --app", "gunicorn", "python "+app, "python3 "+app) {
		run(need.Launch, p.Because(app, "Flask application"), "-m", "flask", "--app", steps.AsArgument(strings.TrimSuffix(app, "/__init__.py")), "run")
	}
}

// planDjangoCompanions goes by the package that has the site's URLs.
func planDjangoCompanions(p *steps.Part, manage string, run func(need.StepKind, need.Evidence, ...string)) {
	for _, site := range p.Sub(path.Dir(manage)).Folders() {
		if !site.Has("wsgi.py", "asgi.py") {
			continue
		}
		name := p.Relative(site.Path)
		if site.SourceFile("urls.py").Contains("admin") {
			run(need.FirstAccount, p.Because(name+"/urls.py", "Django's admin site"), steps.AsArgument(manage), "createsuperuser")
		}
		if module := site.First("celery.py", "celery_app.py"); module != "" {
			app := path.Base(name) + "." + strings.TrimSuffix(module, ".py")
			run(need.Worker, p.Because(name+"/"+module, "Celery application"), "-m", "celery", "--workdir", steps.AsArgument(path.Dir(manage)), "--app="+app, "worker")
		}
		return
	}
}

// importRoot returns the folder from which a file's own imports name its package.
func importRoot(p *steps.Part, file string) string {
	source := p.SourceFile(file)
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if source.Contains("from "+path.Base(dir)+".", "from "+path.Base(dir)+" ") {
			return path.Dir(dir)
		}
	}
	if source.Contains("\nfrom .") {
		return "."
	}
	return path.Dir(file)
}

var fastAPIApp = document.Regex(`^(\w+)(?: *: *FastAPI)? *= *(?:fastapi\.)?(?:FastAPI|create_app\w*|get_app\w*)\(`)

// bindsC reports whether the folder is a C program with a build of its own, and its Python manifest only offers a binding.
func bindsC(p *steps.Part) bool {
	if !p.Is(project.CProject) || !p.Planned(need.Build) || p.Has("requirements.txt") {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(p.Folders(), p.Sub("src").Folders()), func(d *project.Folder) bool {
		return d.Has("__init__.py") && !d.InSideFolder()
	})
}

// findNear returns the path of a file here, or up to two folders down in the same project, or "".
func findNear(p *steps.Part, name string) string {
	level := []*project.Folder{p.Folder}
	for range 3 {
		var next []*project.Folder
		for _, d := range level {
			isOtherProject := d != p.Folder && d.Has("pyproject.toml", "requirements.txt", "package.json")
			if isOtherProject || d.InSideFolder() != p.InSideFolder() {
				continue
			}
			if d.Has(name) {
				return p.Relative(d.File(name))
			}
			next = append(next, d.Folders()...)
		}
		level = next
	}
	return ""
}

func installPython(p *steps.Part, manager string, why need.Evidence) pythonEnvironment {
	manifest := p.First("pyproject.toml")
	install := func(lock, locked, unlocked string) need.Step {
		if p.Kept(lock) == "" {
			locked = unlocked
		}
		step := p.Step(need.Deps, why, strings.Fields(locked)...)
		step.Inputs, step.Fills = p.Below(manifest), []string{venvPackages, ".venv/Lib/site-packages/*", ".pixi"}
		return p.Locking(step, lock)
	}
	var step need.Step
	var python string
	switch {
	case manager == "pixi":
		manifest = p.First("pixi.toml", "pyproject.toml")
		step, python = install("pixi.lock", "pixi install --frozen", "pixi install"), "pixi run python"
	case manager == "conda":
		manifest = p.First("environment.yml", "environment.yaml", "conda.yml", "conda.yaml")
		step, python = p.Step(need.Deps, why, "conda", "env", "update", "--prefix", "./.conda", "--file", manifest), "conda run --prefix ./.conda python"
		step.Inputs, step.Outputs = []string{manifest}, []string{".conda"}
		step.Installation = &need.Installation{Folder: ".conda", Bin: ".conda/bin"}
	case manager == "pipenv":
		manifest = "Pipfile"
		step, python = install("Pipfile.lock", "pipenv sync --dev", "pipenv install --dev --skip-lock").WithEnv("PIPENV_VENV_IN_PROJECT=1"), "pipenv run python"
	case manager == "pip" || !declaresProject(p):
		return installWithPip(p, manager, why)
	case manager == "uv":
		step, python = install("uv.lock", "uv sync --frozen --inexact", "uv sync --inexact"), "uv run --no-sync python"
		if p.TOML(manifest).Get("tool", "uv", "workspace") != nil {
			step = step.Running(append(step.Argv, "--all-packages")...)
		}
	case manager == "poetry":
		step, python = install("poetry.lock", "poetry install", "poetry install").WithEnv("POETRY_VIRTUALENVS_IN_PROJECT=true"), "poetry run python"
		if pyproject := p.TOML(manifest); pyproject.Get("tool", "poetry", "package-mode") == nil && !isPoetryPackage(p) {
			step = step.Running("poetry", "install", "--no-root")
		}
		for _, group := range p.TOML(manifest).Get("tool", "poetry", "group").Items() {
			if testNames.Has(group.Key) && group.Get("optional").Scalar() == "true" {
				step = step.Running(append(step.Argv, "--with", group.Key)...)
			}
		}
	case manager == "pdm":
		step, python = install("pdm.lock", "pdm sync", "pdm install --frozen-lockfile"), "pdm run python"
		if !p.Ignored(".pdm-python") {
			step.Litter = append(step.Litter, ".pdm-python")
		}
	default:
		step, python = p.Step(need.Deps, why, "hatch", "env", "create"), "hatch run python"
		step.Inputs = []string{manifest}
	}
	if manifest == "" {
		return pythonEnvironment{}
	}
	if manager != "pixi" && manager != "conda" && manager != "hatch" {
		step.Installation = virtualEnvironment(venv + "/bin/python")
	}
	p.Add(inProject(step))
	return pythonEnvironment{python: strings.Fields(python), hasPytest: installsPytest(p, manifest)}
}

func declaresProject(p *steps.Part) bool {
	pyproject := p.TOML("pyproject.toml")
	tool := pyproject.Get("tool")
	return slices.ContainsFunc([]*document.Node{pyproject.Get("project"), pyproject.Get("dependency-groups"), tool.Get("poetry"), tool.Get("uv", "workspace")},
		func(table *document.Node) bool { return table != nil })
}

// installsPytest reports whether a manager's plain install brings pytest. An extra is not part of that.
func installsPytest(p *steps.Part, manifest string) bool {
	if manifest != "pyproject.toml" {
		return p.Text(manifest).Contains("pytest")
	}
	pyproject := p.TOML(manifest)
	tool := pyproject.Get("tool")
	return slices.ContainsFunc([]*document.Node{
		pyproject.Get("project", "dependencies"), pyproject.Get("dependency-groups"), tool.Get("uv", "dev-dependencies"), tool.Get("pdm", "dev-dependencies"),
		tool.Get("poetry", "group"), tool.Get("poetry", "dev-dependencies"), tool.Get("hatch", "envs", "default"),
	}, namesPytest)
}

func namesPytest(n *document.Node) bool {
	if n == nil {
		return false
	}
	return n.Key == "pytest" || strings.HasPrefix(n.Scalar(), "pytest") || slices.ContainsFunc(n.Items(), namesPytest)
}
