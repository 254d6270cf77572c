package project

import (
	"slices"
	"strings"
)

// What a folder's name says about it, in lower case and without the underscores around it.
var (
	// foreignFolders hold other people's code, generated files, or manifests that are only data.
	foreignFolders = Words(`node_modules bower_components jspm_packages vendor vendored vendors third_party third-party
		thirdparty 3rdparty 3rd_party 3rd-party external externals extern deps subprojects submodules pods carthage
		site-packages venv pycache dist zig-cache zig-out
		fixture fixtures testdata test-data test_data testfixtures snapshots mocks golden corpus testcases test-cases
		example examples sample samples demo demos playground playgrounds showcase tutorial tutorials cookbook
		template templates boilerplate boilerplates starters skeleton scaffold scaffolds stubs archive archived deprecated`)
	// foreignEndings catch names such as test-fixtures and react_examples.
	foreignEndings = []string{"fixtures", "examples", "samples", "templates", "testdata"}
	// settingsFolders are the only hidden folders that are read.
	settingsFolders = Words(`.github .gitea .forgejo .circleci .devcontainer .config .mise .mvn .cargo .vscode .docker`)
	testFolders     = Words(`test tests testing spec specs testsuite e2e integration-test integration_test
		smoke-test smoketest acceptance regress cypress playwright`)
	// suiteFolders are the folders of a test folder that hold a suite. The others hold its data.
	suiteFolders = Words(`e2e integration acceptance functional browser ui system smoke load`)
	// sideFolders hold projects that the ordinary build does without.
	sideFolders = Words(`doc docs doc-src doc-site documentation website site docsite book guide guides manual wiki blog storybook
		script scripts tool tools tooling devtools dev hack ci misc contrib extra extras experimental experiments sandbox
		bench benches benchmark benchmarks perf fuzz fuzzing fuzzer packaging release dist-tools
		build binding bindings wrappers editor editors extensions integrations deploy deployment deployments`)
	// partFolders hold a part of the project above them, which cannot do without it.
	partFolders = Words(`ui web webui web-ui webapp web-app web_src frontend front-end front client dashboard console gui
		clientapp assets app apps server backend back-end api worker workers functions service services src src-tauri native packages crates`)
	// gatheringFolders hold several such parts.
	gatheringFolders = Words(`apps services native`)
)

func (d *Folder) plainName() string { return strings.Trim(strings.ToLower(d.Name), "_") }

// foreignByName reports whether the folder is left out of the scan for its name.
func (d *Folder) foreignByName() bool {
	name := d.plainName()
	if strings.HasPrefix(name, ".") {
		return !settingsFolders.Has(name)
	}
	const deepestSuite = 2
	deepTestFolder := d.Depth > deepestSuite && testFolders.Has(name)
	amongTests := deepTestFolder || isTestFolder(d.Parent.plainName())
	if amongTests && !suiteFolders.Has(name) {
		return true
	}
	for _, ending := range foreignEndings {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return foreignFolders.Has(name) || strings.HasPrefix(name, "template-") || strings.Contains(name, "{{")
}

func isTestFolder(name string) bool {
	return testFolders.Has(name) || strings.HasSuffix(name, "-tests") || strings.HasSuffix(name, "_tests")
}

func (d *Folder) hasSideName() bool {
	name := d.plainName()
	return strings.HasPrefix(name, ".") || sideFolders.Has(name) || isTestFolder(name) ||
		strings.HasSuffix(name, "-docs") || strings.HasPrefix(name, "docs-") || strings.HasSuffix(name, "-website")
}

// namedAsPart reports whether a folder has the name of a part of the project above, as web and apps/shop do.
func (d *Folder) namedAsPart(whole *Folder) bool {
	name := d.plainName()
	beginning, ending := name[:strings.IndexAny(name+"-", "-_.")], name[strings.LastIndexAny(name, "-_.")+1:]
	if slices.Contains([]string{"sample", "example", "demo"}, beginning) {
		return false
	}
	switch d.Depth - whole.Depth {
	case 1:
		return partFolders.Has(name) || namesOnlyAPart(ending)
	case 2:
		return namesOnlyAPart(name) || gatheringFolders.Has(d.Parent.Name)
	}
	return false
}

// namesOnlyAPart leaves out the words that also name a library for the project's users, as in python-client.
func namesOnlyAPart(word string) bool {
	return partFolders.Has(word) && word != "client" && word != "api"
}

// InSideFolder reports whether the folder is, or lies in, a side folder such as docs or tests.
func (d *Folder) InSideFolder() bool {
	for ; d.Parent != nil; d = d.Parent {
		if d.sideByName {
			return true
		}
	}
	return false
}

// HoldsCode reports whether there are source files in the folder, or one level below it or its src, outside the side folders.
func (d *Folder) HoldsCode(extensions ...string) bool {
	return slices.ContainsFunc(slices.Concat([]*Folder{d}, d.children, d.Sub("src").Folders()), func(holder *Folder) bool {
		sideFolder := holder != d && holder.sideByName
		return !sideFolder && len(holder.WithExtension(extensions...)) > 0
	})
}

var (
	companionWords = Words(`mobile desktop electron android ios sdk sdks`)
	serverWords    = Words(`server backend web webapp api`)
)

// accompaniesServer reports whether the folder holds a mobile app, a desktop wrapper or an SDK, beside the web app that it is a client of.
func (d *Folder) accompaniesServer() bool { return d.isNamed(companionWords) && d.LiesBesideServer() }

// LiesBesideServer reports whether a project next to the folder is named as a web app or its server.
func (d *Folder) LiesBesideServer() bool {
	// A cross-platform app has one folder for each system that it runs on, web among them.
	if d.Parent == nil || d.Parent.IsService() {
		return false
	}
	return slices.ContainsFunc(d.Parent.children, func(other *Folder) bool {
		// The readers may not have come to it yet.
		isProject := other.IsService() || other.Has("package.json")
		return other != d && isProject && other.isNamed(serverWords) && !other.isNamed(companionWords)
	})
}

func (d *Folder) isNamed(words Set) bool {
	return slices.ContainsFunc(strings.FieldsFunc(d.plainName(), func(r rune) bool { return r == '-' || r == '_' }), words.Has)
}
