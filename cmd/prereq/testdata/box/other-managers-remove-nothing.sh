# dnf, zypper and pacman are refused a package that conflicts with an installed one, or that replaces it.
refused() {
  prereq install --yes --no-shell --json --manager "$1" "pkg:$2" >/srv/said 2>/dev/null
  grep -q '"reason": "conflict"' /srv/said && grep -q 'would remove mine' /srv/said || fail "$*: $(cat /srv/said)"
  [ -e /usr/bin/mine ] || fail "$*: the user's package is gone"
}
for manager in dnf zypper; do
  offer $manager mine mine 1 && { rpm -q mine || rpm -i /srv/$manager/noarch/mine*; } >/dev/null 2>&1 || exit 2
  PROVIDES=$'rival-api\nConflicts: mine' offer $manager rival rival 1
  refused $manager rival
  PROVIDES=$'heir-api\nObsoletes: mine' offer $manager heir heir 1
  dnf clean -q all; zypper -nq refresh >/dev/null 2>&1
  refused $manager heir
done
rpm -e mine 2>/dev/null
offer pacman mine mine 1 && pacman -Sy --noconfirm mine >/dev/null || exit 2
printf 'pkgname = rival\npkgver = 1-1\narch = any\nconflict = mine\n' >.PKGINFO
tar -czf /srv/pacman/rival-1-1-any.pkg.tar.gz .PKGINFO && repo-add -q /srv/pacman/test.db.tar.gz /srv/pacman/rival* && pacman -Syy >/dev/null || exit 2
refused pacman rival
