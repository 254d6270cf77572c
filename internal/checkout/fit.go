package checkout

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/gitindex"
	"prereq/internal/host"
	"prereq/internal/need"
)

// ownFolderMark is the file by which prereq knows a build folder that it made.
const ownFolderMark = ".prereq"

// fit adapts a step to what the repository's text cannot show. Fitting a step twice changes nothing.
func (c *Checkout) fit(r record, step need.Step) need.Step {
	switch {
	case step.Declared || step.Argv == nil:
		return step
	case step.Kind == need.Submodules:
		return c.withMissingSubmodules(r, step)
	case step.BuildFolder != "":
		step = c.withFreeFolder(step)
	}
	if c.platform.OS == host.Windows {
		return step.ForWindows()
	}
	return c.withInterpreter(step)
}

// withMissingSubmodules leaves out those that are there, since the user may have moved them to another commit.
func (c *Checkout) withMissingSubmodules(r record, step need.Step) need.Step {
	var missing, moved []string
	for _, dir := range step.Outputs {
		if c.awaitsUpdate(r, dir) {
			missing = append(missing, dir)
		} else if c.isAtOtherCommit(dir) {
			moved = append(moved, dir)
		}
	}
	if len(moved) > 0 {
		step.Note = "The submodule " + someOf(moved) + " is not at the commit that the project records, and is left there. To move it: git submodule update"
	}
	if len(missing) == 0 || len(missing) == len(step.Outputs) {
		return step
	}
	options := step.Argv
	if i := slices.Index(options, "--"); i >= 0 {
		options = options[:i]
	}
	return step.Running(slices.Concat(options, []string{"--"}, missing)...)
}

// awaitsUpdate is true of an empty submodule, and of one that is still where prereq put it while the project has moved on.
func (c *Checkout) awaitsUpdate(r record, dir string) bool {
	return c.isEmpty(dir) || r.Submodules[dir] != "" && r.Submodules[dir] == gitindex.DetachedHead(c.abs(dir)) && c.isAtOtherCommit(dir)
}

func (c *Checkout) isAtOtherCommit(dir string) bool {
	entry, tracked := c.index().Find(dir)
	head := gitindex.DetachedHead(c.abs(dir))
	return tracked && entry.Submodule && head != "" && head != entry.Commit()
}

const (
	spareSuffix   = "-prereq"
	largestScript = 4 << 20
)

// withFreeFolder moves a build out of a folder that is the project's or the user's.
func (c *Checkout) withFreeFolder(step need.Step) need.Step {
	usual, free := step.BuildFolder, step.BuildFolder
	// An earlier choice stands when the usual folder has gone.
	if c.exists(path.Join(step.Dir, usual+spareSuffix, ownFolderMark)) {
		free += spareSuffix
	}
	for n := 1; c.isTaken(path.Join(step.Dir, free)); n++ {
		if free = usual + spareSuffix; n > 1 {
			free += "-" + strconv.Itoa(n)
		}
	}
	if free == usual {
		return step
	}
	move := func(words []string) []string {
		moved := slices.Clone(words)
		for i, word := range words {
			if within(word, usual) {
				moved[i] = free + word[len(usual):]
			}
		}
		return moved
	}
	step.BuildFolder, step.Outputs, step.Proofs, step.Caches = free, move(step.Outputs), move(step.Proofs), move(step.Caches)
	step.Files = slices.Clone(step.Files)
	for i, file := range step.Files {
		step.Files[i].Name = move([]string{file.Name})[0]
	}
	if step.Logs = move(step.Logs); step.Configures {
		step.Note = usual + " is not prereq's, and is left alone"
	}
	return step.Running(move(step.Argv)...)
}

func (c *Checkout) isTaken(dir string) bool {
	info := c.stat(dir)
	if info == nil || !info.IsDir() {
		return info != nil
	}
	entries, err := os.ReadDir(c.abs(dir))
	holdsFiles := err != nil || len(entries) > 0
	return holdsFiles && c.missing(path.Join(dir, ownFolderMark))
}

// builtElsewhere reports whether the user has a build of their own in the usual folder.
func (c *Checkout) builtElsewhere(step need.Step) bool {
	usual, _, moved := strings.Cut(step.BuildFolder, spareSuffix)
	return moved && slices.ContainsFunc(step.BuildSigns, func(name string) bool { return c.exists(path.Join(step.Dir, usual, name)) })
}

// markOwnFolder also hides the folder from git.
func (c *Checkout) markOwnFolder(step need.Step) error {
	dir := path.Join(step.Dir, step.BuildFolder)
	if step.BuildFolder == "" || c.exists(path.Join(dir, ownFolderMark)) || c.isTaken(dir) {
		return nil
	}
	if err := c.files.Create(path.Join(dir, ownFolderMark), []byte("prereq setup made this folder, and builds in it.\n"+c.root+"\n"), 0o644); err != nil {
		return err
	}
	return c.files.Create(path.Join(dir, ".gitignore"), []byte("*\n"), 0o644)
}

// withInterpreter names the shell for a script that the system would not start: one with no execute bit or no #! line.
func (c *Checkout) withInterpreter(step need.Step) need.Step {
	script := path.Join(step.Dir, step.Argv[0])
	if !strings.Contains(step.Argv[0], "/") {
		return step
	}
	info, err := os.Stat(c.abs(script))
	if err != nil {
		return step
	}
	firstLine, _, _ := strings.Cut(c.text(script, largestScript), "\n")
	isText := firstLine != "" && !strings.Contains(firstLine, "\x00")
	starts := info.Mode()&0o100 != 0 && strings.HasPrefix(firstLine, "#!")
	if starts || !isText {
		return step
	}
	return step.Running(slices.Concat(interpreterOf(firstLine), step.Argv)...)
}

// interpreterOf returns the program of a script's first line, with its options.
func interpreterOf(firstLine string) []string {
	line, named := strings.CutPrefix(firstLine, "#!")
	words := strings.Fields(line)
	for len(words) > 0 && (path.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	if !named || len(words) == 0 {
		return []string{"sh"}
	}
	return append([]string{path.Base(words[0])}, words[1:]...)
}
