package agents

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"prereq/internal/edit"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/textfile"
)

//go:embed SKILL.md
var skill []byte

// ServerName names the entry, the skill and the executable.
const ServerName = "prereq"

// An agent may keep its history in the user's config. A project's may be a stranger's,
// and the TOML decoder takes time by the square of the number of keys.
const (
	userLimit    = 64 << 20
	projectLimit = 128 << 10
)

// Request is what to do for each agent.
type Request struct {
	Platform host.Platform
	// Project is the root whose configs are meant, or "" for the user's.
	Project string
	// Argv starts the server.
	Argv                 []string
	Skill, Hooks, Remove bool
}

// Plan returns what the request means for one agent's files. It writes nothing.
func (p Provider) Plan(request Request) Plan {
	entry := p.entry(request)
	var plan Plan
	if alone, err := p.Format.Set(nil, entry); err == nil && !request.Remove {
		plan.Entry = string(alone)
	}
	paths, lock, err := p.configPaths(request)
	if err != nil {
		plan.Files = append(plan.Files, File{Kind: Config}.failed(err))
	}
	for _, file := range p.configsToEdit(request, paths, entry) {
		file.lock = lock
		plan.Files = append(plan.Files, p.planConfig(request, file, entry))
	}
	if wanted := request.Hooks || request.Remove; wanted && p.Hooks != nil {
		plan.Files = p.planHooks(request, plan.Files)
	}
	if request.Skill {
		plan.Files = append(plan.Files, p.planSkill(request))
	}
	return plan
}

func (p Provider) entry(request Request) edit.Entry {
	fields, defaults, needsTable := p.Entry, p.Defaults, p.User.NeedsTable
	if request.Project != "" {
		needsTable = p.Project.NeedsTable
		if p.Project.Entry != nil {
			fields, defaults = p.Project.Entry, nil
		}
	}
	return edit.Entry{Table: p.Table, Name: ServerName, Fields: fields.fill(request.Argv), Defaults: defaults, NeedsTable: needsTable}
}

func (p Provider) configPaths(request Request) (paths []string, lock agentLock, err error) {
	folder, names := request.Project, p.Project.Files
	if request.Project == "" {
		folders := p.User.Folders
		if special, ok := p.User.FoldersOn[request.Platform.OS]; ok {
			folders = special
		}
		if folder, err = folders.resolve(request.Platform); err != nil {
			return nil, lock, err
		}
		names, lock = p.User.Files, agentLock{dir: folder, folder: p.User.LockFolder, file: p.User.LockFile}
	}
	if len(names) == 0 {
		return nil, lock, errors.New("this agent has no config in a project")
	}
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths, lock, nil
}

// configsToEdit picks among a config's names: all that hold the entry, or may; else the first that exists; else the first.
func (p Provider) configsToEdit(request Request, paths []string, entry edit.Entry) []File {
	var holders, others []File
	for _, path := range paths {
		file := request.read(Config, path)
		if file.Status != Failed {
			var err error
			if file.hadEntry, err = p.Format.Has(file.edit.Content, entry); err != nil {
				file = file.failed(err)
			}
		}
		if file.hadEntry || file.Status == Failed {
			holders = append(holders, file)
		} else {
			others = append(others, file)
		}
	}
	if len(holders) > 0 || len(others) == 0 {
		return holders
	}
	return []File{others[max(0, slices.IndexFunc(others, File.exists))]}
}

func (p Provider) planConfig(request Request, file File, entry edit.Entry) File {
	if file.Status == Failed {
		return file
	}
	change, status := p.Format.Set, Added
	if request.Remove {
		change, status = p.Format.Remove, Removed
	} else if file.hadEntry {
		status = Updated
	}
	content, err := change(file.edit.Content, entry)
	if err != nil {
		return file.failed(err)
	}
	if bytes.Equal(content, file.edit.Content) {
		return file
	}
	file.edit.Content = content
	return file.planned(status)
}

func (p Provider) planSkill(request Request) File {
	folder, err := filepath.Join(request.Project, p.Project.Skills), error(nil)
	switch {
	case request.Project == "" && len(p.User.Skills) > 0:
		folder, err = p.User.Skills.resolve(request.Platform)
	case request.Project == "" || p.Project.Skills == "":
		err = errors.New("this agent has no folder for skills")
	}
	if err != nil {
		return File{Kind: Skill}.failed(err)
	}
	file := request.read(Skill, filepath.Join(folder, ServerName, "SKILL.md"))
	text, _ := textfile.Decode(file.edit.Content)
	switch {
	case file.Status == Failed:
	case file.exists() && !bytes.Equal(text, skill):
		return file.failed(errors.New("it differs from this version's skill: delete it yourself if it has no edits of yours"))
	case file.exists() && request.Remove:
		file.edit.Path, file.edit.Delete = file.Path, true // a link goes, and what it points to stays
		return file.planned(Removed)
	case !file.exists() && !request.Remove:
		file.edit.Content, file.edit.Mode = skill, 0o644
		return file.planned(Added)
	}
	return file
}

// read returns a file whose edit would keep it as it is.
func (r Request) read(kind Kind, path string) File {
	// A user's config is where the agent will keep secrets.
	file := File{Kind: kind, Path: path, Status: Unchanged, edit: gate.Edit{Path: path, Mode: 0o600}}
	limit := int64(userLimit)
	if r.Project != "" {
		_, folderErr := confine(filepath.Dir(path), r.Project)
		destination, err := confine(path, r.Project)
		if err = cmp.Or(folderErr, err); err != nil {
			return file.failed(err)
		}
		file.edit, limit = gate.Edit{Path: destination, Mode: 0o644}, projectLimit
	}
	info, err := os.Stat(file.edit.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file
	case err != nil:
	case !info.Mode().IsRegular():
		err = textfile.ErrNotRegular
	case info.Size() > limit:
		err = fmt.Errorf("larger than the limit of %d KB", limit>>10)
	default:
		file.edit.Content, err = os.ReadFile(file.edit.Path)
	}
	if err != nil {
		return file.failed(err)
	}
	file.edit.OldHash = gate.Hash(file.edit.Content)
	return file
}
