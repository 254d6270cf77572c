# A setup with a cure lists each folder once.
fresh
c_project 'test -n "$$CMAKE_POLICY_VERSION_MINIMUM" || { echo "Compatibility with CMake < 3.5 has been removed"; false; }'
mkdir marker; echo 'target' >marker/.gitignore; commit
strace -f -e trace=openat -o /srv/calls prereq setup --yes --trust --no-shell >/srv/said 2>&1 || exit 2
[ "$(grep -c '"\.gitignore", O_RDONLY' /srv/calls)" = 2 ] || fail "$(grep gitignore /srv/calls)"
