package checkout

import (
	"regexp"
	"slices"
	"testing"
)

func TestASampleIsFilledIn(t *testing.T) {
	const random = `[0-9a-f]{64}`
	for line, want := range map[string]string{
		"SECRET_KEY=change-me\n":                    "SECRET_KEY=" + random + "\n",
		"\ufeffJWT_SECRET=\r\n":                     "\ufeffJWT_SECRET=" + random + "\r\n",
		`export APP_SECRET="REPLACE WITH LONG" # a`: "# a\nexport APP_SECRET=" + random,
		"SESSION_SECRET= # needed":                  "# needed\nSESSION_SECRET=" + random,
		"\ufeffTIMEOUT=30  # seconds\r\n":           "\ufeff# seconds\r\nTIMEOUT=30\r\n",
		"COLOR=#fff":                                "",
		`TITLE="a # b"`:                             "",
		"APP_KEY=":                                  "APP_KEY=[0-9a-f]{32}",
		"DB_PORT=5432\n":                            "DB_PORT=5433\n",
		"SECRET_KEY=k3pt-as-it-is":                  "",
		"JWT_SECRET=${YOUR_SECRET}":                 "",
		"STRIPE_SECRET_KEY=":                        "",
		"SECRET_ACCESS_KEY=":                        "",
		"# SECRET_KEY=":                             "",
	} {
		if want == "" {
			want = regexp.QuoteMeta(line)
		}
		if got, _ := filledIn(line, map[string]string{"DB_PORT": "5433"}); !regexp.MustCompile(`\A` + want + `\z`).MatchString(got) {
			t.Errorf("%q became %q", line, got)
		}
	}
	if _, left := filledIn("MAIL_API_KEY=\nMAP_KEY=abc\nJWT_SECRET=\n", nil); !slices.Equal(left, []string{"MAIL_API_KEY"}) {
		t.Errorf("left %q", left)
	}
}
