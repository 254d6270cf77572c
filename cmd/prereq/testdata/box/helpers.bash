# Runs before each script here. A script starts in an empty repository, calls fail for each fault, and exits 2 if it cannot be set up.
set +eu
mkdir -p /srv/p/.git && cd /srv/p || exit 2
bad=0
fail() { echo "FAIL: $*"; bad=1; }
git config --global user.name test; git config --global user.email test@example.invalid
git config --global safe.directory '*'; git config --global protocol.file.allow always
fresh() { cd "$(mktemp -d /srv/p.XXXX)" && chmod 755 . && git init -qb main || exit 2; }
commit() { git add -A && git commit -qm change || exit 2; }
# c_project RECIPE: a program whose Makefile runs RECIPE and then compiles it.
c_project() { echo 'int main(){return 0;}' >m.c; echo app >.gitignore; printf 'app: m.c\n\t%s\n\tcc m.c -o app\n' "$1" >Makefile; }
setup() { prereq setup --yes --trust --no-shell "$@" >/srv/said 2>&1; }
# program PATH BODY: a shell script.
program() { mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod 755 "$1" || exit 2; }
await() { for _ in $(seq 600); do [ -e "$1" ] && return; sleep .05; done; exit 2; }
# package NAME CONTROL-LINES FILE...: adds a package to the only apt source, which has a file list.
package() {
  local name=$1 control=$2 stage=/srv/stage/$1 file; shift 2
  mkdir -p $stage/DEBIAN /srv/apt/dists/t/main/binary-all
  printf "Package: $name\nVersion: 1\nArchitecture: all\nMaintainer: test <test@example.invalid>\n${control}Description: test\n" >$stage/DEBIAN/control
  for file; do
    [ -e $stage/$file ] || install -D /dev/null $stage/$file
    echo "$file misc/$name" >>/srv/contents
  done
  dpkg-deb -b $stage /srv/apt >/dev/null || exit 2
  (
    cd /srv/apt && arch=$(dpkg --print-architecture) && mkdir -p dists/t/main/binary-$arch
    dpkg-scanpackages . >dists/t/main/binary-$arch/Packages 2>/dev/null
    cd dists/t && gzip </srv/contents >main/Contents-$arch.gz
    printf 'Suite: t\nDate: %s\nComponents: main\nArchitectures: %s\nSHA256:\n' "$(date -Ru)" $arch >Release
    for file in main/binary-$arch/Packages main/Contents-$arch.gz; do echo " $(sha256sum <$file | cut -c-64) $(stat -c %s $file) $file"; done >>Release
  )
  rm -rf /etc/apt/sources.list.d/* /etc/apt/apt.conf.d/* /var/lib/apt/lists/*
  echo 'deb [trusted=yes] file:/srv/apt t main' >/etc/apt/sources.list
}
