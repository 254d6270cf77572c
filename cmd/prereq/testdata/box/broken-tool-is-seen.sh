# A program that has lost a shared library is no longer present.
mkdir /srv/bin; export PATH=/srv/bin:$PATH
cc -shared -fPIC -x c - -o /srv/libf.so <<<'int f(){return 0;}' || exit 2
cc -x c - -L/srv -lf -Wl,-rpath,/srv -o /srv/bin/jq <<<'int f(), puts(const char*); int main(){puts("jq-1.7.1"); return f();}' || exit 2
rm -f /usr/bin/jq; sleep 3; prereq check jq --no-shell --strict >/dev/null || exit 2
rm /srv/libf.so
prereq check jq --no-shell --strict && fail "jq does not start, and counts as ready"
