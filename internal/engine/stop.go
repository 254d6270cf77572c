package engine

import (
	"context"
	"fmt"
	"slices"

	"prereq/internal/advice"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/instance"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/store"
)

// applicationID names the application among the things to stop.
const applicationID = "app"

// StopReport lists what was running.
type StopReport struct {
	Schema  int              `json:"schema"`
	Results []install.Result `json:"results"`
}

// Stop ends the application and the private servers that prereq has started for a project, or the named ones.
func (e Engine) Stop(ctx context.Context, dir string, names []string) (StopReport, error) {
	report := StopReport{Schema: need.Schema, Results: []install.Result{}}
	s, err := e.open(dir)
	if err != nil {
		return report, err
	}
	var ids []string
	for _, name := range names {
		server, err := namedServer(name, need.Report{})
		if err != nil && name != applicationID {
			return report, err
		}
		ids = append(ids, server.Entry().ID)
	}
	if (len(names) == 0 || slices.Contains(names, applicationID)) && s.home().StopApplication(ctx) {
		report.Results = append(report.Results, install.Settle(applicationID, "The application", install.Stopped, nothingLeft()))
	}
	for _, own := range s.home().Servers() {
		if ran := own.Runs(); len(names) == 0 || slices.Contains(ids, own.Entry.ID) {
			if own.Stop(ctx); ran {
				report.Results = append(report.Results, install.Settle(need.NewServer(own.Entry).ID, own.Entry.Name, install.Stopped, nothingLeft()))
			}
		}
	}
	return report, nil
}

// instanceJobs stops what runs from the installs that are to go. It deletes a server's data only on request.
func (u *Uninstallation) instanceJobs(request UninstallRequest) (jobs []install.Job) {
	home := u.session.home()
	add := func(id, name, text string, status install.Status, run func(context.Context) error) {
		job := removal(id, name, install.Private, store.Channel, request.Origin, &gate.Step{Task: &gate.Task{
			Text: text, Run: func(ctx context.Context, _ func(string)) error { return run(ctx) },
		}})
		job.Finish, job.Description, job.WhyNeeded = ending(status), "this checkout's own", "you asked for it"
		if status == install.Stopped {
			job.Question = "Stop " + name + "?"
		}
		jobs = append(jobs, job)
	}
	if len(u.ids) == 0 && slices.ContainsFunc(home.Applications(), instance.Process.Runs) {
		add(applicationID, "the application", "stop the application", install.Stopped, func(ctx context.Context) error { home.StopApplication(ctx); return nil })
	}
	for _, own := range home.Servers() {
		id := need.NewServer(own.Entry).ID
		if !u.covers([]string{id}) {
			continue
		} else if request.Data {
			add(id+":data", "the data of "+own.Entry.Name, "delete "+plain.Word(string(own.Process)), install.Removed, own.Delete)
			continue
		} else if own.Runs() {
			add(id+":process", own.Entry.Name, "stop "+own.Entry.Name, install.Stopped, func(ctx context.Context) error { own.Stop(ctx); return nil })
		}
		u.Left = append(u.Left, fmt.Sprintf("The data of %s stays in %s. To delete it too, add --data.", own.Entry.Name, own.Data()))
	}
	return jobs
}

func nothingLeft() advice.Advice { return advice.New("Nothing more to do.") }
