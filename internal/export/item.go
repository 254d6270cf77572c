package export

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

// item is a need with all the ways of getting it that a format may choose from.
type item struct {
	need.Need
	tool      catalog.Tool
	toolchain toolchain
	packages  []string
	// renamed is the name that the packages give the program, where that is not its usual one.
	renamed string
	// version is what a version manager is asked for: a release, a line, a channel or latest.
	version string
	// unvouched is true when only the repository gives the names.
	unvouched bool
}

const latest = "latest"

// itemsFor puts each tool after the one that it runs on.
func (x *exporter) itemsFor(ctx context.Context, manager catalog.Manager) []item {
	var needs []need.Need
	var add func(n need.Need)
	add = func(n need.Need) {
		if slices.ContainsFunc(needs, n.Same) {
			return
		}
		if tool, _ := catalog.FindTool(n.ID); x.report.Index(tool.Base()) >= 0 {
			add(x.report.Needs[x.report.Index(tool.Base())])
		}
		needs = append(needs, n)
	}
	for _, n := range x.report.Needs {
		amongAll, notOnMacOS := x.All && n.Set == need.Run, manager == catalog.Brew && resolve.IsOnlyOnLinux(n)
		if (n.Essential() || amongAll) && !notOnMacOS {
			add(n)
		}
	}
	items := make([]item, len(needs))
	for i, supply := range (resolve.Target{Manager: manager}).Packages(ctx, needs) {
		items[i] = x.newItem(needs[i], supply, manager)
	}
	return items
}

func (x *exporter) newItem(n need.Need, supply resolve.Supply, manager catalog.Manager) item {
	if demands := n.Demands(); len(demands) > 1 {
		n.Constraints = demands[0].Constraints
		x.leaveOut(firstPlace(n.Evidence), "the sub-projects ask for different versions of %s, and this is the one for %s", n.Name, strings.Join(demands[0].Services, ", "))
	}
	i := item{Need: n, toolchain: toolchains()[n.ID], packages: supply.Packages, renamed: supply.Renamed, unvouched: n.Kind == need.Package}
	i.tool, _ = catalog.FindTool(n.ID)
	if n.Declared != nil {
		if name := n.Declared.Hints[manager.Source()]; name != "" && !slices.Equal(i.packages, []string{name}) {
			i.packages, i.renamed, i.unvouched = []string{name}, "", true
		}
		if name := n.Declared.Hints["mise"]; name != "" && name != i.tool.Mise {
			i.tool.Mise, i.unvouched = name, true
		}
	}
	chosen, ok := resolve.Version(i.tool, n, time.Time{})
	if !ok {
		x.leaveOut(i.place(), "no version of %s meets all that the project asks", n.Name)
		chosen = latest
	}
	i.version = chosen
	return i
}

func (i item) place() need.Place { return firstPlace(i.Evidence) }

func (i item) names() []string {
	if len(i.packages) == 0 && i.tool.Mise != "" {
		return []string{i.tool.Mise}
	}
	return i.packages
}

// needsItsVersion is true where the system's package is unlikely to be the version that is asked for.
func (i item) needsItsVersion() bool { return i.version != latest && i.tool.Mise != "" }

// floor is the oldest version that would do, or "".
func (i item) floor() string {
	if lowest, ok := need.Allowed(i.Constraints).Floor(); ok {
		return lowest.String()
	}
	return ""
}

// line is the release line of the chosen version, or "" for a channel such as latest.
func (i item) line() string {
	if v, ok := i.tool.ParseVersion(i.version); ok {
		return i.tool.LineOf(v).String()
	}
	return ""
}

// anyLine is line, or else the newest known one that would do, long-term ones first.
func (i item) anyLine() string {
	allowed := need.Allowed(i.Constraints)
	for _, line := range slices.Concat([]string{i.line()}, i.tool.LongTerm, i.tool.Lines) {
		if newest, ok := i.tool.ParseVersion(line + ".99999"); line != "" && cmp.Or(line == i.line(), ok && allowed.Contains(newest)) {
			return line
		}
	}
	return i.floor()
}

// forMise is NAME@VERSION.
func (i item) forMise() (name, version string) {
	if at := strings.LastIndex(i.tool.Mise, "@"); at > 0 && i.tool.Mise[at-1] != ':' {
		return i.tool.Mise[:at], i.tool.Mise[at+1:]
	}
	if version, ok := resolve.MiseVersion(i.tool, i.Need, time.Time{}); ok {
		return i.tool.Mise, i.orLongTerm(version)
	}
	return i.tool.Mise, latest
}

