package host

import "os"

// MakeDir makes a folder with those above it.
func MakeDir(path string) error { return os.MkdirAll(path, 0o755) }

// RemoveAll deletes a folder of prereq's own with all that is in it.
func RemoveAll(path string) error { return os.RemoveAll(path) }

// Protect takes away the right to write a file.
func Protect(path string, mode os.FileMode) error { return os.Chmod(path, mode&^0o222) }

// MakeOwnDir makes a folder that only its user may enter. user is nil for this one.
func MakeOwnDir(path string, user *User) error {
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	return Give(path, user)
}

// Give makes a file another user's. With nil it does nothing.
func Give(path string, user *User) error {
	if user == nil {
		return nil
	}
	return os.Lchown(path, user.UID, user.GID)
}
