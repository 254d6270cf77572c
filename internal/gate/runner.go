package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"prereq/internal/host"
)

// LockWait is how long any lock is waited for before it is named.
const LockWait = 10 * time.Second

const (
	longestStep = 2 * time.Hour // mise may compile a runtime
	outputLimit = 256 << 10
	// patience lets an interrupted package manager finish its transaction, as it would in a terminal.
	patience  = 10 * time.Minute
	stopGrace = 10 * time.Second
)

// ErrNotUndone means that an edit stands although a step after it failed.
var ErrNotUndone = errors.New("could not restore the file")

// Progress is the step that is running, and the last line that it printed.
type Progress struct{ Step, Line string }

// Outcome is how a list of steps went.
type Outcome struct {
	// Attempted is the steps that were started, as the plan showed them.
	Attempted []string
	// Failed is the step that ended the list, or nil.
	Failed *Step
	// Output is what the failed step printed, and Earlier what the steps before it did.
	Output, Earlier string
	Exit            host.Exit
	// Err is set when a step failed other than by its exit code.
	Err error
}

// Runner runs the steps of one approved plan. A step that several items share runs once.
type Runner struct {
	// Platform's PATH is where programs are looked for, and what they get.
	Platform host.Platform
	// Root is the project, whose executables are never run.
	Root     string
	Progress func(Progress)
	done     map[*Step]stepResult
	ahead    map[*Step]*early
}

type stepResult struct {
	output string
	exit   host.Exit
	err    error
}

// LockInstalls keeps two prereq processes from installing at once.
func LockInstalls(ctx context.Context, platform host.Platform) (release func(), err error) {
	spare := host.SpareDir()
	for _, dir := range []string{cmp.Or(platform.StateDir(), spare), spare} {
		release, err = host.Lock(ctx, filepath.Join(dir, "install.lock"), LockWait)
		if err == nil || errors.Is(err, host.ErrLocked) {
			break
		}
	}
	return release, err
}

// Run takes the steps in order and stops at the first failure, which undoes the edits before it.
func (r *Runner) Run(ctx context.Context, steps []*Step) Outcome {
	outcome := Outcome{Attempted: []string{}}
	var trials []trial
	for _, step := range steps {
		result, ran := r.done[step]
		if !ran && ctx.Err() != nil && r.ahead[step] == nil {
			result.exit.Cancelled = true
		} else {
			outcome.Attempted = append(outcome.Attempted, step.String())
			if !ran {
				result = r.runOnce(ctx, step, &trials)
			}
		}
		if result.failed(step) {
			outcome.Failed, outcome.Output, outcome.Exit, outcome.Err = step, result.output, result.exit, result.err
			for _, t := range slices.Backward(trials) {
				if err := t.revert(); err != nil {
					outcome.Err = errors.Join(outcome.Err, fmt.Errorf("%w: %w", ErrNotUndone, err))
				}
			}
			return outcome
		}
		outcome.Earlier += result.output
	}
	for _, t := range trials {
		t.confirm()
	}
	return outcome
}

// failed is false for the one exit code that a step tolerates, unless its output is refused.
func (r stepResult) failed(step *Step) bool {
	tolerated := step.Command != nil && r.exit == host.Exit{Code: step.Command.Tolerated}
	endedWell := r.exit.OK() || tolerated
	refused := step.Command != nil && step.Command.Refusal != "" && regexp.MustCompile(step.Command.Refusal).MatchString(r.output)
	return r.err != nil || !endedWell || refused
}

func (r *Runner) runOnce(ctx context.Context, step *Step, trials *[]trial) (result stepResult) {
	r.Progress(Progress{Step: step.String()})
	tell := func(line string) { r.Progress(Progress{Step: step.String(), Line: line}) }
	switch {
	case r.ahead[step] != nil:
		result = r.ahead[step].await(tell)
	case step.Command != nil:
		result = r.runCommand(ctx, step)
	case step.Task != nil, step.Download != nil:
		result = r.runInProcess(ctx, step, tell)
	case step.Pin != nil:
		result.err = step.Pin.apply()
	default:
		var t trial
		if t, result.err = startTrial(r.Platform, *step.Edit); result.err == nil {
			*trials = append(*trials, t)
		}
	}
	if r.done == nil {
		r.done = map[*Step]stepResult{}
	}
	r.done[step] = result
	return result
}

func (r *Runner) runInProcess(ctx context.Context, step *Step, tell func(line string)) (result stepResult) {
	if step.Task != nil {
		result.err = step.Task.Run(ctx, tell)
	} else {
		result.err = step.Download.apply(ctx, r.Platform, tell)
	}
	result.exit.Cancelled = result.err != nil && ctx.Err() != nil
	return result
}

func (r *Runner) runCommand(ctx context.Context, step *Step) stepResult {
	planned := step.Command
	argv := slices.Clone(planned.fullArgv())
	if !filepath.IsAbs(argv[0]) {
		path, ok := r.Platform.LookPath(argv[0], r.Root)
		if !ok {
			return stepResult{err: fmt.Errorf("%s: command not found", argv[0])}
		}
		argv[0] = path
	}
	awaitRemoval(ctx, planned.LockFiles)

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := r.watch(step, stop)
	defer output.silence()
	dir, env := planned.Dir, r.Platform.Env
	if dir == "" {
		dir, env = Elsewhere(r.Root), r.Platform.Outside(r.Root).Env
	}
	command := host.Command{
		Argv: argv, Dir: dir, Input: planned.Input.text(), Timeout: longestStep, Grace: stopGrace,
		// Failures are told apart by their English words.
		Env: env.With("LC_ALL=C", "NO_COLOR=1", "PWD="+dir).With(planned.Env...),
	}
	if planned.Transaction {
		command.Patience = patience
		defer context.AfterFunc(ctx, func() { output.tell("Waiting for it to stop in good order. Ctrl-C again ends it at once.") })()
	}
	var result stepResult
	if planned.Sudo && !planned.Unattended {
		result.exit, result.err = host.RunAttached(running, command, output)
	} else {
		result.exit, result.err = host.Run(running, command, output, output)
	}
	if result.exit.Cancelled && ctx.Err() == nil {
		result.exit.Cancelled, result.err = false, context.Cause(running)
	}
	result.output = output.String()
	return result
}

// Elsewhere is a working folder whose files no project or other user controls.
func Elsewhere(project string) string {
	return filepath.VolumeName(project) + string(filepath.Separator)
}

func awaitRemoval(ctx context.Context, files []string) {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	for end := time.Now().Add(LockWait); slices.ContainsFunc(files, exists) && ctx.Err() == nil && time.Now().Before(end); {
		time.Sleep(100 * time.Millisecond)
	}
}