// orLongTerm replaces latest for a tool that has long-term lines: a shared file should not follow short-lived releases.
func (i item) orLongTerm(version string) string {
	if version == latest && len(i.tool.LongTerm) > 0 {
		return cmp.Or(i.anyLine(), latest)
	}
	return version
}

// versionFile returns the project's file that decides the version, if it has one of these names.
func (i item) versionFile(names []string) string {
	firm := slices.DeleteFunc(slices.Clone(i.Constraints), func(c need.Constraint) bool { return c.Strength == need.Hint })
	if len(firm) == 0 {
		return ""
	}
	leading := slices.MaxFunc(firm, need.CompareNarrowness)
	steeredByHint := leading.Strength != need.Pin && i.version != latest && leading.Allowed.Unbounded()
	if floor, ok := leading.Allowed.Floor(); ok && i.toolchain.Action.TakesFloor && i.tool.LineOf(floor).String() == i.line() {
		steeredByHint = false
	}
	if steeredByHint || !slices.Contains(names, path.Base(leading.File)) {
		return ""
	}
	return leading.File
}

// comesWith reports whether an install of one of the others, by its makers or by mise, brings this one in a version that does.
func (i item) comesWith(others []item) bool {
	anyCopyWillDo := i.tool.Mise == "" || need.Allowed(i.Constraints).Unbounded()
	bringer := cmp.Or(i.tool.ComesWith, interpreterHeaders[i.ID])
	return anyCopyWillDo && slices.ContainsFunc(others, func(other item) bool { return other.ID == bringer })
}

// interpreterHeaders names the interpreter that each of these libraries is a part of.
var interpreterHeaders = map[string]string{"lib:python3": "python", "lib:ruby": "ruby"}

// sorting is a list of items, sorted by how a format gets them.
type sorting struct{ own, byMise, packaged []item }

// sort gives the format's own way the first choice, then mise where a version matters, and then the system's packages.
func (x *exporter) sort(hasOwnWay func(item) bool) (s sorting) {
	for _, i := range x.items {
		switch {
		case i.comesWith(slices.Concat(s.own, s.byMise)):
		case hasOwnWay != nil && hasOwnWay(i):
			s.own = append(s.own, i)
		case i.needsItsVersion(), i.tool.Mise != "" && (s.wouldBringAnotherRuntime(i) || x.runsAChosenVersion(i)):
			s.byMise = append(s.byMise, i)
		case len(i.packages) > 0:
			s.packaged = append(s.packaged, i)
		case i.tool.Mise != "":
			s.byMise = append(s.byMise, i)
		default:
			x.leaveOutUnpackaged(i)
		}
	}
	return s
}

// wouldBringAnotherRuntime is true of a tool whose system package runs on the system's copy of a runtime that is got another way.
func (s sorting) wouldBringAnotherRuntime(i item) bool {
	return slices.ContainsFunc(slices.Concat(s.own, s.byMise), func(other item) bool { return other.ID == i.tool.Base() })
}

// runsAChosenVersion is true of a runtime under a tool whose version matters, where no floor tells whether the system's would do.
func (x *exporter) runsAChosenVersion(runtime item) bool {
	return runtime.floor() == "" && slices.ContainsFunc(x.items, func(other item) bool { return other.tool.Base() == runtime.ID && other.needsItsVersion() })
}

func (x *exporter) leaveOutUnpackaged(i item) {
	x.leaveOut(i.place(), "%s is needed, and prereq knows no %s package for it", i.ID, x.Manager)
}

// noteFloors is for a format that cannot check what version a package has.
func (x *exporter) noteFloors(items []item) {
	for _, i := range items {
		if wanted := i.wanted(); wanted != "" {
			x.leaveOut(i.place(), "the project asks for %s %s; check the version of its package", i.Name, wanted)
		}
	}
}

// wanted is the versions that would do, in words, or "" where any would.
func (i item) wanted() string {
	allowed := need.Allowed(i.Constraints)
	isPinned := slices.ContainsFunc(i.Constraints, func(c need.Constraint) bool { return c.Pinned == i.version })
	switch {
	case !isPinned && !allowed.Unbounded() && !allowed.Empty():
		bounded := slices.IndexFunc(i.Constraints, func(c need.Constraint) bool { return !c.Allowed.Unbounded() })
		return strings.TrimLeft(i.Constraints[bounded].Range, "= ")
	case i.version != latest:
		return i.version
	case i.floor() != "":
		return i.floor() + " or later"
	}
	return ""
}

func packagesOf(items []item, more ...string) []string {
	for _, i := range items {
		more = append(more, i.packages...)
	}
	if slices.Contains(more, "build-essential") {
		more = slices.DeleteFunc(more, func(name string) bool { return name == "g++" || name == "make" })
	}
	slices.Sort(more)
	return slices.Compact(more)
}
