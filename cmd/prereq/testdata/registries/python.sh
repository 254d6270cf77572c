# Two projects get two Pythons, and uninstall takes back only what no other uses.
project() {
  echo "$1" >.python-version; echo six >requirements.txt
  printf 'import sys, six, yaml\ndef test_line(): assert sys.version.startswith("%s.")\n' "$1" | put tests/test_line.py
}
project 3.9
PREREQ_MICROMAMBA_MIRROR=$PREREQ_MICROMAMBA_MIRROR/damaged fails setup
says checksum
setup --test
says 'the install: (PyYAML|pyyaml)'
says '✓ tests pass'
old=$PWD

fresh; project 3.13; setup --test
uv=$(echo ~/.local/share/prereq/tools/uv-*)
prereq uninstall --yes >$said 2>&1
says 'keeps uv'
test -z "$(ls -d ~/.local/share/prereq/tools/python-3.13* 2>/dev/null || true)"

# A package whose own extension does not build is not set up by its dependencies alone.
fresh; echo 3.9 >.python-version; echo 'x = 1' | put shop/__init__.py
printf 'import setuptools\nsetuptools.setup(name="shop", ext_modules=1 / 0)\n' >setup.py
fails setup
prereq uninstall --yes >$said 2>&1

# A submodule that cannot be had fails the run, and the environment is made all the same.
fresh; project 3.9; mkdir data; printf '[submodule "data"]\npath = data\nurl = /absent\n' >.gitmodules
echo 'Run `git submodule update --init`.' >README.md
printf '#!/bin/sh\n[ "$1" = --version ] && echo git version 2.40.0\n' | put /srv/bin/git; chmod +x /srv/bin/git
PATH=/srv/bin:$PATH fails setup
says '✓ tests load'
prereq uninstall --yes >$said 2>&1

# What a step writes into a shared install is put right.
cd $old
damaged=$(echo ~/.local/share/prereq/tools/python-3.9*/prefix/lib/python3.9/this.py)
printf '[steps]\nbuild = ["chmod u+w %s && echo damage >%s"]\n' $damaged $damaged >prereq.toml
setup
fails grep -q damage $damaged
prereq uninstall --yes >$said 2>&1
test ! -e $uv

# The channel's Pipenv runs on the Python that it is given.
fresh; prereq install pipenv --scope private --yes >$said 2>&1; says 'installed privately'
