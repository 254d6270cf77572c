package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"prereq/internal/devshell"
	"prereq/internal/fault"
	"prereq/internal/gitindex"
	"prereq/internal/host"
	"prereq/internal/need"
	"prereq/internal/textfile"
)

// Run takes a step that Judge has seen, after Begin, and writes all its output to log. It gives the command no input,
// and ends all its processes when ctx ends. A program that is not there is exit code 127, with a shell's words for it in the log.
// An error means that the step could not be tried.
func (c *Checkout) Run(ctx context.Context, shell devshell.Shell, step need.Step, log io.Writer) (host.Exit, error) {
	if ctx.Err() != nil {
		return host.Exit{Code: -1, Cancelled: true}, nil //nolint:nilerr // cancellation is an outcome
	}
	if step.Kind == need.EnvFile && !step.Declared {
		return c.copySample(step, log), nil
	}
	r, litter := c.load(), slices.DeleteFunc(fromRoot(step, step.Litter), c.exists)
	if err := cmp.Or(c.makeWay(r, step), c.markOwnFolder(step), c.writeFiles(step)); err != nil {
		if _, hasHint := errors.AsType[*fault.Input](err); hasHint {
			return host.Exit{}, err
		}
		return host.Exit{}, fault.New("Make the project's folder writable.", "%w", err)
	}
	c.forgetIndex()
	before := r.Attempts[key(step)]
	if mayBeStale(r, step) {
		c.clearCaches(r, step)
	}
	c.claim(r, step)
	current, started := attempt{Kind: step.Kind, Dir: step.Dir, Outcome: unfinished, Products: before.Products}, time.Now()
	r.Attempts[key(step)] = current
	c.save(r)

	builds := c.currentBuilds(r, step.Dir)
	exit := c.execute(ctx, shell, step, log)
	for _, name := range litter {
		_ = c.files.RemoveAll(name) // at worst an untracked file stays
	}

	c.forgetIndex()
	// What this step generated is no new source of an earlier build, or two builds would undo each other for ever.
	for _, name := range builds {
		earlier := r.Attempts[name]
		earlier.Sources = c.sourceDigest(earlier.Dir)
		r.Attempts[name] = earlier
	}
	if exit.OK() {
		current = c.success(step, started.Add(-tick), before.Products)
		r.Submodules = c.submodulesAfter(r, step)
	} else if !exit.Cancelled {
		current.Outcome = failed
	}
	current.Ended = time.Now()
	c.conclude(r, step, current)
	return exit, nil
}

func (c *Checkout) success(step need.Step, started time.Time, earlierProducts []string) attempt {
	a := attempt{
		Kind: step.Kind, Dir: step.Dir, Outcome: succeeded,
		Inputs: c.inputDigest(step), Products: c.products(step, started, earlierProducts), Runtime: c.runtime,
	}
	if readsSources(step) {
		a.Sources = c.sourceDigest(step.Dir)
	}
	return a
}

// writeFiles puts in place the files that prereq makes for a step.
func (c *Checkout) writeFiles(step need.Step) error {
	const largestLock = 64 << 20
	for _, file := range step.Files {
		name, text := path.Join(step.Dir, file.Name), file.Text
		if file.Convert != nil {
			var content []byte
			err := c.confined(func(files fs.FS) (err error) {
				if content, err = textfile.Read(files, path.Join(step.Dir, file.From), largestLock); err == nil {
					text, err = file.Convert(content)
				}
				return err
			})
			if err != nil {
				return fault.New("Mend it, or write it again with its own tool.", "cannot read %s: %w", path.Join(step.Dir, file.From), err)
			}
		}
		if c.index().Has(name) {
			return fmt.Errorf("%s is the project's own", name)
		}
		if err := cmp.Or(c.files.RemoveAll(name), c.files.Create(name, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// Conclude records what a proof has found about a step that ran to its end.
func (c *Checkout) Conclude(step need.Step, holds bool, detail string) {
	r := c.load()
	a := r.Attempts[key(step)]
	if a.Detail = detail; !holds {
		a.Outcome = failed
	}
	r.Attempts[key(step)] = a
	c.save(r)
}

// Detail is what Conclude was last told.
func (c *Checkout) Detail(step need.Step) string { return c.load().Attempts[key(step)].Detail }

// Adopt records the runtime of an install that is done, where the record lacks it, so that a later change of version shows.
func (c *Checkout) Adopt(step need.Step, line string) {
	r := c.load()
	if line == "" || r.Attempts[key(step)].Runtime != "" {
		return
	}
	adopted := c.success(step, time.Now(), nil)
	adopted.Ended, adopted.Runtime = r.Attempts[key(step)].Ended, line
	r.Attempts[key(step)] = adopted
	c.save(r)
}

func (c *Checkout) submodulesAfter(r record, step need.Step) map[string]string {
	if step.Kind != need.Submodules {
		return r.Submodules
	}
	commits := map[string]string{}
	for _, dir := range step.Outputs {
		if !c.isAtOtherCommit(dir) {
			commits[dir] = gitindex.DetachedHead(c.abs(dir))
		}
	}
	return commits
}

// mayBeStale reports whether a step's caches are from a run that did not lead to a build.
func mayBeStale(r record, step need.Step) bool {
	if !step.Configures {
		// A step that both checks and compiles, as SCons does, keeps its work after an interruption.
		return !step.Declared && r.Attempts[key(step)].Outcome == failed
	}
	return r.hasFailure(step) || r.Attempts[key(step)].Outcome == unfinished
}

// claim takes as prereq's own the caches and proofs that a step is about to make, and lets go of those that the user has changed.
func (c *Checkout) claim(r record, step need.Step) {
	maps.DeleteFunc(r.Made, func(name, _ string) bool { return !c.made(r, name) })
	for _, name := range fromRoot(step, slices.Concat(step.Caches, step.Proofs)) {
		if c.missing(name) {
			r.Made[name] = ""
		}
	}
	for name := range r.Made {
		r.Made[name] = ""
	}
}

func (c *Checkout) conclude(r record, step need.Step, current attempt) {
	for name := range r.Made {
		r.Made[name] = stamp(c.stat(name))
	}
	if current.Outcome == succeeded && !step.Configures {
		// The failures of commands that the project no longer has.
		maps.DeleteFunc(r.Attempts, func(_ string, a attempt) bool { return a.Outcome == failed && a.Kind == step.Kind && a.Dir == step.Dir })
	}
	r.Attempts[key(step)] = current
	c.save(r)
}

func (c *Checkout) execute(ctx context.Context, shell devshell.Shell, step need.Step, log io.Writer) host.Exit {
	attempt := func(jobs int) host.Exit {
		printed, started := host.NewCapped(2<<20), time.Now()
		exit := c.start(ctx, shell, step, jobs, io.MultiWriter(log, printed))
		if !exit.OK() {
			c.ExpireHalfMade(step.Dir, printed.String(), started)
		}
		return exit
	}
	jobs := c.jobs()
	exit := attempt(jobs)
	// Many a Makefile only works in order. A real error comes back at once, and as the last thing in the log.
	const makeFailed = 2
	if exit.Code == makeFailed && jobs > 1 && step.Compiles() && step.Argv[0] == "make" && c.platform.Getenv("MAKEFLAGS") == "" {
		fmt.Fprintln(log, "prereq: trying once more, one job at a time")
		return attempt(1)
	}
	return exit
}
