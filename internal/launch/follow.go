package launch

import (
	"io"
	"os"

	"prereq/internal/document"
)

// Follower reads a log as it grows.
type Follower struct {
	Name string
	// Offset is how much of it has been read.
	Offset int64
	// Crashed is true once it has shown an error that a reloader waits after.
	Crashed bool
}

var crash = document.Regex(`Traceback \(most recent call last\)|app crashed|clean exit - waiting|Failed running '|EADDRINUSE|ExceptionHandler\]|^Node\.js v\d+`)

// Copy writes what is new, and reports whether there was any.
func (f *Follower) Copy(to io.Writer) bool {
	const most = 1 << 20
	file, err := os.Open(f.Name)
	if err != nil {
		return false
	}
	defer file.Close()
	fresh, _ := io.ReadAll(io.NewSectionReader(file, f.Offset, most))
	_, _ = to.Write(fresh)
	f.Offset, f.Crashed = f.Offset+int64(len(fresh)), f.Crashed || crash().Match(fresh)
	return len(fresh) > 0
}
