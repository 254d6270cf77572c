package install

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/catalog"
	"prereq/internal/resolve"
)

// npmName returns the package in which a tool's own makers publish it on npm, or "".
func npmName(tool catalog.Tool) string {
	if name, found := strings.CutPrefix(tool.Mise, "npm:"); found {
		return name
	}
	if slices.Contains([]string{"pnpm", "bun", "deno"}, tool.ID) {
		return tool.ID
	}
	return ""
}

// IsOnNPM reports whether a plan with FromNPM gets a tool from npm.
func IsOnNPM(id string) bool {
	tool, _ := catalog.FindTool(id)
	return npmName(tool) != ""
}

// byNPM asks for the version that mise would have installed.
func (p *planner) byNPM(ctx context.Context, r route) route {
	version, ok := resolve.MiseVersion(r.tool, r.want.Need)
	if !ok {
		return p.byMise(ctx, r) // which says that no version fits
	}
	return r.via(NPM, npmName(r.tool)+"@"+version)
}
