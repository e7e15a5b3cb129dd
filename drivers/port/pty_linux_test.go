package port

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTerminalLiftsTheLockOfAKilledProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tty")
	open(t, "pty:"+path, nil)
	f, err := os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer f.Close()
	check(t, unix.IoctlSetInt(int(f.Fd()), unix.TIOCEXCL, 0))
	eventually(t, "the lock to go", func() bool {
		locked, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCGEXCL)
		check(t, err)
		return locked == 0
	})
}
