package manager

import (
	"path"
	"slices"
	"strings"
)

// alternativesOf returns the rows that a program would have if file lists showed the links that update-alternatives makes.
// They show only the links' targets, which are named after the program: vim.basic, figlet-figlet, lua5.4, nc.openbsd.
func alternativesOf(t *table, program string) [][]string {
	owners := append(slices.Concat(t.rows(virtualKey+program, 1)...), program, program+"-free")
	var rows [][]string
	for _, fields := range t.rowsAfter(program, 3) {
		suffix, file, holder := fields[0], fields[1], fields[2]
		isVariant := slices.Contains(owners, holder) && namesVariant(suffix, holder)
		namesHolder := strings.HasPrefix(suffix, ".") && slices.Contains(strings.Split(holder, "-"), suffix[1:])
		if isAlternative := isVariant || namesHolder; isAlternative && path.Base(file) == program+suffix {
			rows = append(rows, []string{path.Join(path.Dir(file), program), holder})
		}
	}
	return rows
}

// namesVariant tells ctags-universal, in universal-ctags, from a helper such as NAME-config.
func namesVariant(suffix, holder string) bool {
	return strings.HasPrefix(suffix, ".") || strings.Contains(holder, strings.TrimPrefix(suffix, "-"))
}
