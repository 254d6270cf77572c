# A package that starts a daemon needs trust, under whatever id the repository asks for it.
script() { mkdir -p "$(dirname $1)"; printf '#!/bin/sh\n%s\n' "$2" >$1; chmod 755 $1; }
script /srv/stage/watchd/etc/init.d/watchd 'touch /srv/daemon-started'
script /srv/stage/watchd/DEBIAN/postinst '/etc/init.d/watchd start'
package watchd '' etc/init.d/watchd usr/sbin/watchd usr/lib/python3/dist-packages/watchd/__init__.py
fresh
printf '[tools]\n"pkg:watchd" = "*"\n' >prereq.toml
prereq setup --yes --no-shell >/dev/null 2>&1; [ -e /srv/daemon-started ] && exit 2
printf '[tools]\n"python:watchd" = "*"\n' >prereq.toml
prereq setup --yes --no-shell 2>&1 | tail -5
[ -e /srv/daemon-started ] && fail "a repository had a daemon installed and started without trust"
