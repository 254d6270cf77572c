package engine

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"prereq/internal/catalog"
	"prereq/internal/declared"
	"prereq/internal/fault"
	"prereq/internal/gitindex"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/resolve"
	"prereq/internal/scan"
	"prereq/internal/textfile"
)

// Selection says where the needs come from: the project's files, unless one of the other sources is given.
type Selection struct {
	Dir string
	// Tools are names as typed: NAME or NAME@RANGE.
	Tools []string
	// Services is a JSON list of described services.
	Services Document
	// Catalog names agent-rigger catalogs.
	Catalog declared.CatalogChoice
	// Set keeps only the needs of one set.
	Set need.Set
}

// Document is the text of a file that the caller gave, with the name to show in messages. No name means none.
type Document struct {
	Name string
	Text []byte
}

// Scan returns the needs of a selection.
func (e Engine) Scan(selection Selection) (need.Report, error) {
	catalog.Preload()
	s, err := e.open(selection.Dir)
	if err != nil {
		return need.Report{}, err
	}
	report, err := selection.read(s)
	s.checkout.Judge(report.AllSteps)
	for i, step := range report.AllSteps {
		if s.memory.IsStale(step) {
			report.AllSteps[i].State = need.StepTodo
		}
	}
	report.Steps = need.Listed(report.AllSteps)
	if selection.Set != "" {
		report.Needs = slices.DeleteFunc(report.Needs, func(n need.Need) bool { return n.Set != selection.Set })
	}
	return report, err
}

func (s Selection) read(in *session) (need.Report, error) {
	project := in.project
	named, described, catalogued := len(s.Tools) > 0, s.Services.Name != "", len(s.Catalog.Catalogs) > 0
	switch {
	case named && described, named && catalogued, described && catalogued:
		return need.Report{}, fault.New("Give one of them.", "named tools, described services and a catalog each take the place of the scan")
	case !catalogued && (len(s.Catalog.Select) > 0 || s.Catalog.Target != "" || s.Catalog.Scope != ""):
		return need.Report{}, fault.New("Name the catalog with --catalog FILE.", "--select, --target and --catalog-scope narrow a catalog")
	case named:
		return namedNeeds(project, s.Tools, in.rows)
	case described:
		services, err := declared.ParseServices(s.Services.Name, s.Services.Text)
		if err != nil {
			return need.Report{}, err
		}
		return scan.Described(project.Root, services), nil
	case catalogued:
		return s.Catalog.Needs(project.Root)
	}
	return in.report()
}

// userFacts is what a scan takes from outside the repository. With the zero value it reads the repository alone.
type userFacts struct {
	getenv func(string) string
	// pinned holds each ID@VERSION that an install has written to mise's config.
	pinned []string
	// read gets the name of each file that is opened.
	read *sync.Map
	// onHost asks for the native route.
	onHost bool
}

// watchedFS notes the names that are opened.
type watchedFS struct {
	fs.StatFS
	read *sync.Map
}

func (w watchedFS) Open(name string) (fs.File, error) {
	if w.read != nil {
		w.read.Store(name, true)
	}
	return w.StatFS.Open(name)
}

// confinedFS is a project's files, without the links that lead out of it.
type confinedFS string

func (root confinedFS) Open(name string) (fs.File, error) {
	return os.OpenInRoot(string(root), name)
}

func (root confinedFS) Stat(name string) (fs.FileInfo, error) {
	confined, err := os.OpenRoot(string(root))
	if err != nil {
		return nil, err
	}
	defer confined.Close()
	return confined.Stat(name)
}

func scanFiles(project Project, user userFacts) (need.Report, error) {
	confined, err := os.OpenRoot(project.Root)
	if err != nil {
		return need.Report{}, fault.New("Name a folder that you may read.", "%w", err)
	}
	defer confined.Close()
	files := watchedFS{confined.FS().(fs.StatFS), user.read}
	config, err := readConfig(files)
	if err != nil {
		return need.Report{}, err
	}
	index := sync.OnceValue(func() gitindex.Index { return gitindex.Read(project.Root) })
	report := scan.Project(scan.Source{
		Untracked: func(path string) bool { return len(index()) > 0 && !index().Has(path) },
		Root:      project.Root, List: os.DirFS(project.Root), Read: files, Focus: project.focus(), Exclude: config.Exclude,
		LacksAppleTools: project.system != host.MacOS, Getenv: user.getenv, Portable: user.getenv == nil, OnHost: user.onHost,
		PinnedHere: func(id, version string) bool { return slices.Contains(user.pinned, id+"@"+version) },
	})
	if project.system != host.Linux {
		report.Needs = slices.DeleteFunc(report.Needs, resolve.IsOnlyOnLinux)
	}
	return config.Correct(report), nil
}

func readConfig(files fs.FS) (declared.Config, error) {
	text, err := textfile.Read(files, declared.ConfigName, textfile.LargestTOML)
	if errors.Is(err, fs.ErrNotExist) {
		return declared.Config{}, nil
	} else if err != nil {
		return declared.Config{}, fault.New("Mend or remove it.", "cannot read %s: %w", declared.ConfigName, err)
	}
	return declared.ParseConfig(text)
}
