package start

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/inventory/server"
	"prereq/internal/need"
)

// plannerWith returns a planner for a machine that has these files, and on which nothing listens.
func plannerWith(t *testing.T, files string, containers Containers) *planner {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the machine's programs need their executable bit")
	}
	root := t.TempDir()
	for name := range strings.FieldsSeq(files + " /bin/sudo") {
		if err := os.MkdirAll(filepath.Dir(root+name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(root+name, nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	platform := host.Platform{OS: host.Linux, SystemRoot: root, Env: host.Env{"PATH=" + root + "/bin", "USER=dev"}, Home: t.TempDir()}
	setting := install.Setting{Platform: platform, Root: "/srv/shop", Origin: advice.To(advice.Start), Preferences: install.Preferences{AtTerminal: true}}
	return &planner{
		Setting: Setting{Setting: setting, FindContainers: func(context.Context, string) Containers { return containers }},
		machine: server.Machine{Platform: platform},
	}
}

// planStopped returns the plan for a server that does not answer, and a line for each of its commands and settled results.
func (p *planner) planStopped(t *testing.T, s need.ServerNeed) (install.Plan, string) {
	p.planServer(t.Context(), need.ServerFinding{ServerNeed: s, Status: need.Status{State: need.Unknown, Reason: need.NotRunning}})
	plan := install.PlanJobs(p.Root, p.jobs, p.settled)
	var lines []string
	for _, item := range plan.Items {
		for _, command := range item.Options[0].Commands {
			lines = append(lines, map[bool]string{true: "(trust) "}[item.NeedsTrust]+command)
		}
	}
	for _, result := range plan.Settled {
		lines = append(lines, string(result.Status)+": "+result.NextAction.String())
	}
	return plan, strings.ReplaceAll(strings.Join(lines, "\n"), p.Platform.SystemRoot, "")
}

func named(id string, change func(*need.ServerNeed)) need.ServerNeed {
	entry, _ := catalog.FindServer(id)
	s := need.NewServer(entry)
	if change != nil {
		change(&s)
	}
	return s
}

var urlPlace = need.SettingPlace{Key: "DATABASE_URL", Place: need.Place{File: ".env", Line: 3}}

func TestEachSystemsWayToStart(t *testing.T) {
	const systemd, debian = " /run/systemd/system/x", "/bin/apt-get /usr/sbin/service"
	inCompose := func(s *need.ServerNeed) {
		s.Compose = &need.ComposeService{File: "dev/compose.yaml", Service: "cache", EnvFile: "dev/.env.example"}
	}
	onlyInCompose := func(s *need.ServerNeed) { inCompose(s); s.Host, s.InContainers, s.Origin = "cache", true, urlPlace }
	present, missing := need.Status{State: need.Present}, need.Status{State: need.Unknown, Reason: need.NotFound}
	running := Containers{CLI: Docker, Engine: present, Compose: present, ComposeCommand: "docker compose"}
	stopped, none := running, Containers{CLI: Docker, Engine: missing, Compose: missing}
	stopped.Engine = need.Status{State: need.Unknown, Reason: need.NotReady, Stopped: true}
	for _, c := range []struct {
		name, files string
		server      need.ServerNeed
		containers  Containers
		// want holds a part of each line.
		want []string
	}{
		{"Debian with no systemd", debian, named("redis", nil), none, []string{"apt-get update", "redis-server", "sudo setsid --wait /usr/sbin/service redis-server start"}},
		{"another build is installed", debian + systemd + " /lib/systemd/system/valkey-server.service /bin/valkey-server", named("redis", nil), none, []string{"sudo systemctl start valkey-server"}},
		{"Fedora", "/bin/dnf" + systemd, named("postgresql", nil), none, []string{"--assumeno", "-y postgresql-server", "PG_VERSION || PGSETUP", "systemctl start postgresql", `the role "dev"`}},
		{"Arch", "/bin/pacman" + systemd, named("mysql", nil), none, []string{"mariadb", "|| mariadb-install-db", "systemctl start mariadb", "sudo mariadb --host=localhost"}},
		{"Alpine", "/bin/apk /bin/rc-service /etc/init.d/memcached", named("memcached", nil), none, []string{"sudo rc-service memcached start"}},
		{"Homebrew", "/bin/brew", named("postgresql", nil), none, []string{"brew install postgresql@17", "brew services run postgresql@17"}},
		{"no service manager", "/bin/dnf", named("redis", nil), none, []string{"needs_mapping: No service manager runs here"}},
		{"no package", debian, named("mongodb", nil), none, []string{"run: docker run -d --name mongodb -p 127.0.0.1:27017:27017 docker.io/library/mongo"}},
		{"another port", debian, named("redis", func(s *need.ServerNeed) { s.Port, s.Origin = 7000, urlPlace }), none, []string{"DATABASE_URL at .env:3 asks for port 7000"}},
		{"Compose", debian, named("redis", inCompose), running, []string{"(trust) docker compose --env-file .env.example -f compose.yaml up -d cache"}},
		{"a stopped engine", debian + systemd + " /lib/systemd/system/docker.service", named("redis", inCompose), stopped, []string{"sudo systemctl start docker", "(trust) docker compose"}},
		{"a service with no daemon", debian + " /etc/init.d/redis-server", named("redis", nil), none, []string{"apt-get update", "redis-server", "service redis-server start"}},
		{"no engine", debian + " /etc/init.d/redis-server /bin/redis-server", named("redis", inCompose), none, []string{"service redis-server start"}},
		{"no engine, and a container's host", debian, named("redis", onlyInCompose), none, []string{"run `prereq install docker compose`, then `prereq start redis`"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, got := plannerWith(t, c.files, c.containers).planStopped(t, c.server)
			lines := strings.Split(got, "\n")
			for i, want := range c.want {
				if len(lines) != len(c.want) || !strings.Contains(lines[i], want) {
					t.Fatalf("want %d lines, and %q in line %d:\n%s", len(c.want), want, i+1, got)
				}
			}
		})
	}
}

func TestAPlanNamesAPasswordByItsPlace(t *testing.T) {
	for _, id := range []string{"postgresql", "mysql"} {
		var digests []string
		for _, account := range [][2]string{{"shop", "s3cret"}, {"shop", "s3cret2"}, {"other", "s3cret"}} {
			p := plannerWith(t, "/bin/apt-get /bin/service", Containers{})
			plan, text := p.planStopped(t, named(id, func(s *need.ServerNeed) {
				s.Account = need.Account{User: account[0], Database: "shop", Password: need.NewSecret(account[1]), Origin: urlPlace, PasswordOrigin: urlPlace, ByTCP: true}
			}))
			encoded, _ := json.Marshal(plan)
			if strings.Contains(string(encoded), "s3cret") || !strings.Contains(text, "the password of DATABASE_URL at .env:3") || !plan.Items[1].NeedsTrust {
				t.Errorf("%s: %s", id, encoded)
			}
			digests = append(digests, plan.Digest)
		}
		if digests[0] != digests[1] || digests[0] == digests[2] {
			t.Errorf("%s: the digest must cover the role, and tell nothing of the password: %v", id, digests)
		}
	}
}
