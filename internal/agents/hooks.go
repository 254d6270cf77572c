package agents

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/edit"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/plain"
	"prereq/internal/textfile"
)

//go:embed plugin.js
var plugin string

// hookLayout is how an agent lists its hooks.
type hookLayout string

const (
	// grouped lists, for each event, groups of a matcher and its handlers.
	grouped hookLayout = "grouped"
	// flat lists the handlers themselves.
	flat hookLayout = "flat"
	// module is a JavaScript file that the agent loads.
	module hookLayout = "module"
)

// hookConfig says where an agent's hooks go, and in what form.
type hookConfig struct {
	Layout hookLayout  `json:"layout"`
	Format edit.Format `json:"format"`
	// Folders and File name the user's file, and Project the project's.
	Folders places `json:"folders"`
	File    string `json:"file"`
	Project string `json:"project"`
	// OwnFile is true when the file holds prereq's hooks alone, and goes with them.
	OwnFile bool `json:"own_file"`
	// Handler has "$command" where the shell line goes. Beside are the top-level keys that the file must have.
	Handler template `json:"handler"`
	Beside  template `json:"beside"`
	// Start is the event of a new session, and After those of a command's end, for the tool that Matcher names.
	Start   string   `json:"start"`
	After   []string `json:"after"`
	Matcher string   `json:"matcher"`
	// PowerShellOnWindows is true of an agent that has one line for every system, and gives it to PowerShell there.
	PowerShellOnWindows bool `json:"powershell_on_windows"`
	// Note is what the user has to do before the agent runs the hooks.
	Note string `json:"note"`
}

func (h hookConfig) isValid() bool {
	located := len(h.Folders) > 0 && all(h.Folders, isPlace) && isName(h.File) && filepath.IsLocal(h.Project)
	isJSON := h.Format != edit.TOML && slices.Contains(edit.Formats(), h.Format)
	hasCommand := slices.ContainsFunc(h.Handler, func(field edit.Field) bool { return field.Value == commandMark })
	listed := slices.Contains([]hookLayout{grouped, flat}, h.Layout) && isJSON && hasCommand && h.Start != "" && len(h.After) > 0
	usable := listed || h.Layout == module
	return located && usable
}

// HookNote is what the user has to do before the agent runs new hooks, or "".
func (p Provider) HookNote() string {
	if p.Hooks == nil {
		return ""
	}
	return p.Hooks.Note
}

// planHooks adds the hooks to the plan's files. An agent may keep them in the file that has its servers.
func (p Provider) planHooks(request Request, files []File) []File {
	path, err := p.Hooks.path(request)
	if err != nil {
		return append(files, File{Kind: Hooks}.failed(err))
	}
	file := request.read(Hooks, path)
	shared := slices.IndexFunc(files, func(other File) bool { return other.Path == path && other.Changes() })
	if shared >= 0 {
		file.edit.Content, file.edit.OldHash = files[shared].edit.Content, gate.Hash(files[shared].edit.Content)
	}
	if file.Status != Failed {
		file = p.changeHooks(request, file, shared >= 0)
	}
	// Without hooks to remove, a file that cannot be read is none of prereq's business.
	if request.Remove && !file.Changes() && !bytes.Contains(file.edit.Content, []byte(p.hookMark())) {
		return files
	}
	return append(files, file)
}

func (h hookConfig) path(request Request) (string, error) {
	if request.Project != "" {
		return filepath.Join(request.Project, h.Project), nil
	}
	folder, err := h.Folders.resolve(request.Platform)
	return filepath.Join(folder, h.File), err
}

func (p Provider) changeHooks(request Request, file File, afterAnotherEdit bool) File {
	old := file.edit.Content
	content, err := p.hookContent(request, old)
	switch {
	case err != nil:
		return file.failed(err)
	case bytes.Equal(content, old):
		return file
	}
	status := Added
	if request.Remove {
		status = Removed
	} else if bytes.Contains(old, []byte(p.hookMark())) {
		status = Updated
	}
	if file.edit.Content = content; content == nil {
		file.edit.Path, file.edit.Delete = file.Path, true
	}
	if afterAnotherEdit { // the file is not yet what this edit starts from
		file.Status = status
		return file
	}
	return file.planned(status)
}

