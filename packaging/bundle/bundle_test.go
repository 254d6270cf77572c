package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"prereq/internal/testbed"
)

func TestTheRealInstallersPutMicromambaWherePrereqLooks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the packages are for Linux")
	}
	b := bundle{
		target: linuxTargets[runtime.GOARCH], version: "1.2.3-dev.g0a1b2c3", licence: []byte("MIT"),
		program:   []byte("#!/bin/sh\nexec \"$(dirname \"$(realpath \"$0\")\")/../libexec/prereq/micromamba\"\n"),
		companion: []file{{"libexec/prereq/micromamba", 0o755, []byte("#!/bin/sh\necho companion\n")}},
	}
	for program, install := range map[string]struct {
		pack    func() (file, error)
		command string
	}{
		"npm":     {b.npmPackage, `npm install --global --offline --prefix "$PWD/prefix" "./$0"`},
		"python3": {b.wheel, `python3 -m venv prefix && prefix/bin/pip install --no-index "$0"`},
	} {
		t.Run(program, func(t *testing.T) {
			testbed.Require(t, program)
			archive, err := install.pack()
			dir := t.TempDir()
			if err != nil || os.WriteFile(filepath.Join(dir, archive.name), archive.content, archive.mode) != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", install.command+` && test "$(prefix/bin/prereq)" = companion && test ! -e prefix/bin/micromamba`, archive.name)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "npm_config_cache="+dir, "PIP_NO_CACHE_DIR=1")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestMicromambaIsOnlyTakenWithItsChecksumAndItsLicences(t *testing.T) {
	downloads := fstest.MapFS{"pkgs/m/bin/micromamba": {Data: []byte("program")}, "pkgs/m/info/licenses/mamba/LICENSE": {}, "pkgs/m/info/index.json": {}}
	checksum := fmt.Sprintf("%x", sha256.Sum256([]byte("program")))
	if files, err := readUnpacked(downloads, checksum); err != nil || len(files) != 2 || files[1].name != "libexec/prereq/licenses/mamba/LICENSE" {
		t.Errorf("got %v, %v", files, err)
	}
	if _, err := readUnpacked(downloads, "another"); err == nil {
		t.Error("took a program with another checksum")
	}
	delete(downloads, "pkgs/m/info/licenses/mamba/LICENSE")
	if _, err := readUnpacked(downloads, checksum); err == nil {
		t.Error("took a program without its licence")
	}
}
