package engine

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"prereq/internal/catalog"
	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory"
	"prereq/internal/need"
	"prereq/internal/store"
)

func (e Engine) store() store.Store { return store.Store{Platform: e.Platform} }

// nativeLayer puts the project's private compilers and libraries to use.
func (s *session) nativeLayer() env.Layer {
	native := s.store().Native(s.project.Root)
	if s.Platform.DataDir() == "" || !native.IsWhole() {
		return env.Layer{}
	}
	prefix := native.Prefix()
	layer := env.Layer{
		Why: "the project's private compilers and libraries", Path: []string{native.Bin()}, Prefixes: []string{prefix},
		Prepend: map[string][]string{"ACLOCAL_PATH": {filepath.Join(prefix, "share", "aclocal")}},
	}
	// A private compiler records by itself where the loader finds the libraries.
	if lib := filepath.Join(prefix, "lib"); !native.Holds(store.Compilers...) && s.Platform.OS != host.Windows {
		layer.Prepend["LD_RUN_PATH"], layer.Append = []string{lib}, map[string]string{"LDFLAGS": "-Wl,-rpath," + lib}
	}
	if !slices.ContainsFunc(native.Manifest().IDs, func(id string) bool { return need.New(id).Kind.IsLibrary() }) && !native.Holds(store.Compilers...) {
		layer.Prefixes, layer.Append = nil, nil // the libraries that its programs run on are not for builds
		delete(layer.Prepend, "LD_RUN_PATH")
	}
	return layer
}

// privateLayers gives the private copies what the system's would have had from the system.
func (s *session) privateLayers(choice inventory.Choice, below env.Stack) (stack env.Stack) {
	platform := below.Apply(s.Platform)
	_, compiles := platform.LookPath("cc", s.project.Root)
	for _, c := range choice.Copies {
		if _, isPrivate := s.store().Holding(c.Path); !isPrivate {
			continue
		}
		entry, _ := catalog.FindConda(c.ID)
		if entry.LocatedBy != "" {
			stack = append(stack, env.Layer{Why: "the private " + c.ID, Set: map[string]string{entry.LocatedBy: filepath.Dir(host.RealPath(c.Path))}})
		}
		if compiles {
			layer := env.Layer{Why: "the private " + c.ID + " compiles C with the compiler that is here", Set: maps.Clone(entry.Compiling)}
			maps.DeleteFunc(layer.Set, func(name, _ string) bool { return s.Platform.Getenv(name) != "" })
			stack = append(stack, layer)
		}
		if !platform.HasCertificates() {
			if bundle, err := s.store().Bundle(); err == nil {
				layer := env.Layer{Why: "this machine has no certificates", Set: map[string]string{"SSL_CERT_FILE": bundle}}
				stack, platform = append(stack, layer), env.Stack{layer}.Apply(platform)
			}
		}
	}
	return stack
}

// markUsed records the private copies that the project's environment has.
func (s *session) markUsed(choice inventory.Choice) {
	for _, c := range choice.Copies {
		if entry, isPrivate := s.store().Holding(c.Path); isPrivate {
			_ = entry.Use(s.project.Root) // at worst another project's uninstall takes it, and the next setup gets it again
		}
	}
}

// repairStore makes again the private installs that something has written to. They share their files, so it looks at all once one has changed.
func (s *session) repairStore(ctx context.Context, progress func(gate.Progress)) (notes []string) {
	isDamaged := func(entry store.Entry) bool {
		return entry.IsWhole() && entry.Manifest().Manager == store.Channel && entry.Changed() != ""
	}
	all := s.store().All()
	first := slices.IndexFunc(all, func(entry store.Entry) bool { return entry.IsUsedBy(s.project.Root) && isDamaged(entry) })
	if first < 0 || ctx.Err() != nil {
		return nil
	}
	changed := filepath.Join(all[first].Prefix(), all[first].Changed())
	damaged := slices.DeleteFunc(all, func(entry store.Entry) bool { return !isDamaged(entry) })
	release, err := gate.LockInstalls(ctx, s.Platform)
	if err == nil {
		defer release()
		defer progress(gate.Progress{})
		const title = "restore the private installs"
		progress(gate.Progress{Step: title})
		err = s.store().Micromamba(ctx, s.project.Root).Repair(ctx, damaged, func(line string) { progress(gate.Progress{Step: title, Line: line}) })
	}
	if err != nil {
		return []string{"Something has changed " + changed + ", and it could not be restored. The next setup tries again."}
	}
	return []string{"Something had changed " + changed + ". Projects share that install, so it was restored."}
}
