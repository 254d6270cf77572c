package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
)

type npmManifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Bin         map[string]string `json:"bin"`
	OS          []string          `json:"os"`
	CPU         []string          `json:"cpu"`
}

// npmPackage needs no install script, and no Node.js to run: npm links the binary itself.
func (b bundle) npmPackage() (file, error) {
	manifest, err := json.MarshalIndent(npmManifest{"prereq", b.version, summary, "MIT", map[string]string{"prereq": "bin/prereq"}, []string{"linux"}, []string{b.npmCPU}}, "", "  ")
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range append([]file{{"package.json", 0o644, manifest}, {"LICENSE", 0o644, b.licence}, {"bin/prereq", 0o755, b.program}}, b.companion...) {
		started := archive.WriteHeader(&tar.Header{Name: "package/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content))})
		_, written := archive.Write(f.content)
		err = errors.Join(err, started, written)
	}
	err = errors.Join(err, archive.Close(), compressed.Close())
	return file{fmt.Sprintf("prereq-%s-linux-%s.tgz", b.version, b.npmCPU), 0o644, out.Bytes()}, err
}
