# A variable cures a step with trust alone, holds in later runs and under run, and is saved by a later run.
fresh
c_project 'test -n "$$CMAKE_POLICY_VERSION_MINIMUM" || { echo "Compatibility with CMake < 3.5 has been removed from CMake."; false; }'; commit
prereq run --fix --yes -- make >/srv/said 2>&1 && fail "--yes applied a cure that is no install"
grep -q -- --trust /srv/said || fail "no word of trust: $(cat /srv/said)"
digest() { prereq setup --dry-run --json --no-shell | sed -n 's/.*"digest": "\(.*\)",/\1/p'; }
prereq setup --yes --no-shell --plan "$(digest)" >/srv/said 2>&1 && fail "a digest spoke for a later cure"
prereq setup --dry-run --no-shell | grep -q CMAKE_POLICY_VERSION_MINIMUM=3.5 || fail "the next plan lacks the cure"
prereq setup --yes --no-shell --plan "$(digest)" --json >/srv/said 2>&1 || fail "the second answer: $(cat /srv/said)"
grep -q '"kind": "variable"' /srv/said || fail "fixes: $(cat /srv/said)"
rm app; prereq run -- make >/dev/null || fail "run lacks the cure"
setup --save; grep -q 'CMAKE_POLICY_VERSION_MINIMUM = "3.5"' prereq.toml || fail "not saved: $(cat /srv/said)"
echo '# changed' >>Makefile; rm prereq.toml
prereq run -- printenv CMAKE_POLICY_VERSION_MINIMUM && fail "the cure outlives the file that it answered"

# At a terminal, a accepts the rest of the run.
fresh; c_project 'test -n "$$CMAKE_POLICY_VERSION_MINIMUM" || { echo "Compatibility with CMake < 3.5 has been removed"; false; }; test -n "$$NODE_OPTIONS" || { echo ERR_OSSL_EVP_UNSUPPORTED; false; }'
sed -i 's/false; };/exit 1; };/' Makefile; commit
printf 'y\na\n' | NODE_OPTIONS='' script -qec 'prereq setup --no-shell' /dev/null >/srv/said || fail "y and a: $(cat /srv/said)"
[ "$(grep -c 'Go ahead' /srv/said) $(grep -c 'Cure: ' /srv/said)" = "2 2" ] || fail "questions: $(cat /srv/said)"
