// Package explain reads the output of a failed command and names what it lacked.
//
// The reader matches each line against the rules in data/rules and keeps a transcript of the matches. The transcript
// makes requests: for each thing asked for, the lookups that it may be. The resolver takes the first lookup of each that
// the catalog or the package index knows, and makes it a Cause.
package explain

import (
	"context"
	"io"
	"io/fs"

	"prereq/internal/advice"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// Report is what a log shows to be lacking, in the order of the log.
type Report struct {
	Schema   int     `json:"schema"`
	Findings []Cause `json:"findings"`
	// Cures are all that may help, the best first. Log leaves them out.
	Cures []Cure `json:"cures"`
	// Index says whether names outside the catalog could be looked up.
	Index resolve.IndexState `json:"index"`
	// Unmatched holds what the log names and nothing is known to supply.
	Unmatched []Unmatched `json:"unmatched"`
	// NextAction says what would make the explanation better, or what to do where no package would help.
	NextAction advice.Advice `json:"next_action,omitzero"`
	// SearchFolders holds, by variable, a folder that the log shows to have what was not found.
	SearchFolders map[string]string `json:"-"`
	// PartlyRead is true for a log with so many different messages that its middle was passed over.
	PartlyRead bool `json:"partly_read,omitempty"`
	// ListWouldHelp is true when the same log may give more findings once the index's file list is downloaded.
	ListWouldHelp bool `json:"-"`
}

// Cure is one change that may help, of any kind.
type Cure struct {
	Kind    string   `json:"kind"`
	Why     string   `json:"why"`
	Changes []string `json:"changes"`
}

// Problem says what is wrong with the thing that a Cause names.
type Problem string

// The problems.
const (
	Missing      Problem = "missing"
	WrongVersion Problem = "wrong_version"
	// NotRunning is a local server or container engine that does not answer.
	NotRunning Problem = "not_running"
	// NotSetUp is a local server that lacks the role or the database that was asked for.
	NotSetUp Problem = "not_set_up"
)

// Cause is one thing that a command lacked, with the first line that shows it.
type Cause struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Problem Problem `json:"problem"`
	// Wanted is the range of versions that the log asks for, if it says.
	Wanted string `json:"wanted,omitempty"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	// Packages are to be installed together. There are none where the manager's name is not known.
	Packages []string `json:"packages"`
	// Candidates are set when several packages have the file. Packages is then the likeliest of them.
	Candidates []string      `json:"candidates,omitempty"`
	NextAction advice.Advice `json:"next_action"`
	// Need is what to install or to start.
	Need need.Need `json:"-"`
	// Alternatives are the other things that the message may mean, likeliest first: to try if it comes back after Need is met.
	Alternatives []need.Need `json:"-"`
}

// Unmatched is a lookup that neither the catalog nor the index knows. With a ready index it is most likely the project's own.
type Unmatched struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Installable reports whether installing is the cure, and not starting.
func (c Cause) Installable() bool { return c.Problem == Missing || c.Problem == WrongVersion }

// Log explains a log of any length. The project's files, which may be nil, tell its own
// headers and development dependencies from the system's.
func Log(ctx context.Context, log io.Reader, files fs.FS, target resolve.Target) (Report, error) {
	transcript, err := read(log)
	if err != nil {
		return Report{}, err
	}
	r := resolver{log: transcript, project: newProject(files), target: target, state: target.State(ctx)}
	report := r.report(ctx, transcript.requests(r.project))
	switch {
	case report.ListWouldHelp:
		report.NextAction = advice.Do(advice.To(advice.Provides).With(advice.Update))
	case len(report.Findings) == 0 && transcript.context[translated]:
		report.NextAction = report.NextAction.Or(advice.New("Some messages are translated. Run the command again with LC_ALL=C."))
	}
	return report, nil
}
