# A library that conflicts with an installed package is refused, and the refusal names that package.
package the-users-own '' usr/bin/the-users-own
package librival-dev 'Conflicts: the-users-own\n' usr/include/rival/rival.h
restore() { dpkg -r librival-dev >/dev/null 2>&1; dpkg -i /srv/apt/the-users-own*.deb >/dev/null || exit 2; }
fresh; restore
printf '[tools]\n"header:rival/rival.h" = "*"\n' >prereq.toml
prereq setup --yes --no-shell 2>&1 | tail -5
[ -e /usr/bin/the-users-own ] || fail "setup --yes removed a package of the user's"
fresh; restore
echo '#include <rival/rival.h>' >m.c
prereq run --fix --yes -- cc -c m.c 2>&1 | tail -3
[ -e /usr/bin/the-users-own ] || fail "run --fix --yes removed a package of the user's"
fresh; restore
prereq install --yes --no-shell --json pkg:librival-dev 2>/dev/null | tee /srv/said | grep -q 'would remove the-users-own\.' || fail "the refusal does not name it: $(cat /srv/said)"
