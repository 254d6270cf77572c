# Even a configure.ac that is cut short gives needs and warnings with a file.
echo 'int main(){}' >m.c; printf 'case `AC_CHECK_LIB(z' >configure.ac
prereq scan --json | grep -q '"file": ""' && fail "evidence or a warning with no file"
