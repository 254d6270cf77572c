package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"
)

// pythonVersion gives a prerelease a spelling that PEP 440 accepts, and that sorts before its release.
func pythonVersion(version string) string {
	return strings.ReplaceAll(strings.Replace(version, "-", ".dev0+", 1), "-", ".")
}

// wheel holds no Python: an installer copies the binary into its scripts, and the rest below its prefix.
func (b bundle) wheel() (file, error) {
	version := pythonVersion(b.version)
	data, info := "prereq-"+version+".data/", "prereq-"+version+".dist-info/"
	tag := "py3-none-manylinux_2_17_" + b.wheelCPU // what micromamba needs
	files := []file{{data + "scripts/prereq", 0o755, b.program}}
	for _, f := range b.companion {
		files = append(files, file{data + "data/" + f.name, f.mode, f.content})
	}
	files = append(files,
		file{info + "licenses/LICENSE", 0o644, b.licence},
		file{info + "METADATA", 0o644, fmt.Appendf(nil, "Metadata-Version: 2.1\nName: prereq\nVersion: %s\nSummary: %s\nLicense: MIT\n", version, summary)},
		file{info + "WHEEL", 0o644, fmt.Appendf(nil, "Wheel-Version: 1.0\nGenerator: prereq\nRoot-Is-Purelib: false\nTag: %s\n", tag)})
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.content)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.content))
	}
	content, err := zipOf(append(files, file{info + "RECORD", 0o644, fmt.Appendf(record, "%sRECORD,,\n", info)}))
	return file{fmt.Sprintf("prereq-%s-%s.whl", version, tag), 0o644, content}, err
}

func zipOf(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err == nil {
			_, err = member.Write(f.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
