package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/catalog"
)

// A chore is an item that gets no tool: it puts the package manager in a state to get the others.
const (
	FileListID = "file-list"
	repairID   = "package-database"
)

var choreQuestions = map[string]string{FileListID: "Download the file list?", repairID: "Finish the interrupted install?"}

// addRepair finishes a transaction that was interrupted. Until then the manager installs nothing, and a package's files prove nothing.
func (p *planner) addRepair() {
	concerned := slices.ContainsFunc(p.offers, func(o Offer) bool {
		return o.Manager == p.Index.Source || o.Class == catalog.System && o.Settled != nil
	})
	if step := p.Index.Repair(); step != nil && concerned {
		p.addChore(repairID, "Package database", "finish an install that was interrupted",
			fmt.Sprintf("%s installs nothing until then", p.Index.Source), NewOption(System, p.Index.Source, step))
	}
}

// addFileList downloads the list of the files in each package, for the wants that wait for it.
func (p *planner) addFileList(ctx context.Context, why string) {
	fetch := p.Index.Fetch(ctx)
	if len(fetch.Steps) == 0 {
		return
	}
	description := fmt.Sprintf("tells which %s package has a file", p.Index.Source)
	if fetch.Bytes > 0 {
		description += fmt.Sprintf(" (a download of %d MB)", max(fetch.Bytes/1e6, 1))
	}
	p.addChore(FileListID, "File list", description, why, NewOption(System, p.Index.Source, fetch.Steps...))
}

func (p *planner) addChore(id, name, description, why string, option Option) {
	p.plan.Items = append(p.plan.Items, Item{
		ID: id, Name: name, Classification: catalog.System, Description: description, WhyNeeded: why,
		Notes: []string{}, Packages: []string{}, Options: []Option{option}, Group: p.nextGroup(), want: bareWant(id, name), isChore: true,
	})
}

func whyFileList(ids []string) string {
	if len(ids) == 0 {
		return "to look up what a failed command asked for"
	}
	return "to find " + strings.Join(ids, ", ") + "; a second plan then names the packages"
}
