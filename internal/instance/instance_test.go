package instance

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/need"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// version1 returns the home of a checkout that has been moved since its data was made.
func version1(t *testing.T) (Home, catalog.Server) {
	data, root := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(data, os.DirFS("testdata/version1")))
	must(t, host.WriteFile(filepath.Join(root, ".git", "prereq-id"), []byte("ABCDEFGH2345\n"), 0o644))
	entry, _ := catalog.FindServer("postgresql")
	return Open(host.Platform{Env: host.Env{"XDG_DATA_HOME=" + data}}, root), entry
}

func TestVersion1Opens(t *testing.T) {
	home, entry := version1(t)
	s, err := home.Server(entry)
	want := Record{Version: 1, Line: "16", Extensions: []string{"pgvector"}, Password: "EXAMPLE", Port: 5433, StandsFor: "0f", Accounts: "1e", Filled: []string{"shop"}}
	if err != nil || !reflect.DeepEqual(s.Record, want) || !host.Exists(filepath.Join(s.Data(), "PG_VERSION")) {
		t.Errorf("%+v, %v", s.Record, err)
	}
	if _, manifest := s.Programs(); !reflect.DeepEqual(manifest.Packages, []string{"postgresql=16", "pgvector"}) {
		t.Errorf("it would be opened by %v", manifest.Packages)
	}
}

func TestDataWithNoReadableRecordIsLeftAlone(t *testing.T) {
	for _, text := range []string{`{"version": 2}`, `{"vers`, ""} {
		home, entry := version1(t)
		record := filepath.Join(home.Dir, entry.ID, recordName)
		if must(t, os.Remove(record)); text != "" {
			must(t, os.WriteFile(record, []byte(text), 0o600))
		}
		home.Tidy()
		if s, err := home.Server(entry); err == nil || !host.Exists(s.Data()) {
			t.Errorf("with %q: %v", text, err)
		}
	}
}

func TestACopyOfACheckoutGetsAHomeOfItsOwn(t *testing.T) {
	home, _ := version1(t)
	home, err := home.Claim()
	must(t, err)
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(home.Root)))
	other, err := Open(home.Platform, copied).Claim()
	if err != nil || other.Dir == home.Dir || len(other.Others()) != 1 || Open(home.Platform, home.Root).Dir != home.Dir {
		t.Errorf("%s and %s: %v", home.Dir, other.Dir, err)
	}
}

func TestOnlyTheSettingsThatWereAgreedToAreRedirected(t *testing.T) {
	home, entry := version1(t)
	n := need.NewServer(entry)
	n.Variables = []need.AddressVariable{{Name: "DATABASE_URL", Format: need.NewSecret("postgres://" + need.HostMark + ":" + need.PortMark + "/shop")}}
	s, _ := home.Server(entry)
	s.StandsFor = Settings(n)
	must(t, s.Save())
	if got := home.Redirects(home.Placed([]need.ServerNeed{n})); got["DATABASE_URL"] != "postgres://localhost:5433/shop" {
		t.Errorf("%v", got)
	}
	if n.Variables[0].Name = "LD_PRELOAD"; len(home.Layers([]need.ServerNeed{n})) > 0 {
		t.Error("a variable that a pull has brought joins the environment")
	}
}
