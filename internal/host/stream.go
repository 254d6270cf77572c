package host

import (
	"errors"
	"os"
	"path/filepath"
)

// Log is a file of a command's output, which keeps the start and the end of a very long one. A write never fails, so that
// a full disk under the log does not break the command's pipe.
type Log struct {
	file *os.File
	room int
	rest *Capped
}

// CreateLog starts a file anew that only its owner can read: a build may print secrets.
func CreateLog(path string) (*Log, error) {
	const start, rest = 16 << 20, 4 << 20
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return &Log{file, start, NewCapped(rest)}, err
}

func (l *Log) Write(p []byte) (int, error) {
	direct := min(len(p), l.room)
	l.room -= direct
	_, _ = l.file.Write(p[:direct])
	_, _ = l.rest.Write(p[direct:])
	return len(p), nil
}

// Close writes the end.
func (l *Log) Close() error {
	_, err := l.file.WriteString(l.rest.String())
	return errors.Join(err, l.file.Close())
}

// CreateMarker makes an empty file, and fails with fs.ErrExist where there is one already.
func CreateMarker(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Append adds text to a file that other processes may be adding to.
func Append(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
