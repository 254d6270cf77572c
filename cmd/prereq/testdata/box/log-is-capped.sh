# A step's log keeps its start and its end, and does not grow without bound.
fresh; c_project 'echo first; yes noise | head -c 100000000; echo last; false'; commit
MAKEFLAGS=-s setup
log=$(echo ~/.cache/prereq/setup/*/build-*.log)
[ "$(stat -c %s "$log")" -lt 25000000 ] && grep -q '^first' "$log" && tail -3 "$log" | grep -q last || fail "$(ls -l "$log")"
