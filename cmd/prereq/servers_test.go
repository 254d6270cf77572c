package main

import (
	"encoding/json"
	"strings"
	"testing"

	"prereq/internal/need"
	"prereq/internal/testbed"
)

// Each line that starts with "phase" has a name and the JSON of a check.
const realServers = `
unpacked=$TOOLS/servers
phase() { echo "phase $1 $(PATH=$2 /usr/local/bin/prereq check --json | tr -d '\n')"; }
settings() {
  printf '%s\n' "DATABASE_URL=postgres://shop:s3cret@$1:$2/shop" "MYSQL_HOST=$1:$3" "REDIS_URL=redis://$1:$4" \
    "MEMCACHED_SERVERS=$1:$5" "AMQP_URL=amqp://$1:$6" "MONGODB_URI=mongodb://$1:$7/shop" >.env.example
}
settings localhost 5432 3306 6379 11211 5672 27017
printf '[tools]\n"server:mysql" = "*"\n' >prereq.toml

# Whatever this machine has of its own is taken out of the copy.
rm -rf /usr/lib/postgresql /etc/init.d /usr/sbin/{mariadbd,mysqld,rabbitmq-server} /{etc,lib}/systemd/system
phase not_found /nowhere

ln -s $unpacked/usr/lib/postgresql /usr/lib/postgresql
[ -e /usr/lib/erlang ] || ln -s $unpacked/usr/lib/erlang /usr/lib/erlang
programs=$unpacked/usr/bin:$unpacked/usr/lib/rabbitmq/bin:$unpacked/usr/sbin:$TOOLS/mongodb/bin
phase not_running $programs

libraries=$(echo $unpacked/{usr/,}lib/*-linux-gnu | tr ' ' :)
start() { setpriv --reuid dev --regid dev --clear-groups env HOME=/home/dev PATH=$programs:/usr/bin LD_LIBRARY_PATH=$libraries bash -c "cd; $1" &>/dev/null & }
start 'pg=/usr/lib/postgresql/15/bin; $pg/initdb --no-sync -D pg && exec $pg/postgres -D pg -k /tmp'
start 'mariadb-install-db --no-defaults --basedir='$unpacked'/usr --datadir=$HOME/mysql --skip-test-db --innodb-log-file-size=4M
  exec mariadbd --no-defaults --datadir=$HOME/mysql --socket=/tmp/m.sock --bind-address=127.0.0.1 --innodb-log-file-size=4M'
start 'exec redis-server --bind 127.0.0.1 --requirepass s3cret'
start 'exec memcached -l 127.0.0.1'
start 'export RABBITMQ_{MNESIA_BASE,LOG_BASE}=$HOME RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_ENABLED_PLUGINS_FILE=$HOME/plugins ERL_FLAGS="+S 1 +sbwt none +sbwtdcpu none +sbwtdio none"; exec rabbitmq-server'
start 'mkdir mongo; unset LD_LIBRARY_PATH; exec mongod --dbpath mongo --quiet'
for _ in $(seq 75); do
  [ "$(prereq check --json | grep -c '"state": "present"')" != 6 ] || break
  sleep 2
done
phase present $programs
prereq check
prereq check --format markdown
prereq why redis
prereq start --json | grep -c already_present | sed 's/^/left alone: /'

PATH=$programs:$PATH LD_LIBRARY_PATH=$libraries mariadb --no-defaults -S /tmp/m.sock -e "
  CREATE DATABASE shop; CREATE USER shop IDENTIFIED BY 's3cret'; GRANT ALL ON *.* TO shop"
for url in redis://{,:wrong@,:s3cret@}localhost amqp://{,guest:wrong@}localhost amqp://guest:guest@localhost/none \
  mongodb://{,shop:wrong@}localhost/shop mysql://shop:{s3cret,wrong}@localhost/shop mysql://shop:s3cret@localhost/none; do
  echo "SERVER_URL=$url" >.env.example
  name=${url%%:*}
  prereq start ${name/amqp/rabbitmq} --dry-run --json | grep -q already_present && outcome=taken || outcome=refused
  echo "${url/s3cret/right} $outcome"
done

# Each is looked for at the port of another that answers it.
settings localhost 3306 5672 11211 6379 3306 3306
sed -i 's/^MYSQL_HOST=.*/MYSQL_HOST=localhost:7000/' .env.example
start 'exec python3 -c "import socket; s = socket.create_server((\"127.0.0.1\", 7000)); [s.accept()[0].send(b\"220 ready\") for _ in range(9)]"'
until (: </dev/tcp/127.0.0.1/7000) 2>/dev/null; do sleep 0.1; done
phase wrong_program $programs

settings db.invalid 5432 3306 6379 11211 5672 27017
phase unverified $programs

settings localhost 5432 3306 6379 11211 5672 27017
kill -STOP $(pgrep -u dev)
phase timed_out $programs
`

