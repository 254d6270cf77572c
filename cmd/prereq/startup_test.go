package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

// A dependency that builds tables as it loads slows every command. Allocations show that, and unlike time they are repeatable.
func TestStartUpAllocationsStayWithinBudget(t *testing.T) {
	t.Parallel()
	const (
		bytesEach, allocationsEach   = 120_000, 700
		bytesInAll, allocationsInAll = 400_000, 3_600
	)
	// The test's own binary holds other packages, so this takes the real one.
	prereq := filepath.Join(t.TempDir(), "prereq")
	if output, err := exec.CommandContext(t.Context(), testbed.Require(t, "go"), "build", "-o", prereq, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	cmd := exec.CommandContext(t.Context(), prereq, "--version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	var allBytes, allAllocations int
	for line := range strings.Lines(string(trace)) {
		var name, ignored string
		var bytes, allocations int
		if _, err := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes, %d allocs", &name, &ignored, &ignored, &bytes, &allocations); err != nil {
			continue
		}
		allBytes, allAllocations = allBytes+bytes, allAllocations+allocations
		if bytes > bytesEach || allocations > allocationsEach {
			t.Errorf("%s allocates %d bytes in %d pieces as it loads", name, bytes, allocations)
		}
	}
	if allBytes == 0 || allBytes > bytesInAll || allAllocations > allocationsInAll {
		t.Errorf("start-up allocates %d bytes in %d pieces:\n%s", allBytes, allAllocations, trace)
	}
}
