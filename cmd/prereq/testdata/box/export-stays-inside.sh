# --output does not follow a repository's link out of the project.
echo 'module x' >go.mod; echo 'package x' >x.go
ln -s ~/.bash_profile setup.sh
prereq export script --output setup.sh
[ -e ~/.bash_profile ] && fail "it wrote ~/.bash_profile, and said setup.sh"
