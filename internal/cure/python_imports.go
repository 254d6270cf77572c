package cure

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/env"
	"prereq/internal/need"
	"prereq/internal/python"
	"prereq/internal/textfile"
)

var (
	missingModule = document.Regex(`(?:No module named|could not import|Error importing plugin) ['"]?([\w.]*\w)`)
	// missingPart is how a namespace such as google says that a distribution is not there.
	missingPart = document.Regex(`cannot import name '(\w+)' from '([\w.]+)' \(unknown location\)`)
	importLine  = document.Regex(`^\s*(?:from ([\w.]+) import (\w+)|import ([\w.]+))`)
	// askedFor matches a library's own advice.
	askedFor = document.Regex(`pip install (?:-U |--upgrade )?["'` + "`" + `]?([\w.-]+)(\[[\w,-]+\])?|Missing optional dependency '([\w-]+)'|No package metadata was found for ([\w.-]+)`)
)

// loadsPython reports whether a step runs the project's code in its environment.
func loadsPython(failure Failure) bool {
	return (failure.Step.Wanted || slices.Contains([]need.Role{need.Imports, need.Collect, need.Tests}, failure.Step.Role)) && failure.step(need.Add).Argv != nil
}

func (f Failure) step(role need.Role) need.Step {
	if i := slices.IndexFunc(f.Steps, func(step need.Step) bool { return step.Role == role }); i >= 0 {
		return f.Steps[i]
	}
	return need.Step{}
}

func (f Failure) edit(role need.Role, add ...string) need.Edit {
	return need.Edit{Dir: f.Step.Dir, Ecosystem: cmp.Or(f.Step.Ecosystem, f.step(role).Ecosystem), Role: role, Add: add}
}

func (l *Loop) text(name string) string {
	const largest = 2 << 20
	content, _ := textfile.Read(l.Files, name, largest)
	return string(content)
}

// written returns, by name, all that the project lists as a requirement anywhere. The files nearest to the root go first.
func (l *Loop) written() map[string]python.Requirement {
	const mostFiles = 200
	files := slices.DeleteFunc(slices.Clone(l.Paths()), func(name string) bool { return !python.MayListRequirements(name) })
	slices.SortStableFunc(files, byDepth)
	all := map[string]python.Requirement{}
	for _, name := range files[:min(len(files), mostFiles)] {
		for _, r := range python.Written(name, l.text(name)) {
			if _, known := all[r.Name]; !known {
				r.Text, _, _ = strings.Cut(r.Text, ";")
				all[r.Name] = r
			}
		}
	}
	return all
}

func byDepth(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }

// missingModules returns each in the longest form that the log gives: google.cloud.storage where google is missing.
func missingModules(log string) (modules []string) {
	var imported []string
	for _, match := range importLine().FindAllStringSubmatch(log, document.MostMatches) {
		imported = append(imported, strings.Trim(match[1]+"."+match[2]+match[3], "."))
	}
	for _, match := range missingModule().FindAllStringSubmatch(log, document.MostMatches) {
		longer := slices.DeleteFunc(slices.Clone(imported), func(name string) bool { return !strings.HasPrefix(name, match[1]+".") })
		if len(longer) == 0 {
			longer = match[1:2]
		}
		modules = append(modules, longer...)
	}
	for _, match := range missingPart().FindAllStringSubmatch(log, document.MostMatches) {
		modules = append(modules, match[2]+"."+match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(modules)))
}

