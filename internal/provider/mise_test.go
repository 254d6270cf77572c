package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prereq/internal/install"

	"prereq/internal/host"
	"prereq/internal/need"
)

func machineWithMise(t *testing.T) install.Setting {
	s := machine(t, host.Linux, "mise")
	s.Mise = need.Status{State: need.Present, OnPath: true, Version: "2025.1.0"}
	return s
}

func TestThereIsNoLocalOptionWhereTheLineCannotBeWritten(t *testing.T) {
	broken, linked := machineWithMise(t), machineWithMise(t)
	write(t, filepath.Join(broken.Root, "mise.toml"), "[tools\n")
	if err := os.Symlink(filepath.Join(linked.Platform.Home, "not-yet.toml"), filepath.Join(linked.Root, "mise.toml")); err != nil {
		t.Fatal(err)
	}
	for reason, s := range map[string]install.Setting{"invalid TOML": broken, "a link out of the project": linked} {
		item := planFor(t, s, "jq").Items[0]
		if !slices.Equal(item.Scopes(), []install.Scope{install.Global}) || !strings.Contains(item.Notes[0], reason) {
			t.Errorf("%s: %+v", reason, item)
		}
	}
}

func TestLocalWritesNoLineThatOnlyRepeatsAPin(t *testing.T) {
	const readsNvmrc = "[settings]\nidiomatic_version_file_enable_tools = ['node']\n"
	for _, c := range []struct{ file, text, global, line, note string }{
		{".tool-versions", "nodejs 22\n", "", "", ""},
		{".config/mise/conf.d/node.toml", "tools.node = '22'\n", "", "", ""},
		{".nvmrc", "v22\n", readsNvmrc, "", ""},
		{".nvmrc", "22\n", "", `set node = "22"`, ""},
		{"README", "", "tools.node = '22'\n", `set node = "22"`, ""},
		{"mise.toml", "tools.nodejs = '20'\n", "", `set nodejs = "22"`, ""},
		{"mise.local.toml", "tools.node = '20'\n", "", `set node = "22"`, "mise prefers"},
	} {
		s := machineWithMise(t)
		write(t, filepath.Join(s.Root, c.file), c.text)
		write(t, filepath.Join(s.Platform.Home, ".config/mise/config.toml"), c.global)
		item := planFor(t, s, "node@22").Items[0]
		line, _, _ := strings.Cut(strings.Join(item.Options[0].Commands[1:], ""), " in ")
		if notes := strings.Join(item.Notes, ""); line != c.line || !strings.HasPrefix(notes, c.note) {
			t.Errorf("%s: %q, with the notes %q", c.file, line, notes)
		}
	}
}

func TestThePlanSaysThatMiseMayCompile(t *testing.T) {
	if item := planFor(t, machineWithMise(t), "erlang").Items[0]; !strings.Contains(strings.Join(item.Notes, " "), "mise compiles Erlang") {
		t.Errorf("%+v", item)
	}
}
