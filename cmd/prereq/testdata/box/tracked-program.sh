# A program that git tracks proves a build only once the build has made it anew.
fresh; echo 'int main(){return 0;}' >m.c; cp /bin/true app; printf 'all:\n\t@:\n' >Makefile; commit
setup && fail "the program that came with the clone proves the build"
printf 'all:\n\tcc m.c -o app\n' >Makefile; commit
setup || fail "the program was made, and setup fails: $(cat /srv/said)"
