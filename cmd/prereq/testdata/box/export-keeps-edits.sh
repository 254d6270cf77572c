# --output replaces neither an export that has been edited, nor one of another format.
echo 'module x' >go.mod; echo 'package x' >x.go
prereq export dockerfile --output Dockerfile || exit 2
echo 'RUN my-own-step' >>Dockerfile; prereq export dockerfile --output Dockerfile
grep -q my-own-step Dockerfile || fail "the user's line is gone, with no word"
prereq export script --output Dockerfile
grep -q '^FROM' Dockerfile || fail "the Dockerfile is now a shell script"
