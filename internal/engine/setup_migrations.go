package engine

import (
	"context"
	"io"
	"io/fs"
	"slices"

	"prereq/internal/devshell"
	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
)

var (
	resets = document.Regex(`reset|fresh|drop|rollback`)
	// onlyMigrates and fills tell the commands that can run again over the user's rows from those that make the first ones.
	onlyMigrates = document.Regex(`migrat|upgrade|db:prepare`)
	fills        = document.Regex(`seed|load|setup|init|bootstrap|push`)
	// namesDatabase matches a variable of the shell that may lead a migration elsewhere.
	namesDatabase = document.Regex(`(?i)\A(?:\w*(?:DATABASE|DATASOURCE|(?:\A|_)DB_|POSTGRES|MYSQL|MONGO|SQL)\w*(?:URL|URI|DSN|HOST|PATH|FILE)|PGHOST(?:ADDR)?|PGSERVICE)=.`)
)

// sqliteMark is in the state of a checkout whose SQLite file prereq's migrations have made.
const sqliteMark = "made-sqlite"

// withWanted marks the steps that a run takes although setup only names their kind. Migrations then come before the tests.
func withWanted(steps []need.Step, wants func(need.Step) bool) []need.Step {
	if wants == nil {
		return steps
	}
	steps = slices.Clone(steps)
	hasBackend := slices.ContainsFunc(steps, func(step need.Step) bool { return step.Kind == need.Launch && !isScript(step) })
	for i, step := range steps {
		if steps[i].Wanted = wants(step); step.Kind == need.Launch && hasBackend && isScript(step) {
			steps[i].Optional = true
		}
		// A development server compiles what it needs, and may run where the build for production does not pass.
		startsIt := func(other need.Step) bool {
			return other.Kind == need.Launch && wants(other) && other.Dir == step.Dir && (isScript(other) && step.Bundles || other.Argv[0] == "go" && step.Argv[0] == "go")
		}
		if step.Compiles() && len(step.Argv) > 0 && slices.ContainsFunc(steps, startsIt) {
			steps[i].Optional = true
		}
	}
	rank := func(step need.Step) int {
		switch {
		case step.Kind == need.Launch && step.Optional:
			return 3
		case step.Kind == need.Launch:
			return 2
		case step.Kind == need.Test, !step.IsAskedFor(true):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(steps, func(a, b need.Step) int { return rank(a) - rank(b) })
	return steps
}

// isScript is true of a start through package.json, which beside another language's is that of a frontend.
func isScript(step need.Step) bool {
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, step.Argv[0])
}

// wantedSteps lets migrations run only against a database that prereq has made for this checkout, or that a plan will make.
func (s *session) wantedSteps(report need.Report, up bool, plan install.Plan) func(need.Step) bool {
	isOwn, isEmpty := s.ownDatabase(report, plan)
	if !isOwn && up {
		isOwn, isEmpty = s.ownSQLite(report)
	}
	return func(step need.Step) bool {
		return step.Kind == need.Launch && up || step.Kind == need.Migrate && isOwn && !resets().MatchString(step.Command) && (isEmpty || up && canRepeat(step))
	}
}

func canRepeat(step need.Step) bool {
	return onlyMigrates().MatchString(step.Command) && !fills().MatchString(step.Command)
}

func databases(report need.Report) []need.ServerNeed {
	return slices.DeleteFunc(slices.Clone(report.Servers), func(n need.ServerNeed) bool {
		return n.Level != need.Required || !n.Entry().Relational && n.Entry().ID != "mongodb"
	})
}

func (s *session) ownDatabase(report need.Report, plan install.Plan) (isOwn, isEmpty bool) {
	all := databases(report)
	// With no address in the settings, the project may well use that file.
	if len(all) != 1 || all[0].HasRival || s.namesOtherDatabase(report) || all[0].Origin.Key == "" && s.hasSQLiteFile() {
		return false, false
	}
	own, _ := s.home().Server(all[0].Entry())
	isPlanned := slices.ContainsFunc(plan.Items, func(item install.Item) bool { return item.ID == all[0].ID && item.Options[0].Scope == install.Private })
	return isPlanned || all[0].Private && own.Runs(), !slices.Contains(own.Filled, all[0].Account.Database)
}

// namesOtherDatabase reports whether the shell or [env] has an address that is not the private server's.
func (s *session) namesOtherDatabase(report need.Report) bool {
	own := s.home().Layers(report.Servers).Apply(host.Platform{}).Env
	return slices.ContainsFunc(s.declaredLayers(report).Apply(s.Platform).Env, func(entry string) bool {
		return namesDatabase().MatchString(entry) && !slices.Contains(own, entry)
	})
}

func (s *session) ownSQLite(report need.Report) (isOwn, isEmpty bool) {
	mayBeServer := func(n need.ServerNeed) bool { return n.Entry().Relational && (n.HasRival || !n.Embedded) }
	if len(databases(report)) > 0 || slices.ContainsFunc(slices.Concat(report.Servers, report.UnlistedServers), mayBeServer) || s.namesOtherDatabase(report) {
		return false, false
	}
	isEmpty = !s.hasSQLiteFile()
	return isEmpty || host.Exists(s.checkout.StateFile(sqliteMark)), isEmpty
}

func (s *session) hasSQLiteFile() bool {
	files := confinedFS(s.project.Root)
	return slices.ContainsFunc([]string{"*.sqlite*", "*.db", "*/*.sqlite*", "*/*.db", "*/*/*.sqlite*", "*/*/*.db"}, func(pattern string) bool {
		matches, _ := fs.Glob(files, pattern)
		return slices.ContainsFunc(matches, func(name string) bool { return name[0] != '.' })
	})
}

// followServers goes by what has really been started. It takes no step that the plan did not show.
func (s *setup) followServers(ctx context.Context) {
	report, _ := s.session.report()
	s.loop.Project.Servers = report.Servers
	s.checkout.UseAddresses(s.home().Redirects(report.Servers))
	planned, now := s.wants, s.wantedSteps(report, s.proposal.request.Up, install.Plan{})
	s.wants = func(step need.Step) bool { return planned(step) && now(step) }
	if slices.ContainsFunc(s.steps, func(o StepOutcome) bool { return o.Wanted && !s.wants(o.Step) }) {
		s.refresh(ctx)
	}
}

// migrate notes sample data before it is loaded, since a step that is cut off may have loaded a part.
func (s *setup) migrate(ctx context.Context, shell devshell.Shell, step need.Step, log io.Writer) (host.Exit, error) {
	if !canRepeat(step) {
		if err := s.noteFilled(); err != nil {
			return host.Exit{}, err
		}
	}
	exit, err := s.checkout.Run(ctx, shell, step, log)
	isLast := !slices.ContainsFunc(s.steps[s.next+1:], func(o StepOutcome) bool { return o.Wanted && o.Kind == need.Migrate })
	if err == nil && exit.OK() && isLast {
		err = s.noteFilled()
	}
	return exit, err
}

// noteFilled keeps the sample data from being loaded again.
func (s *setup) noteFilled() error {
	report, _ := s.session.report()
	all := databases(report)
	if len(all) == 0 {
		return host.WriteFile(s.checkout.StateFile(sqliteMark), nil, 0o600)
	}
	own, err := s.home().Server(all[0].Entry())
	if err != nil || slices.Contains(own.Filled, all[0].Account.Database) {
		return err
	}
	own.Filled = append(own.Filled, all[0].Account.Database)
	return own.Save()
}
