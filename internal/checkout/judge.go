package checkout

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"prereq/internal/need"
	"prereq/internal/textfile"
)

// Judge fills in the state and the note of each step, and fits its command to this checkout: the name of a build folder,
// a script that may not be executed. It only reads files, and may be called again on the same steps.
func (c *Checkout) Judge(steps []need.Step) {
	if len(steps) == 0 {
		return
	}
	r := c.load()
	for i := range steps {
		step := &steps[i]
		*step = c.fit(r, *step)
		step.State = c.state(r, *step)
		if step.Kind == need.EnvFile && !step.Declared {
			step.Note = c.noteOnSettings(*step)
		}
		if step.State == need.StepDone && c.overtaken(r, *step, steps[:i]) {
			step.State = need.StepTodo
		}
	}
	// What a configuring step found may be why the next one failed.
	for i, step := range steps {
		if r.Attempts[key(step)].Outcome == failed && step.State == need.StepTodo {
			for j := c.chainStart(r, steps, i); j < i; j++ {
				steps[j].State = need.StepTodo
			}
		}
	}
}

func (c *Checkout) state(r record, step need.Step) need.StepState {
	last, attempted := r.Attempts[key(step)]
	switch {
	case !step.Kind.RunBySetup(false):
		return need.StepUnknown
	case step.Dormant || step.Argv == nil:
		return need.StepUnknown
	case step.Kind == need.Prove:
		return doneIf(c.holds(last, step))
	case step.Declared:
	case step.Kind == need.EnvFile:
		return doneIf(c.exists(settingsFile(step)))
	case step.Kind == need.LFS:
		return doneIf(!slices.ContainsFunc(fromRoot(step, step.Outputs), c.isPointer))
	case step.Kind == need.Submodules:
		return doneIf(last.Outcome != unfinished && !slices.ContainsFunc(step.Outputs, func(dir string) bool { return c.awaitsUpdate(r, dir) }))
	}
	if folder, _ := c.outdated(r, step); folder != "" {
		return need.StepTodo
	}
	switch {
	case slices.ContainsFunc(fromRoot(step, step.Outputs), c.missing):
		if !attempted && c.builtElsewhere(step) {
			return need.StepUnknown
		}
		return need.StepTodo
	case c.configuredByUser(r, step):
		return need.StepDone
	case c.holds(last, step):
		return need.StepDone
	case attempted && last.Ended.IsZero():
		return need.StepTodo
	case len(step.Fills) > 0 && len(c.filled(step)) == 0:
		return need.StepTodo
	case !step.Configures && c.provenSince(step, last.Ended):
		return need.StepDone
	case attempted || len(step.Proofs) > 0:
		return need.StepTodo
	}
	return need.StepUnknown
}

func doneIf(done bool) need.StepState {
	if done {
		return need.StepDone
	}
	return need.StepTodo
}

// provenSince reports whether the tool has finished, in the user's hands, after a time and after the last change of its inputs.
func (c *Checkout) provenSince(step need.Step, since time.Time) bool {
	// A package manager may write its lock file a moment after its proof.
	const moment = 2 * time.Second
	for _, name := range fromRoot(step, step.Inputs) {
		input := c.stat(name)
		if input == nil {
			continue
		}
		changed := input.ModTime()
		if since.IsZero() || changed.Add(-moment).After(since) {
			since = changed.Add(-moment)
		}
	}
	return slices.ContainsFunc(fromRoot(step, step.Proofs), func(name string) bool {
		proof := c.stat(name)
		return proof != nil && proof.ModTime().After(since)
	})
}

// overtaken reports whether a step that this one builds on is still to do, or has run since.
func (c *Checkout) overtaken(r record, step need.Step, earlier []need.Step) bool {
	own, attempted := r.Attempts[key(step)]
	if !attempted || c.configuredByUser(r, step) {
		return false
	}
	return slices.ContainsFunc(earlier, func(before need.Step) bool {
		follows := step.Compiles() || step.Kind == need.Prove && before.Kind != need.Prove || step.Role == need.Add && before.Role == need.Install
		mayUse := follows && overlap(before.Dir, step.Dir) && !before.Dormant
		buildsOn := mayUse || prepares(before, step)
		isNewer := before.State == need.StepTodo || r.Attempts[key(before)].Ended.After(own.Ended)
		return buildsOn && isNewer
	})
}

// prepares reports whether one step is part of the same chain as a later one. Each declared line may be.
func prepares(before, step need.Step) bool {
	leads := before.Configures || before.Declared
	return leads && before.Kind == step.Kind && before.Dir == step.Dir
}

// isEmpty reports whether a submodule has no files yet.
func (c *Checkout) isEmpty(dir string) bool {
	if info := c.stat(dir); info != nil && !info.IsDir() {
		return false
	}
	entries, _ := os.ReadDir(c.abs(dir))
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" })
}

// isPointer reports whether a file still stands in for its content in Git LFS.
func (c *Checkout) isPointer(name string) bool {
	const largestPointer = 1 << 10
	return strings.HasPrefix(c.text(name, largestPointer), "version https://git-lfs.")
}

// text is a file's content, or "" for one that is missing or too large.
func (c *Checkout) text(name string, limit int64) string {
	var content []byte
	_ = c.confined(func(files fs.FS) (err error) {
		content, err = textfile.ReadBytes(files, name, limit)
		return err
	})
	return string(content)
}
