package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/need"
)

const serversHeading = "Servers"

// serversNeeded is the servers of a scan.
func serversNeeded(servers []need.ServerNeed) section {
	all := section{heading: serversHeading}
	for _, s := range servers {
		all.rows = append(all.rows, row{mark: "-", cells: []string{s.Name, s.Where(), firstEvidence(s)}, remark: levelRemark(s)})
	}
	return all
}

// serversFound is the servers of a check.
func serversFound(findings []need.ServerFinding) section {
	all := section{heading: serversHeading}
	for _, f := range findings {
		r := statusRow(need.Need{}, nil, f.Status)
		r.cells = []string{f.Name, serverState(f.Status), f.Where(), firstEvidence(f.ServerNeed)}
		r.remark = f.Note
		if f.Reason == need.WrongProgram || f.Reason == need.TimedOut {
			r.remark = f.NextAction.String()
		}
		r.remark = strings.Trim(levelRemark(f.ServerNeed)+"; "+r.remark, "; ")
		all.rows = append(all.rows, r)
	}
	return all
}

func serverState(status need.Status) string {
	if status.State == need.Present {
		return "running"
	}
	return found(status)
}

func firstEvidence(s need.ServerNeed) string { return origin(need.Need{Evidence: s.Evidence}, nil) }

func levelRemark(s need.ServerNeed) string {
	if s.Level == need.Required {
		return ""
	}
	return "optional"
}

// serverAddress is the part of `why` that says where a server is looked for.
func serverAddress(address *need.Address, compose *need.ComposeService) section {
	where := section{heading: "Address"}
	if address == nil {
		return where
	}
	from := "the default"
	if address.Origin.Key != "" {
		from = "from " + address.Origin.String()
	}
	where.rows = append(where.rows, row{mark: "-", cells: []string{address.Where()}, remark: from})
	if compose != nil {
		where.rows = append(where.rows, row{mark: "-", cells: []string{compose.File}, remark: "runs it as the service " + compose.Service})
	}
	return where
}

func markdownServers(w io.Writer, findings []need.ServerFinding) {
	if len(findings) == 0 {
		return
	}
	fmt.Fprintln(w)
	markdownTable(w, serversHeading, "Server", "Level", "Address", "Running", "State")
	stopped := false
	for _, f := range findings {
		running := "❓"
		if f.State == need.Present {
			running = "✅"
		}
		stopped = stopped || f.Blocks()
		markdownRow(w, f.Name, string(f.Level), f.Where(), running, serverState(f.Status))
	}
	if stopped {
		fmt.Fprintln(w, "\nStart the required servers with `prereq start`.")
	}
}

// Start returns an install's view, with its own words for a start that has nothing to do.
func Start(view func(Screen, install.Report)) func(Screen, install.Report) {
	return func(s Screen, r install.Report) {
		if len(r.Results) > 0 || r.Plan.Asks() {
			view(s, r)
			return
		}
		s.line(normal, "Nothing to start: prereq found no server that the project requires on this machine.")
		s.warnings(r.Warnings)
	}
}

// serverEnding is a result's status in words where those of an install would not fit, and else "".
func serverEnding(result install.Result) string {
	if need.ParseLookup(result.ID).Kind != need.Server {
		return ""
	}
	if strings.HasSuffix(result.ID, need.AccountSuffix) {
		return map[install.Status]string{install.Started: "created", install.Cancelled: "not created", install.Failed: "not created"}[result.Status]
	}
	notStarted := map[install.Status]string{install.Cancelled: "not started", install.Failed: "not started", install.NeedsMapping: "not started"}
	return cmp.Or(notStarted[result.Status], map[install.Status]string{install.AlreadyPresent: "running already"}[result.Status])
}

// serverChores is what is left to do about servers, in the words of a check's last line.
func serverChores(checked need.Checked) []string {
	var chores []string
	for _, f := range checked.ServersToStart() {
		chores = append(chores, "start "+f.Name)
	}
	return chores
}

func startAction(checked need.Checked, dir string) advice.Action {
	action := advice.Action{Verb: advice.Start, Dir: dir}
	for _, f := range checked.ServersToStart() {
		action.IDs = append(action.IDs, f.Entry().ID)
	}
	return action
}

// Stop is the view of what has been stopped.
func Stop(s Screen, r engine.StopReport) {
	if s.results(r.Results); len(r.Results) == 0 {
		s.line(normal, "Nothing that prereq runs for this project was running.")
	}
}
