# An install brings no recommended package, but for those that its own does not work without.
: >/var/lib/dpkg/status
package extra '' usr/bin/extra
package libc6-dev '' usr/share/doc/stand-in
package gcc-99 'Recommends: extra, libc6-dev\n' usr/bin/gcc-99
prereq install --yes --no-shell pkg:gcc-99 >/dev/null 2>&1 || exit 2
[ -e /usr/share/doc/stand-in ] || fail "the C library's headers are missing"
[ -e /usr/bin/extra ] && fail "a recommended package was installed"
