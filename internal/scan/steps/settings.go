package steps

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

var (
	sampleWords = project.Words(`example sample dist template tmpl tpl`)
	// settingsTitles are the names, without an extension, of the files that an application reads when it starts.
	settingsTitles = project.Words(`config configuration settings local_settings local.settings settings.local config.local local database
		storage secrets secret dev.secret application app parameters appsettings.development development .dev`)
	settingsExtensions = project.Words(`.yml .yaml .toml .json .ini .conf .cfg .py .php .exs .js .ts .properties .vars .edn`)
	settingsFolders    = project.Words(`config conf configs settings dev`)
	// dotenvFiles are those that a development run reads.
	dotenvFiles = []string{".env", ".env.local", ".env.development", ".env.development.local"}
)

func mayBeSample(name string) bool {
	return containsAny(name, "ample", "dist", "templ", "tmpl", "tpl", "default")
}

// settingsName returns the file that a sample stands for, as config.yml for config.example.yml, or "" for any other file.
func settingsName(sample string) string {
	if !mayBeSample(sample) {
		return ""
	}
	for start := 0; start < len(sample); {
		end := start + strings.IndexAny(sample[start:]+".", "._-")
		if sampleWords.Has(sample[start:end]) {
			name := sample[:max(0, start-1)] + sample[end:]
			if start == 0 {
				name = sample[min(end+1, len(sample)):]
			}
			if name == "env" {
				return ".env"
			}
			return name
		}
		start = end + 1
	}
	return ""
}

// planSettings copies the samples that the guides say to copy, and those of the settings files that the project cannot start without.
func planSettings(p *Part) {
	isProject := p.IsService() || p.Workspace || p.Parent == nil
	if !isProject {
		return
	}
	holders := settingsHolders(p)
	holdsSample := slices.ContainsFunc(holders, func(d *project.Folder) bool { return slices.ContainsFunc(d.Files, mayBeSample) })
	if !holdsSample && p.Parent != nil {
		return // reading each guide of a monorepo would be slow
	}
	for _, command := range commandsOf(p.Folder) {
		if sample, target := documentedCopy(p, command.text); sample != "" {
			copySample(p, sample, target, need.Evidence{Place: command.at, Why: "the guide says so"})
		}
	}
	for _, holder := range holders {
		for _, sample := range holder.Files {
			if target := settingsName(sample); target != "" && isNeededSettings(p, holder, sample, target) {
				copySample(p, p.Relative(holder.File(sample)), p.Relative(holder.File(target)), need.Evidence{Place: holder.At(sample), Why: "sample settings"})
			}
		}
	}
}

// settingsHolders returns the folder, its folders for settings, and the Python packages near its top.
func settingsHolders(p *Part) []*project.Folder {
	holders := []*project.Folder{p.Folder}
	for _, child := range p.Folders() {
		for _, d := range slices.Concat([]*project.Folder{child}, child.Folders()) {
			isForSettings := settingsFolders.Has(d.Name) && !d.Parent.InSideFolder()
			isPackage := d.Has("__init__.py") && !d.InSideFolder()
			belongsHere := !child.IsService() && !d.IsService()
			holdsSettings := isForSettings || isPackage
			if belongsHere && holdsSettings {
				holders = append(holders, d)
			}
		}
	}
	return holders
}

var copyCommand = document.Regex(`^(?:cp|copy)(?: -[a-z]+)* +([\w./-]+) +([\w./-]+)$`)

// documentedCopy reads a guide's cp of a sample to a settings file for development, both inside the project.
func documentedCopy(p *Part, command string) (sample, target string) {
	if !strings.HasPrefix(command, "c") {
		return "", ""
	}
	words := copyCommand().FindStringSubmatch(command)
	if words == nil {
		return "", ""
	}
	sample, target = path.Clean(words[1]), path.Clean(words[2])
	isSample := fs.ValidPath(sample) && mayBeSample(sample) && p.SourceFile(sample).Body != ""
	isDotenv := slices.Contains(dotenvFiles, path.Base(target))
	isSettings := settingsExtensions.Has(path.Ext(target)) && p.Ignored(target)
	isForOtherUse := containsAny(sample+" "+target, "prod", "test", "docker", "compose", "deploy", "override")
	if holder := p.Sub(path.Dir(target)); !isSample || holder == nil || !fs.ValidPath(target) || isForOtherUse {
		return "", ""
	}
	if isDotenv || isSettings {
		return sample, target
	}
	return "", ""
}

func isNeededSettings(p *Part, holder *project.Folder, sample, target string) bool {
	if slices.Contains(dotenvFiles, target) {
		return readsDotenv(p, sample)
	}
	// A settings file is one that git is told to leave out. An extension that is not data shows a sample of something else.
	extension := path.Ext(target)
	if !holder.Ignored(target) || !settingsExtensions.Has(extension) {
		return false
	}
	namedAfterProgram := extension == ".conf" && holder == p.Folder
	return namedAfterProgram || settingsTitles.Has(strings.ToLower(strings.TrimSuffix(target, extension)))
}

// readsDotenv reports whether a .env file is for the project itself. In compiled languages it is often only for a release or a cloud test.
func readsDotenv(p *Part, sample string) bool {
	if p.Has("package.json", "deno.json", "composer.json", "Gemfile", "manage.py", "pyproject.toml", "requirements.txt", "Pipfile", "mix.exs") {
		return true
	}
	if slices.ContainsFunc(p.Folders(), func(d *project.Folder) bool { return d.Has("package.json", "manage.py") && !d.InSideFolder() }) {
		return true
	}
	return p.Documents(sample) || slices.ContainsFunc([]string{"go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts"},
		func(manifest string) bool { return p.SourceFile(manifest).Contains("dotenv") })
}

// copySample copies a sample once, and gives a folder one of the files that serve as its .env.
func copySample(p *Part, sample, target string, why need.Evidence) {
	made := p.File(target)
	if slices.Contains(dotenvFiles, path.Base(made)) {
		made = path.Join(path.Dir(made), dotenvFiles[0])
	}
	if p.whole.copies[made] || p.whole.copies[p.File(sample)] {
		return
	}
	p.whole.copies[made], p.whole.copies[p.File(sample)] = true, true
	step := p.Step(need.EnvFile, why, "cp", AsArgument(sample), AsArgument(target))
	step.Inputs, step.Outputs = []string{sample}, []string{target}
	p.Add(step)
}
