// Package launch starts a project's application, and waits until it answers.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/instance"
)

// Request is one of the commands that start an application.
type Request struct {
	Command host.Command
	Process instance.Process
	// URLs are those that the guides give.
	URLs []string
	// HasPages is true where the project builds a frontend for it. A 404 at its root then means that the pages are missing.
	HasPages bool
	// Quiet is how long it may print nothing before it listens.
	Quiet time.Duration
	// Output gets what it prints until it answers.
	Output io.Writer
}

// Result is how a launch ended. Nothing of it is left running, unless it has a URL or is silent.
type Result struct {
	URL string
	// Detail says what it answered, or why it did not.
	Detail string
	// IsEmpty is true when the answer was 404.
	IsEmpty bool
	// IsOpen is true when it listens beyond loopback.
	IsOpen bool
	// Silent is true of a program that goes on, and listens nowhere, such as a watcher.
	Silent bool
	// Finished is true of a program that ended well, and so is no server.
	Finished bool
}

var portTaken = document.Regex(`(?i)address already in use|EADDRINUSE|port (?:\d+ )?(?:is|was) (?:already )?in use|already running on port`)

// Start runs a command until it answers. Where its port is taken, it runs it once more on a free one.
func Start(ctx context.Context, r Request) Result {
	r.Process.StopApplication(ctx)
	r.Command = onLoopback(r.Command)
	result := r.attempt(ctx, 0)
	if printed, _ := os.ReadFile(r.Process.Log()); result.URL != "" || !portTaken().Match(printed) || ctx.Err() != nil {
		return result
	}
	const usual = 8000
	taken := usual
	if len(r.URLs) > 0 {
		taken = portOf(r.URLs[0])
	}
	port := host.FreePort(ctx, taken, func(int) bool { return false })
	fmt.Fprintf(r.Output, "prereq: its port is taken, so it gets %d\n", port)
	r.Command = onPort(r.Command, port)
	return r.attempt(ctx, port)
}

// attempt takes movedTo for the guide's port, unless it is 0.
func (r Request) attempt(ctx context.Context, movedTo int) (result Result) {
	ended, err := r.Process.Spawn(ctx, r.Command, nil)
	if err != nil {
		fmt.Fprintln(r.Output, err)
		return Result{Detail: "it could not be started"}
	}
	log := Follower{Name: r.Process.Log()}
	defer func() {
		if result.URL == "" && !result.Silent {
			r.Process.StopApplication(ctx)
		}
		log.Copy(r.Output)
	}()
	// A first page may be compiled on request, and a backend may come up after its frontend.
	const pause, afterListening, longest = 50 * time.Millisecond, 20 * time.Second, 15 * time.Minute
	started, lastPrinted, listeningSince := time.Now(), time.Now(), time.Time{}
	for result.Detail = "it listens nowhere"; time.Since(started) < longest; {
		select {
		case <-ctx.Done():
			return result
		case exit := <-ended:
			return Result{Detail: "it ended with exit code " + strconv.Itoa(exit.Code), Finished: exit.OK()}
		case <-time.After(pause + time.Since(started)/50):
		}
		if log.Copy(r.Output) {
			lastPrinted = time.Now()
		}
		listeners := slices.DeleteFunc(r.Process.Daemon().Listeners(ctx), isHelpers)
		if len(listeners) == 0 {
			// A reloader outlives the error of the program that it watches.
			if quiet := time.Since(lastPrinted); quiet > r.Quiet || log.Crashed && quiet > 2*time.Second {
				result.Silent = !log.Crashed
				return result
			}
			continue
		}
		listeningSince = cmp.Or(listeningSince, time.Now())
		isLate := time.Since(listeningSince) > afterListening
		if result = ask(ctx, listeners, r, movedTo, time.Since(listeningSince)); result.URL != "" || isLate {
			result.IsOpen = slices.ContainsFunc(listeners, func(a netip.AddrPort) bool { return !a.Addr().IsLoopback() })
			return result
		}
	}
	return result
}

var addressWord = document.Regex(`\A(.*[=:]|)\d{4,5}\z`)

// onLoopback sets what the frameworks have for it. The user's own values stay.
func onLoopback(command host.Command) host.Command {
	command.Argv = slices.Clone(command.Argv)
	for i, word := range command.Argv {
		command.Argv[i] = strings.ReplaceAll(word, "0.0.0.0", "127.0.0.1")
	}
	defaults := host.Env{"BROWSER=none", "PYTHONUNBUFFERED=1", "STREAMLIT_SERVER_ADDRESS=127.0.0.1", "STREAMLIT_SERVER_HEADLESS=true"}
	// These names mean something else to other programs: many in Go want a port in SERVER_ADDRESS.
	for manifest, name := range map[string]string{"pom.xml": "SERVER_ADDRESS", "build.gradle": "SERVER_ADDRESS", "build.gradle.kts": "SERVER_ADDRESS", "Gemfile": "BINDING"} {
		if host.Exists(filepath.Join(command.Dir, manifest)) {
			defaults = defaults.With(name + "=127.0.0.1")
		}
	}
	command.Env = defaults.With(command.Env...)
	return command
}

func onPort(command host.Command, port int) host.Command {
	number := strconv.Itoa(port)
	for _, name := range []string{"PORT", "APP_PORT", "SERVER_PORT", "FLASK_RUN_PORT", "UVICORN_PORT"} {
		command.Env = command.Env.With(name + "=" + number)
	}
	if i := slices.IndexFunc(command.Argv[1:], addressWord().MatchString); i >= 0 {
		command.Argv[i+1] = addressWord().ReplaceAllString(command.Argv[i+1], "${1}"+number)
	} else if slices.Contains(command.Argv, "runserver") {
		command.Argv = append(command.Argv, number)
	}
	return command
}
