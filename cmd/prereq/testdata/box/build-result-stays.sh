# A step's work in a tracked file stays there.
fresh; mkdir src dist; echo v1 | tee src/a.js >dist/a.js; echo '{"name": "x", "scripts": {"build": "cp src/a.js dist/a.js"}}' >package.json; commit
echo v2 >src/a.js
setup && grep -q v1 dist/a.js && prereq check --no-shell --json | grep -q '"set_up": true' && fail "set up, and dist holds the old bundle"
fresh; echo 'int main(){return 0;}' >m.c; echo app >.gitignore; printf 'all check:\n\t@echo run ./configure first; false\n' >Makefile
printf '#!/bin/sh\nprintf "app: m.c\\n\\tcc m.c -o app\\ncheck: app\\n\\t./app\\n" >Makefile\n' >configure; chmod +x configure; commit
setup || exit 2
advised=$(sed -n 's/^ *to test it: *//p' /srv/said)
sh -c "$advised" || fail "the advised \`$advised\` fails"
