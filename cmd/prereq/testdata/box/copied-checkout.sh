# A copy of a checkout builds its own sources, and a moved one still builds.
command -v cmake >/dev/null || { echo "install cmake"; exit 2; }
fresh; original=$PWD; echo 'int main(){}' >m.c
printf 'cmake_minimum_required(VERSION 3.10)\nproject(x C)\nadd_executable(app m.c)\n' >CMakeLists.txt; commit; setup || exit 2
cp -a . /srv/copy; cd /srv/copy; echo broken >m.c
setup && fail "a copy: success, though its source does not compile"
mv $original /srv/moved; cd /srv/moved
setup || setup || fail "a move: $(grep -m1 'no install' /srv/said)"
