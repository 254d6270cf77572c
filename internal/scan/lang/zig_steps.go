package lang

import (
	"prereq/internal/need"
	"prereq/internal/scan/steps"
)

func planZig(p *steps.Part) {
	why, required := p.Requires("zig")
	if !required || !p.Has("build.zig") {
		return
	}
	p.Run(need.Build, why, "zig", "build")
	for _, kind := range []need.StepKind{need.Test, need.Launch} {
		if at, found := p.Text("build.zig").Index(`step("` + string(kind) + `"`); found {
			p.Run(kind, need.Evidence{Place: at, Why: "the step " + string(kind)}, "zig", "build", string(kind))
		}
	}
}
