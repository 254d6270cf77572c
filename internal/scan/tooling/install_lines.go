package tooling

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/lang"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// StatedPackages reads the system packages that a project names in its own words: in its guides and in its packaging.
func StatedPackages() project.Reader {
	return project.Reader{ReadsOtherMachines: true, Read: func(root *project.Folder) {
		readInstallLines(root)
		readPackaging(root)
	}}
}

var installLine = document.Regex(`\b(apt-get|apt|aptitude|dnf|yum|zypper|apk|brew|pacman)[ \t]+(?:-\S+[ \t]+)*(?:install|in|add|-S[yu]*)[ \t]+((?:[^\n\\]|\\[ \t]*\n)+)`)

var guideManagers = map[string]catalog.Manager{"apt-get": catalog.Apt, "aptitude": catalog.Apt, "yum": catalog.Dnf}

func readInstallLines(root *project.Folder) {
	const mostLines, why = 50, "the guide installs it"
	build, _ := lang.CBuildOf(root)
	seen := map[catalog.Manager]bool{}
	for _, guide := range steps.BuildGuides(root) {
		if !guide.Contains("install", "apk add", "pacman -S", "zypper in") {
			continue
		}
		for _, line := range guide.Matches(installLine, mostLines) {
			manager, renamed := guideManagers[line.Groups[1]]
			if !renamed {
				manager = catalog.Manager(line.Groups[1])
			}
			names := packageNames(line.Groups[2])
			// A line with one ordinary package mostly installs the project's own release.
			if len(names) < 2 && !slices.ContainsFunc(names, isDevelopmentPackage) {
				continue
			}
			for _, name := range names {
				// Later lines are mostly for optional features.
				if id := recordStated(root, manager, name, line.At, why); !seen[manager] && slices.Contains(build.Unsettled, id) {
					root.Require(id, line.At, "the build looks for it, and the guide installs it")
				}
			}
			seen[manager] = true
		}
	}
}

// packageNames returns the names at the start of what follows an install command. The line may go on as shell or as prose.
func packageNames(arguments string) (names []string) {
	if end := strings.IndexAny(arguments, "`#&;|<>()\"'"); end >= 0 {
		arguments = arguments[:end]
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(arguments, `\`, " ")) {
		name, _, _ := strings.Cut(strings.TrimSuffix(word, ".x86_64"), "=")
		switch {
		case proseWords.Has(name), strings.HasSuffix(name, ","), strings.HasSuffix(name, "."):
			return names
		case !strings.HasPrefix(name, "-") && (need.Lookup{Kind: need.Package, Name: name}).Valid():
			names = append(names, name)
		}
	}
	return names
}

var proseWords = project.Words(`a an and or the to on for if in with is then your`)

func isDevelopmentPackage(name string) bool {
	return strings.HasSuffix(name, "-dev") || strings.HasSuffix(name, "-devel")
}

// recordStated records a package as what the catalog knows it for, and returns that id. Any other is only mentioned.
func recordStated(d *project.Folder, manager catalog.Manager, name string, at need.Place, why string) string {
	id := recordPackage(d, manager, name, at, why)
	if id == "" {
		d.MentionPackage(need.Lookup{Kind: need.Package, Name: name}, manager, at, why)
	}
	return id
}
