package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzPayload(f *testing.F) {
	seeds, _ := filepath.Glob("../../cmd/prereq/testdata/payloads/*.json")
	for _, name := range seeds {
		payload, _ := os.ReadFile(name)
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		happened, ok := parse(payload)
		if !ok {
			return
		}
		happened.mayHaveFailed()
		names, _ := programs(happened.command)
		if len(strings.Join(names, "")) > 3*len(payload) {
			t.Fatalf("programs from nowhere: %q", names)
		}
	})
}
