package env

import "prereq/internal/plain"

// The variables that prereq's wrappers of the compilers read. Through those a flag arrives whatever a Makefile does with CFLAGS.
const (
	CFlags   = "PREREQ_CFLAGS"
	CxxFlags = "PREREQ_CXXFLAGS"
	// LinkFlags go before a link's own arguments, and Libraries after them.
	LinkFlags = "PREREQ_LDFLAGS"
	Libraries = "PREREQ_LIBS"
	// DroppedFlags are left out, and Compiler is "clang" to use that.
	DroppedFlags = "PREREQ_DROP_FLAGS"
	Compiler     = "PREREQ_COMPILER"
)

// Compilers holds the names that builds call, each with the variable of its flags.
var Compilers = map[string]string{"cc": CFlags, "gcc": CFlags, "clang": CFlags, "c++": CxxFlags, "g++": CxxFlags, "clang++": CxxFlags}

// WrapsCompilers reports whether a layer sets one of those variables.
func (s Stack) WrapsCompilers() bool {
	for _, layer := range s {
		for _, name := range layer.Names() {
			switch name {
			case CFlags, CxxFlags, LinkFlags, Libraries, DroppedFlags, Compiler:
				return true
			}
		}
	}
	return false
}

// Wrapper returns the script that stands in for the compiler at a path.
func Wrapper(name, path string) string {
	return `#!/bin/sh
set -f
links=
for word; do
  shift
  case $word in -o*) links=${links:-yes} ;; -c | -E | -S | -M | -MM) links=no ;; esac
  case " $` + DroppedFlags + ` " in *" $word "*) [ -n "$word" ] && continue ;; esac
  set -- "$@" "$word"
done
[ "$links" = yes ] && set -- $` + LinkFlags + ` "$@" $` + Libraries + `
exec ` + plain.Word(path) + ` "$@" $` + Compilers[name] + "\n"
}