// hookContent returns nil for a file that is to be deleted.
func (p Provider) hookContent(request Request, content []byte) (_ []byte, err error) {
	argv := []string{filepath.ToSlash(request.Argv[0]), "hook", "--agent", p.ID}
	if p.Hooks.Layout == module {
		return moduleContent(content, argv, request.Remove)
	}
	change := p.Hooks.Format.Append
	if request.Remove {
		change = p.Hooks.Format.Drop
	}
	old := content
	for _, element := range p.hookElements(p.Hooks.line(request, argv), powerShellLine(argv)) {
		if content, err = change(content, element); err != nil {
			return nil, err
		}
	}
	var rest struct{ Hooks json.RawMessage }
	if emptied := !bytes.Equal(content, old) && json.Unmarshal(content, &rest) == nil && rest.Hooks == nil; emptied && p.Hooks.OwnFile {
		return nil, nil
	}
	return content, nil
}

// inBothShells holds a line for a POSIX shell and one for PowerShell. Each shell takes the other's for a comment.
const inBothShells = "echo `# <#` >/dev/null; %s; exit #> | Out-Null; %s"

// line is the hook's command. In a project's file it does nothing for a teammate who has no prereq.
func (h hookConfig) line(request Request, argv []string) string {
	guarded := fmt.Sprintf("if command -v %s >/dev/null; then %s; fi", argv[0], plain.Command(argv...))
	switch isShared := request.Project != ""; {
	case isShared && h.PowerShellOnWindows:
		return fmt.Sprintf(inBothShells, guarded, powerShellLine(argv))
	case isShared:
		return guarded
	case h.PowerShellOnWindows && request.Platform.OS == host.Windows:
		return powerShellLine(argv)
	}
	return plain.Command(argv...)
}

// powerShellLine does nothing where there is no prereq. PowerShell also takes typographic quotes for quotes.
func powerShellLine(argv []string) string {
	program := "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(argv[0]) + "'"
	return fmt.Sprintf("if (Get-Command %s -ErrorAction Ignore) { & %[1]s %s }", program, strings.Join(argv[1:], " "))
}

// hookMark is in every version of prereq's hook, wherever the binary lay.
func (p Provider) hookMark() string {
	if p.Hooks.Layout == module {
		return "prereq register --hooks"
	}
	return " hook --agent " + p.ID
}

func (p Provider) hookElements(line, forPowerShell string) []edit.Element {
	fields := p.Hooks.Handler.fill([]string{line})
	if i := slices.IndexFunc(fields, func(field edit.Field) bool { return field.Value == powerShellMark }); i >= 0 {
		fields[i].Value = forPowerShell
	}
	handler := edit.Object(fields)
	var elements []edit.Element
	for _, event := range append([]string{p.Hooks.Start}, p.Hooks.After...) {
		value := handler
		if p.Hooks.Layout == grouped && event == p.Hooks.Start {
			value = `{"hooks": [` + handler + `]}`
		} else if p.Hooks.Layout == grouped {
			value = strings.TrimSuffix(edit.Object([]edit.Field{{Key: "matcher", Value: p.Hooks.Matcher}}), "}") + `, "hooks": [` + handler + `]}`
		}
		elements = append(elements, edit.Element{Table: "hooks", List: event, Value: value, Matches: p.isOwnHook, Beside: p.Hooks.Beside})
	}
	return elements
}

// isOwnHook is false for a group to which the user has added a handler of their own.
func (p Provider) isOwnHook(element json.RawMessage) bool {
	var group struct{ Hooks []json.RawMessage }
	return json.Unmarshal(element, &group) == nil && len(group.Hooks) <= 1 && bytes.Contains(element, []byte(p.hookMark()))
}

func moduleContent(old []byte, argv []string, remove bool) ([]byte, error) {
	before, after, _ := strings.Cut(plugin, argvMark)
	text, _ := textfile.Decode(old)
	isOwn := bytes.HasPrefix(text, []byte(before)) && bytes.HasSuffix(text, []byte(after))
	switch {
	case len(old) > 0 && !isOwn:
		return nil, errors.New("it differs from this version's plugin: delete it yourself if it has no edits of yours")
	case remove:
		return nil, nil
	}
	list, err := json.Marshal(argv)
	return []byte(before + string(list) + after), err
}
