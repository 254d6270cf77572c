package servers_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"prereq/internal/need"
	"prereq/internal/scan"
)

// serverCase is a small project, with the summary of its servers as the archive's comment.
// A name that ends in "(with NAME=value)" sets that variable.
type serverCase struct {
	name    string
	archive *txtar.Archive
}

func readCases(t testing.TB) []serverCase {
	t.Helper()
	content, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []serverCase
	for _, part := range strings.Split("\n"+string(content), "\n=== ")[1:] {
		name, archive, _ := strings.Cut(part, "\n")
		cases = append(cases, serverCase{name, txtar.Parse([]byte(archive))})
	}
	return cases
}

func (c serverCase) source(save func(txtar.File) []byte) scan.Source {
	files := fstest.MapFS{}
	for _, file := range c.archive.Files {
		files[file.Name] = &fstest.MapFile{Data: save(file)}
	}
	_, variable, _ := strings.Cut(strings.TrimSuffix(c.name, ")"), "(with ")
	key, value, _ := strings.Cut(variable, "=")
	getenv := func(name string) string { return map[string]string{key: value}[name] }
	return scan.Source{Root: "/home/dev/shop", List: files, Read: files, Focus: ".", Getenv: getenv}
}

func asWritten(file txtar.File) []byte { return file.Data }

func summary(servers []need.ServerNeed) string {
	var text strings.Builder
	for _, s := range servers {
		fmt.Fprint(&text, s.Level, " ", s.Entry().ID, " ", s.Where())
		if s.InContainers {
			text.WriteString(" in containers")
		}
		if s.StartedBy != "" {
			text.WriteString(" by " + s.StartedBy)
		}
		if a := s.Account; a.Origin.Key != "" {
			fmt.Fprintf(&text, " as %s:%s/%s", a.User, a.Password.Reveal(), a.Database)
		}
		for _, a := range s.OtherAccounts {
			fmt.Fprintf(&text, " and %s:%s/%s", a.User, a.Password.Reveal(), a.Database)
		}
		if s.HasRival {
			text.WriteString(" with a rival")
		}
		if s.Compose != nil {
			fmt.Fprintf(&text, " %s/%s", s.Compose.File, s.Compose.Service)
		}
		fmt.Fprintln(&text, "", s.Evidence[0].Place)
	}
	return text.String()
}

func TestCases(t *testing.T) {
	onWindows := func(file txtar.File) []byte {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
		return []byte(saved)
	}
	withMark := func(file txtar.File) []byte { return append([]byte("\xef\xbb\xbf"), file.Data...) }
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			for _, save := range []func(txtar.File) []byte{asWritten, onWindows, withMark} {
				report := scan.Project(c.source(save))
				if got := summary(report.Servers); got != string(c.archive.Comment) {
					t.Fatalf("got\n%swant\n%s", got, c.archive.Comment)
				}
				encoded, _ := json.Marshal(report)
				if shown := fmt.Sprintf("%s %+v", encoded, report.Servers); strings.Contains(shown, "s3cret") {
					t.Fatalf("the password shows: %s", shown)
				}
			}
		})
	}
}

func TestTheRepositoryAloneLeavesOutTheUsersOwnSettings(t *testing.T) {
	source := readCases(t)[1].source(asWritten)
	source.Getenv = nil
	if got, want := summary(scan.Project(source).Servers), "required postgresql localhost:5433 as shop:/shop .env.example:1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzServers replaces one file of a case.
func FuzzServers(f *testing.F) {
	cases := readCases(f)
	for i, c := range cases {
		for j, file := range c.archive.Files {
			f.Add(uint8(i), uint8(j), file.Data[:len(file.Data)*2/3])
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint8, content []byte) {
		c := cases[int(i)%len(cases)]
		replaced := c.archive.Files[int(j)%len(c.archive.Files)].Name
		report := scan.Project(c.source(func(file txtar.File) []byte {
			if file.Name == replaced {
				return content
			}
			return file.Data
		}))
		for _, s := range report.Servers {
			if s.Host == "" || s.Port < 1 || s.Port > 65535 || len(s.Evidence) == 0 || s.InContainers && s.Compose == nil {
				t.Errorf("malformed: %+v", s)
			}
		}
	})
}

func TestSecretsReachOnlyThePassword(t *testing.T) {
	environment := map[string]string{
		"TOKEN": "s3cret", "DB_PASSWORD": "s3cret", "DB_HOST": "127.0.0.1", "REDIS_URL": "redis://:s3cret@localhost?key=s3cret",
		"OTHER_DATABASE_URL": "postgres://app:s3c%72et@localhost/shop?token=s3cret",
	}
	for line, want := range map[string]string{
		"DATABASE_URL=postgres://app:${TOKEN}@${DB_HOST}/shop":           "127.0.0.1:5432 as app:s3cret/shop",
		"DATABASE_URL=${OTHER_DATABASE_URL}":                             "localhost:5432 as app:s3cret/shop",
		"export\tDATABASE_URL=postgres://app:$DB_PASSWORD@localhost:1/a": "localhost:1 as app:s3cret/a",
		"DATABASE_URL: postgres://app@localhost:2/a":                     "localhost:2 as app:/a",
		"DATABASE_URL=postgres://${DB_PASSWORD}@${TOKEN}/$TOKEN":         "localhost:5432 .env",
		"DATABASE_URL=postgres://localhost/a\nDB_USER=${REDIS_URL}":      "localhost:5432 as :/a",
		"DATABASE_URL=postgres://app:p@s3cret?x=y@db.internal/a":         "(unreadable):5432 .env",
		"DATABASE_URL=postgres://localhost/a?user=me@home":               "localhost:5432 as me@home:/a",
	} {
		files := fstest.MapFS{"package.json": {Data: []byte(`{"dependencies": {"pg": "8"}}`)}, ".env.example": {Data: []byte(line + "\n")}}
		report := scan.Project(scan.Source{List: files, Read: files, Focus: ".", Getenv: func(name string) string { return environment[name] }})
		encoded, _ := json.Marshal(report)
		if got := summary(report.Servers); !strings.Contains(got, want) || strings.Contains(fmt.Sprintf("%s %+v", encoded, report.Servers), "s3cret") {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
