package host

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// WriteFile replaces a file in one step, so that a reader or a crash sees the old content or the new.
// A link stays a link, and an existing file keeps its mode, owner and extended attributes. A new one gets mode, less the umask.
// A file that would lose one of those or another of its names, or that is mounted into a container, is overwritten instead.
// After an error other than ErrDamaged, the file is as it was.
func WriteFile(path string, content []byte, mode fs.FileMode) error {
	defer begin()()
	path, err := Destination(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	case err != nil:
	case !old.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	case hasOtherNames(old):
		return overwrite(path, content)
	default:
		mode = 0o600 // until the draft has the old file's owner
	}
	if err != nil {
		return err
	}
	if err = replace(path, content, mode, old); errors.Is(err, syscall.EBUSY) || errors.Is(err, errNotAlike) {
		return overwrite(path, content)
	}
	return err
}

// EditFile is WriteFile for a file of the user's. Only on Linux can a new file be given the access list of the old one.
func EditFile(path string, content []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && runtime.GOOS != "linux" {
		defer begin()()
		return overwrite(path, content)
	}
	return WriteFile(path, content, mode)
}

var errNotAlike = errors.New("a new file cannot be given all that the old one has")

func replace(path string, content []byte, mode fs.FileMode, old fs.FileInfo) error {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10])
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if old != nil && err == nil {
		// The mode comes last: without the access control list, its group bits would open the file to the group.
		if keepOwner(draft, old) && keepAttributes(draft, path) {
			err = draft.Chmod(old.Mode().Perm())
		} else {
			err = errNotAlike
		}
	}
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(name, path)
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}

// Destination returns the file that a write to path would reach: an absolute path with every link followed,
// also where the file, its folders or a link's target do not exist yet.
func Destination(path string) (string, error) {
	const mostLinks = 40
	rest, err := filepath.Abs(path)
	reached := ""
	for links := 0; rest != "" && err == nil; {
		if volume := filepath.VolumeName(rest); volume != "" || os.IsPathSeparator(rest[0]) {
			reached, rest = volume+string(filepath.Separator), rest[len(volume):]
		}
		// One name at a time, since ".." after a link leads to the parent of its target.
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		rest = strings.TrimLeft(rest, string(filepath.Separator))
		target, notLink := os.Readlink(filepath.Join(reached, name))
		if notLink != nil {
			reached = filepath.Join(reached, name)
		} else if links++; links > mostLinks {
			err = fmt.Errorf("%s: too many links", path)
		} else {
			rest = filepath.FromSlash(target + "/" + rest)
		}
	}
	return reached, err
}

// Writable returns an error unless this user may change an existing file, and its owner wants it changed.
// Replacing a file needs no right to write it, so WriteFile alone would not notice.
func Writable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 || !mayWrite(path) {
		return fmt.Errorf("%s is read-only: %w", path, fs.ErrPermission)
	}
	return nil
}

// Remove deletes a file or an empty folder.
func Remove(path string) error { return os.Remove(path) }

// Link makes path a symbolic link to target, in one step.
func Link(target, path string) error {
	if old, err := os.Readlink(path); err == nil && old == target {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text()[:10])
	if err := os.Symlink(target, draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Rename moves a file.
func Rename(from, to string) error { return os.Rename(from, to) }
