// Package npm installs the tools that live in npm's registry, which many a closed network lets through.
package npm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/advice"
	"prereq/internal/catalog"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/manager"
	"prereq/internal/need"
	"prereq/internal/plain"
	"prereq/internal/resolve"
	"prereq/internal/store"
	"prereq/internal/version"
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
	isHere := p.Has(string(p.name)) || p.name == NPM && p.isPrivate() && p.NPM.State == need.Present
	isPlanned := p.name == NPM && slices.ContainsFunc(earlier, func(o install.Offer) bool { return o.Tool.ID == "node" && o.Settled == nil })
	switch hinted := w.Hint(p.name) != ""; {
	case hinted && isHere:
		return w.ByHint(install.HintedHere, p.name, catalog.CLI)
	case hinted && isPlanned && w.Tool.Home == "":
		return w.ByHint(install.Hinted, p.name, catalog.CLI)
	case p.name != NPM || !isHere && !isPlanned || packageOf(w.Tool) == "":
	default:
		if line, ok := resolve.Version(w.Tool, w.Need, p.DayFor(w)); ok && p.isPrivate() {
			name := packageOf(w.Tool)
			if w.Tool.ID == "yarn" && !strings.HasPrefix(line+".", "1.") && line != "latest" {
				name = "@yarnpkg/cli-dist"
			}
			offer := w.Via(install.Preferred, NPM, name+"@"+within(w, line))
			offer.Batch = string(store.Store{Platform: p.Platform}.Tool(w.ID, line, offer.Packages))
			return offer
		} else if ok && w.Tool.ID != "yarn" {
			return w.Via(install.Fallback, NPM, packageOf(w.Tool)+"@"+within(w, line))
		}
	}
	return install.Offer{}
}

// within returns a release line as npm is to take it: as a range, where the project allows only a part of it.
func within(w install.Want, line string) string {
	v, numeric := w.Tool.ParseVersion(line)
	if !numeric {
		return line
	}
	whole := version.Prefix(v)
	if part := need.Allowed(w.Constraints).Intersect(whole).Highest(); v.Depth() < 3 && len(part) == 2 && part[1] != whole.Highest()[1] {
		return strings.Join(part, " ")
	}
	return line
}

func (p provider) isPrivate() bool {
	return p.Platform.DataDir() != "" && (p.Scope == install.Private || p.ForSetup && p.Scope == "")
}

// privately installs into an entry of the store. npm's cache goes beside prereq's own.
func (p provider) privately(o install.Offer) install.Option {
	private, entry := store.Store{Platform: p.Platform}, store.Entry(o.Batch)
	manifest := store.Manifest{IDs: []string{o.ID}, Manager: string(NPM), Packages: o.Packages, Programs: slices.Concat(o.Tool.Executables, o.Tool.Commands)}
	option := install.NewOption(install.Private, NPM,
		&gate.Step{Command: &gate.Command{Argv: []string{"npm", "install", "-g", "--force", "--prefix", entry.Prefix(), "--cache", filepath.Join(p.Platform.CacheDir(), "npm"), o.Packages[0]}}},
		&gate.Step{Task: &gate.Task{Text: "link its programs into " + plain.Word(entry.Bin()), Run: func(context.Context, func(string)) error {
			return cmp.Or(entry.Unseal(), private.Seal(entry, manifest))
		}}})
	option.Dirs = func(context.Context) []string { return []string{entry.Bin()} }
	if p.NPM.Hidden() {
		option.Prepare = func(_ context.Context, platform host.Platform) host.Platform {
			return platform.WithPath(append([]string{filepath.Dir(p.NPM.Path)}, platform.PathDirs()...))
		}
	}
	return option
}

// packageOf returns the package in which a tool's own makers publish it, or "".
func packageOf(tool catalog.Tool) string {
	if name, found := strings.CutPrefix(tool.Mise, "npm:"); found {
		return name
	}
	if slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "deno"}, tool.ID) {
		return tool.ID
	}
	return ""
}

func (p provider) Options(_ context.Context, offers []install.Offer) ([]install.Option, []string) {
	verb := map[install.Manager]string{NPM: "install", PNPM: "add"}[p.name]
	option := install.NewOption(install.Global, p.name, &gate.Step{Command: &gate.Command{Argv: []string{string(p.name), verb, "-g", offers[0].Packages[0]}}})
	if offers[0].Batch != "" {
		option = p.privately(offers[0])
	}
	// Node.js ignores the usual variable.
	if bundle := p.Platform.Getenv("SSL_CERT_FILE"); bundle != "" && p.Platform.Getenv("NODE_EXTRA_CA_CERTS") == "" {
		option.Steps[0].Command.Env = []string{"NODE_EXTRA_CA_CERTS=" + bundle}
	}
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
