package tooling

import (
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/scan/project"
)

// readPackaging reads the lists of packages that a project keeps for packagers and hosts.
func readPackaging(root *project.Folder) {
	for _, place := range []string{".", "packaging", "packaging/rpm", "rpm", "pkg", "contrib"} {
		holder := root.Sub(place)
		if holder.Has("debian/control") {
			readDebianControl(root, holder.Text("debian/control"))
		}
		for _, name := range holder.WithExtension(".spec", ".spec.in") {
			readRPMSpec(root, holder.SourceFile(name))
		}
	}
	for at, line := range root.Text("Aptfile").Without(document.HashComments).Lines() {
		if names := strings.Fields(line); len(names) == 1 {
			recordStated(root, catalog.Apt, names[0], at, "listed in the Aptfile")
		}
	}
	readBindep(root, root.Text("bindep.txt").Without(document.HashComments))
}

// isPackagingTool reports whether a package only serves to make packages.
func isPackagingTool(name string) bool {
	return slices.ContainsFunc([]string{"debhelper", "dh-", "cdbs", "dpkg-dev", "quilt", "autotools-dev", "rpm"}, func(start string) bool {
		return strings.HasPrefix(name, start)
	}) || strings.HasSuffix(name, "-rpm-macros")
}

func readDebianControl(root *project.Folder, control document.Text) {
	inField := false
	for at, line := range control.Lines() {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
			inField = strings.HasPrefix(line, "Build-Depends")
			_, line, _ = strings.Cut(line, ":")
		}
		for entry := range strings.SplitSeq(line, ",") {
			// The name comes before a version, architectures, profiles and alternatives.
			words := strings.FieldsFunc(entry, func(c rune) bool { return strings.ContainsRune(" \t([<|:", c) })
			if inField && len(words) > 0 && !isPackagingTool(words[0]) {
				recordStated(root, catalog.Apt, words[0], at, "a build dependency of its Debian package")
			}
		}
	}
}

var (
	buildRequires   = document.Regex(`^(?i:BuildRequires):(.*)`)
	capabilityKinds = map[string]need.Kind{"pkgconfig": need.Module, "cmake": need.CMakePackage, "perl": need.PerlModule}
)

func readRPMSpec(root *project.Folder, spec document.Text) {
	const why, mostLines = "a build dependency of its RPM package", 200
	for _, line := range spec.Matches(buildRequires, mostLines) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(line.Value(), ",", " ")) {
			namespace, name, isCapability := strings.Cut(strings.TrimSuffix(word, ")"), "(")
			kind, isKnown := capabilityKinds[namespace]
			isVersion := word[0] >= '0' && word[0] <= '9'
			switch {
			case isKnown && isCapability:
				recordCapability(root, need.Lookup{Kind: kind, Name: name}, line.At, why)
			case !isCapability && !isVersion && !isPackagingTool(word) && !proseWords.Has(word):
				recordStated(root, catalog.Dnf, word, line.At, why)
			}
		}
	}
}

func recordCapability(root *project.Folder, lookup need.Lookup, at need.Place, why string) {
	id := project.PerScan[catalogAnswers](root).packages.get(root, lookup.String(), func() packageContent {
		if id, known := resolve.ID(lookup); known {
			return packageContent{id: id}
		}
		return packageContent{}
	}).id
	if id == "" {
		root.MentionPackage(lookup, "", at, why)
		return
	}
	seenInUse(root, id, at, why)
}

// bindepPlatforms gives the manager behind each of bindep's selectors.
var bindepPlatforms = map[string]catalog.Manager{
	"dpkg": catalog.Apt, "debian": catalog.Apt, "ubuntu": catalog.Apt, "rpm": catalog.Dnf, "redhat": catalog.Dnf, "fedora": catalog.Dnf,
	"suse": catalog.Zypper, "apk": catalog.Apk, "alpine": catalog.Apk, "pacman": catalog.Pacman, "brew": catalog.Brew,
}

// readBindep reads lines such as "libffi-dev [platform:dpkg test]". One that names no platform holds for apt and dnf alike.
func readBindep(root *project.Folder, list document.Text) {
	for at, line := range list.Lines() {
		words := strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(line))
		var managers []catalog.Manager
		for _, word := range words {
			if platform, selects := strings.CutPrefix(word, "platform:"); selects && bindepPlatforms[platform] != "" {
				managers = append(managers, bindepPlatforms[platform])
			}
		}
		if len(words) > 0 && !strings.Contains(line, "platform:") {
			managers = []catalog.Manager{catalog.Apt, catalog.Dnf}
		}
		for _, manager := range managers {
			recordStated(root, manager, words[0], at, "listed in bindep.txt")
		}
	}
}