// pythonImports cures the modules that were not found: the project's own by a path or a sample's copy, and others by their distribution.
func pythonImports(l *Loop, failure Failure) (cures []Cure) {
	if !loadsPython(failure) {
		return nil
	}
	written := l.written()
	var requirements []string
	for _, module := range missingModules(failure.Log) {
		folder, isOwn := l.folderOf(module, failure.Step.Dir)
		requirement, isKnown := python.Distribution(module, written)
		if sample, copied := l.sampleOf(module); copied != "" {
			cures = append(cures, copyCure(sample, copied))
		} else if isOwn && (!isKnown || l.isImportRoot(folder, failure.Step.Dir)) {
			cures = append(cures, l.onPythonPath(folder, "the project's own module "+strings.SplitN(module, ".", 2)[0]+" is there"))
		} else if isKnown {
			requirements = append(requirements, requirement)
		}
	}
	for _, match := range askedFor().FindAllStringSubmatch(failure.Log, document.MostMatches) {
		name := match[1] + match[3] + match[4]
		if requirement, isKnown := python.Distribution(strings.ReplaceAll(name, "-", "_"), written); isKnown && len(requirements) == 0 {
			if r, _ := python.Parse(requirement); match[2] != "" {
				requirement = r.Name + match[2]
			}
			requirements = append(requirements, requirement)
		}
	}
	return append(adding(failure, "the project imports it, and it is not installed", append(requirements, pytestPlugins(failure.Log)...)), cures...)
}

// isImportRoot reports whether a folder holds the code of the project in dir, or of another package of the repository.
// The index's package of that name is another release, or a stranger's.
func (l *Loop) isImportRoot(folder, dir string) bool {
	if path.Base(folder) == "src" {
		folder = path.Dir(folder)
	}
	return folder == dir || l.text(path.Join(folder, "setup.py"))+l.text(path.Join(folder, "pyproject.toml")) != ""
}

// adding returns the cure that installs some requirements, and then one for each alone, in case they do not go together.
// They are resolved with the project's own where that can be, so that its pins hold.
func adding(failure Failure, why string, requirements []string) (cures []Cure) {
	install := failure.step(need.Install).Argv
	isAdded := func(r string) bool {
		return slices.Contains(failure.step(need.Add).Argv, r) || slices.Contains(install, r)
	}
	requirements = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(requirements))), isAdded)
	add := func(role need.Role, requirements ...string) {
		c := editing(Dependency, strings.Join(requirements, " "), why, failure.edit(role, requirements...))
		if strings.Contains(" "+c.Key, " torch") || strings.Contains(c.Key, "tensorflow") {
			c.Why += " (up to 3 GB to download)"
		}
		if role == need.Add && isUVPip(install) {
			c.Key += " afterwards"
		}
		cures = append(cures, c)
	}
	if len(requirements) > 0 && isUVPip(install) {
		add(need.Install, requirements...)
	}
	if len(requirements) > 1 {
		add(need.Add, requirements...)
	}
	for _, requirement := range requirements {
		add(need.Add, requirement)
		// The version that some other file asks for may not go with the rest.
		if r, _ := python.Parse(requirement); strings.ContainsAny(requirement, "=<") && r.Name != "setuptools" && !isAdded(r.Name) {
			add(need.Add, r.Name)
		}
	}
	return cures
}

func isUVPip(argv []string) bool { return need.IndexOfWords(argv, "uv", "pip") == 0 }

// pythonReleases holds a distribution back to before a change that the log shows to have broken its users.
func pythonReleases(_ *Loop, failure Failure) (cures []Cure) {
	role := need.Add
	if isUVPip(failure.step(need.Install).Argv) {
		role = need.Install
	}
	for _, r := range rules() {
		if r.Requires != "" && loadsPython(failure) && r.pattern.MatchString(failure.Log) {
			cures = append(cures, holdingBack(failure, r.Key, r.Why+". An old release may lack security fixes", failure.edit(role, r.Requires)))
		}
	}
	return cures
}

// folderOf returns the folder, nearest to dir, from which one of the project's own modules can be imported.
func (l *Loop) folderOf(module, dir string) (folder string, found bool) {
	top, _, _ := strings.Cut(module, ".")
	var folders, endings []string
	// The last part of the name may be something that the module defines.
	for _, stem := range []string{top, strings.ReplaceAll(module, ".", "/"), path.Dir(strings.ReplaceAll(module, ".", "/"))} {
		endings = append(endings, stem+".py", stem+"/__init__.py")
	}
	for _, name := range l.Paths() {
		for _, ending := range endings {
			if before, matches := strings.CutSuffix("/"+name, "/"+ending); matches {
				folders = append(folders, path.Clean("./"+before))
			}
		}
	}
	slices.SortStableFunc(folders, byDepth)
	if slices.Contains(folders, dir) {
		return dir, true
	} else if len(folders) == 0 {
		return "", false
	}
	return folders[0], true
}

