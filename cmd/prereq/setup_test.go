package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"prereq/internal/cure"
	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/testbed"
)

// hiddenNeeds is a project whose build makes its source and its commands as it goes, so that no scan can see what it needs.
const hiddenNeeds = `
project() { mkdir "/srv/project/$1"; cd "/srv/project/$1"; printf 'all:\n\tsh build.sh\nunused: unused.c\n' >Makefile; touch unused.c; cat >build.sh; }
record() { local name=$1 code=0 json; shift; json=$("$@" 2>/tmp/said) || code=$?; echo "@@ $name $code $(tr -d '\n' <<<"$json")"; cat /tmp/said; }

project hidden <<'END'
set -e
part=udy program=let library=db
printf '#include <J%s.h>\nint main(void) { return 0; }\n' $part >made.c
cc made.c -lc$library -o made
fig$program built
END
record untrusted prereq setup --yes --json
record hidden prereq setup --yes --trust --save --json
cat prereq.toml
record again prereq setup --yes --trust --json
record check prereq check --json

project incurable <<'END'
echo "made.c:1:10: fatal error: z""lib.h: No such file or directory"; exit 1
END
record incurable prereq setup --yes --trust --json

project asked-once <<'END'
set -e
program=onge
echo soaked | sp$program soaked
echo 'int main(void) { return 0; }' | cc -xc - -o made
END
digest() { prereq setup --dry-run --json | sed -n 's/.*"digest": "\(.*\)",/\1/p'; }
record first-answer prereq setup --yes --plan "$(digest)" --json
record second-answer prereq setup --yes --plan "$(digest)" --json

record fix-untrusted prereq run --fix --yes --json -- gengetopt --version
record fix prereq run --fix --yes --trust --json -- gengetopt --version
record fix-unpackaged prereq run --fix --yes --trust --json -- bash -c nobody-packs-this

printf 'table.h:\n\techo a | xxd -i > $@\n' >table.mk
record fix-target prereq run --fix --yes --trust --json -- make -f table.mk
grep 0x61 table.h
`

func recorded[T any](t *testing.T, output, name, wantCode string) (value T) {
	t.Helper()
	_, record, _ := strings.Cut(output, "@@ "+name+" ")
	record, _, _ = strings.Cut(record, "\n")
	code, text, _ := strings.Cut(record, " ")
	if err := json.Unmarshal([]byte(text), &value); err != nil || code != wantCode {
		t.Fatalf("%s: exit code %s, %v, in:\n%s", name, code, err, output)
	}
	return value
}

func fixed(fixes []cure.Fix) (packages []string) {
	for _, fix := range fixes {
		if fix.Status == install.InstalledSystem {
			packages = append(packages, fix.Packages...)
		}
	}
	return packages
}

// The machine starts with no file list, so the loop has to fetch that too.
func TestSetupCuresWhatNoScanCanSee(t *testing.T) {
	t.Parallel()
	output := testbed.Bare(t, testbed.Debian12, hiddenNeeds)
	setup := func(name, code string) engine.SetupReport { return recorded[engine.SetupReport](t, output, name, code) }

	if r := setup("untrusted", "1"); r.Steps[0].Status != engine.NeedsTrust || r.Results[0].Status != install.InstalledSystem {
		t.Errorf("without trust: %+v", r)
	}
	hidden := setup("hidden", "0")
	if got := fixed(hidden.Fixes); !slices.Equal(got, []string{"libjudy-dev", "libcdb-dev", "figlet"}) || hidden.Steps[0].Attempts != 4 {
		t.Errorf("it installed %v in %d attempts", got, hidden.Steps[0].Attempts)
	}
	wantText(t, output, `"header:Judy.h" = "*"`, `"so:libcdb.so" = "*"`, `"bin:figlet" = "*"`)
	if r := setup("again", "0"); len(r.Plan.Items)+len(r.Fixes) > 0 {
		t.Errorf("the second run: %+v", r)
	}
	if checked := recorded[struct {
		SetUp bool `json:"set_up"`
	}](t, output, "check", "0"); !checked.SetUp {
		t.Error("check does not call it set up")
	}

	incurable := setup("incurable", "1")
	if step := incurable.Steps[0]; step.Status != engine.Failed || step.Attempts != 2 || len(incurable.Fixes) != 1 {
		t.Errorf("a finding that comes back: %+v", incurable)
	}
	wantText(t, incurable.NextAction.String(), "still asks for it")

	// A digest covers no cure, so the cure is in the next plan.
	if r := setup("first-answer", "1"); len(r.Fixes) > 0 {
		t.Errorf("the first answer installed %+v", r.Fixes)
	}
	if r := setup("second-answer", "0"); !slices.Equal(r.Plan.PackagesOf("sponge"), []string{"moreutils"}) {
		t.Errorf("the second plan: %+v", r.Plan)
	}

	if ran := recorded[engine.Ran](t, output, "fix-untrusted", "1"); len(ran.Fixes) != 1 || ran.Fixes[0].Status != install.Cancelled {
		t.Errorf("a program that only the repository names: %+v", ran)
	}
	if ran := recorded[engine.Ran](t, output, "fix", "0"); !slices.Equal(fixed(ran.Fixes), []string{"gengetopt"}) {
		t.Errorf("run --fix: %+v", ran)
	}
	if ran := recorded[engine.Ran](t, output, "fix-target", "0"); !slices.Contains(fixed(ran.Fixes), "xxd") {
		t.Errorf("a rule that fails after it has opened its target: %+v", ran)
	}
	wantText(t, recorded[engine.Ran](t, output, "fix-unpackaged", "1").NextAction.String(), "no package with nobody-packs-this")
}
