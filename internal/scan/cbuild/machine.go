package cbuild

import (
	"slices"
	"strings"

	"prereq/internal/need"
)

// Machine is one pass through a build, on a machine that has some libraries and tools and lacks others.
type Machine struct {
	*Solver
	has      possession
	wants    []Want
	seen     map[Want]bool
	failures map[need.Place]int
	depth    int
	// sources are the files that get compiled, and brought the names of the code that is downloaded or absent.
	sources, brought    []string
	compiled, generated map[string]bool
	// estimated is set where the sources were guessed, and the flags that they get are not known.
	estimated bool
}

const (
	// LongestValue bounds a variable, which a hostile file could double on every line.
	LongestValue = 64 << 10
	// DeepestNesting bounds calls, includes and brackets.
	DeepestNesting = 100
	mostWants      = 2_000
)

// Find looks for a dependency and reports whether it is there. The build fails without one that is required.
func (m *Machine) Find(dependency Dependency, required bool, at need.Place, why string) bool {
	found := dependency.Present
	if dependency.ID != "" {
		found = m.has(dependency, required)
		want := Want{dependency, at, why, required}
		m.record(want)
	}
	if required && !found {
		m.Fail(at)
	}
	return found
}

// record keeps each want. Past mostWants it keeps only the first reason for a dependency.
func (m *Machine) record(want Want) {
	anywhere := Want{Dependency: want.Dependency, Required: want.Required}
	switch {
	case m.seen[want], m.seen[anywhere] && len(m.wants) >= mostWants:
	case len(m.wants) == 2*mostWants:
		m.steps = 0
	default:
		m.seen[want], m.seen[anywhere], m.wants = true, true, append(m.wants, want)
	}
}

// Require records a tool that the build uses, by its id.
func (m *Machine) Require(tool string, at need.Place, why string) {
	m.Find(Dependency{ID: tool}, true, at, why)
}

// FindAny is Find for alternatives. What comes with the system goes first, then what the catalog has.
// Failing those only the first name counts, as the others are mostly its spellings on other systems.
func (m *Machine) FindAny(names []string, kind func(string) Dependency, required bool, at need.Place, why string) bool {
	if slices.ContainsFunc(names, func(name string) bool { return kind(name) == Builtin }) {
		return true
	}
	anyListed := slices.ContainsFunc(names, func(name string) bool { return kind(name).Listed() })
	for _, name := range names {
		dependency := kind(name)
		switch {
		case dependency.ID == "", anyListed && dependency.Unlisted:
		case m.Find(dependency, required, at, why+" "+name):
			return true
		case !anyListed:
			return false
		}
	}
	return m.Find(Dependency{}, required, at, why)
}

// FindAll looks for each dependency, and reports whether all are there.
func (m *Machine) FindAll(dependencies []Dependency, required bool, at need.Place, why string) bool {
	found := true
	for _, dependency := range dependencies {
		found = m.Find(dependency, required, at, why) && found
	}
	return found
}

// FindModules looks for every module of a list, and for pkg-config itself.
func (m *Machine) FindModules(list string, required bool, at need.Place, why string) bool {
	found := m.Find(Dependency{ID: "pkg-config"}, required, at, "finds libraries with pkg-config")
	return m.FindAll(m.Modules(list), required, at, why) && found
}

// Sought reports whether this pass has looked for an id.
func (m *Machine) Sought(id string) bool {
	return m.Spend(len(m.wants)) && slices.ContainsFunc(m.wants, func(want Want) bool { return want.ID == id })
}

// Fail records that the build would stop here. The pass goes on, since even the full machine meets errors that a real one would not.
func (m *Machine) Fail(at need.Place) { m.failures[at]++ }

func (m *Machine) failsMoreThan(other *Machine) bool {
	for at, count := range m.failures {
		if count > other.failures[at] {
			return true
		}
	}
	return false
}

// Spend counts a step that handles some bytes, and reports whether the work may go on.
func (s *Solver) Spend(bytes int) bool {
	const bytesPerStep = 32
	s.steps -= 1 + bytes/bytesPerStep
	return s.steps > 0
}

// Nested runs a call or an included file, unless that would go too deep.
func (m *Machine) Nested(body func()) {
	if m.depth < DeepestNesting && m.Spend(0) {
		m.depth++
		body()
		m.depth--
	}
}

// Clip returns a value within LongestValue, and counts the work of making it.
func (s *Solver) Clip(value string) string {
	if !s.Spend(len(value)) {
		return ""
	}
	return value[:min(len(value), LongestValue)]
}

// Replace is strings.ReplaceAll with a bounded result.
func (s *Solver) Replace(text, old, replacement string) string {
	if old == "" {
		return text
	}
	return s.Clip(strings.Replace(text, old, replacement, LongestValue/(len(replacement)+1)))
}

// Compiler records the compiler of a language, as CMake or Meson names it.
func (m *Machine) Compiler(language string, at need.Place) {
	switch strings.ToLower(language) {
	case "c":
		m.Require("cc", at, "C project")
	case "cxx", "cpp":
		m.Require("cxx", at, "C++ project")
	case "fortran":
		m.Require("gfortran", at, "Fortran sources")
	case "cuda":
		m.Require("nvcc", at, "CUDA sources")
	case "nasm", "asm_nasm":
		m.Require("nasm", at, "assembly sources")
	case "vala":
		m.Require("valac", at, "Vala sources")
	case "rust":
		m.Require("rust", at, "Rust sources")
	}
}

// Ordered reports whether the result of a comparison meets an operator such as ">=".
func Ordered(operator string, order int) bool {
	if operator == "!=" {
		return order != 0
	}
	return strings.Contains(operator, [...]string{"<", "=", ">"}[min(max(order, -1), 1)+1])
}
