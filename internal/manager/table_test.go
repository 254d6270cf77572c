package manager

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestATableFindsWhatAScanFinds(t *testing.T) {
	key := rapid.StringMatching(`[ab:.+-]{1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.Custom(func(t *rapid.T) string {
			return row(key.Draw(t, "key"), strings.Repeat("x", rapid.IntRange(0, 1200).Draw(t, "length")))
		})).Draw(t, "rows")
		content, sought := encodeTable(rows), key.Draw(t, "sought")
		var want []string
		for line := range strings.Lines(string(content)) {
			if value, ok := strings.CutPrefix(line[:strings.LastIndexByte(line, '\t')], sought+"\t"); ok {
				want = append(want, value)
			}
		}
		if got := slices.Concat(tableOf(content).rows(sought, 1)...); !slices.Equal(got, want) {
			t.Fatalf("%d rows, want %d", len(got), len(want))
		}
	})
}

// A table with any stretch overwritten answers as the whole one does, or says that it is damaged.
func FuzzTable(f *testing.F) {
	rows := []string{row("a", "1"), row("b", "2"), row("b", "3"), row("c", "4"), row(lastRow, "")}
	f.Add(9, []byte("\x00\x00\x00"), "b")
	f.Add(11, []byte("\n"), "c")
	f.Fuzz(func(t *testing.T, at int, damage []byte, key string) {
		content := encodeTable(slices.Clone(rows))
		want := slices.Concat(tableOf(content).rows(key, 1)...)
		copy(content[min(max(at, 0), len(content)):], damage)
		damaged := tableOf(content)
		if got := slices.Concat(damaged.rows(key, 1)...); !slices.Equal(got, want) && !damaged.damaged.Load() && len(damaged.rows(lastRow, 1)) > 0 {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzAptLists(f *testing.F) {
	f.Add("Package: a\nVersion: 1:2-3\nDepends: b (>= 1) | c, d:any\nProvides: v\n", "usr/bin/a admin/a,net/b\netc/init.d/a\tadmin/a\n")
	f.Add("Package: 0\nDepends: \t", "0")
	f.Fuzz(func(t *testing.T, stanzas, contents string) {
		packages := packageReader{dependents: map[string]int{}, names: map[string]bool{}}
		for line := range strings.SplitSeq(stanzas, "\n") {
			packages.read(line)
		}
		files := contentsReader{rows: packages.rows(), known: packages.names, services: map[string]bool{}, programs: map[string]bool{}}
		for line := range strings.SplitSeq(contents, "\n") {
			files.read(line)
		}
		made := tableOf(files.table())
		for name := range packages.names {
			if len(made.rows(packageKey+name, 3)) == 0 || made.damaged.Load() {
				t.Fatalf("%q is lost", name)
			}
		}
	})
}
