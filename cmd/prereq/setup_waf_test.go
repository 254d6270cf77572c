package main

import (
	"strings"
	"testing"

	"prereq/internal/engine"
	"prereq/internal/testbed"
)

// oldWaf loads its script as waf 2.0 did. Debian 13's Python has neither the mode U nor imp.
const oldWaf = `
cat >waf <<'END'
#!/usr/bin/env python3
VERSION="2.0.11"
import os, sys
source = open("wscript", "rUb").read()
import imp
exec(source, imp.new_module("wscript").__dict__)
if __name__ == "__main__":
    os.makedirs("build/c4che" if "configure" in sys.argv[1:] else "build/shop")
END
printf '#BZ\0h9\n' >>waf
echo 'def configure(conf): pass' >wscript
echo 'int main(void) { return 0; }' >shop.c
echo 'ignore = ["cc"]' >prereq.toml
echo "@@ waf 0 $(prereq setup --yes --trust --json | tr -d '\n')"
test -d build/shop
`

func TestSetupRunsAWafThatPythonHasLeftBehind(t *testing.T) {
	t.Parallel()
	r := recorded[engine.SetupReport](t, testbed.Bare(t, testbed.Debian13, oldWaf), "waf", "0")
	if !r.Success || !strings.Contains(strings.Join(r.Notes, "\n"), "No install cured `python3 waf configure -o build`") {
		t.Errorf("got %+v", r)
	}
}
