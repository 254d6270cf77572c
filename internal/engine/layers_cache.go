package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prereq/internal/gate"
	"prereq/internal/host"
)

// keptLayers spares run a scan and a search, for as long as nothing has changed that they looked at.
type keptLayers struct {
	Layered layered
	// Watched holds the files and folders, and Stamp covers their dates and sizes.
	Watched []string
	Stamp   uint64
}

// currentLayers is layers for the folder that was asked about.
func (s *session) currentLayers(ctx context.Context) (layered, error) {
	file := s.layersFile()
	var kept keptLayers
	if content, err := os.ReadFile(file); err == nil && json.Unmarshal(content, &kept) == nil {
		if stamp, _ := stampOf(kept.Watched); stamp == kept.Stamp {
			return kept.Layered, nil
		}
	}
	started := time.Now()
	report, err := s.report()
	if err != nil {
		return layered{}, err
	}
	l := s.layers(ctx, CheckRequest{}, report, s.project.focus())
	kept = keptLayers{Layered: l, Watched: s.watched(l)}
	kept.Layered.Choice.Watched = nil
	var latest time.Time
	kept.Stamp, latest = stampOf(kept.Watched)
	// A change within a tick of the file system's clock might not show in the stamp.
	const tick = 20 * time.Millisecond
	if content, err := json.Marshal(kept); err == nil && file != "" && ctx.Err() == nil && latest.Before(started.Add(-tick)) {
		_ = host.WriteFile(file, content, 0o600) // without it, the next run scans again
	}
	return l, ctx.Err()
}

// layersFile differs with the variables that a search reads. It is "" without a cache.
func (s *session) layersFile() string {
	if s.Platform.CacheDir() == "" || s.curing {
		return ""
	}
	variables := slices.DeleteFunc(slices.Clone(s.Platform.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		isRead := slices.ContainsFunc([]string{"PATH", "HOME", "DIR", "ROOT", "PREFIX", "VERSION", "TOOLCHAIN", "SHELL", "APPDATA", "PROXY", "FILE", "BUNDLE", "OPTIONS", "CC", "ENABLED", "URL", "URI", "HOST", "PORT"},
			func(ending string) bool { return strings.HasSuffix(strings.ToUpper(name), ending) })
		return !isRead && !strings.HasPrefix(name, "MISE_")
	})
	slices.Sort(variables)
	return filepath.Join(s.Platform.CacheDir(), "layers", gate.Digest(s.project.Dir, variables)+".json")
}

func (s *session) watched(l layered) []string {
	self, _ := os.Executable()
	names := slices.Concat([]string{self, s.checkout.StateFile(memoryName), filepath.Join(s.project.Root, ".git", "index")}, s.Platform.PathDirs(), l.Choice.Watched, s.home().Watched())
	for _, c := range l.Choice.Copies {
		names = append(names, c.Path)
	}
	for _, layer := range l.Stack {
		names = append(names, layer.Path...)
	}
	names = append(names, s.Platform.Certificates())
	inProject := []string{s.project.focus()}
	for name := range s.read.Range {
		inProject = append(inProject, name.(string))
	}
	seen := map[string]bool{}
	for _, name := range inProject {
		// A new file changes its folder's date.
		for ; !seen[name]; name = filepath.Dir(name) {
			seen[name], names = true, append(names, filepath.Join(s.project.Root, name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func stampOf(names []string) (stamp uint64, latest time.Time) {
	hash := fnv.New64a()
	for i, name := range names {
		if info, err := os.Stat(name); err == nil {
			fmt.Fprintln(hash, i, info.Size(), info.ModTime().UnixNano())
			if info.ModTime().After(latest) {
				latest = info.ModTime()
			}
		}
	}
	return hash.Sum64(), latest
}
