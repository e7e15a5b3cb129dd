//go:build unix

package check

import "golang.org/x/sys/unix"

// freeSpace is in bytes, for an ordinary user.
func freeSpace(dir string) (uint64, error) {
	var s unix.Statfs_t
	err := unix.Statfs(dir, &s)
	return s.Bavail * uint64(s.Bsize), err
}
