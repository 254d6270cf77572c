package host

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// Confined changes the files of one folder by their slash-separated names. No link leads it out of that folder.
type Confined string

func (c Confined) do(change func(*os.Root) error) error {
	root, err := os.OpenRoot(string(c))
	if err != nil {
		return err
	}
	defer root.Close()
	return change(root)
}

// Create writes a new file, with its folders. It fails with fs.ErrExist where anything has that name, and leaves no part behind.
func (c Confined) Create(name string, content []byte, mode fs.FileMode) error {
	return c.do(func(root *os.Root) error { return create(root, name, content, mode) })
}

func create(root *os.Root, name string, content []byte, mode fs.FileMode) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(name)
	}
	return err
}

// Rename moves a file or a folder.
func (c Confined) Rename(from, to string) error {
	return c.do(func(root *os.Root) error { return root.Rename(from, to) })
}

// Backdate makes a file look older than all others, and keeps its content.
func (c Confined) Backdate(name string) error {
	longAgo := time.Date(1990, time.January, 1, 0, 0, 0, 0, time.UTC)
	return c.do(func(root *os.Root) error { return root.Chtimes(name, time.Time{}, longAgo) })
}

// CopyOut copies a regular file to a private one outside the folder. It leaves no part behind.
func (c Confined) CopyOut(name, to string) error {
	return c.do(func(root *os.Root) error {
		source, err := root.Open(name)
		if err != nil {
			return err
		}
		defer source.Close()
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return err
		}
		target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(target, source)
		if err = errors.Join(err, target.Sync(), target.Close()); err != nil {
			_ = os.Remove(to)
		}
		return err
	})
}

// RemoveAll deletes a file, or a folder with all that it holds. It is no error that there is none.
func (c Confined) RemoveAll(name string) error {
	return c.do(func(root *os.Root) error { return root.RemoveAll(name) })
}
