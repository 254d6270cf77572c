# The target of a failed rule keeps what it held before.
fresh; touch bench.c; printf 'results.csv: bench.c\n\tdate >>$@\n\tfalse\n' >Makefile
data() { echo 'a week of measurements' >results.csv; touch -d yesterday results.csv; }
data; make >/dev/null 2>&1; grep -q week results.csv || exit 2
data; prereq run --fix -- make 2>&1 | tail -2
grep -rqs 'a week of' . ~/.local/state || fail "the file is deleted, and no copy is kept"
