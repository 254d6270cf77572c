# A large file with edits is copied too, and a checkout without git is told that nothing is.
lost() { ! grep -rqas 'my own work' "$1" ~/.local/state; }
fresh; c_project 'echo generated >data.bin'; echo one >data.bin; commit; echo 'my own work' >data.bin; truncate -s 140M data.bin
setup && lost data.bin && fail "a large tracked file: the edit is lost"
fresh; rm -rf .git; c_project 'echo generated >v.h'; echo 'my own work' >v.h
setup && lost v.h && ! grep -qi 'git\|v\.h' /srv/said && fail "an unpacked archive: the edit is lost, with no word"
