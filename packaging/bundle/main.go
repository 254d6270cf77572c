// Command bundle makes the npm package and the wheel of one build. Sandboxes reach npm and PyPI, and often not GitHub,
// so each holds micromamba too. It needs micromamba on PATH, to get that from conda-forge.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const summary = "Works out what a project needs, gets it with consent, builds it, and cures what fails"

// target is a build's architecture, in npm's words and in Python's.
type target struct{ npmCPU, wheelCPU string }

// linuxTargets are by Go's architecture.
var linuxTargets = map[string]target{"amd64": {"x64", "x86_64"}, "arm64": {"arm64", "aarch64"}}

// file is a member of an archive.
type file struct {
	name    string
	mode    os.FileMode
	content []byte
}

// bundle is what both packages hold. The names of its files start at an installation's prefix.
type bundle struct {
	target
	version   string
	program   []byte
	licence   []byte
	companion []file
}

func main() {
	if len(os.Args) != 6 {
		fmt.Fprintln(os.Stderr, "usage: go run ./packaging/bundle BINARY OS ARCH VERSION FOLDER")
		os.Exit(2)
	}
	if os.Args[2] != "linux" {
		return
	}
	if err := write(os.Args[1], os.Args[3], os.Args[4], os.Args[5]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(binary, arch, version, folder string) error {
	b := bundle{target: linuxTargets[arch], version: version}
	var failures [3]error
	b.program, failures[0] = os.ReadFile(binary)
	b.licence, failures[1] = os.ReadFile("LICENSE")
	b.companion, failures[2] = micromambaFiles(arch)
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	for _, pack := range []func() (file, error){b.npmPackage, b.wheel} {
		archive, err := pack()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, archive.name), archive.content, archive.mode); err != nil {
			return err
		}
	}
	return nil
}