func TestEachStateOfEachRealServer(t *testing.T) {
	t.Parallel()
	testbed.Require(t, testbed.Tools("servers", "usr", "bin", "memcached"))
	testbed.Require(t, testbed.Tools("mongodb", "bin", "mongod"))
	output, phases := testbed.Box(t, realServers), 0
	for line := range strings.Lines(output) {
		words := strings.SplitN(line, " ", 3)
		if words[0] != "phase" {
			continue
		}
		var checked need.Checked
		if err := json.Unmarshal([]byte(words[2]), &checked); err != nil || len(checked.Servers) != 6 {
			t.Fatalf("want six servers (%v): %s", err, line)
		}
		phases++
		for _, found := range checked.Servers {
			if string(found.State) != words[1] && string(found.Reason) != words[1] {
				t.Errorf("%s is %s %s, want %s", found.Name, found.State, found.Reason, words[1])
			}
		}
	}
	for _, want := range []string{
		"✓ PostgreSQL  running  localhost:5432", "| MongoDB | required | localhost:27017 | ✅ |", "from REDIS_URL at .env.example:3", "✓ running\n",
		// That PostgreSQL lacks the role, and that Redis wants a password.
		"left alone: 4", "start PostgreSQL 17 at localhost:5433",
		"redis://localhost refused", "redis://:wrong@localhost refused", "redis://:right@localhost taken",
		"amqp://localhost taken", "amqp://guest:wrong@localhost refused", "amqp://guest:guest@localhost/none refused",
		"mongodb://localhost/shop taken", "mongodb://shop:wrong@localhost/shop refused",
		"mysql://shop:right@localhost/shop taken", "mysql://shop:wrong@localhost/shop refused", "mysql://shop:right@localhost/none refused",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	if phases != 6 || strings.Contains(output, "s3cret") || t.Failed() {
		t.Errorf("want six phases and no password:\n%s", output)
	}
}

func TestSetupTakesAnAppWithServersToPassingTests(t *testing.T) {
	t.Parallel()
	drivers := testbed.Tools("drivers")
	testbed.Require(t, "npm")
	script := testbed.Files("servers.sh")
	output := testbed.Bare(t, testbed.Debian12, "DRIVERS="+drivers+" bash -eu "+script, drivers, script)
	if !strings.HasSuffix(output, "all held\n") {
		t.Errorf("it ended early:\n%s", output)
	}
	t.Log(output)
}

// The server gets a network of its own, so that no port of it is ever open on this machine.
const rabbitMQ = `
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -qq -y --no-install-recommends iproute2 >/dev/null 2>&1
apt-get install -qq -y --no-install-recommends --download-only rabbitmq-server >/dev/null
printf '[tools]\n"server:rabbitmq" = "*"\n' >prereq.toml
unshare --net sh -ec 'ip link set lo up; prereq start --yes --no-shell --scope system; ss -Hltn >/srv/ports'
cat /srv/ports
grep -q 127.0.0.1:5672 /srv/ports
test -z "$(awk '$4 !~ /^(127\.0\.0\.1|\[::1\]):/' /srv/ports)"
`

func TestRabbitMQListensOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	testbed.Bare(t, testbed.Debian12, rabbitMQ)
}
