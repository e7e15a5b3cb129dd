//go:build unix

package port

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const unlockPeriod = 50 * time.Millisecond

// terminalPath is where to link a new pseudo-terminal.
type terminalPath string

func (p terminalPath) connect(context.Context) (io.ReadWriteCloser, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer master.Close()
	t := &terminal{slave: slave, link: string(p), closing: make(chan struct{})}
	if t.File, err = interruptible(master); err != nil {
		slave.Close()
		return nil, err
	}
	fd := int(slave.Fd())
	if _, err = term.MakeRaw(fd); err == nil {
		err = makeLink(slave.Name(), t.link)
	}
	if err != nil {
		t.File.Close()
		slave.Close()
		return nil, err
	}
	go t.keepUnlocked(fd)
	return t, nil
}

func (terminalPath) Close() error { return nil }

// makeLink points path at a terminal, in place of the link that a killed
// process left, but of nothing else.
func makeLink(terminal, path string) error {
	if old, err := os.Readlink(path); err == nil && isStale(path, old, terminal) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	err := os.Symlink(terminal, path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists and is not a stale link; remove it or choose another path", path)
	}
	return err
}

// isStale reports whether the link at path, to target, has outlived what it
// pointed at. Terminal numbers are reused at once, so the target may exist
// again: as ours, or as another terminal that is younger than the link.
func isStale(path, target, ours string) bool {
	var file, link unix.Stat_t
	if err := unix.Stat(path, &file); err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	const digits = "0123456789"
	isTerminal := strings.TrimRight(target, digits) == strings.TrimRight(ours, digits)
	return target == ours || isTerminal && unix.Lstat(path, &link) == nil && file.Ctim.Nano() > link.Mtim.Nano()
}

// interruptible returns a copy of f whose Close ends a waiting Read or Write.
func interruptible(f *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), f.Name()), nil
}

// terminal is the master side of a pseudo-terminal. It holds the slave side
// open too, so that the other process may come and go without hanging it up.
type terminal struct {
	*os.File
	slave   *os.File
	link    string
	closing chan struct{}
}

// keepUnlocked undoes the exclusive lock that opening a serial port takes. It
// would outlive a killed process, and keep out its successor unless that is
// root.
func (t *terminal) keepUnlocked(slave int) {
	tick := time.NewTicker(unlockPeriod)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			_ = unix.IoctlSetInt(slave, unix.TIOCNXCL, 0) // if it fails, the next opener says "busy"
		case <-t.closing:
			return
		}
	}
}

func (t *terminal) Close() error {
	t.closing <- struct{}{}
	var err error
	if target, _ := os.Readlink(t.link); target == t.slave.Name() {
		err = os.Remove(t.link)
	}
	return errors.Join(err, t.File.Close(), t.slave.Close())
}
