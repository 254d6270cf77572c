package cure

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/python"
	"prereq/internal/resolve"
	"prereq/internal/version"
)

// uv wraps its messages, so these are matched in text whose white space is single spaces.
var (
	ownBuild      = document.Regex("Failed to build `(?:\\S+ @ )?file://|Failed to build `\\.|_build_editable` failed")
	foreignBuild  = document.Regex("(?:Failed to (?:download and )?build `|one of the following issues with )([\\w.-]+)(?:==| \\()")
	pinned        = document.Regex(`\b([A-Za-z][\w.-]*)(?:\[[\w,-]*\])?(?:\{[^}]*\})?(?:==|<=?|>=?[\w.]+,<)[\d]`)
	gonePin       = document.Regex(`there is no version of ([\w.-]+)|only ([\w.-]+)[<>=][^ ]* (?:is|are) available|([\w.-]+)==\S+ was yanked`)
	unversioned   = document.Regex(`you require ([\w.-]+)(?:\[[\w,-]*\])?[ ,]`)
	requiresNewer = document.Regex(`(?:depends on|requires) Python ?>=(3\.\d+)`)
	wheelsFor     = document.Regex("following Python (?:ABI|implementation) tags?: ((?:`\\w+`,? ?)+)")
)

func flattened(log string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("│", "", "├─▶", "", "╰─▶", "").Replace(log)), " ")
}

func installsPython(failure Failure) bool {
	return slices.Contains([]need.Role{need.Prepare, need.Install, need.Add}, failure.Step.Role) && failure.Step.Ecosystem == need.Python
}

func editing(kind Kind, key, why string, edits ...need.Edit) Cure {
	return Cure{Kind: kind, Key: key, Why: why, Edits: edits, Local: true}
}

// holdingBack is a cure that installs older releases. uv would keep those after it has been dropped, since they fit.
func holdingBack(failure Failure, key, why string, edits ...need.Edit) Cure {
	c := editing(Dependency, key, why, edits...)
	if loadsPython(failure) && edits[0].Role == need.Install {
		c.Undo = []need.Edit{failure.edit(need.Install, "--upgrade", "--reinstall")} // an old package may have overwritten a new one's files
	}
	return c
}

// withOption is the edit that gives a step an option which names a file, with a line for that file.
func withOption(failure Failure, option, file, line string) need.Edit {
	edit := failure.edit(failure.Step.Role, option, python.Folder+file)
	edit.Files = []need.File{{Name: python.Folder + file, Text: line + "\n"}}
	return edit
}

func without(failure Failure, role need.Role, words ...string) need.Edit {
	edit := failure.edit(role)
	edit.Remove = [][]string{words}
	return edit
}

// pythonInstall cures an install that uv could not resolve or build.
func pythonInstall(l *Loop, failure Failure) (cures []Cure) {
	if failure.Step.Role == need.Create && strings.Contains(failure.Log, "Failed to install seed packages") {
		return []Cure{editing(Command, "without pip", "the index has no pip to put in the environment", without(failure, need.Create, "--seed"))}
	} else if !installsPython(failure) || failure.Step.Argv[0] != "uv" {
		return nil
	}
	log, step := flattened(failure.Log), failure.Step
	if strings.Contains(log, "pytorch.org") && slices.Contains(step.Argv, "--torch-backend") {
		return []Cure{ofInstaller(editing(Command, "torch from the index", "PyTorch's own index cannot be reached, and the usual build is about 3 GB",
			without(failure, step.Role, "--torch-backend", "auto")))}
	}
	cures = l.otherPython(failure, log)
	if step.Argv[1] != "pip" {
		if (strings.Contains(log, "is not defined in") || strings.Contains(log, "needs to be updated")) && slices.Contains(step.Argv, "--frozen") {
			cures = append(cures, editing(Command, "unlocked", "uv.lock is behind pyproject.toml, so this rewrites it", without(failure, step.Role, "--frozen")))
		} else if ownBuild().MatchString(log) && !l.hasNativePart(failure) {
			cures = append(cures, editing(Command, "--no-install-project", "the project cannot be built as a package", failure.edit(step.Role, "--no-install-project")))
		}
		return cures
	}
	if strings.Contains(log, "No module named 'pkg_resources'") || strings.Contains(log, "Invalid dash-separated key") {
		cures = append(cures, ofInstaller(editing(Dependency, "setuptools<70 for builds", "a build uses what setuptools has dropped",
			withOption(failure, "-b", "build.txt", "setuptools<70"))))
	}
	cures = append(cures, l.withoutIsolation(failure)...)
	if strings.Contains(log, "No solution found") {
		cures = append(cures, conflicts(failure, log)...)
	}
	return cures
}

func ofInstaller(c Cure) Cure {
	c.OfInstaller = true
	return c
}

