# MySQL and MongoDB, and PostgreSQL with an extension at a host that only Compose knows.
echo 'DATABASE_URL=postgres://shop@db:18760/shop' >.env.example
printf 'services:\n  db:\n    image: pgvector/pgvector:pg16\n' >compose.yaml
prereq start --yes --trust >$said 2>&1
prereq run -- sh -c 'psql $DATABASE_URL -qc "create table items (v vector(2))"'
prereq stop >$said

fresh
echo 'CACHE_URL=redis://host.docker.internal:18762' >.env.example
prereq >$said; says host.docker.internal
prereq why redis >$said
prereq start --yes --trust >$said 2>&1
prereq run -- sh -c 'redis-cli -u $CACHE_URL ping' | grep -q PONG
prereq stop >$said

fresh
printf 'DB_CONNECTION=mysql\nDB_HOST=127.0.0.1\nDB_PORT=18740\nDB_USERNAME=root\nDB_PASSWORD=\nDB_DATABASE=shop\nMONGODB_URI=mongodb://localhost:18750/shop\n' >.env.example
echo '{"name": "shop"}' >package.json
prereq start mysql mongodb --yes --trust >$said 2>&1
sql() { prereq run -- mysql -N -h 127.0.0.1 -u root shop -e "$1"; }
sql 'create table items (n int); insert into items values (7)'
prereq stop >$said; says 'MySQL: stopped'; says 'MongoDB: stopped'
prereq start mysql --yes >$said 2>&1
test "$(sql 'select n from items')" = 7
prereq stop >$said

# The logins of the settings are made, and tried. MySQL's takes the server's public key at first, and then its cache.
fresh
cat >.env.example <<'ENV'
DATABASE_URL=mysql://shop:s%22cret@localhost:18741/shop
MONGODB_URI=mongodb://shop:s%22cret@localhost:18751/shop?authSource=admin
CACHE_URL=redis://shop:s%22cret@localhost:18761/0
ENV
printf '[tools]\n"server:mysql" = "*"\n"server:mongodb" = "*"\n' >prereq.toml; echo pymongo >requirements.txt
setup; says 'MySQL takes the login'; says 'MongoDB takes the login'; says 'Redis takes the login'
prereq run -- python -c 'import pymongo; pymongo.MongoClient("mongodb://shop:s%22cret@localhost:18751/shop").shop.items.insert_one({})'
sed -i 's/s%22cret/another/' .env
setup; says 'MySQL takes the login'; says 'MongoDB takes the login'; says 'Redis takes the login'
prereq stop >$said

# RabbitMQ takes the login and the virtual host of the settings, keeps its queues, and leaves no port open.
fresh
echo 'AMQP_URL=amqp://shop:s%22cret@localhost:18770/jobs' >.env.example
echo pika >requirements.txt
cat >jobs.py <<'PYTHON'
import sys, pika
channel = pika.BlockingConnection(pika.URLParameters("amqp://shop:s%22cret@localhost:18770/jobs")).channel()
channel.queue_declare("jobs", durable=True, passive=len(sys.argv) > 1)
PYTHON
listening() { awk '$4 == "0A" { print $2 }' /proc/net/tcp /proc/net/tcp6 | grep -E ':(4952|669E|7A26)$' || true; }
setup; says 'RabbitMQ takes the login'
prereq run -- python jobs.py
test "$(listening | grep -c '^0100007F:')" = 3
fails grep -Ev '^(0100007F|0{24}01000000):' <(listening)
prereq stop >$said
test -z "$(listening)"
prereq start --yes >$said 2>&1
prereq run -- python jobs.py again
prereq stop >$said

# Settings that spell out a host of Compose's reach the private server.
fresh
printf 'services:\n  db:\n    image: postgres:16\n' >compose.yaml; printf 'django\npsycopg2-binary\n' >requirements.txt
printf 'import sys, django.core.management as m, os\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nm.execute_from_command_line(sys.argv)\n' >manage.py
cat >settings.py <<'PYTHON'
import os
SECRET_KEY = os.environ["SECRET_KEY"]
INSTALLED_APPS = ["django.contrib.contenttypes"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "shop", "USER": "shop", "PASSWORD": "shop", "HOST": "db", "PORT": 18780}}
PYTHON
setup
prereq run -- python manage.py migrate --check
prereq stop >$said

# MinIO takes the keys of the settings, and has their bucket.
fresh
printf 'S3_ENDPOINT=http://localhost:18790\nS3_ACCESS_KEY=shop\nS3_SECRET_KEY=long-enough\nS3_BUCKET=uploads\n' >.env.example
echo minio >requirements.txt; setup
prereq run -- python -c 'import minio; assert minio.Minio("localhost:18790", "shop", "long-enough", secure=False).bucket_exists("uploads")'
prereq stop >$said; says 'MinIO: stopped'
