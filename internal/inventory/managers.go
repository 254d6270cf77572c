package inventory

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"prereq/internal/catalog"
	"prereq/internal/mise"
	"prereq/internal/store"
	"prereq/internal/version"
)

// versionManager says where a version manager or an installer keeps what it installs.
type versionManager struct {
	name string
	// roots are its possible homes, as view.expand takes them.
	roots []string
	// installs are patterns below a root. Each match holds one version of one tool.
	installs []string
}

var (
	miseRoots   = mise.DataDirs
	asdfRoots   = []string{"$ASDF_DATA_DIR", "~/.asdf"}
	voltaRoots  = []string{"$VOLTA_HOME", "$LOCALAPPDATA/Volta", "~/.volta"}
	rustupRoots = []string{"$RUSTUP_HOME", "~/.rustup"}
	pyenvRoots  = []string{"$PYENV_ROOT", "~/.pyenv", "~/.pyenv/pyenv-win"}
	rbenvRoots  = []string{"$RBENV_ROOT", "~/.rbenv"}
	nodenvRoots = []string{"$NODENV_ROOT", "~/.nodenv"}
	goenvRoots  = []string{"$GOENV_ROOT", "~/.goenv"}
	brewRoots   = []string{"$HOMEBREW_PREFIX", "/opt/homebrew", "/home/linuxbrew/.linuxbrew", "~/.linuxbrew"}
	macJDKRoots = []string{"~/Library/Java/JavaVirtualMachines", "/Library/Java/JavaVirtualMachines"}
)

var versionManagers = []versionManager{
	{"mise", miseRoots, []string{"installs/*/*"}},
	{"mise", []string{"$MISE_INSTALLS_DIR"}, []string{"*/*"}},
	{"asdf", asdfRoots, []string{"installs/*/*"}},
	{"nvm", []string{"$NVM_DIR", "~/.nvm", "$XDG_CONFIG_HOME/nvm", "~/.config/nvm"}, []string{"versions/node/*"}},
	{"nvm", []string{"$NVM_HOME", "$APPDATA/nvm", "$LOCALAPPDATA/nvm", "~/.local/share/nvm"}, []string{"v[0-9]*"}},
	{
		"fnm", []string{"$FNM_DIR", "$XDG_DATA_HOME/fnm", "~/.local/share/fnm", "~/.fnm", "~/Library/Application Support/fnm", "$APPDATA/fnm"},
		[]string{"node-versions/*/installation"},
	},
	{"Volta", voltaRoots, []string{"tools/image/*/*"}},
	{"pyenv", pyenvRoots, []string{"versions/*"}},
	{"rbenv", rbenvRoots, []string{"versions/*"}},
	{"nodenv", nodenvRoots, []string{"versions/*"}},
	{"goenv", goenvRoots, []string{"versions/*"}},
	{"SDKMAN", []string{"$SDKMAN_DIR", "~/.sdkman"}, []string{"candidates/*/*"}},
	{"rustup", []string{"$CARGO_HOME", "~/.cargo"}, []string{"."}},
	{"rustup", rustupRoots, []string{"toolchains/*"}},
	{
		"uv", []string{"$UV_PYTHON_INSTALL_DIR", "$XDG_DATA_HOME/uv/python", "~/.local/share/uv/python", "$APPDATA/uv/python", "$APPDATA/uv/data/python"},
		[]string{"*"},
	},
	{"uv", []string{"$UV_TOOL_DIR", "$XDG_DATA_HOME/uv/tools", "~/.local/share/uv/tools", "$APPDATA/uv/tools"}, []string{"*"}},
	{"Homebrew", brewRoots, []string{".", "opt/*", "opt/python@*/libexec"}},
	{"Homebrew", []string{"/usr/local"}, []string{"opt/*", "opt/python@*/libexec"}},
	{"JAVA_HOME", []string{"$JAVA_HOME"}, []string{"."}},
	{"JDK folder", macJDKRoots, []string{"*/Contents/Home"}},
	{"JDK folder", []string{"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "~/.jdks"}, []string{"*"}},
	{"install folder", []string{"/usr/local/go", "/usr/local/share/dotnet", "/usr/share/dotnet", "~/.dotnet", "~/.bun", "~/.deno"}, []string{"."}},
	{"Program Files", []string{"$ProgramFiles"}, []string{
		"nodejs", "Go", "Git", "dotnet", "CMake", "Python3*", "Java/*", "Eclipse Adoptium/*", "Microsoft/jdk-*", "Docker/Docker/resources", "RedHat/Podman",
	}},
	{"user programs", []string{"$LOCALAPPDATA"}, []string{"Programs/Python/Python3*", "Microsoft/WinGet/Links"}},
	{"Docker Desktop", []string{"/Applications/Docker.app"}, []string{"Contents/Resources"}},
	{"~/.local/bin", []string{"~/.local"}, []string{"bin"}},
}

// install is a folder that holds one version of a tool.
type install struct{ source, dir string }

// listInstalls returns what the managers hold: manager by manager, the newest version first.
func (v *view) listInstalls() []install {
	var installs []install
	for _, m := range versionManagers {
		for _, root := range v.existing(m.roots...) {
			for _, pattern := range m.installs {
				for _, dir := range newestFirst(slices.DeleteFunc(glob(root, pattern), isAlias)) {
					installs = append(installs, install{m.name, dir})
				}
			}
		}
	}
	var private []string
	for _, entry := range (store.Store{Platform: v.Platform}).Entries("tools") {
		private = append(private, string(entry))
	}
	for _, dir := range append([]string{string(v.native)}, newestFirst(private)...) {
		if dir != "" {
			installs = append(installs, install{store.Source, dir})
		}
	}
	return installs
}

// isAlias is true of a link such as "latest" or "current" to a folder beside it.
func isAlias(dir string) bool {
	target, err := os.Readlink(dir)
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, "..", target)
	}
	return err == nil && filepath.Dir(target) == filepath.Dir(dir)
}

