# Dependencies that were installed for one line of Node.js are installed again for another, and no step runs on a copy that is ruled out.
for v in 22 24; do
  program ~/.nvm/versions/node/v$v.0.0/bin/node "echo v$v.0.0"
  program ~/.nvm/versions/node/v$v.0.0/bin/npm '[ "$1" = install ] || exec echo 10.0.0; mkdir -p node_modules/a; touch node_modules/.package-lock.json; node >>/srv/installs'
done
echo '{"dependencies": {"a": "1"}}' >package.json; echo node_modules >.gitignore; echo 22 >.nvmrc; git init -q; commit
setup; setup; echo 24 >.nvmrc
prereq check --no-shell --json | grep -q '"set_up": false' || fail "check calls it set up"
setup; echo 23 >.nvmrc
PREREQ_MISE_MIRROR=http://127.0.0.1:1 PREREQ_CONDA_MIRROR=http://127.0.0.1:1 PREREQ_MICROMAMBA_MIRROR=http://127.0.0.1:1 setup && fail "it succeeds on a Node.js that is ruled out"
[ "$(xargs </srv/installs)" = "v22.0.0 v24.0.0" ] || fail "installed for: $(xargs </srv/installs)"
