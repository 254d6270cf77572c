# A repository's sample file cannot have a variable of the user's printed.
echo '{"name": "x", "dependencies": {"pg": "8"}}' >package.json
export DEPLOY_TOKEN=token_0123456789
echo 'DATABASE_URL=postgres://app:x@${DEPLOY_TOKEN}/shop' >.env.example
prereq check --no-shell | grep $DEPLOY_TOKEN && fail "check shows it as a host"
prereq scan --json | grep $DEPLOY_TOKEN && fail "scan shows it as a host"
echo 'DATABASE_URL=postgres://${DEPLOY_TOKEN}:x@localhost/shop' >.env.example
prereq setup --dry-run --no-shell 2>&1 | grep -m1 $DEPLOY_TOKEN && fail "a plan shows it as a role"
