package survey

import (
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
)

// release drops the file's mapped pages from this process's resident memory.
// They are clean, so the kernel maps them again on demand; a failure only
// leaves them resident.
//
// The file must be known to be whole. Past a truncated one's end lies other
// memory, which this would wipe.
func release(tx *bolt.Tx) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), unix.MADV_DONTNEED)
}
