package inventory

import (
	"debug/elf"
	"debug/macho"
	"path/filepath"
	"slices"
	"strings"
)

// linkedLibraries returns the files that a program loads as it starts. Without one of them it no longer works, though it has not changed.
func (v *view) linkedLibraries(program string) []string {
	const most = 200
	system := slices.Concat(glob(v.System("/usr/lib"), "*-linux-*"), []string{"/usr/local/lib", "/usr/lib64", "/usr/lib", "/lib"})
	files, sought := []string{program}, map[string]bool{}
	var dirs []string
	for i := 0; i < min(len(files), most); i++ {
		names, ownDirs := importsOf(files[i])
		dirs = append(ownDirs, dirs...)
		for _, name := range names {
			if sought[name] {
				continue
			}
			sought[name] = true
			// A Mach-O file names a library by its whole path.
			for _, dir := range slices.Concat([]string{"/"}, dirs, filepath.SplitList(v.Getenv("LD_LIBRARY_PATH")), system) {
				if path := filepath.Join(dir, strings.TrimPrefix(name, "@rpath/")); isRegular(path) {
					files = append(files, path)
					break
				}
			}
		}
	}
	return files[1:]
}

// importsOf returns the libraries that a binary names, and the folders in which it has them sought.
func importsOf(path string) (names, dirs []string) {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		names, _ = file.ImportedLibraries()
		for _, tag := range []elf.DynTag{elf.DT_RUNPATH, elf.DT_RPATH} {
			lists, _ := file.DynString(tag)
			dirs = append(dirs, filepath.SplitList(strings.Join(lists, ":"))...)
		}
	} else if file, err := macho.Open(path); err == nil {
		defer file.Close()
		names, _ = file.ImportedLibraries()
		for _, load := range file.Loads {
			if rpath, ok := load.(*macho.Rpath); ok {
				dirs = append(dirs, rpath.Path)
			}
		}
	}
	own := filepath.Dir(path)
	for i, dir := range dirs {
		dirs[i] = strings.NewReplacer("$ORIGIN", own, "${ORIGIN}", own, "@loader_path", own).Replace(dir)
	}
	return names, dirs
}
