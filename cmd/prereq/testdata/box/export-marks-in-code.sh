# A start mark in a code block is not the start of the exported section.
echo 'module x' >go.mod; echo 'package x' >x.go
printf '# X\n\nThe list starts at:\n\n```\n<!-- prereq:start -->\n```\n\n## Usage\n\nMy own text.\n\n<!-- prereq:start -->\n<!-- prereq:end -->\n' >README.md
prereq export markdown --output README.md
grep -q 'My own text' README.md || fail "the user's section is gone"
