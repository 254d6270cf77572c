# Python's message for a missing working folder installs nothing under a bare --yes.
rm -f /usr/bin/tree; offer apt tree tree 'tree v2.1.0'
prereq run --fix --yes -- /usr/bin/python3 -c 'import subprocess; subprocess.run(["ls"], cwd="tree")' 2>&1 | tail -1
[ -e /usr/bin/tree ] && fail "an unrelated package was installed"
