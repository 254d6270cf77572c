package main

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

var allProjects = flag.Bool("all-projects", false, "also run testdata/registries/slower/*.sh")

// TestWithTheRealRegistries runs each of testdata/registries/*.sh on a bare Debian with no curl and no compiler.
// A script runs as a user with no sudo, unless its second line says "Also as root" or "Only as root".
func TestWithTheRealRegistries(t *testing.T) {
	t.Parallel()
	micromamba := testbed.Require(t, "micromamba")
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/damaged/") {
			_, _ = w.Write([]byte("not the release"))
		} else {
			http.ServeFile(w, r, micromamba)
		}
	}))
	t.Cleanup(mirror.Close)
	folder, _ := filepath.Abs("testdata/registries")
	scripts, _ := filepath.Glob(folder + "/*.sh")
	if *allProjects {
		slower, _ := filepath.Glob(folder + "/slower/*.sh")
		scripts = append(scripts, slower...)
	}
	for _, name := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sh"), func(t *testing.T) {
			t.Parallel()
			script := fmt.Sprintf(`cp -r %q /srv/tests; cat /srv/tests/{helpers.bash,%q} >/srv/script
				export SSL_CERT_FILE=/etc/authorities.pem PREREQ_MICROMAMBA_MIRROR=%s
				useradd -m plain; chown plain /srv; chmod -R a+rX /srv /etc/authorities.pem
				grep -q '^# Only as root' /srv/script || setpriv --reuid plain --regid plain --init-groups env HOME=/home/plain bash -eu /srv/script
				if grep -Eq '^# (Also|Only) as root' /srv/script; then bash -eu /srv/script; fi`, folder, strings.TrimPrefix(name, folder+"/"), mirror.URL)
			testbed.Bare(t, testbed.Debian12, script, folder)
		})
	}
}
