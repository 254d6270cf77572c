package host

import "os"

// MakeDir makes a folder with those above it.
func MakeDir(path string) error { return os.MkdirAll(path, 0o755) }

// RemoveAll deletes a folder of prereq's own with all that is in it.
func RemoveAll(path string) error { return os.RemoveAll(path) }

// Protect takes away the right to write a file.
func Protect(path string, mode os.FileMode) error { return os.Chmod(path, mode&^0o222) }
