//go:build unix

package inventory

import (
	"testing"

	"prereq/internal/host"
	"prereq/internal/need"
)

func TestVisualStudioIsACompilerOnlyOnWindows(t *testing.T) {
	const compiler = "programs/Microsoft Visual Studio/2022/BuildTools/VC/Tools/MSVC/14.44.35207/bin/Hostx64/x64/cl.exe"
	m := newMachine(t, files{compiler: forbidden}, "ProgramFiles(x86)=$ROOT/programs")
	if found := m.search("cxx").Findings[0]; found.State == need.Present {
		t.Errorf("on Linux: %+v", found.Status)
	}
	m.Platform.OS = host.Windows
	result := m.search("cc", "cxx", "gfortran")
	for i, found := range result.Findings {
		if (found.Path == m.at(compiler)) != (i < 2) || len(result.HiddenDirs) > 0 {
			t.Errorf("%s: %+v, with %v on PATH", found.ID, found.Status, result.HiddenDirs)
		}
	}
}
