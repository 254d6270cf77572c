// Package npm installs the tools that live in npm's registry, which many a closed network lets through.
package npm

import (
	"context"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/install"
	"prereq/internal/manager"
	"prereq/internal/resolve"
)

// The managers.
const (
	NPM  install.Manager = "npm"
	PNPM install.Manager = "pnpm"
)

type provider struct {
	install.Setting
	name install.Manager
}

// New returns the provider of npm or of pnpm.
func New(s install.Setting, name install.Manager) install.Provider { return provider{s, name} }

func (p provider) Offer(_ context.Context, w install.Want, earlier []install.Offer) install.Offer {
	isHere := p.Has(string(p.name))
	isPlanned := p.name == NPM && slices.ContainsFunc(earlier, func(o install.Offer) bool { return o.Tool.ID == "node" && o.Settled == nil })
	switch hinted := w.Hint(p.name) != ""; {
	case hinted && isHere:
		return w.ByHint(install.HintedHere, p.name, catalog.CLI)
	case hinted && isPlanned && w.Tool.Home == "":
		return w.ByHint(install.Hinted, p.name, catalog.CLI)
	case p.name != NPM || !isHere && !isPlanned || packageOf(w.Tool) == "":
	default:
		if version, ok := resolve.Version(w.Tool, w.Need); ok {
			return w.Via(install.Fallback, NPM, packageOf(w.Tool)+"@"+version)
		}
	}
	return install.Offer{}
}

// packageOf returns the package in which a tool's own makers publish it, or "".
func packageOf(tool catalog.Tool) string {
	if name, found := strings.CutPrefix(tool.Mise, "npm:"); found {
		return name
	}
	if slices.Contains([]string{"pnpm", "bun", "deno"}, tool.ID) {
		return tool.ID
	}
	return ""
}

func (p provider) Options(_ context.Context, offers []install.Offer) ([]install.Option, []string) {
	verb := map[install.Manager]string{NPM: "install", PNPM: "add"}[p.name]
	option := install.NewOption(install.Global, p.name, &gate.Step{Command: &gate.Command{Argv: []string{string(p.name), verb, "-g", offers[0].Packages[0]}}})
	option.Signs = manager.Signs{
		Denied:      `has no write access`,
		Unreachable: `ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ETIMEDOUT|ENETUNREACH`,
		Unknown:     `E404|ERR_PNPM_FETCH_404`,
	}
	option.Search = func(string) advice.Advice {
		return advice.New("Find the package with `%s search`, and correct the install hint.", p.name)
	}
	return []install.Option{option}, nil
}
