# setup notices each change that the build depends on.
first() { commit; setup || exit 2; }
stale() { setup && fail "$1: success, and the build fails"; }

fresh; mkdir src; echo 'int main(){}' >src/m.c; echo app >.gitignore
printf 'app: $(wildcard src/*.c src/*/*.c)\n\tcc $^ -o app\n' >Makefile; first
mkdir src/net; echo broken >src/net/n.c; stale "a source in a new folder"

fresh; mkdir api lib; echo 'int main(){return f();}' >api/m.c; echo 'static int f(){return 0;}' >lib/f.h; echo 'int l;' >lib/l.c
printf 'app: m.c ../lib/f.h\n\tcc -include ../lib/f.h m.c -o app\n' >api/Makefile; printf 'l.o: l.c\n\tcc -c l.c\n' >lib/Makefile; printf 'app\n*.o\n' >.gitignore; first
echo broken >lib/f.h; commit; stale "a tracked header of the project next door"

fresh; echo 'int main(){return X;}' >m.c; printf 'app\nconfig.mk\n' >.gitignore; echo CFLAGS=-DX=0 >config.mk
printf 'app: m.c config.mk\n\tcc $(CFLAGS) m.c -o app\ninclude config.mk\n' >Makefile; first
echo CFLAGS= >config.mk; stale "an ignored file that the Makefile includes"

fresh; printf '[steps]\ndeps = ["sh get.sh"]\n' >prereq.toml; echo true >get.sh; first
echo false >get.sh; commit; stale "the script of a declared step"

fresh; sub=$PWD; echo 'int s;' >s.c; commit
fresh; up=$PWD; c_project 'cc -c sub/s.c -o /dev/null'; git submodule -q add $sub sub; commit
git clone -q $up /srv/clone; cd /srv/clone; setup || exit 2
(cd $up/sub; echo 'int t;' >s.c; commit; cd ..; commit); git pull -q --no-recurse-submodules
setup && grep -q 'int s' sub/s.c && ! grep -qi submodule /srv/said && fail "a pull moved the submodule: success on the old commit, with no word"

fresh; mkdir a; echo '{"name": "a", "version": "1.0.0"}' >a/package.json; echo '{"name": "x", "dependencies": {"a": "file:a"}}' >package.json
npm install --offline >/dev/null 2>&1 || exit 2
rm -r node_modules/*
setup && [ ! -e node_modules/a ] && fail "rm -r node_modules/*: the install is still done"
