package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"prereq/internal/store"
)

// micromambaFiles returns the program that prereq would otherwise download, and the licences of all that is linked into it.
func micromambaFiles(arch string) ([]file, error) {
	build := store.MicromambaBuilds["linux/"+arch]
	scratch, err := os.MkdirTemp("", "prereq-bundle")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	download := exec.CommandContext(context.Background(), "micromamba", "create", "-y", "--no-rc", "--download-only", "--no-deps", "--override-channels", "-c", store.Channel,
		"--platform", build.Name, "-r", scratch, "-n", "unused", "micromamba="+strings.Replace(store.MicromambaRelease, "-", "=", 1))
	download.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(scratch, "pkgs"))
	if output, err := download.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("getting micromamba: %w\n%s", err, output)
	}
	return readUnpacked(os.DirFS(scratch), build.SHA256)
}

func readUnpacked(downloads fs.FS, checksum string) (files []file, err error) {
	hasProgram := false
	err = fs.WalkDir(downloads, ".", func(name string, entry fs.DirEntry, err error) error {
		_, licence, isLicence := strings.Cut(name, "/info/licenses/")
		isProgram := strings.HasSuffix(name, "/bin/micromamba")
		if err != nil || entry.IsDir() || !isLicence && !isProgram {
			return err
		}
		content, err := fs.ReadFile(downloads, name)
		if isLicence {
			files = append(files, file{path.Join(store.CompanionDir, "licenses", licence), 0o644, content})
		} else if fmt.Sprintf("%x", sha256.Sum256(content)) == checksum {
			files, hasProgram = append(files, file{path.Join(store.CompanionDir, "micromamba"), 0o755, content}), true
		}
		return err
	})
	if err == nil && (!hasProgram || len(files) < 2) {
		err = fmt.Errorf("the package of micromamba lacks its licences, or a program with the checksum %s", checksum)
	}
	return files, err
}
