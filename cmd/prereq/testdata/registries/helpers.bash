# Runs before each script here. A script stops at its first failure, and then shows what prereq last said.
said=$HOME/said
trap 'echo "FAIL: $BASH_COMMAND"; tail -n 60 $said' ERR
set -E
fresh() { cd "$(mktemp -d /srv/p.XXXX)" && chmod 755 .; }
# put NAME: a file with the text of the input.
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }
setup() { prereq setup --yes --trust "$@" >$said 2>&1; }
up() { prereq up --detach --yes --trust >$said 2>&1; }
fails() { if "$@"; then echo "FAIL: $* succeeded"; tail -n 60 $said; exit 1; fi; }
says() { grep -qE -- "$1" $said; }
# get URL: the whole answer of a server on loopback.
get() { local rest=${1#http://*:}; exec 3<>/dev/tcp/127.0.0.1/${rest%%/*}; printf 'GET /%s HTTP/1.0\r\nHost: localhost\r\n\r\n' "${rest#*/}" >&3; cat <&3; }
url() { sed -n 's/.*It runs at \(http[^ ]*\)\. .*/\1/p' $said; }
fresh
