package manager

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
)

// fetchTime leaves room for a slow line. apt gives up on a silent one by itself.
const fetchTime = time.Hour

// aptFetchConfig has apt fetch and verify the packages and the Contents files alone, and run none of the system's hooks.
// Asked for a .gz by name, apt verifies it as it is, and spares unpacking and repacking 700 MB.
// Ubuntu keeps one Contents file for a whole release, and Debian one for each component.
const aptFetchConfig = `#clear APT::Update;
#clear Acquire::IndexTargets;
Acquire::IndexTargets::deb {
  Packages { MetaKey "$(COMPONENT)/binary-$(ARCHITECTURE)/Packages"; flatMetaKey "Packages"; Optional "false";
    ShortDescription "Packages"; Description "$(RELEASE)/$(COMPONENT) Packages"; flatDescription "Packages"; };
  Contents-packed { MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE).gz"; CompressionTypes "uncompressed"; KeepCompressed "false";
    ShortDescription "Contents"; Description "$(RELEASE)/$(COMPONENT) Contents-$(ARCHITECTURE)"; };
  Contents { MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)"; flatMetaKey "Contents-$(ARCHITECTURE)"; Fallback-Of "Contents-packed";
    ShortDescription "Contents"; Description "$(RELEASE)/$(COMPONENT) Contents-$(ARCHITECTURE)"; flatDescription "Contents"; };
  Contents-whole { MetaKey "Contents-$(ARCHITECTURE)"; Fallback-Of "Contents";
    ShortDescription "Contents"; Description "$(RELEASE) Contents-$(ARCHITECTURE)"; };
};
Acquire::GzipIndexes "true";
Dir::Cache::pkgcache "";
Dir::Cache::srcpkgcache "";
pkgCacheFile::Generate "false";
`

func (x *aptIndex) fetch(_ context.Context, m Machine) Fetch {
	path := aptTablePath(m)
	if path == "" {
		return Fetch{}
	}
	return Fetch{Bytes: aptFetchSize(m), Steps: []*gate.Step{{Task: &gate.Task{
		Text: "download apt's file list to " + filepath.Dir(path),
		Run: func(ctx context.Context, progress func(string)) error {
			defer x.forget()
			return fetchAptTable(ctx, m, path, progress)
		},
	}}}}
}

// fetchAptTable works in a folder of its own, and replaces the table only with a whole one.
func fetchAptTable(ctx context.Context, m Machine, path string, progress func(string)) error {
	unlock, err := host.Lock(ctx, filepath.Join(filepath.Dir(path), "lock"), gate.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	dir := filepath.Join(filepath.Dir(path), "download")
	defer func() { _ = host.RemoveAll(dir) }()
	said, err := aptUpdateIn(ctx, m, dir, progress)
	if err != nil {
		return err
	}
	// apt ends well even when it has fetched nothing. A dead source of extras is no reason to stop; the loss of any list is.
	failures := regexp.MustCompile(`(?m)^(?:W: Failed to fetch|E:) .*`).FindAllString(said, -1)
	unreachable := fmt.Errorf("%w: %s", gate.ErrUnreachable, strings.Join(failures, "\n"))
	if slices.ContainsFunc(failures, regexp.MustCompile(`Failed to fetch \S*(Contents|Packages)`).MatchString) {
		return unreachable
	}
	progress("Sorting the file list")
	content, err := aptListsIn(m, filepath.Join(dir, "lists")).distil(ctx, m)
	if len(failures) > 0 && ctx.Err() == nil && !hasBaseSystem(tableOf(content)) {
		return unreachable
	}
	if err != nil {
		return err
	}
	outdated, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "files-*"))
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		_ = host.RemoveAll(path)
	}
	if err := host.WriteFile(path, content, 0o644); err != nil {
		return err
	}
	for _, file := range slices.DeleteFunc(outdated, func(file string) bool { return file == path }) {
		_ = host.Remove(file)
	}
	return nil
}

// hasBaseSystem tells the distribution's main source from its updates and from other people's.
func hasBaseSystem(t *table) bool {
	return !slices.ContainsFunc([]string{"sed", "gzip", "diff", "find"}, func(program string) bool { return len(t.rows(program, 2)) == 0 })
}

func aptUpdateIn(ctx context.Context, m Machine, dir string, progress func(string)) (said string, err error) {
	program, ok := m.Platform.LookPath("apt-get", m.Root)
	if !ok {
		return "", errors.New("apt-get: command not found")
	}
	config := filepath.Join(dir, "apt.conf")
	if err := errors.Join(host.RemoveAll(dir), host.MakeDir(filepath.Join(dir, "lists", "partial")), host.WriteFile(config, []byte(aptFetchConfig), 0o644)); err != nil {
		return "", err
	}
	sources, err := releaseSources(m, dir)
	if err != nil {
		return "", err
	}
	output := &aptProgress{Capped: host.NewCapped(64 << 10), tell: progress}
	exit, err := host.Run(ctx, host.Command{
		Argv: slices.Concat([]string{program, "-c", config}, sources, []string{
			"-o", "Dir::State::Lists=" + filepath.Join(dir, "lists"), "-o", "Dir::Cache=" + dir,
			"-o", "APT::Architectures=" + debianArchitecture(m), "-o", "APT::Status-Fd=1", "-q", "update",
		}),
		Dir: gate.Elsewhere(m.Root), Env: m.Platform.Env.With("LC_ALL=C"), Timeout: fetchTime,
	}, output, output)
	switch {
	case exit.Cancelled:
		err = ctx.Err()
	case exit.TimedOut:
		err = gate.ErrUnreachable
	case strings.Contains(output.String(), "No space left on device"):
		err = &fs.PathError{Op: "write", Path: dir, Err: syscall.ENOSPC}
	case err == nil && exit.Code != 0 && exit.Code != 100:
		err = fmt.Errorf("apt-get was stopped: %s", output)
	}
	return output.String(), err
}

// aptProgress turns apt's status lines into a percentage, and keeps its other lines.
type aptProgress struct {
	*host.Capped
	tell    func(line string)
	partial string
}

func (p *aptProgress) Write(text []byte) (int, error) {
	lines := strings.Split(p.partial+string(text), "\n")
	p.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if !strings.HasPrefix(line, "dlstatus:") {
			_, _ = p.Capped.Write([]byte(line + "\n"))
		} else if percent := firstGroup(`^dlstatus:\d+:(\d+)`, line); percent != "" {
			p.tell("Downloading the file list: " + percent + "%")
		}
	}
	return len(text), nil
}

// aptFetchSize adds up what the release files on the machine say about the components that it uses.
func aptFetchSize(m Machine) (total int64) {
	architecture, skipsPockets := debianArchitecture(m), isUbuntu(m)
	list := regexp.MustCompile(`(?m)^ [0-9a-f]{64} +(\d+) (?:([\w-]+)/)?(?:Contents-(?:all|` + architecture + `)\.gz|binary-` + architecture + `/Packages\.xz)$`)
	for _, file := range m.glob(aptListsDir + "/*_InRelease") {
		words := strings.Split(file, "_")
		if skipsPockets && pocket().MatchString(words[len(words)-2]) {
			continue
		}
		text, _ := os.ReadFile(file)
		for _, match := range list.FindAllStringSubmatch(string(text), -1) {
			used, _ := filepath.Glob(strings.TrimSuffix(file, "InRelease") + match[2] + "_binary-*")
			if size, _ := strconv.ParseInt(match[1], 10, 64); len(used) > 0 || match[2] == "" {
				total += size
			}
		}
	}
	return total
}
