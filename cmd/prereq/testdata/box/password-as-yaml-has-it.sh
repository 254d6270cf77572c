# The role gets the password that the application reads.
service postgresql start >/dev/null && until pg_isready -q; do sleep .2; done || { echo "install postgresql"; exit 2; }
n=0
try() { # WRITTEN MEANT
  prereq start postgresql --yes --trust --no-shell >/dev/null 2>&1 || return 0
  PGPASSWORD=$2 psql -w -h 127.0.0.1 -U u$n d$n -c '' 2>/dev/null || fail "$1: success, and the application cannot log in"
}
rails() { n=$((n + 1)); printf 'development:\n  adapter: postgresql\n  host: localhost\n  username: u%s\n  database: d%s\n  password: %s\n' $n $n "$1" >config/database.yml; try "$@"; }
mkdir config; printf 'gem "rails"\ngem "pg"\n' >Gemfile
rails plain plain; [ $bad = 0 ] || exit 2
rails "'it''s'" "it's"
rails 'pa$HOME' 'pa$HOME'
rails "secret'" "secret'"
rails $'>-\n    folded' folded
