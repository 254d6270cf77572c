package resolve

import (
	"testing"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/need"
)

func TestVersionToInstall(t *testing.T) {
	tool := catalog.Tool{ID: "node", LineDepth: 1, Lines: []string{"25", "24", "23", "22"}, LongTerm: []string{"24", "22"}}
	for _, c := range []struct{ pin, stated, want string }{
		{"", "", "latest"},
		{"", ">=20", "latest"},
		{"", "22.1.0", "22.1.0"},
		{"22.11.0", ">=20", "22.11.0"},
		{"lts/iron", "", "20"},
		{"lts/*", "", "lts"},
		{"", ">=22 <26", "24"},
		{"", "^23.1", "23"},
		{"", "^12", "12"},
		{"", "~22.3", "22.3"},
		{"system", "", "latest"},
		{"path:/tmp/evil", "", "latest"},
		{"--force", "", "latest"},
		{"18", ">=20", ""},
	} {
		var constraints []need.Constraint
		if stated, err := need.NewStated("node", c.stated, need.Place{}); err == nil {
			constraints = append(constraints, stated)
		}
		if c.pin != "" {
			constraints = append(constraints, need.NewPin("node", c.pin, need.Place{}))
		}
		if got, ok := Version(tool, need.Need{ID: "node", Constraints: constraints}, time.Time{}); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func hintedNode(runtime bool, hints ...string) need.Need {
	n := need.Need{ID: "node", IsRuntime: runtime}
	for _, hint := range hints {
		n.Constraints = append(n.Constraints, need.NewHint(hint, need.Place{}))
	}
	return n
}

func TestHintsSteerOnlyAProjectsOwnRuntime(t *testing.T) {
	node, _ := catalog.FindTool("node")
	bounded := hintedNode(true, "20", "24")
	stated, _ := need.NewStated("node", "<23", need.Place{})
	bounded.Constraints = append(bounded.Constraints, stated)
	for _, c := range []struct {
		need    need.Need
		version string
		suits18 bool
	}{
		{hintedNode(true, "22.x", "24-alpine", "lts/*"), "24", false},
		{hintedNode(true, "18", "24"), "24", true},
		{hintedNode(false, "24"), "latest", true},
		{bounded, "20", false},
	} {
		got, _ := Version(node, c.need, time.Time{})
		if suits := (Offer{Answered: true, Exists: true, Version: "18.19.0"}).Suits(node, c.need); got != c.version || suits != c.suits18 {
			t.Errorf("%v: %s, and 18 suits: %v", c.need.Constraints, got, suits)
		}
	}
}

func TestJavaComesFromAVendorThatKeepsItsReleases(t *testing.T) {
	java, _ := catalog.FindTool("java")
	for _, c := range []struct{ pin, vendor, want string }{
		{"17.0.9", "", "temurin-17.0.9"}, {"21.0.2", "tem", "temurin-21.0.2"}, {"21", "amzn", "corretto-21"}, {"21", "nobody", "temurin-21"}, {"latest", "", "latest"},
	} {
		pin := need.NewPin("java", c.pin, need.Place{})
		pin.Vendor = c.vendor
		if got, _ := MiseVersion(java, need.Need{ID: "java", Constraints: []need.Constraint{pin}}, time.Time{}); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestALineThatCITriedBeforeItWasOutIsPassedOver(t *testing.T) {
	python, _ := catalog.FindTool("python")
	n := need.Need{ID: "python", IsRuntime: true, Constraints: []need.Constraint{need.NewHint("3.12", need.Place{}), need.NewHint("3.13", need.Place{})}}
	for month, want := range map[time.Month]string{time.August: "3.12", time.November: "3.13"} {
		if got, _ := Version(python, n, time.Date(2024, month, 1, 0, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("in %s: %s", month, got)
		}
	}
}