// newestFirst sorts folders by the version in their names. Of those with none, stable comes before nightly and beta.
func newestFirst(dirs []string) []string {
	versions := map[string]version.Version{}
	for _, dir := range dirs {
		versions[dir], _ = folderVersion(dir)
	}
	slices.SortStableFunc(dirs, func(a, b string) int {
		return cmp.Or(version.Compare(versions[b], versions[a]), strings.Compare(b, a))
	})
	return dirs
}

// isFreeThreaded reports whether a name is that of a Python without the GIL: 3.13.0t, 3.14t-dev, or uv's 3.13.0+freethreaded.
func isFreeThreaded(name string) bool {
	before, ok := strings.CutSuffix(strings.TrimSuffix(name, "-dev"), "t")
	_, isVersion := version.Parse(before)
	afterNumber := ok && isVersion && unicode.IsDigit(rune(before[len(before)-1]))
	return afterNumber || strings.Contains(name, "freethreaded")
}

// folderVersion reads names such as v22.1.0, cpython-3.12.7-linux-x86_64-gnu and node@20. It only orders the search.
func folderVersion(dir string) (version.Version, bool) {
	name := filepath.Base(strings.TrimSuffix(dir, string(filepath.Separator)+"installation"))
	if jdk, inBundle := strings.CutSuffix(dir, filepath.FromSlash("/Contents/Home")); inBundle {
		name = strings.TrimSuffix(filepath.Base(jdk), ".jdk")
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '@' }) {
		if v, ok := version.Parse(word); ok {
			return v, true
		}
	}
	return version.Version{}, false
}

// binFolders are where an install keeps its executables.
var binFolders = []string{"bin", ".", "Scripts"}

// executableInInstall finds a tool's executable in one install.
func (v *view) executableInInstall(dir string, tool catalog.Tool, name string) (string, bool) {
	for _, bin := range binFolders {
		if path, ok := v.ExecutableIn(filepath.Join(dir, bin), name); ok {
			return path, true
		}
	}
	const ownFolders, othersFolders = 400, 12
	switch folder := filepath.Dir(dir); {
	case filepath.Base(filepath.Dir(folder)) != "installs":
	case holdsVersionsOf(filepath.Base(folder), tool, name):
		return v.executableBelow(dir, name, ownFolders)
	case !exists(dir, "bin"): // the folder may be named after a repository, as aqua-cli-cli is for gh
		return v.executableBelow(dir, name, othersFolders)
	}
	return "", false
}

// holdsVersionsOf reports whether a folder of mise or asdf, such as aqua-jqlang-jq, holds the versions of a tool.
func holdsVersionsOf(folder string, tool catalog.Tool, name string) bool {
	folder = installFolderName(folder)
	names := slices.Concat([]string{tool.ID, name, tool.Mise}, tool.Aliases)
	return slices.ContainsFunc(names, func(known string) bool {
		known = installFolderName(known)
		return known != "" && strings.HasSuffix("-"+folder, "-"+known)
	})
}

// installFolderName is the folder that mise makes for a tool: npm:@scope/myTool is in npm-scope-my-tool.
func installFolderName(tool string) string {
	tool, _, _ = strings.Cut(tool, "[")
	var spaced strings.Builder
	for i, r := range tool {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(tool[i-1])) {
			spaced.WriteByte('-')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.FieldsFunc(spaced.String(), func(r rune) bool { return strings.ContainsRune(":/@._-", r) }), "-")
}

// executableBelow searches an unpacked release, whose layout is its maker's, nearest folders first.
func (v *view) executableBelow(dir, name string, mostFolders int) (string, bool) {
	queue := []string{dir}
	for i := 0; i < min(len(queue), mostFolders); i++ {
		if path, ok := v.ExecutableIn(queue[i], name); ok {
			return path, true
		}
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			if entry.Type() == fs.ModeDir {
				queue = append(queue, filepath.Join(queue[i], entry.Name()))
			}
		}
	}
	return "", false
}
