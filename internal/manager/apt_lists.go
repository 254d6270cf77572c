package manager

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/resolve"
)

const aptListsDir = "/var/lib/apt/lists"

func hasAptLists(m Machine) bool { return m.hasFile(aptListsDir + "/*Packages*") }

// debianArchitecture is the name that Debian has for this machine's processor.
func debianArchitecture(m Machine) string {
	return cmp.Or(map[string]string{"386": "i386", "arm": "armhf", "ppc64le": "ppc64el"}[m.Platform.Arch], m.Platform.Arch)
}

// aptLists are the files that apt has fetched for this machine's processor, compressed or not.
type aptLists struct{ packages, contents []string }

func aptListsIn(m Machine, dir string) aptLists {
	var lists aptLists
	entries, _ := os.ReadDir(dir)
	list := regexp.MustCompile(`(?:_binary-([a-z0-9]+))?_(?:Packages|Contents-([a-z0-9]+))(?:\.[a-z0-9]+)?$`)
	for _, entry := range entries {
		match := list.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		switch architecture := cmp.Or(match[1], match[2], "all"); {
		case architecture != "all" && architecture != debianArchitecture(m):
		case match[2] == "":
			lists.packages = append(lists.packages, filepath.Join(dir, entry.Name()))
		default:
			lists.contents = append(lists.contents, filepath.Join(dir, entry.Name()))
		}
	}
	return lists
}

// distil makes the table: the packages, and the one file in twelve that a build might ask for.
func (l aptLists) distil(ctx context.Context, m Machine) ([]byte, error) {
	if len(l.contents) == 0 || len(l.packages) == 0 {
		return nil, errors.New("apt's sources publish no file list")
	}
	packages := packageReader{dependents: map[string]int{}, names: map[string]bool{}}
	if err := readAptLists(ctx, m, l.packages, packages.read); err != nil {
		return nil, err
	}
	files := contentsReader{rows: append(packages.rows(), row(lastRow, "")), known: packages.names, services: map[string]bool{}, programs: map[string]bool{}}
	packages = packageReader{} // frees a third of the memory
	if err := readAptLists(ctx, m, l.contents, files.read); err != nil {
		return nil, err
	}
	return files.table(), nil
}

// contentsReader reads Contents files line by line.
type contentsReader struct {
	rows  []string
	known map[string]bool
	// services and programs hold the packages that have one. A service with no program only prepares folders.
	services, programs map[string]bool
}

func (r *contentsReader) read(line string) {
	// A line is "path section/package,...". No path that matters holds a space.
	file, _, _ := strings.Cut(line, " ")
	file, _, _ = strings.Cut(file, "\t")
	key, listed := resolve.KeyOfFile(file)
	short := strings.TrimPrefix(file, "usr/")
	isService := strings.HasPrefix(short, "etc/init.d/") || strings.HasPrefix(short, "lib/systemd/system/") && strings.HasSuffix(short, ".service")
	isProgram := strings.HasPrefix(short, "bin/") || strings.HasPrefix(short, "sbin/") || strings.HasPrefix(short, "libexec/")
	if !listed && !isService && !isProgram {
		return
	}
	owners := strings.TrimSpace(line[len(file):])
	if strings.ContainsAny(owners, " \t") {
		return
	}
	for owner := range strings.SplitSeq(owners, ",") {
		name := owner[strings.LastIndexByte(owner, '/')+1:]
		if !r.known[name] {
			continue
		}
		if listed {
			r.rows = append(r.rows, row(key, file, name))
		}
		if isService {
			r.services[strings.Clone(name)] = true
		} else if isProgram && !r.programs[name] {
			r.programs[strings.Clone(name)] = true
		}
	}
}

func (r *contentsReader) table() []byte {
	for name := range r.services {
		if r.programs[name] {
			r.rows = append(r.rows, row(daemonKey+name, ""))
		}
	}
	return encodeTable(r.rows)
}

// readAptLists has apt unpack its files, in whatever way it has compressed them.
func readAptLists(ctx context.Context, m Machine, files []string, each func(line string)) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		said := host.NewCapped(2 << 10)
		argv := append([]string{m.Platform.System("/usr/lib/apt/apt-helper"), "cat-file"}, files...)
		exit, err := host.Run(ctx, host.Command{Argv: argv, Dir: gate.Elsewhere(m.Root), Env: m.Platform.Env, Timeout: fetchTime}, writer, said)
		if err == nil && !exit.OK() {
			err = cmp.Or(ctx.Err(), fmt.Errorf("apt cannot read its lists: %s", strings.TrimSpace(said.String())))
		}
		writer.CloseWithError(err)
	}()
	blocks := bufio.NewScanner(reader)
	blocks.Buffer(make([]byte, 1<<16), 1<<24)
	blocks.Split(wholeLines)
	for blocks.Scan() {
		for line := range strings.SplitSeq(blocks.Text(), "\n") {
			each(line)
		}
	}
	return blocks.Err()
}

// wholeLines takes all the lines that have arrived, so that millions of them need not be allocated one by one.
func wholeLines(data []byte, atEOF bool) (advance int, block []byte, err error) {
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// packageReader reads Packages files line by line.
type packageReader struct {
	stanzas    []stanza
	names      map[string]bool
	dependents map[string]int
}

type stanza struct {
	name, version     string
	depends, provides []string
}

func (r *packageReader) read(line string) {
	field, value, _ := strings.Cut(line, ": ")
	// A kept part of a line would keep its whole block, and a tab would end a field of the table.
	value = strings.Clone(strings.ReplaceAll(value, "\t", " "))
	if field == "Package" && isPackageName(value) {
		r.stanzas, r.names[value] = append(r.stanzas, stanza{name: value}), true
	}
	if len(r.stanzas) == 0 {
		return
	}
	switch s := &r.stanzas[len(r.stanzas)-1]; field {
	case "Version":
		s.version = value
	case "Provides":
		s.provides = firstChoices(value)
	case "Depends", "Pre-Depends":
		for _, name := range firstChoices(value) {
			s.depends = append(s.depends, name)
			r.dependents[name]++
		}
	}
}

// firstChoices reads "a (>= 1) | b, c:any" as a and c, which apt installs when it has none of them.
func firstChoices(relations string) []string {
	var names []string
	for relation := range strings.SplitSeq(relations, ", ") {
		names = append(names, relation[:strings.IndexAny(relation+" ", " :(|")])
	}
	return names
}

func (r *packageReader) rows() []string {
	var rows []string
	for _, s := range r.stanzas {
		for _, name := range s.provides {
			rows = append(rows, row(virtualKey+name, s.name))
		}
		rows = append(rows, row(packageKey+s.name, upstreamVersion(s.version), strings.Join(s.depends, " "), strconv.Itoa(r.dependents[s.name])))
	}
	return rows
}