// otherPython follows what uv says of the Pythons that a dependency has builds for.
func (l *Loop) otherPython(failure Failure, log string) (cures []Cure) {
	if match := requiresNewer().FindStringSubmatch(log); match != nil {
		cures = l.onPython(failure, ">="+match[1], "a dependency needs a newer Python")
	}
	if match := wheelsFor().FindStringSubmatch(log); match != nil {
		if minor, found := nearestMinor(match[1], failure.Versions["python"]); found {
			return append(cures, l.onPython(failure, "3."+strconv.Itoa(minor)+".x", "a dependency has no build for this Python")...)
		}
	}
	// A compiler would get these built too, but in many minutes.
	if match := foreignBuild().FindStringSubmatch(log); match != nil && slices.Contains(shipsWheels, python.Normalize(match[1])) {
		cures = append(cures, slices.DeleteFunc(pythonOfItsDay(l, failure), func(c Cure) bool { return c.Kind != Version })...)
	}
	return cures
}

// nearestMinor returns, of the Pythons that a list of wheel tags names, the one nearest to that in use.
func nearestMinor(tags, used string) (nearest int, found bool) {
	v, _ := version.Parse(used)
	distance := func(minor int) int { return max(minor-v.Number(1), v.Number(1)-minor) }
	for tag := range strings.FieldsFuncSeq(tags, func(r rune) bool { return strings.ContainsRune("`, ", r) }) {
		digits, isCPython := strings.CutPrefix(strings.TrimRight(tag, "m"), "cp3")
		if minor, err := strconv.Atoi(digits); isCPython && err == nil && distance(minor) > 0 && (!found || distance(minor) < distance(nearest)) {
			nearest, found = minor, true
		}
	}
	return nearest, found
}

// shipsWheels holds large distributions that are built from source only on a Python that is newer than the release.
var shipsWheels = strings.Fields(`aiohttp cryptography duckdb gevent greenlet grpcio h5py llvmlite lxml matplotlib numba numpy orjson pandas pillow
	pyarrow pydantic-core pyyaml pyzmq scikit-image scikit-learn scipy spacy statsmodels tiktoken tokenizers`)

func (l *Loop) onPython(failure Failure, versions, why string) []Cure {
	c := Cure{Key: "python " + versions, Why: why, Vouched: true}
	if c, possible := l.withVersions(c, failure, map[string]string{"python": versions}); possible {
		return []Cure{c}
	}
	return nil
}

// withoutIsolation is for a setup.py that imports one of its requirements.
func (l *Loop) withoutIsolation(failure Failure) (cures []Cure) {
	for _, match := range missingModule().FindAllStringSubmatch(failure.Log, 3) {
		if requirement, known := python.Distribution(match[1], l.written()); known && match[1] != "pkg_resources" && match[1] != "distutils" {
			cures = append(cures, editing(Dependency, requirement+" for builds", "a build imports "+match[1]+" without declaring it",
				failure.edit(need.Prepare, requirement, "setuptools<81", "wheel"), failure.edit(failure.Step.Role, "--no-build-isolation")))
		}
	}
	return cures
}

func unlocking(failure Failure) []need.Edit {
	return []need.Edit{without(failure, need.Install, "-c", python.Locked), without(failure, need.Add, "-c", python.Locked)}
}

