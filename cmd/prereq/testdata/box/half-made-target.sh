# The empty file of a rule that hid its failure is made again after the cure.
rm -f /usr/bin/tree; offer apt tree tree 'tree v2.1.0'
fresh; echo 'int main(){}' >m.c; echo tree >list.sh; printf 'app\ndata.txt\n' >.gitignore
printf 'app: m.c data.txt\n\tsh list.sh\n\tcc m.c -o app\ndata.txt:\n\tsh list.sh | sort >$@\n' >Makefile; commit
setup && [ ! -s data.txt ] && ! grep -q data.txt /srv/said && fail "success, and the generated file is empty"
