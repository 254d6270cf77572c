# Past a limit, a need is still found or there is a warning.
found_or_said() { prereq scan --json >/srv/said; grep -q "\"$1\"" /srv/said || grep -Eq '"message"|partly_read' /srv/said || fail "$2"; }
guide() { echo '{"name": "x"}' >package.json; { echo '# X'; yes 'Some words about the program.' | head -$1; printf '\n## Development setup\n\n### Prerequisites\n\n- cmake\n'; } >README.md; found_or_said cmake "a README of $(wc -c <README.md) bytes"; }
rules() { echo 'int main(){}' >m.c; { echo "all: $(seq -f t%g -s ' ' $1) app"; seq -f $'t%g:\n\tcc -c -o $@ m.c' $1; printf 'app:\n\tcc m.c -lz\n'; } >Makefile; found_or_said lib:zlib "a Makefile of $1 rules"; }
keys() { echo '{"name": "x", "dependencies": {"pg": "8"}}' >package.json; { seq -f KEY%g=1 $1; echo DATABASE_URL=postgres://a@localhost/x; } >.env.example; found_or_said server:postgresql "a sample of $1 keys"; }
for case in guide rules keys; do fresh; $case 100; done; [ $bad = 0 ] || exit 2
fresh; guide 2500
fresh; rules 3000
fresh; keys 6000
fresh; c_project true; echo 'frobnicate 1.2.3' >.tool-versions; found_or_said frobnicate "a pin that the catalog does not know"
{ seq -f 'error: case %g failed: cannot find it' 60000; echo 'm.c:1:10: fatal error: zlib.h: No such file or directory'; seq -f 'compiling file%g.c' 60000; } >log
prereq explain log | grep -q 'shows no missing' && ! prereq explain log | grep -Eqi 'in part|not read|only the' && fail "a long log, read only in part, \"shows no missing\" header"
