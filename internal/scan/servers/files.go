package servers

import (
	"cmp"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/scan/project"
	"prereq/internal/scan/steps"
)

// rank orders the sources of settings: the first that says something counts.
type rank int

const (
	fromEnvironment rank = iota
	// fromOwnFile is a file that git ignores.
	fromOwnFile
	fromEnvFile
	fromDevelopmentFile
	fromFile
	// fromStandardVariable is a variable of the environment that the project does not mention.
	fromStandardVariable
)

var (
	sampleMarks      = project.Words(`example sample dist default defaults template tmpl tpl`)
	developmentMarks = project.Words(`dev development local`)
	// settingsNames are what settings files are called, and databaseNames those that are about the database alone.
	settingsNames = project.Words(`config configuration conf settings application appsettings app secrets parameters env environment runtime
		base common init index custom cable cache queue session redis mongoid`)
	databaseNames   = project.Words(`database db datasource data source knexfile ormconfig drizzle sequelize`)
	plainlySettings = project.Words(`config configuration settings appsettings application secrets knexfile ormconfig source`)
	settingsFolders = project.Words(`config configs conf configuration settings resources etc`)
	// unreadSamples are about deployment, whatever else their names say.
	unreadSamples = project.Words(`docker compose nginx apache k8s helm values service systemd sail`)

	syntaxes = map[string]syntax{
		"yml": yaml, "yaml": yaml, "ini": data, "conf": data, "cfg": data, "properties": properties,
		"json": code, "jsonc": code, "json5": code, "hjson": code, "toml": code, "edn": code,
		"py": code, "exs": code, "php": code, "js": code, "cjs": code, "mjs": code, "ts": code,
	}
	programs = project.Words(`py exs php js cjs mjs ts`)
)

// fileName is what a file's name says about it.
type fileName struct {
	name string
	// stem holds the words that are neither a mark nor the extension.
	stem                              []string
	extension                         string
	isSample, isLocal, forDevelopment bool
}

func parseFileName(name string) fileName {
	f := fileName{name: name}
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	for i, part := range parts {
		_, isExtension := syntaxes[part]
		switch {
		case sampleMarks.Has(part):
			f.isSample = true
		case part == "local":
			f.isLocal = true
		case developmentMarks.Has(part):
			f.forDevelopment = true
		case isExtension && i > 0:
			f.extension = part
		default:
			f.stem = append(f.stem, part)
		}
	}
	return f
}

// sampleOf is the same for a sample and for the file that is copied from it.
func (f fileName) sampleOf() string {
	marks := map[bool]string{true: "+", false: "-"}
	return strings.Join(f.stem, ".") + marks[f.isLocal] + marks[f.forDevelopment] + f.extension
}

func (f fileName) isEnvFile() bool {
	named := slices.Equal(f.stem, []string{"env"}) || slices.Equal(f.stem, []string{"environment"}) || slices.Equal(f.stem, []string{"flaskenv"})
	return named && f.extension == ""
}

// envFiles returns a folder's env files in the order in which they are laid over each other.
func envFiles(d *project.Folder) []string {
	var files []fileName
	for _, name := range d.Files {
		if strings.Contains(name, "env") && parseFileName(name).isEnvFile() && isVisible(d, name) {
			files = append(files, parseFileName(name))
		}
	}
	if len(files) == 0 {
		return copiedByGuide(d)
	}
	weight := func(f fileName) (sum int) {
		for _, counts := range []bool{d.Ignored(f.name) && !f.isSample, !f.isSample, f.isLocal, f.forDevelopment} {
			if sum *= 2; counts {
				sum++
			}
		}
		return sum
	}
	slices.SortStableFunc(files, func(a, b fileName) int { return cmp.Compare(weight(a), weight(b)) })
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.name
	}
	return names
}

var copiesToEnv = document.Regex(`\bcp +(?:\./)?([\w.-]+) +(?:\./)?\.env\s*$`)

// copiedByGuide returns the first sample of any name that the guides copy to .env.
func copiedByGuide(d *project.Folder) []string {
	if !slices.ContainsFunc(d.Files, func(name string) bool { return strings.Contains(name, "env") && parseFileName(name).isSample }) {
		return nil
	}
	for _, guide := range steps.BuildGuides(d) {
		if name := guide.Capture(copiesToEnv).Body; d.Has(name) {
			return []string{name}
		}
	}
	return nil
}

// isVisible is false for the user's own files when only the repository is asked about.
func isVisible(d *project.Folder, name string) bool {
	return d.Getenv() != nil || parseFileName(name).isSample || d.Shared(name)
}

// settingsFiles returns the files of a folder that development takes settings from. A file hides its own sample.
func settingsFiles(d *project.Folder, isTop bool) []fileName {
	inSettingsFolder := settingsFolders.Has(strings.ToLower(strings.TrimPrefix(d.Name, ".")))
	if !inSettingsFolder && !isTop && !d.Has("settings.py", "config.py", "configuration.py", "configuration_example.py") {
		return nil
	}
	var files []fileName
	copied := map[string]bool{}
	for _, name := range d.Files {
		if f := parseFileName(name); f.holdsSettings(inSettingsFolder) && isVisible(d, name) {
			files = append(files, f)
			copied[f.sampleOf()] = copied[f.sampleOf()] || !f.isSample
		}
	}
	return slices.DeleteFunc(files, func(f fileName) bool { return f.isSample && len(f.stem) > 0 && copied[f.sampleOf()] })
}

func (f fileName) holdsSettings(inSettingsFolder bool) bool {
	others := slices.DeleteFunc(slices.Clone(f.stem), func(word string) bool { return settingsNames.Has(word) || databaseNames.Has(word) })
	switch {
	case f.extension == "" || slices.ContainsFunc(others, otherEnvironments.Has) || slices.ContainsFunc(others, unreadSamples.Has):
		return false
	case len(others) > 0: // a sample may be named after its project
		return f.isSample && len(others) == 1 && !programs.Has(f.extension)
	case inSettingsFolder:
		return true
	}
	// Elsewhere a program called index, app or db is just a program.
	isNamedSample := len(f.stem) > 0 && f.isSample
	return isNamedSample || slices.ContainsFunc(f.stem, plainlySettings.Has)
}

func (f fileName) rank(d *project.Folder) rank {
	switch {
	case !f.isSample && d.Ignored(f.name):
		return fromOwnFile
	case f.forDevelopment || f.isLocal:
		return fromDevelopmentFile
	}
	return fromFile
}

// topic is the words that a file's name puts before each of its keys.
func (f fileName) topic() []string {
	if slices.ContainsFunc(f.stem, databaseNames.Has) {
		return []string{"database"}
	}
	return slices.DeleteFunc(slices.Clone(f.stem), func(word string) bool { return serverNamed([]string{word}) == "" })
}
