# An uncommitted edit is copied before the first step, or no step runs.
dirty() { fresh; c_project "$1"; echo one >v.h; commit; echo 'uncommitted work' >v.h; }
survives() { grep -rqs 'uncommitted work' v.h "$@"; }
dirty 'echo generated >v.h'; chown -R dev .
sudo -u dev env HOME=/nonexistent prereq setup --yes --trust --no-shell 2>&1 | tail -2
survives /tmp/prereq-2001 || fail "no home folder: the edit is lost"
dirty 'echo generated >v.h'
mkdir /srv/full; mount -t tmpfs -o size=64k tmpfs /srv/full || exit 2; cat /dev/zero >/srv/full/fill 2>/dev/null
XDG_STATE_HOME=/srv/full setup
survives || fail "a full disk under the state folder: the edit is lost"
mkdir /srv/small; mount -t tmpfs -o size=400k tmpfs /srv/small; cd /srv/small; git init -q --template=
c_project 'echo generated >v.h; cat /dev/zero >junk'; echo one >v.h; commit; { echo 'uncommitted work'; seq 5000; } >v.h
setup
survives ~/.local/state || fail "a full disk under the project: the edit is lost, though the state folder has room"
