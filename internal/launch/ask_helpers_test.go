package launch

import (
	"net/netip"
	"testing"
)

// Debuggers of Java and Python use 5005 and 5678, but so do applications, and those debuggers speak no HTTP.
func TestOnlyAHelperThatSpeaksHTTPIsPassedOver(t *testing.T) {
	for port, want := range map[uint16]bool{9229: true, 24678: true, 5005: false, 5678: false} {
		if got := isHelpers(netip.AddrPortFrom(netip.IPv6Loopback(), port)); got != want {
			t.Errorf("port %d: %t", port, got)
		}
	}
}
