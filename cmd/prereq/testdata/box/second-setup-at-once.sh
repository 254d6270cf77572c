# A second setup is refused in plain words, and leaves the first one's log alone.
fresh; c_project 'test -e /srv/on || { echo "the first $$((6 * 7))"; touch /srv/go; until [ -e /srv/on ]; do sleep .1; done; }; false'; commit
setup & await /srv/go
prereq setup --yes --trust --no-shell 2>&1 | grep -F '\n' && fail 'the refusal shows \n'
touch /srv/on; wait
grep -qa 'the first 42' ~/.cache/prereq/setup/*/*.log || fail "the whole log has lost its start"