func (l *Loop) onPythonPath(folder, why string) Cure {
	return Cure{
		Kind: Variable, Key: "PYTHONPATH=" + folder, Why: why,
		Env: env.Layer{Prepend: map[string][]string{"PYTHONPATH": {filepath.Join(l.Project.Root, folder)}}},
	}
}

// sampleOf returns the sample of a module that each user is to make, such as config.example.py, and the file that it becomes.
func (l *Loop) sampleOf(module string) (sample, copied string) {
	for _, name := range []string{module, strings.TrimSuffix(module, path.Ext(module))} {
		stem := strings.ReplaceAll(name, ".", "/")
		for _, file := range slices.SortedStableFunc(slices.Values(l.Paths()), byDepth) {
			for _, mark := range []string{"example", "sample", "template", "dist", "default"} {
				for _, ending := range []string{".py." + mark, "." + mark + ".py", "_" + mark + ".py", "-" + mark + ".py"} {
					if before, matches := strings.CutSuffix("/"+file, "/"+stem+ending); matches {
						return file, path.Clean("./" + before + "/" + stem + ".py")
					}
				}
			}
		}
	}
	return "", ""
}

func copyCure(sample, copied string) Cure {
	return Cure{Kind: Step, Key: "cp " + sample + " " + copied, Why: "the project imports a module that each user makes from a sample", Copy: []string{sample, copied}, Local: true}
}

// plugins maps what pytest says it does not know to the plugin that adds it.
var plugins = map[string]document.Pattern{
	"pytest":               document.Regex(`/pytest: (?:command not found|no such file)`),
	"pytest-cov":           document.Regex(`unrecognized arguments:.* --(?:no-)?cov`),
	"pytest-xdist":         document.Regex(`unrecognized arguments:.* (?:-n|--numprocesses|--dist)`),
	"pytest-timeout":       document.Regex(`unrecognized arguments:.* --timeout|Unknown config option: timeout|'timeout' not found in .markers`),
	"pytest-asyncio":       document.Regex(`unrecognized arguments:.* --asyncio|Unknown config option: asyncio|'asyncio' not found in .markers|async def functions are not natively`),
	"pytest-mock":          document.Regex(`fixture 'mocker' not found`),
	"pytest-django":        document.Regex(`unrecognized arguments:.* --(?:ds|reuse-db|nomigrations)|Unknown config option: DJANGO|AppRegistryNotReady|fixture '(?:db|rf|admin_client)' not found`),
	"pytest-benchmark":     document.Regex(`unrecognized arguments:.* --benchmark|fixture 'benchmark' not found`),
	"pytest-rerunfailures": document.Regex(`unrecognized arguments:.* --reruns`),
	"pytest-html":          document.Regex(`unrecognized arguments:.* --html`),
	"pytest-socket":        document.Regex(`unrecognized arguments:.* --(?:disable-socket|allow-hosts)`),
	"pytest-env":           document.Regex(`Unknown config option: env\b`),
	"pytest-doctestplus":   document.Regex(`unrecognized arguments:.* --doctest-(?:plus|rst)`),
	"pytest-random-order":  document.Regex(`unrecognized arguments:.* --random-order`),
	"pytest-httpx":         document.Regex(`fixture 'httpx_mock' not found`),
	"requests-mock":        document.Regex(`fixture 'requests_mock' not found`),
}

func pytestPlugins(log string) (names []string) {
	for name, sign := range plugins {
		if sign().MatchString(log) {
			names = append(names, name)
		}
	}
	return names
}