// conflicts gives way a step at a time: requirements in turn, then one pin, and last the lock file.
func conflicts(failure Failure, log string) (cures []Cure) {
	step := failure.Step
	var files []string
	for i, word := range step.Argv[:len(step.Argv)-1] {
		if word == "-r" && step.Argv[i+1] != "pyproject.toml" {
			files = append(files, step.Argv[i+1])
		}
	}
	// What is asked for with no version is the project itself. To loosen that would take a stranger's package of its name.
	own := map[string]bool{}
	for _, match := range unversioned().FindAllStringSubmatch(log, document.MostMatches) {
		own[match[1]] = true
	}
	var gone []string
	for _, match := range gonePin().FindAllStringSubmatch(log, document.MostMatches) {
		if name := strings.Join(match[1:], ""); !own[name] {
			gone = append(gone, name)
		}
	}
	if last := len(files) - 1; gone == nil && step.Role == need.Install && (last > 0 || last == 0 && slices.Contains(step.Argv, "-e")) {
		cures = append(cures, editing(Command, files[last]+" first", "the requirements do not go together, so they are installed in turn",
			without(failure, step.Role, "-r", files[last]), failure.edit(need.Prepare, "-r", files[last])))
	}
	if slices.Contains(step.Argv, "-c") {
		return append(cures, editing(Dependency, "unlocked", "the lock file is behind the project, or names a release that is gone, so the newest versions that fit are taken",
			unlocking(failure)...))
	}
	names := gone
	// The last pins that uv names are the project's own.
	_, required, _ := strings.Cut(log, "you require")
	for _, match := range slices.Concat(pinned().FindAllStringSubmatch(required, 3), pinned().FindAllStringSubmatch(log, document.MostMatches)) {
		if !own[match[1]] && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	for _, name := range names[:min(len(names), 4)] {
		if !strings.EqualFold(name, "python") {
			edits := []need.Edit{withOption(failure, "--override", "loosened.txt", name)}
			if slices.ContainsFunc(step.Files, func(file need.File) bool { return file.Name == python.Locked }) {
				edits = append(edits, unlocking(failure)...) // or the lock file pins it again
			}
			cures = append(cures, editing(Dependency, "any "+name, "the pin of "+name+" contradicts another or has left the index, so it is loosened", edits...))
		}
	}
	return cures
}

var (
	movedOn   = document.Regex(`ImportError|AttributeError|TypeError|ModuleNotFoundError|Pydantic\w+Error|ValueError: numpy|Deprecat\w+Warning|RemovedIn\w+|PytestWarning`)
	tooOld    = document.Regex(`SyntaxError|No module named '(?:tomllib|zoneinfo|graphlib)'|cannot import name '\w+' from '(?:typing|enum|datetime|itertools)'|unsupported operand type\(s\) for \|: |'type' object is not subscriptable`)
	isRemoved = document.Regex(`No module named '(?:cgi|imghdr|crypt|telnetlib|pipes|audioop|lib2to3|sndhdr|nntplib|xdrlib|uu|chunk)'|cannot import name '\w+' from 'inspect'|module 'inspect' has no attribute`)
)

// pythonOfItsDay rests on one principle: the project worked with the Python and the dependencies of its commit's day.
func pythonOfItsDay(l *Loop, failure Failure) (cures []Cure) {
	if !installsPython(failure) && !loadsPython(failure) || !deadEnd(failure.Log).IsZero() && installsPython(failure) {
		return nil
	}
	tool, _ := catalog.FindTool("python")
	used, known := tool.ParseVersion(failure.Versions["python"])
	log, install := flattened(failure.Log), failure.step(need.Install)
	// stepDown is a guess, and each try may compile for minutes, so it comes after the dependencies of the day.
	var stepDown []Cure
	isOutrun := foreignBuild().MatchString(log) || isRemoved().MatchString(log) || strings.Contains(log, "has no wheels")
	if i := l.Project.Index("python"); known && i >= 0 {
		line, _ := resolve.Version(tool, l.Project.Needs[i], l.Day)
		ofDay, _ := tool.ParseVersion(line)
		older := version.Compare(ofDay, tool.LineOf(used))
		switch {
		case isOutrun && older < 0 && ofDay.Depth() > 1:
			cures = l.onPython(failure, "<="+tool.LineOf(ofDay).String(), "a dependency is older than this Python. An old Python may lack security fixes")
		case isOutrun && used.Number(1) > 8:
			stepDown = l.onPython(failure, "<"+tool.LineOf(used).String(), "a dependency is older than this Python. An old Python may lack security fixes")
		case tooOld().MatchString(log) && loadsPython(failure) && used.Number(1) < 13:
			cures = l.onPython(failure, ">"+tool.LineOf(used).String(), "the code is for a newer Python")
		}
	}
	if isUVPip(install.Argv) && !l.isRecent() && !slices.Contains(install.Argv, "-c") && (movedOn().MatchString(log) || installsPython(failure)) {
		date := l.dayAfter()
		cures = append(cures, holdingBack(failure, "as of "+date, movedOnSince,
			failure.edit(need.Install, "--exclude-newer", date, "--reinstall"), failure.edit(need.Add, "--exclude-newer", date, "--reinstall")))
	}
	cures = append(cures, stepDown...)
	if i := slices.Index(install.Argv, "-e"); i >= 0 && failure.Step.Role == need.Install && ownBuild().MatchString(log) && !l.hasNativePart(failure) {
		cures = append(cures, l.withoutProject(failure, install.Argv[i+1]))
	}
	return cures
}

var compilesExtension = document.Regex(`ext_modules|build_ext|cffi_modules|maturin|scikit.build|mesonpy|setuptools.rust`)

// hasNativePart is true of a project that would not work from its folder, although it might import.
func (l *Loop) hasNativePart(failure Failure) bool {
	return compilesExtension().MatchString(l.text(path.Join(failure.Step.Dir, "setup.py")) + l.text(path.Join(failure.Step.Dir, "pyproject.toml")))
}

// withoutProject installs only what the project lists, and imports it from its folder.
func (l *Loop) withoutProject(failure Failure, self string) Cure {
	edit := without(failure, need.Install, "-e", self)
	if text := l.text(path.Join(failure.Step.Dir, "pyproject.toml")); strings.Contains(text, "\ndependencies") && strings.Contains(text, "[project]") {
		edit.Add = []string{"-r", "pyproject.toml"}
		for extra := range strings.FieldsFuncSeq(self, func(r rune) bool { return strings.ContainsRune(".[],", r) }) {
			edit.Add = append(edit.Add, "--extra", extra)
		}
	}
	return editing(Command, "without the project", "the project cannot be built as a package, so only its dependencies are installed", edit)
}
