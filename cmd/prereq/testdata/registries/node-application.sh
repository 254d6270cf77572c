# From a clone to an answer, with rows that outlast all but uninstall --data.
# Also as root.
echo 22 >.nvmrc
echo '{"name": "shop", "scripts": {"migrate": "node sql.js migrate", "seed": "node sql.js seed", "start": "node server.js"}, "dependencies": {"dotenv": "16.4.5", "pg": "8.13.1"}}' >package.json
printf '# Shop\n\n```sh\nnpm run migrate\nnpm run seed\nnpm start\n```\n\nSee http://localhost:18710/items.\n' >README.md
printf '.env\nnode_modules\n' >.gitignore
printf 'PORT=18710\r\nJWT_SECRET=\r\nSTRIPE_SECRET_KEY=your-key\r\nDATABASE_URL=postgres://postgres:postgres@localhost:18720/shop\r\nTEST_DATABASE_URL=postgres://postgres:postgres@localhost:18720/shop_test\r\n' >.env.example
printf 'services:\n  db:\n    image: postgres:16-alpine\n    ports: ["18720:5432"]\n' >compose.yaml
put sql.js <<'F'
require("dotenv").config();
const pool = (module.exports = new (require("pg").Pool)({ connectionString: process.env.DATABASE_URL, allowExitOnIdle: true }));
const sql = { migrate: "create table if not exists items (name text)", seed: "insert into items values ('sample')" }[process.argv[2]];
if (sql) pool.query(sql);
F
put server.js <<'F'
const pool = require("./sql");
if (process.env.JWT_SECRET.length < 32) throw new Error("no secret");
require("http").createServer(async (_, response) => {
  response.end(process.version + " rows:" + (await pool.query("select name from items order by 1")).rows.map((row) => row.name) + ".");
}).listen(process.env.PORT, "127.0.0.1");
F
cp -r . $PWD.second; first=$PWD
sql() { prereq run -- psql -qAt "$(sed -n "s/^${2:-}DATABASE_URL=//p" .env | tr -d "\r'")" -c "$1"; }

up
test "$(url)" = http://localhost:18710/items
get "$(url)" | grep -q 'v22.* rows:sample\.'
says 'other services: STRIPE_SECRET_KEY'
fails grep -qF "$(sed -n 's/^JWT_SECRET=//p' .env | tr -d '\r')" $said
sql 'show server_version' | grep -q '^16\.'
sql 'select current_database()' TEST_ | grep -qx shop_test
test "$(sql 'show listen_addresses')" = 127.0.0.1,::1
data=$(sql 'show data_directory')
test "$(stat -c %u $data)" != 0
sql "insert into items values ('mine')"

# A second checkout runs beside it, with data of its own.
cd $first.second; up
test "$(url)" != http://localhost:18710/items
get "$(url)" | grep -q 'rows:sample\.'
prereq uninstall --yes --data >$said 2>&1
cd $first
kept() { up; get "$(url)" | grep -q 'rows:mine,sample\.'; }
kept
prereq stop >$said; says 'PostgreSQL: stopped'
fails get http://localhost:18710/ 2>/dev/null
kept
kill -9 $(head -n 1 $data/postmaster.pid); kept
prereq uninstall --yes >$said 2>&1; says 'add --data'
mv $first $first.moved; cd $first.moved; kept

# With another database in the shell, no migration runs.
DATABASE_URL=postgres://someone@db.example.invalid/live prereq up --dry-run --json >$said
fails sh -c "tr -d ' \n' <$said | grep -q '\"steps\":\[[^]]*migrate'"
prereq uninstall --yes --data >$said 2>&1
test ! -e $data

# A frontend alone is no application. The backend's worker is named.
fresh; echo 22 >.nvmrc
echo '{"scripts": {"dev": "node ../serve.js 18711"}, "dependencies": {"ms": "2.1.3"}}' | put frontend/package.json
echo '{"scripts": {"build": "true"}, "dependencies": {"ms": "2.1.3"}}' | put backend/package.json
echo 'require("http").createServer((_, response) => response.writeHead(process.argv[2] == 18711 ? 200 : 404).end()).listen(process.argv[2], "127.0.0.1")' >serve.js
fails up; says 'answers in backend: no command'
sed -i 's|"build": "true"|"start": "node ../serve.js 18712", "worker": "node jobs.js"|' backend/package.json
up; says 'answers in backend'; says 'answers in frontend'; says 'a worker: .*npm run worker'
test "$(url)" = http://localhost:18711/
prereq stop >$said

# A task runner may give each task a session of its own. It is found there, and stopped. No variable of Spring's reaches it.
fresh; echo 22 >.nvmrc
echo '{"scripts": {"dev": "test -z $SERVER_ADDRESS && setsid --fork --wait node serve.js"}}' >package.json
echo 'require("http").createServer((_, response) => response.end()).listen(18713, "127.0.0.1")' >serve.js
up; test "$(url)" = http://localhost:18713/
prereq stop >$said
fails get http://localhost:18713/ 2>/dev/null

# The private server learns a login that no settings file shows. A debugger's port is not the application.
fresh; echo 22 >.nvmrc
echo '{"scripts": {"start": "node --inspect serve.js"}, "dependencies": {"pg": "8.13.1"}}' >package.json
printf '[tools]\n"server:postgresql" = "*"\n' >prereq.toml; echo POSTGRES_PORT=18725 >.env.example
put serve.js <<'F'
const client = new (require("pg").Client)({ user: "clerk", password: "hidden", database: "ledger" });
client.connect().then(() => setTimeout(() => require("http").createServer((_, response) => response.end()).listen(18715, "127.0.0.1"), 500));
F
up; test "$(url)" = http://localhost:18715/; says 'the role clerk'; says 'the database ledger'
prereq stop >$said; up; fails says Cure
prereq uninstall --yes --data >$said 2>&1

# A project that only wants its .env to be there.
fresh; echo 22 >.nvmrc
echo '{"scripts": {"start": "node --env-file=.env serve.js"}}' >package.json
echo 'require("http").createServer((_, response) => response.end()).listen(18716, "127.0.0.1")' >serve.js
up; says 'an empty .env'
prereq stop >$said
