package store

import (
	"os"
	"reflect"
	"testing"

	"prereq/internal/host"
)

func version1(t *testing.T) Store {
	data := t.TempDir()
	if err := os.CopyFS(data, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	return Store{host.Platform{Env: host.Env{"XDG_DATA_HOME=" + data}}}
}

func TestVersion1Opens(t *testing.T) {
	s := version1(t)
	want := []Receipt{{IDs: []string{"jq"}, Manager: "apt", Packages: []string{"jq", "libjq1"}, Automatic: []string{"libjq1"}, Projects: []string{"/home/dev/shop"}}}
	if got, err := s.Receipts(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
	if all := s.All(); len(all) != 1 || !all[0].Holds("node") || all[0].Manifest().Packages[0] != "nodejs<23" {
		t.Errorf("%v", all)
	}
}

func TestARecordThatCannotBeReadIsNotWrittenOver(t *testing.T) {
	for _, text := range []string{`{"version": 2}`, `{"version": 1, "inst`} {
		s := version1(t)
		if err := os.WriteFile(s.receiptsPath(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := s.ChangeReceipts(func([]Receipt) []Receipt { return nil })
		if now, _ := os.ReadFile(s.receiptsPath()); err == nil || string(now) != text {
			t.Errorf("%s became %s: %v", text, now, err)
		}
	}
}

func TestAnEntryThatWasCutOffHoldsNothing(t *testing.T) {
	entry := version1(t).All()[0]
	if err := entry.Unseal(); err != nil || entry.Holds("node") {
		t.Errorf("it is still whole: %v", err)
	}
}
