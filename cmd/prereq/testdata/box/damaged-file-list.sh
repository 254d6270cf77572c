# A file list that is damaged in the middle does not count as ready, and gives no package name.
package librival-dev '' usr/include/rival/rival.h
prereq provides --update >/dev/null 2>&1 && prereq provides header:rival/rival.h >/dev/null || exit 2
list=$(echo ~/.cache/prereq/apt/files-*); cp $list /srv/list
sed -i '/rival\.h/s/./\x00/g' $list
prereq provides header:rival/rival.h --json | tr -d ' \n' | grep '"index":"ready".*"packages":\[\]' && fail "zeros: ready, and no package has it"
sed '/rival\.h/s/librival-dev$/sed-/' /srv/list >$list
prereq install header:rival/rival.h --dry-run --no-shell 2>&1 | grep 'install -y sed-' && fail "the plan holds a removal"
