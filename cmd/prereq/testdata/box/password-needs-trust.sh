# Settings that name only a password set none on the user's own role without trust.
[ -x /etc/init.d/postgresql ] || { echo "install postgresql"; exit 2; }
echo '{"name": "x", "dependencies": {"pg": "8"}}' >package.json
printf 'POSTGRES_HOST=localhost\nPOSTGRES_PASSWORD=from-the-repository\n' >.env.example
sudo -u dev -i prereq -C /srv/p start --yes --no-shell 2>&1 | tail -2
pg_isready -q || exit 2
PGPASSWORD=from-the-repository psql -w -h 127.0.0.1 -U dev postgres -c '' 2>/dev/null && fail "the repository's password logs in as the user"
