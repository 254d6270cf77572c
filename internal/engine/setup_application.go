package engine

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"prereq/internal/devshell"
	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/launch"
	"prereq/internal/need"
	"prereq/internal/proof"
)

// run takes a step of any kind.
func (s *setup) run(ctx context.Context, shell devshell.Shell, outcome *StepOutcome, log io.Writer) (host.Exit, error) {
	switch outcome.Kind {
	case need.Launch:
		return s.launch(ctx, shell, outcome, log)
	case need.Migrate:
		return s.migrate(ctx, shell, outcome.Step, log)
	}
	return s.checkout.Run(ctx, shell, outcome.Step, log)
}

// launch counts as a success once the application answers, and leaves it running.
func (s *setup) launch(ctx context.Context, shell devshell.Shell, outcome *StepOutcome, log io.Writer) (host.Exit, error) {
	home, err := s.home().Claim()
	if err != nil {
		return host.Exit{}, err
	}
	request := launch.Request{Process: home.Application(identity(outcome.Step)), URLs: outcome.URLs, Output: log, Quiet: 2 * time.Minute}
	request.HasPages = s.buildsPagesFor(outcome.Dir)
	if s.report.URL != "" {
		request.Quiet = 10 * time.Second
	}
	if request.Command, err = s.checkout.Command(shell, outcome.Step, 1); err != nil {
		_, err = io.WriteString(log, err.Error()+"\n")
		return host.Exit{Code: 1}, err
	}
	result := launch.Start(ctx, request)
	if result.Finished && s.report.URL != "" {
		return host.Exit{}, nil // a helper beside the application
	} else if result.Silent && s.report.URL == "" {
		request.Process.StopApplication(ctx)
		result.Silent = false
	}
	if !result.Silent {
		outcome.proof = proof.Proof{Kind: need.Answers, Dir: outcome.Dir, Holds: result.URL != "", Detail: result.Detail}
	}
	if result.URL == "" && !result.Silent {
		_, err = io.WriteString(log, "\nprereq: "+result.Detail+"\n")
		return host.Exit{Code: 1, Cancelled: ctx.Err() != nil}, err
	}
	// Beside an API that has nothing at its root, the address to open is the frontend's.
	if s.report.URL == "" || s.urlIsEmpty && result.URL != "" {
		s.report.URL, s.urlIsEmpty = result.URL, result.IsEmpty
	}
	s.report.Logs = append(s.report.Logs, request.Process.Log())
	if result.IsOpen {
		s.report.Notes = append(s.report.Notes, "`"+outcome.FromRoot()+"` listens on every address, so other machines can reach it.")
	}
	return host.Exit{}, nil
}

// buildsPagesFor reports whether the project builds a frontend that only the application in dir can serve.
func (s *setup) buildsPagesFor(dir string) bool {
	servedApart := map[string]bool{}
	for _, o := range s.steps {
		if o.Kind == need.Launch && o.Dir != dir {
			servedApart[o.Dir] = true
		}
	}
	return slices.ContainsFunc(s.steps, func(o StepOutcome) bool { return o.Bundles && !servedApart[o.Dir] })
}

var backendFolder = document.Regex(`(?:\A|[/_-])(?:back-?end|server|api)\z`)

// unstartedBackend returns the folder of a backend that was set up, where only another folder's frontend has been started.
func (s *setup) unstartedBackend() string {
	if s.report.URL == "" {
		return ""
	}
	isBeyondFrontend := func(o StepOutcome) bool {
		return o.Kind == need.Launch && (!isScript(o.Step) || o.Dir == "." || backendFolder().MatchString(o.Dir))
	}
	i := slices.IndexFunc(s.steps, func(o StepOutcome) bool { return o.Ecosystem != "" && backendFolder().MatchString(o.Dir) })
	if i < 0 || slices.ContainsFunc(s.steps, isBeyondFrontend) {
		return ""
	}
	return s.steps[i].Dir
}

// concludeApplication leaves no half of an application running.
func (s *setup) concludeApplication(ctx context.Context) {
	if !s.report.Success && len(s.report.Logs) > 0 {
		s.home().StopApplication(ctx)
		s.report.URL, s.report.Logs = "", nil
	}
}

// Follow copies what a project's application prints, until ctx ends or it does. Then it stops all of it.
// It reports whether the application was still running.
func (e Engine) Follow(ctx context.Context, dir string, report SetupReport, output io.Writer) bool {
	s, err := e.open(dir)
	if err != nil {
		return false
	}
	var logs []launch.Follower
	for _, name := range report.Logs {
		if info, err := os.Stat(name); err == nil {
			logs = append(logs, launch.Follower{Name: name, Offset: info.Size()})
		}
	}
	var daemons []host.Daemon
	for _, process := range s.home().Applications() {
		daemons = append(daemons, process.Daemon())
	}
	for slices.ContainsFunc(daemons, host.Daemon.Runs) {
		select {
		case <-ctx.Done():
			return s.home().StopApplication(ctx)
		case <-time.After(100 * time.Millisecond):
		}
		for i := range logs {
			logs[i].Copy(output)
		}
	}
	return false
}
