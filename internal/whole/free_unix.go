//go:build unix

package whole

import "golang.org/x/sys/unix"

// Free is the space on a folder's disk, in bytes, for an ordinary user.
func Free(dir string) (uint64, error) {
	var s unix.Statfs_t
	err := unix.Statfs(dir, &s)
	return s.Bavail * uint64(s.Bsize), err
}
