package lang

import (
	"slices"

	"prereq/internal/scan/steps"

	"prereq/internal/need"
)

// planWaf calls Python by name, since the script's own first line often asks for a bare python.
func planWaf(p *steps.Part, why need.Evidence) {
	waf := []string{"waf"}
	if p.Has("waf") {
		waf = []string{"python3", "waf"}
	}
	configure := outOfTree(p, need.Build, why, slices.Concat(waf, []string{"configure", "-o", buildFolder})...)
	configure.Configures, configure.Inputs = true, []string{"wscript"}
	configure.Outputs = []string{buildFolder + "/c4che"}
	p.Add(configure, outOfTree(p, need.Build, why, waf...))
}
