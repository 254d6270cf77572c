package proof

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

// notProducts are folders whose programs are a build system's own checks, or come from elsewhere.
var notProducts = []string{".git", "CMakeFiles", "meson-private", "node_modules", ".venv", ".conda", ".sconf_temp", "autom4te.cache", "incremental", ".gradle", ".mvn", ".xmake"}

// neverPrograms holds the extensions of half-made files, and of the commonest others, which saves opening them.
var neverPrograms = strings.Fields(`.o .obj .lo .d .rmeta .c .h .cc .cpp .hpp .rs .py .js .txt .md .rst .json .xml .html .png`)

var cargoFinished = document.Regex(`^ +Finished .*target\(s\)`)

// built looks for what a build of these sources leaves. A file that is as git has it came with the clone.
func built(step need.Step, log, root string, isCommitted func(string) bool) (holds bool, detail string) {
	if step.Makes == need.Packages {
		if strings.Contains(log, "matched no packages") {
			return false, "no package was compiled"
		}
		return true, "its packages compile"
	}
	if line := cargoFinished().FindString(log); line != "" {
		return true, strings.TrimSpace(line) // its folder may be anywhere
	}
	files := os.DirFS(root)
	var found []string
	search := func(top string) {
		const most = 300_000
		seen := 0
		_ = fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
			switch seen++; {
			case seen > most || len(found) > 200:
				return fs.SkipAll
			case err != nil:
			case entry.IsDir() && (slices.Contains(notProducts, entry.Name()) || strings.HasPrefix(entry.Name(), ".venv")):
				return fs.SkipDir
			case entry.Type().IsRegular() && isArtifact(files, name, step.Makes) && !isCommitted(name):
				found = append(found, name)
			}
			return nil //nolint:nilerr // a folder that cannot be read proves nothing
		})
	}
	// A build may put its products beside its folder.
	if search(step.Dir); len(found) == 0 && step.Dir != "." {
		search(".")
	}
	if len(found) == 0 {
		return false, "it left no " + string(step.Makes)
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if len(found) > 3 {
		return true, fmt.Sprintf("%s, and more", strings.Join(found[:3], ", "))
	}
	return true, strings.Join(found, ", ")
}

func isArtifact(files fs.FS, name string, kind need.Artifact) bool {
	extension := path.Ext(name)
	if kind == need.Classes {
		return extension == ".class" || slices.Contains([]string{".jar", ".war", ".apk", ".aar"}, extension) && !strings.Contains(name, "wrapper")
	}
	if slices.Contains(neverPrograms, extension) || strings.HasPrefix(path.Base(name), "conftest") {
		return false
	}
	file, err := files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 20)
	if _, err := io.ReadFull(file, head); err != nil {
		return false
	}
	const relocatable = 1
	if bytes.HasPrefix(head, []byte("\x7fELF")) {
		return extension == ".ko" || binary.LittleEndian.Uint16(head[16:]) != relocatable
	}
	return slices.ContainsFunc([]string{"!<arch>\n", "!<thin>\n", "\xcf\xfa\xed\xfe", "MZ", "\x00asm"}, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}
