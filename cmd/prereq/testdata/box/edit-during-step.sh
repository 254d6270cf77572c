# What the user does to tracked files while a step runs stands.
during_step() { rm -f /srv/go /srv/on app; setup & await /srv/go; "$@"; touch /srv/on; wait; }
fresh; c_project 'touch /srv/go; until [ -e /srv/on ]; do sleep .1; done'; echo one >notes.md; echo old >old.md; commit
git checkout -qb other; echo two >notes.md; commit; git checkout -q main
during_step sh -c 'echo "my paragraph" >>notes.md; git rm -q old.md'
grep -q 'my paragraph' notes.md || fail "a saved edit is gone from the file"
[ -e old.md ] && ! grep -q old.md /srv/said && fail "a deleted file is back, and nothing says so"
git reset -q --hard
during_step git checkout -q other
git diff --quiet || fail "after a switch of branch, the work tree holds the other branch's files"
