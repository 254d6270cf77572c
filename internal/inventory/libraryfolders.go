package inventory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/store"
	"prereq/internal/version"
)

// libraryFolders are where pkg-config, a compiler and the loader would look.
type libraryFolders struct {
	// pkgConfig holds the .pc files by name in lower case, in the order of pkg-config's search.
	pkgConfig map[string][]string
	prefixes  []string
	include   []string
	lib       []string
	// kegs holds the folders of Homebrew's formulae. A build does not look there, and the keg-only ones are nowhere else.
	kegs *libraryFolders
}

// libraryPrefixes hold include, lib and share folders.
var libraryPrefixes = slices.Concat(
	[]string{"$CONDA_PREFIX", "$CONDA_PREFIX/Library", "$MSYSTEM_PREFIX", "/usr/local", "/usr", "/opt/local", "/opt/X11"}, brewRoots,
	[]string{"/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr", "$SDKROOT/usr"},
	[]string{"/Applications/Xcode.app/Contents/Developer/Platforms/MacOSX.platform/Developer/SDKs/MacOSX.sdk/usr"},
)

// multiarch is how Debian begins the folder name of each processor's libraries.
var multiarch = map[string]string{"amd64": "x86_64", "arm64": "aarch64", "386": "i386", "ppc64le": "powerpc64le", "loong64": "loongarch64"}

