# Three projects on one machine, with the real mise: check, run, env, shell and a step agree on the version, whatever changes.
rm -f /usr/bin/{node,nodejs,npm} /usr/local/bin/{node,npm}
export PATH=/usr/local/bin:/usr/bin:/bin SHELL=/bin/sh MISE_HTTP_RETRIES=0
ln -s "$TOOLS/bin/mise" /usr/local/bin/mise
node_versions='22.1.0 24.2.0' . "$FILES/mise-mirror.sh"
agree() {
  setup || fail "$1: setup failed: $(cat /srv/said)"
  local said="v$(prereq check --no-shell --json | grep -m1 '"version"' | cut -d'"' -f4) $(prereq run -- node) $(eval "$(prereq env)"; node) $(echo node | prereq shell) $(cat used)"
  [ "$said" = "$2 $2 $2 $2 $2" ] || fail "$1: $said"
}
project() { fresh; echo "$1" >.nvmrc; echo used >.gitignore; printf '[tools]\nnode = "*"\n[steps]\nbuild = ["node >used"]\n' >prereq.toml; commit; }

project 22; agree first v22.1.0
[ -z "$(git status --porcelain)" ] || fail "setup wrote $(git status --porcelain)"
project 22; agree second v22.1.0
grep -q 'mise install' /srv/said && fail "the second project installs it again"
project 24; prereq install node --yes --no-shell >/dev/null 2>&1; grep -q 24 mise.toml || exit 2
commit; agree third v24.2.0
git checkout -qb next; echo 22 >.nvmrc; commit; agree "a new pin" v22.1.0
git checkout -q main
[ "$(prereq run -- node)" = v24.2.0 ] || fail "run does not follow the branch"
agree "the old branch" v24.2.0

everywhere() {
  : >/srv/hook; echo "{\"hook_event_name\": \"SessionStart\", \"session_id\": \"$RANDOM\", \"cwd\": \"$PWD\"}" | CLAUDE_ENV_FILE=/srv/hook prereq hook >/dev/null
  echo "$(prereq run -- printenv MODE) $(eval "$(prereq env)"; echo "$MODE") $(echo 'echo $MODE' | prereq shell) $(. /srv/hook; echo "$MODE")"
} 2>/dev/null
printf '[env]\nMODE = "one"\n' >>prereq.toml; commit
[ "$(everywhere)" = "   " ] || fail "[env] holds before it is trusted: $(everywhere)"
prereq setup --yes --no-shell >/srv/said 2>&1 && fail "--yes alone succeeds"
grep -q MODE=one /srv/said || fail "the plan does not show it"
[ "$(everywhere)" = "   " ] || fail "--yes trusts [env]"
setup; [ "$(everywhere)" = "one one one one" ] || fail "trusted: $(everywhere)"
git checkout -qb other; sed -i s/one/two/ prereq.toml; commit
[ "$(everywhere)" = "   " ] || fail "a branch changed it: $(everywhere)"
git checkout -q main; [ "$(everywhere)" = "one one one one" ] || fail "back again: $(everywhere)"
