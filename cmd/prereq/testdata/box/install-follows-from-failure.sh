# What CI installs is tried only after a failed configure, compile or link, and then only its libraries and generators.
package libhidden-dev '' usr/share/hidden/ready
package some-server '' usr/sbin/some-server
project() {
  fresh; mkdir -p .github/workflows
  echo 'jobs: {test: {steps: [{run: sudo apt-get install -y libhidden-dev some-server}]}}' >.github/workflows/ci.yml
  printf '[steps]\nbuild = ["sh build.sh"]\n' >prereq.toml
  echo "test -e /usr/share/hidden/ready || { echo '$1'; exit 1; }" >build.sh; commit
}
project 'ERROR: ResolutionImpossible'
setup; [ -e /usr/share/hidden/ready ] && fail "a conflict of dependencies brought a library"
project 'configure: error: giving up'
setup || fail "a failed configure got no library: $(cat /srv/said)"
[ -e /usr/sbin/some-server ] && fail "a server was installed"
