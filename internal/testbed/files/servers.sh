# Run by bash on a bare Debian. It downloads the packages, and goes on in a network of its own, where the usual ports are free.
if [ "${1-}" != --inside ]; then
  echo 'APT::Install-Recommends "false"; Acquire::Retries "0"; DPkg::Options { "--force-unsafe-io"; };' >/etc/apt/apt.conf.d/99test
  apt-get update -qq
  apt-get install -qq -y iproute2 sudo >/dev/null 2>&1
  apt-get install -qq -y --download-only nodejs npm postgresql redis-server mariadb-server memcached
  exec unshare --net bash -eu "$0" --inside
fi
ip link set lo up
set -E
trap 'echo "failed at line $LINENO"; cat /tmp/out' ERR
# exits CODE COMMAND... keeps the output for has and lacks.
exits() { local code=0; "${@:2}" >/tmp/out 2>&1 || code=$?; cat /tmp/out >>/tmp/all; [ "$code" = "$1" ]; }
has() { grep -qF -- "$1" /tmp/out; }
lacks() { ! has "$1"; }
psql_as_admin() { su postgres -c "cd /; psql -XAt -d $1"; }

cat >package.json <<END
{"name": "shop", "scripts": {"test": "node test.js"},
 "dependencies": {"pg": "file:$DRIVERS/node_modules/pg", "redis": "file:$DRIVERS/node_modules/redis"}}
END
printf 'install-links=false\noffline=true\naudit=false\nfund=false\nupdate-notifier=false\n' >.npmrc
printf '.env\nnode_modules\n' >.gitignore
printf 'DATABASE_URL=postgres://shop:s3cret@localhost:5432/shop_dev\nREDIS_URL=redis://127.0.0.1:6379\n' >.env.example
cat >test.js <<'END'
const env = Object.fromEntries(require("fs").readFileSync(".env", "utf8").trim().split("\n").map(line => line.split("=")));
(async () => {
  const db = new (require("pg").Client)(env.DATABASE_URL);
  await db.connect();
  await db.query("CREATE TABLE IF NOT EXISTS runs (n serial); INSERT INTO runs DEFAULT VALUES");
  const cache = await require("redis").createClient({ url: env.REDIS_URL }).connect();
  await cache.incr("runs");
  process.exit(0);
})();
END

echo "== from the clone to passing tests, with the system's packages since conda-forge cannot be reached"
exits 0 prereq setup --yes --trust --test --json
[ "$(grep -c '"status": "started"' /tmp/out)" = 3 ]
has '"success": true'
exits 0 prereq check --json
has '"set_up": true'
[ "$(echo 'SELECT count(*) FROM runs' | psql_as_admin shop_dev)" = 1 ]

echo "== a second run changes nothing"
exits 0 prereq setup --yes --trust --json
has '"items": []'
exits 0 prereq start postgresql --yes --trust --json
lacks '"status": "started"'

echo "== a stopped server keeps its data"
service postgresql stop >/dev/null
exits 0 prereq check
has 'Still to do: start PostgreSQL. Run: prereq start postgresql'
exits 0 prereq setup --yes --trust --test
lacks apt-get
[ "$(echo 'SELECT count(*) FROM runs' | psql_as_admin shop_dev)" = 2 ]

echo "== a step that fails for a missing database is cured"
echo 'DROP DATABASE shop_dev' | psql_as_admin postgres >/dev/null
exits 0 prereq setup --yes --trust --test

echo "== a role that is there is not altered, and names stay text"
echo 'DATABASE_URL=postgres://shop:other-s3cret@localhost/shop_dev' >.env
exits 1 prereq start postgresql --yes --trust
has 'was there already'
PGPASSWORD=s3cret psql -h localhost -U shop shop_dev -c ''
odd="a'b\"c\`d;e \\! :f\$(g)%_"
encoded='a%27b%22c%60d%3Be%20%5C!%20%3Af%24(g)%25_'
echo "DATABASE_URL=postgres://$encoded:s3cret$encoded@localhost/$encoded" >.env
exits 1 prereq start postgresql --yes --json
has '"reason": "needs_trust"'
exits 0 prereq start postgresql --yes --trust
PGPASSWORD=s3cret$odd PGUSER=$odd PGDATABASE=$odd psql -h localhost -c ''

echo "== MariaDB and Memcached, by way of sudo"
useradd -m dev
echo 'dev ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/dev
as_dev() { runuser -u dev -- env PATH=/usr/local/bin:/usr/bin "$@"; }
echo "DATABASE_URL=mysql://$encoded:s3cret$encoded@127.0.0.1/$encoded" >.env
exits 0 as_dev prereq start mysql memcached --yes --trust --scope system
MYSQL_PWD=s3cret$odd mariadb -h 127.0.0.1 -u "$odd" -D "$odd" -e 'CREATE TABLE kept (n int)'
exits 0 as_dev prereq start mysql memcached --yes --trust --json
lacks '"status": "started"'
echo 'DATABASE_URL=mysql://root:s3cret@127.0.0.1/shop' >.env
exits 1 as_dev prereq start mysql --yes --trust --scope system
has 'was there already'

echo "== with no settings, a role for this user"
cd /home/dev
exits 0 as_dev prereq start postgresql mysql --yes
as_dev createdb mine
as_dev mariadb -e 'DO 0'

if grep -r s3cret /tmp/all /var/log/postgresql /root/.cache/prereq /root/.local/state/prereq; then exit 1; fi
grep -v '^ *["{}]\|^ *\]' /tmp/all
echo all held