func (s *search) listLibraryFolders() libraryFolders {
	v := s.here
	folders := libraryFolders{
		pkgConfig: map[string][]string{},
		include:   append(v.list("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "INCLUDE"), v.includeFlags()...),
		lib:       v.list("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "LIBRARY_PATH", "NIX_LD_LIBRARY_PATH"),
	}
	native := v.Arch
	if spelled, ok := multiarch[native]; ok {
		native = spelled
	}
	var defaults []string
	prefixes := slices.Concat(v.existing(libraryPrefixes...), glob(v.expand("$VCPKG_ROOT"), "installed/*-*"), glob(v.expand("/usr/lib"), "llvm*"))
	hasOwnCompiler := v.native != "" && v.native.Holds(store.Compilers...)
	if hasOwnCompiler {
		prefixes = append([]string{v.native.Prefix()}, glob(v.native.Prefix(), "*/sysroot/usr")...)
	} else if v.native != "" {
		prefixes = slices.Insert(prefixes, 0, v.native.Prefix())
	}
	folders.prefixes = prefixes
	for _, prefix := range prefixes {
		libs := append(glob(prefix, "lib/"+native+"-linux-*"), filepath.Join(prefix, "lib64"), filepath.Join(prefix, "lib"))
		folders.lib = append(folders.lib, libs...)
		folders.include = slices.Concat(folders.include, glob(prefix, "include/"+native+"-linux-*"), []string{filepath.Join(prefix, "include")})
		for _, dir := range append(libs, filepath.Join(prefix, "share")) {
			defaults = append(defaults, filepath.Join(dir, "pkgconfig"))
		}
	}
	if !hasOwnCompiler {
		folders.lib = slices.Concat(folders.lib, v.existing("/lib64", "/lib"), glob(v.expand("/lib"), native+"-linux-*"), v.loaderFolders(),
			glob(v.expand("/usr/lib/gcc"), native+"-*/*"), glob(v.expand("/usr/lib64/gcc"), native+"-*/*"))
	}
	brews := v.existing(append(slices.Clone(brewRoots), "/usr/local")...)
	defaults = append(defaults, v.macOSPkgConfig(brews)...)
	if v.Getenv("PKG_CONFIG_LIBDIR") != "" {
		defaults = v.list("PKG_CONFIG_LIBDIR")
	}
	folders.addPkgConfig(append(v.list("PKG_CONFIG_PATH", "PKG_CONFIG_PATH_FOR_TARGET"), defaults...))
	folders.kegs = &libraryFolders{pkgConfig: map[string][]string{}, include: below(brews, "opt/*/include")}
	folders.kegs.addPkgConfig(below(brews, "opt/*/lib/pkgconfig"))
	return folders
}

// macOSPkgConfig returns where Homebrew keeps the .pc files of the libraries that come with this release of macOS.
func (v *view) macOSPkgConfig(brews []string) []string {
	if v.OS != host.MacOS {
		return nil
	}
	_, after, _ := strings.Cut(readText(v.expand("/System/Library/CoreServices/SystemVersion.plist")), "<key>ProductVersion</key>")
	_, after, _ = strings.Cut(after, "<string>")
	release, _, _ := strings.Cut(after, ".")
	if _, ok := version.Parse(release); !ok {
		release = "*"
	}
	const folder = "Library/Homebrew/os/mac/pkgconfig/"
	return newestFirst(slices.Concat(below(brews, folder+release), below(brews, "Homebrew/"+folder+release)))
}

func (f libraryFolders) addPkgConfig(dirs []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name, ok := strings.CutSuffix(strings.ToLower(entry.Name()), ".pc"); ok {
				f.pkgConfig[name] = append(f.pkgConfig[name], filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// includeFlags returns the folders that the environment hands to every compiler, as a Nix shell does.
func (v *view) includeFlags() []string {
	var dirs []string
	for _, variable := range []string{"CPPFLAGS", "CFLAGS", "CXXFLAGS", "NIX_CFLAGS_COMPILE"} {
		for word := range strings.FieldsSeq(v.Getenv(variable)) {
			if dir := strings.TrimPrefix(strings.TrimPrefix(word, "-I"), "-isystem"); filepath.IsAbs(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// loaderFolders are the further folders in which this system finds a shared library.
func (v *view) loaderFolders() []string {
	if v.OS == host.Windows {
		return v.path
	}
	var dirs []string
	for _, config := range glob(v.expand("/etc/ld.so.conf.d"), "*.conf") {
		for words := range wordLines(readText(config)) {
			if filepath.IsAbs(words[0]) {
				dirs = append(dirs, v.expand(words[0]))
			}
		}
	}
	return dirs
}

// header also looks in a sub-folder named after the library, such as lua5.4, but in no other: Node.js keeps a zlib.h in its own.
func (f libraryFolders) header(library catalog.Library) string {
	if len(library.Headers) == 0 {
		return ""
	}
	names := slices.Concat([]string{strings.TrimPrefix(library.ID, "lib"), library.ID}, library.Aliases)
	for _, header := range library.Headers {
		for _, dir := range f.include {
			if path := filepath.Join(dir, header); isRegular(path) {
				return path
			} else if strings.Contains(header, "*") && len(glob(dir, header)) > 0 {
				return glob(dir, header)[0]
			}
		}
	}
	for _, dir := range f.include {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			folder := strings.ToLower(entry.Name())
			if !slices.Contains(names, folder) && !slices.Contains(names, strings.TrimRight(folder, "-.0123456789")) {
				continue
			}
			for _, header := range library.Headers {
				if path := filepath.Join(dir, entry.Name(), header); isRegular(path) {
					return path
				}
			}
		}
	}
	return ""
}

// sharedObject finds libssl as libssl.so.3, libssl.3.dylib, libssl.tbd or libssl-3-x64.dll. A linker takes no .so.3.
func (f libraryFolders) sharedObject(names []string, toLink bool) string {
	for _, dir := range f.lib {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			matches := slices.ContainsFunc(names, func(name string) bool { return isSharedObject(entry.Name(), name) })
			usable := !toLink || !strings.Contains(entry.Name(), ".so.")
			if matches && usable && isRegular(filepath.Join(dir, entry.Name())) {
				return filepath.Join(dir, entry.Name())
			}
		}
	}
	return ""
}

func isSharedObject(file, name string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(file), strings.ToLower(name))
	if !ok || strings.IndexAny(rest, ".-") != 0 {
		return false
	}
	kind := strings.Trim(strings.Replace(rest, "-x64", "", 1), ".-0123456789")
	return slices.Contains([]string{"so", "dylib", "tbd", "dll"}, kind)
}
