package generated

import (
	"fmt"
	"hash/crc32"
	"strings"

	"prereq/internal/document"
)

// Blank stands in an export where Sign puts the checksum, by which a later export tells that someone has edited it.
const Blank = "prereq checksum: 00000000"

var checksum = document.Regex(`prereq checksum: [0-9a-f]{8}`)

// Sign fills in an export's checksum. White space does not count, since git and formatters change it.
func Sign(content string) string {
	at := checksum().FindStringIndex(content)
	if at == nil {
		return content
	}
	before, after := content[:at[0]], content[at[1]:]
	words := strings.Fields(strings.TrimPrefix(before, "\ufeff") + after)
	return fmt.Sprintf("%sprereq checksum: %08x%s", before, crc32.ChecksumIEEE([]byte(strings.Join(words, ""))), after)
}

// IsSigned is false for the exports of the first releases.
func IsSigned(content string) bool { return checksum().MatchString(content) }

// IsEdited reports whether a signed export has been changed.
func IsEdited(content string) bool { return Sign(content) != content }

// FormatOf returns the format that a marked file names.
func FormatOf(content string) string {
	_, rest, _ := strings.Cut(content, Mark+" ")
	return rest[:strings.IndexAny(rest+" ", " `")]
}
