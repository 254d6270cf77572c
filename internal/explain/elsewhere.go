package explain

import (
	"path"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/need"
)

// mostCopies bounds the installed files that are remembered. The latest are kept, since a failure follows them.
const mostCopies = 2000

// addCopy remembers a file that the log shows outside the system's folders.
func (t *transcript) addCopy(file string) {
	if len(t.copies) == mostCopies {
		clear(t.copies)
	}
	t.copies[path.Base(file)] = path.Dir(file)
}

// folderOfCopy returns where the log has shown a file. An install names libx.so.1.2 where a loader asks for libx.so.1.
func (t *transcript) folderOfCopy(name string) string {
	var latest string
	for file := range t.copies {
		if strings.HasPrefix(file+".", name+".") {
			latest = max(latest, file)
		}
	}
	return t.copies[latest]
}

// searchPathAdvice is for a file that is on the machine but not where it was looked for. A package would be a second copy.
// The advice is zero when the log has no sign of that.
func (t *transcript) searchPathAdvice(asked request) (instead advice.Advice, variable, folder string) {
	first := asked.options[0]
	if first.certainty != named || asked.wanted != "" {
		return advice.Advice{}, "", ""
	}
	if first.Kind == need.Module {
		if folder := t.folderOfCopy(first.Name + ".pc"); folder != "" {
			return advice.New("%s.pc is in %s, where pkg-config does not look. Add that folder to PKG_CONFIG_PATH.", first.Name, folder), "PKG_CONFIG_PATH", folder
		}
	}
	if first.Kind != need.SharedObject || !first.runtime {
		return advice.Advice{}, "", ""
	}
	switch folder := t.folderOfCopy(first.Name); {
	case strings.HasPrefix(folder, "/usr/local/lib"):
		return advice.New("%s is in %s, but the loader does not know that. Run ldconfig as root, or add that folder to LD_LIBRARY_PATH.", first.Name, folder), "LD_LIBRARY_PATH", folder
	case folder != "":
		return advice.New("%s is in %s, where the loader does not look. Add that folder to LD_LIBRARY_PATH.", first.Name, folder), "LD_LIBRARY_PATH", folder
	case isOwnLibrary(first.Name, asked.text):
		return advice.New("%s is the program's own library, so it was most likely installed with it. Run ldconfig as root, or add its folder to LD_LIBRARY_PATH.", first.Name), "", ""
	}
	return advice.Advice{}, "", ""
}

var loadingProgram = lazily(`([\w+./-]+): error while loading shared libraries`)

// isOwnLibrary reports whether a program such as vips fails to load libvips. Its package would have brought the library,
// so it was built or unpacked by hand. A path in a system folder says otherwise: that package is damaged.
func isOwnLibrary(file, message string) bool {
	groups := loadingProgram().FindStringSubmatch(message)
	if groups == nil {
		return false
	}
	folder, program := path.Split(groups[1])
	isPackaged := strings.HasPrefix(folder, "/usr/bin/") || strings.HasPrefix(folder, "/bin/")
	const release = "0123456789.-"
	return !isPackaged && strings.EqualFold(strings.TrimRight(program, release), strings.TrimRight(libraryStem(file), release))
}

// goneReleaseAdvice is for a known library that is asked for in a release which no package has.
func (r *resolver) goneReleaseAdvice(asked request) advice.Advice {
	first := r.answers[asked.options[0]]
	if !first.catalogued || !r.isGoneRelease(first) {
		return advice.Advice{}
	}
	return advice.New("This system has no package with %s, and another release would not do. Rebuild what asks for it, or get a build for this system.", first.Name)
}
