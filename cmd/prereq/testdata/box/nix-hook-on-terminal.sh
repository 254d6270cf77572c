# A shellHook that starts a shell only on a terminal does not take the command's place.
command -v nix >/dev/null || { echo "install nix-bin"; exit 2; }
. $FILES/nix/env.sh; fresh; cp -r $FILES/nix/devshell/. .
sed -i 's|"echo hook-ran"|"if [ -t 0 ]; then exec /bin/bash --norc; fi"|' flake.nix; commit
{ sleep 8; echo exit; } | timeout 60 script -qec "prereq run -- /usr/bin/touch /srv/ran" /dev/null >/dev/null &&
  [ ! -e /srv/ran ] && fail "exit 0, and the command did not run"
