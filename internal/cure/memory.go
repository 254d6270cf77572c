package cure

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/install"
	"prereq/internal/need"
	"prereq/internal/textfile"
)

const memoryVersion = 1

// Memory is what a checkout keeps from one run to the next. Losing it only means that cures are found again, and trust is asked again.
type Memory struct {
	Version int `json:"version"`
	// Kept holds the cures that helped. Those whose files have changed wait for the old branch to come back.
	Kept []Cure `json:"kept,omitempty"`
	// Pending holds the cure that nobody could be asked about, for the next setup's plan.
	Pending []Cure `json:"pending,omitempty"`
	// Trusted holds the digests of the repository's layers that the user has agreed to.
	Trusted []string `json:"trusted,omitempty"`
	// Pinned holds each ID@VERSION that an install has written to mise's config.
	Pinned []string `json:"pinned,omitempty"`
	// Stale holds the folders whose dependencies are to be installed afresh.
	Stale []string `json:"stale,omitempty"`
	// OnHost is true once the checkout has been set up on a machine with no container engine.
	OnHost bool `json:"on_host,omitempty"`

	file, root string
	// read is the file's content, and digests those of the project's files.
	read    string
	digests map[string]string
}

// Recall reads the memory of the checkout at root.
func Recall(file, root string) *Memory {
	const largest = 4 << 20
	m := &Memory{}
	content, err := textfile.ReadBytes(os.DirFS(filepath.Dir(file)), filepath.Base(file), largest)
	if err != nil || json.Unmarshal(content, m) != nil {
		m = &Memory{}
	}
	m.Version, m.file, m.root, m.digests = max(m.Version, memoryVersion), file, root, map[string]string{}
	m.read = m.encoded()
	return m
}

func (m *Memory) encoded() string {
	content, _ := json.Marshal(m) // it is plain data
	return string(content)
}

// Store writes what has changed. It leaves the file of a newer prereq alone.
func (m *Memory) Store() error {
	content := m.encoded()
	if content == m.read || m.Version > memoryVersion {
		return nil
	}
	m.read = content
	return host.WriteFile(m.file, []byte(content), 0o600)
}

// Active returns the kept cures whose files are as they were.
func (m *Memory) Active() []Cure {
	return slices.DeleteFunc(slices.Clone(m.Kept), func(c Cure) bool { return !m.holds(c) })
}

func (m *Memory) holds(c Cure) bool {
	for name, digest := range c.Answers {
		if m.digest(name) != digest {
			return false
		}
	}
	return true
}

func (m *Memory) isActive(key string) bool {
	return slices.ContainsFunc(m.Kept, func(c Cure) bool { return c.Key == key && m.holds(c) })
}

// digest is of a file as this run first saw it.
func (m *Memory) digest(name string) string {
	const largest = 64 << 20
	if _, known := m.digests[name]; !known {
		var content []byte
		if root, err := os.OpenRoot(m.root); err == nil {
			content, _ = textfile.ReadBytes(root.FS(), name, largest)
			root.Close()
		}
		m.digests[name] = gate.Hash(content)[:16]
	}
	return m.digests[name]
}

// Keep remembers the part of a cure that lasts: its variables and versions, and the installs that succeeded.
func (m *Memory) Keep(c Cure, step need.Step, installs install.Report) {
	c.Names, c.Avoid, c.FileList = maps.Clone(c.Names), nil, false
	maps.DeleteFunc(c.Names, func(id, _ string) bool {
		return !slices.ContainsFunc(installs.Results, func(r install.Result) bool { return r.ID == id && r.Status.OK() })
	})
	if !c.isStanding() {
		c.Answers = nil // what was installed stays
	} else if c.Answers == nil {
		c.Answers = m.answers(step)
	}
	if c.EnvFile != "" {
		// Another branch's file is not what was agreed to.
		delete(m.digests, c.EnvFile)
		c.Answers = map[string]string{c.EnvFile: m.digest(c.EnvFile)}
	}
	if c.isStanding() || len(c.Names) > 0 {
		const most = 200
		m.Forget(c.Key)
		m.Kept = append(m.Kept[max(len(m.Kept)-most, 0):], c)
	}
}

// answers covers the files that a step was planned from.
func (m *Memory) answers(step need.Step) map[string]string {
	const most = 8
	answers := map[string]string{}
	for _, evidence := range step.Evidence {
		answers[evidence.File] = m.digest(evidence.File)
	}
	for _, name := range step.Inputs[:min(len(step.Inputs), most)] {
		answers[path.Join(step.Dir, name)] = m.digest(path.Join(step.Dir, name))
	}
	return answers
}

// Forget takes an active cure out of effect.
func (m *Memory) Forget(key string) {
	m.Kept = slices.DeleteFunc(m.Kept, func(c Cure) bool { return c.Key == key && m.holds(c) })
}

func (m *Memory) renewFor(c Cure) {
	if c.Renew && !slices.Contains(m.Stale, c.Edits[0].Dir) {
		m.Stale = append(m.Stale, c.Edits[0].Dir)
	}
}

// IsStale reports whether a step has to install from nothing.
func (m *Memory) IsStale(step need.Step) bool {
	return step.Installation != nil && step.Role == need.Install && slices.Contains(m.Stale, step.Dir)
}

// Renewed records that a step's dependencies are being installed afresh.
func (m *Memory) Renewed(step need.Step) {
	m.Stale = slices.DeleteFunc(m.Stale, func(dir string) bool { return dir == step.Dir })
}

// trustKey covers a layer's names and values, and not its reason.
func trustKey(layer env.Layer) string {
	layer.Why, layer.Public = "", false
	return gate.Digest(layer)
}

// Trusts reports whether the user has agreed to a layer exactly as it is.
func (m *Memory) Trusts(layer env.Layer) bool { return slices.Contains(m.Trusted, trustKey(layer)) }

// Trust records the user's agreement.
func (m *Memory) Trust(layers env.Stack) {
	for _, layer := range layers {
		if !m.Trusts(layer) {
			m.Trusted = append(m.Trusted, trustKey(layer))
		}
	}
}

// EditSteps returns the steps as some cures leave them.
func EditSteps(steps []need.Step, cures []Cure) []need.Step {
	steps = slices.Clone(steps)
	for _, c := range cures {
		if c.Fallback != "" {
			steps = need.TakeFallback(steps, c.Fallback)
		}
		for _, edit := range c.Edits {
			for i := range steps {
				steps[i] = edit.Apply(steps[i])
			}
		}
	}
	return steps
}

// Constrain returns the needs with the versions that some cures ask for. The last cure counts, and yields to what the project itself states.
func Constrain(needs []need.Need, cures []Cure) []need.Need {
	needs = slices.Clone(needs)
	settled := map[string]bool{}
	for _, c := range slices.Backward(cures) {
		for _, id := range slices.Sorted(maps.Keys(c.Versions)) {
			constraint, err := need.NewStated(id, c.Versions[id], need.Place{})
			i := slices.IndexFunc(needs, func(n need.Need) bool { return n.ID == id })
			if i < 0 {
				i, needs = len(needs), append(needs, need.New(id))
			}
			if n := &needs[i]; err == nil && !settled[id] && !need.Allowed(n.Constraints).Intersect(constraint.Allowed).Empty() {
				n.Constraints, settled[id] = append([]need.Constraint{constraint}, n.Constraints...), true
				n.Evidence, n.Level, n.Set = append(slices.Clip(n.Evidence), need.Evidence{Why: c.Why}), need.Required, need.Run
			}
		}
	}
	return needs
}
