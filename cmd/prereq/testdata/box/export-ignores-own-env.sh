# A .env that only the user's global ignore file hides does not change the export.
fresh; echo '{"name": "x", "dependencies": {"pg": "8"}}' >package.json; echo DATABASE_URL=postgres://a@localhost/x >.env.example; commit
prereq export markdown >/srv/before
mkdir -p ~/.config/git; echo .env >~/.config/git/ignore; echo DATABASE_URL=postgres://a@localhost:6543/x >.env
[ -z "$(git status --porcelain)" ] || exit 2
prereq export markdown | diff /srv/before - || fail "the export depends on an ignored file"
