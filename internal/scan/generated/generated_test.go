package generated

import (
	"strings"
	"testing"
)

func FuzzMarks(f *testing.F) {
	section := SectionStart + "\nlist\n" + SectionEnd + "\n"
	for _, seed := range []string{section, "\ufeff" + section, "```\n" + section + "```\n", SectionStart + "\nmine\n" + section, "# " + Mark + " script`\n# " + Blank} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if start, end, found := Section(text); found {
			part := text[start:end]
			if _, again, _ := Section(part); !strings.HasPrefix(part, SectionStart) || again != len(part) {
				t.Fatalf("the section is %q", part)
			}
		}
		if strings.Count(WithoutSection(text), "\n") != strings.Count(text, "\n") {
			t.Fatal("lines have moved")
		}
		signed := Sign(text)
		if IsEdited(signed) || IsEdited(strings.ReplaceAll(signed, "\n", "\r\n")) || IsSigned(signed) && !IsEdited(signed+"x") {
			t.Fatalf("the checksum of %q misleads", signed)
		}
		FormatOf(text)
	})
}
