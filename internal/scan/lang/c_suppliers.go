package lang

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/cbuild"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// supplier is vcpkg or Conan, with the libraries that its manifest lists.
type supplier struct {
	tool, manifest string
	libraries      []string
}

var (
	conanReference     = document.Regex(`(?:^|["'])([a-z0-9][\w.+-]*)/(?:\d|\[|cci|system|\{)`)
	developmentPackage = document.Regex(`\b([a-z0-9][\w.+-]*)-dev(?:el)?\b`)
)

func suppliersOf(d *project.Folder) (suppliers []supplier) {
	if d.Has("vcpkg.json") {
		vcpkg := supplier{tool: "vcpkg", manifest: "vcpkg.json"}
		for _, entry := range d.JSON("vcpkg.json").Get("dependencies").Items() {
			// One that is listed for some platforms only is the system's on the others.
			platform := entry.Get("platform").Scalar()
			if platform == "" || strings.HasPrefix(platform, "!") != strings.Contains(platform, "linux") {
				vcpkg.libraries = append(vcpkg.libraries, cmp.Or(entry.Get("name").Scalar(), entry.Scalar()))
			}
		}
		suppliers = append(suppliers, vcpkg)
	}
	if manifest := d.First("conanfile.txt", "conanfile.py"); manifest != "" {
		conan, text := supplier{tool: "conan", manifest: manifest}, d.Text(manifest).Without(document.HashComments)
		for _, reference := range text.FindAll(conanReference) {
			conan.libraries = append(conan.libraries, reference.Value())
		}
		// A recipe that packages the project is for its users, unless the guides build with it.
		if !text.Contains("def package(") || d.Documents("conan install .", "conan build") {
			suppliers = append(suppliers, conan)
		}
	}
	return suppliers
}

// withSupplier trades the libraries that vcpkg or Conan brings for that tool, where it is the way to build on Linux.
func withSupplier(d *project.Folder, wants []cbuild.Want) (kept []cbuild.Want, tool string) {
	const mostLibraries = 200
	solver := buildSolver(d)
	for _, s := range suppliersOf(d) {
		if s.libraries = s.libraries[:min(len(s.libraries), mostLibraries)]; len(s.libraries) == 0 || s.isForOtherSystems(d) {
			continue
		}
		kept = slices.DeleteFunc(wants, func(want cbuild.Want) bool { return s.supplies(solver, want) })
		if isSubmodule := d.Root().Text(".gitmodules").Contains("/" + s.tool); !isSubmodule {
			kept = append(kept, cbuild.Tool(s.tool, d.At(s.manifest), "supplies the libraries"))
		}
		return kept, s.tool
	}
	return wants, ""
}

func (s supplier) supplies(solver *cbuild.Solver, want cbuild.Want) bool {
	kind := need.ParseLookup(want.ID).Kind
	// A CMake package may have any name, and may come with a library that is listed.
	return kind == need.CMakePackage || slices.ContainsFunc(s.libraries, func(name string) bool {
		isLibrary := kind != need.Program && cbuild.Resembles(name, want.ID)
		return isLibrary || solver.Library(name).ID == want.ID
	})
}

// isForOtherSystems reports whether the project gets the same libraries from the system on Linux, or names the tool only for others.
func (s supplier) isForOtherSystems(d *project.Folder) bool {
	texts := slices.Concat(steps.BuildGuides(d), []document.Text{d.Root().Text("debian/control")})
	workflows := d.Root().Sub(".github/workflows")
	for _, name := range workflows.WithExtension(".yml", ".yaml") {
		texts = append(texts, workflows.Text(name))
	}
	for _, text := range texts {
		for _, pkg := range text.Matches(developmentPackage, 200) {
			if slices.ContainsFunc(s.libraries, func(name string) bool { return cbuild.Resembles(name, pkg.Value()) }) {
				return true
			}
		}
	}
	for _, line := range steps.LinuxLines(d) {
		if strings.Contains(strings.ToLower(line), s.tool) && !steps.IsForOtherSystems(line) {
			return false
		}
	}
	return slices.ContainsFunc(steps.BuildGuides(d), func(guide document.Text) bool { return guide.Contains(s.tool) })
}
