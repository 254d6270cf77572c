package cure

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"prereq/internal/need"
)

func TestOnlyTheUsualVariablesGetAValue(t *testing.T) {
	server := need.ServerNeed{Account: need.Account{User: "shop"}, Private: true}
	server.ID, server.Port = "server:postgresql", 5433
	l := &Loop{Project: need.Report{Servers: []need.ServerNeed{server}}, Files: fstest.MapFS{}}
	failure := Failure{Step: need.Step{Wanted: true}, Log: "Set the SECRET_KEY environment variable.\nKeyError: 'STRIPE_SECRET_KEY'\ndatabase_url\n  Field required\nKeyError: 'ENCRYPTION_KEY'"}
	cure := unsetVariables(l, failure)[0]
	secret := cure.Env.Set["SECRET_KEY"]
	l.Project.Servers[0].Port = 5434 // it has moved since
	got := cure.Layer(l.Project.Servers, l.Platform).Set
	if want := (map[string]string{"SECRET_KEY": secret, "DATABASE_URL": "postgresql://shop:none@localhost:5434/shop"}); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if shown := strings.Join(cure.Changes(), " "); len(secret) < 50 || strings.Contains(shown, secret) {
		t.Errorf("the key is short, or shown: %s", shown)
	}
	l.Project.Servers[0].Private = false
	if cure := unsetVariables(l, failure)[0]; cure.Key != "SECRET_KEY" {
		t.Errorf("a server that is not the checkout's own: %s", cure.Key)
	}
}

func TestFlaskIsToldItsModule(t *testing.T) {
	l, failure := collecting("Error: Could not locate a Flask application.", "models.py", "shop/__init__.py")
	l.Files = fstest.MapFS{"shop/__init__.py": {Data: []byte("def create_app():\n")}}
	if cures := flaskApplication(l, failure); len(cures) != 1 || cures[0].Key != "FLASK_APP=shop" {
		t.Errorf("got %+v", cures)
	}
}

func TestTheAddressesThatASampleLeavesEmptyAreThoseOfThePrivateServers(t *testing.T) {
	mysql, redis := need.ServerNeed{Account: need.Account{User: "shop", Database: "shop"}, Private: true}, need.ServerNeed{Private: true}
	mysql.ID, mysql.Port, redis.ID, redis.Port = "server:mysql", 3307, "server:redis", 6380
	l := &Loop{Project: need.Report{Servers: []need.ServerNeed{redis, mysql}}}
	l.Files = fstest.MapFS{"api/.env": {Data: []byte("DATABASE_URL=\nREDIS_URL=\nMONGO_URI=\nDB_HOST=db\nSENTRY_DSN=\n")}}
	failure := Failure{Step: need.Step{Dir: "api", Wanted: true}, Log: "Cannot resolve environment variable: SENTRY_DSN\nKeyError: 'title'"}
	want := map[string]string{"DATABASE_URL": "mysql://shop:@localhost:3307/shop", "REDIS_URL": "redis://localhost:6380"}
	if got := unsetVariables(l, failure)[0].Layer(l.Project.Servers, l.Platform).Set; !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := l.Obstacle(failure).String(); !strings.Contains(got, "a value for SENTRY_DSN. Set that in api/.env") {
		t.Errorf("it says: %s", got)
	}
}

func TestSettingsWithNoDefaultGetThePrivateServer(t *testing.T) {
	server := need.ServerNeed{Account: need.Account{User: "shop"}, Private: true}
	server.ID, server.Port = "server:mysql", 3307
	l, failure := collecting("AttributeError: 'NoneType' object has no attribute 'startswith'", "shop/settings.py")
	l.Files = fstest.MapFS{"shop/settings.py": {Data: []byte(`getenv("DB_HOST"), os.environ.get("DB_NAME"), getenv("DB_PORT", 1), getenv("SECRET_KEY")`)}}
	l.Project.Servers, failure.Step.Wanted = []need.ServerNeed{server}, true
	if got := unsetAddresses(l, failure)[0].Layer(l.Project.Servers, l.Platform).Set; !maps.Equal(got, map[string]string{"DB_HOST": "localhost", "DB_NAME": "shop"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAnUnknownLoginIsAddedToAPrivateServer(t *testing.T) {
	for _, c := range []struct {
		user      string
		isPrivate bool
		cures     int
	}{{"clerk", true, 1}, {"clerk", false, 0}, {"shop", true, 0}, {need.PrivateAdministrator, true, 0}} {
		server := need.ServerNeed{Account: need.Account{User: "shop"}, Private: c.isPrivate}
		server.ID = "server:postgresql"
		l := &Loop{Project: need.Report{Servers: []need.ServerNeed{server}}, Memory: Recall(t.TempDir()+"/cures.json", t.TempDir())}
		if got := unknownLogins(l, Failure{Step: need.Step{Wanted: true}, Log: `password authentication failed for user "` + c.user + `"`}); len(got) != c.cures {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestDjangosKeyIsSetUnderBothItsUsualNames(t *testing.T) {
	l, failure := collecting("ImproperlyConfigured: The SECRET_KEY setting must not be empty.")
	failure.Step.Wanted = true
	if got := unsetVariables(l, failure)[0].Key; got != "DJANGO_SECRET_KEY SECRET_KEY" {
		t.Errorf("got %s", got)
	}
}
