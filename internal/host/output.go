package host

import (
	"io"
	"os"
	"strings"
	"sync/atomic"
)

// CheckedFile is an output stream that remembers its first failed write, so that no view has to.
type CheckedFile struct {
	file   *os.File
	failed atomic.Pointer[error]
}

// Checked wraps an output stream.
func Checked(file *os.File) *CheckedFile { return &CheckedFile{file: file} }

func (c *CheckedFile) Write(p []byte) (int, error) {
	n, err := c.file.Write(p)
	if err != nil {
		c.failed.CompareAndSwap(nil, &err)
	}
	return n, err
}

// Err returns the error of the first write that failed.
func (c *CheckedFile) Err() error {
	if err := c.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// FileOf returns the file behind a stream, or nil.
func FileOf(stream any) *os.File {
	if checked, ok := stream.(*CheckedFile); ok {
		return checked.file
	}
	file, _ := stream.(*os.File)
	return file
}

// unwrapped lets a child inherit a stream, where os/exec would put a pipe in between.
func unwrapped(stream io.Writer) io.Writer {
	if file := FileOf(stream); file != nil {
		return file
	}
	return stream
}

// LastLines is a writer that tells of the last line in each piece of output. It may be nil.
type LastLines func(line string)

func (tell LastLines) Write(p []byte) (int, error) {
	text := strings.TrimSpace(string(p))
	if line := text[strings.LastIndexAny(text, "\r\n")+1:]; line != "" && tell != nil {
		tell(line)
	}
	return len(p), nil
}
