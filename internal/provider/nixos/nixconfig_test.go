package nixos

import "testing"

func FuzzHostsIn(f *testing.F) {
	f.Add(`nixosConfigurations = let x = 1; in { a = { b = 1; }; "c" = 2; }`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range hostsIn(source) {
			if !IsHostName(name) {
				t.Errorf("%q would reach a command", name)
			}
		}
	})
}
