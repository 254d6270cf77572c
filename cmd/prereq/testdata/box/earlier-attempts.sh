# --save knows the cures of a run that failed, and a configure that the user's own failed attempt left half done is taken again.
fresh
program /srv/stage/tree/usr/bin/tree 'echo tree v2.1.0'
rm -f /usr/bin/tree; package tree '' usr/bin/tree
echo tree >list.sh; c_project 'sh list.sh && test -e /srv/mended'; commit
setup --save && exit 2
touch /srv/mended; setup --save || exit 2
grep -qs tree prereq.toml || fail "tree is not saved"

fresh; echo 'int main(){}' >m.c; printf 'app\nconfig.mk\n' >.gitignore; printf 'app: m.c\n\ttest -n "$(OK)"\n\tcc m.c -o app\ninclude config.mk\n' >Makefile
printf '#!/bin/sh\necho "# generated" >config.mk\ntree || exit 1\necho OK=1 >>config.mk\n' >configure; chmod +x configure; commit
dpkg -r tree; ./configure
setup || fail "configure is not taken again: $(cat /srv/said)"
