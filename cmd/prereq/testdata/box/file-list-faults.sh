# A pipe in the place of the file list is not waited for, and a full disk is called that.
package librival-dev '' usr/include/rival/rival.h
prereq provides --update >/dev/null 2>&1 || exit 2
list=$(echo ~/.cache/prereq/apt/files-*); rm "$list"; mkfifo "$list"
timeout 60 prereq provides header:rival/rival.h >/dev/null; [ $? = 124 ] && fail "it waits for the pipe"
timeout 60 prereq provides --update header:rival/rival.h | grep -q librival-dev || fail "an update does not replace the pipe"
seq -f 'usr/include/h%g.h misc/librival-dev' 200000 >>/srv/contents; package libother-dev '' usr/include/other.h
sed -i 's/file:/copy:/' /etc/apt/sources.list
mkdir /srv/full; mount -t tmpfs -o size=128k tmpfs /srv/full || exit 2
XDG_CACHE_HOME=/srv/full prereq provides --update >/srv/said 2>&1
grep -qi 'no space left' /srv/said && ! grep -q 'cannot reach' /srv/said || fail "a full disk: $(cat /srv/said)"
