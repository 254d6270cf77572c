package lang

import (
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/need"
)

var (
	runtimeRequirements = strings.Fields(`requirements.txt requirements/base.txt requirements/main.txt requirements/common.txt requirements.in`)
	devRequirements     = strings.Fields(`requirements-dev.txt requirements_dev.txt dev-requirements.txt dev_requirements.txt requirements/dev.txt
		requirements/local.txt requirements/development.txt requirements-test.txt requirements_test.txt test-requirements.txt requirements/test.txt`)
)

// installWithPip installs into a virtual environment in the project, with pip or with uv's stand-in for it.
func installWithPip(p *steps.Part, manager string, why need.Evidence) pythonEnvironment {
	arguments, inputs, hasPytest := pipArguments(p)
	if len(arguments) == 0 {
		return pythonEnvironment{}
	}
	python := venv + "/bin/python"
	create, install := p.Step(need.Deps, why, "python3", "-m", "venv", venv), []string{python, "-m", "pip", "install"}
	create.Installation = virtualEnvironment(python, venv+"/bin/pip")
	if manager == "uv" {
		create.Installation = virtualEnvironment(python)
		create, install = create.Running("uv", "venv", "--allow-existing", venv), []string{"uv", "pip", "install", "--python", venv}
	}
	create.Configures, create.Outputs, create.Proofs = true, []string{venv}, []string{venv + "/pyvenv.cfg"}
	fill := p.Step(need.Deps, why, slices.Concat(install, arguments)...)
	fill.Inputs, fill.Outputs = inputs, []string{venv}
	fill.Fills = []string{venvPackages, ".venv/Lib/site-packages/*"}
	p.Add(inProject(create), inProject(fill))
	return pythonEnvironment{python: []string{python}, hasPytest: hasPytest}
}

// pipArguments names what to install: the requirements, the package itself, and what the tests need.
func pipArguments(p *steps.Part) (arguments, inputs []string, hasPytest bool) {
	require := func(name string) {
		arguments, inputs = append(arguments, "-r", name), append(inputs, name)
		hasPytest = hasPytest || p.LockFile(name).Contains("pytest")
	}
	runtime := p.First(runtimeRequirements...)
	if runtime != "" {
		require(runtime)
	}
	pyproject := p.TOML("pyproject.toml")
	hasBackend := pyproject.Get("build-system") != nil && pyproject.Get("tool", "poetry", "package-mode").Scalar() != "false"
	onlyListsThere := runtime == "" && pyproject.Get("project") != nil
	isPackage := hasBackend || onlyListsThere || p.Text("setup.py").Contains("setup(")
	isApplication := runtime != "" && findNear(p, "manage.py") != ""
	if isPackage && !isApplication {
		self := "."
		for _, extra := range []string{"test", "tests", "testing", "dev"} {
			if !hasPytest && namesPytest(pyproject.Get("project", "optional-dependencies", extra)) {
				self, hasPytest = ".["+extra+"]", true
			}
		}
		// An editable Meson build breaks once pip has removed the tools that it was made with.
		if pyproject.Get("build-system", "build-backend").Scalar() != "mesonpy" {
			arguments = append(arguments, "-e")
		}
		arguments, inputs = append(arguments, self), append(inputs, "pyproject.toml", "setup.py", "setup.cfg")
	}
	for _, name := range devRequirements {
		isWanted := !hasPytest && p.Has(name) && p.LockFile(name).Contains("pytest")
		isAllThereIs := len(arguments) == 0 && p.Has(name)
		if isWanted || isAllThereIs {
			require(name)
		}
	}
	return arguments, inputs, hasPytest
}
