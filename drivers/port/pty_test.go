//go:build unix

package port

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestSerialSideComesAndGoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "usb-0:2")
	device := open(t, "pty:"+path, nil)
	const raw = "\r\n\x00\x03\x04\x11\x13\x7f\xff" // what a cooked terminal would alter
	for i := range 2 {
		node := open(t, "serial:"+path+":115200", nil)
		device.Send([]byte(raw))
		expect(t, node, raw, true)
		node.Send([]byte(raw))
		expect(t, device, raw, i == 0)
		check(t, node.Close())
	}

	device.Send(make([]byte, 1<<20)) // nobody reads, so this write never ends
	check(t, device.Close())
	if _, err := os.Lstat(path); err == nil {
		t.Error("the link outlived the port")
	}
}

func TestSerialDiscardsWhatCameBeforeIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tty")
	device, err := terminalPath(path).connect(context.Background())
	check(t, err)
	defer device.Close()
	_, err = device.Write([]byte("old"))
	check(t, err)
	node := open(t, "serial:"+path+":115200", nil)
	_, err = device.Write([]byte("new"))
	check(t, err)
	expect(t, node, "new", true)
}

func TestSerialReconnection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tty")
	log, count := logFile(t)
	device := open(t, "pty:"+path, nil)
	node := open(t, "serial:"+path+":115200", log)
	device.Send([]byte("before"))
	expect(t, node, "before", true)

	check(t, device.Close())
	eventually(t, "the loss", func() bool { return count("no connection") == 1 })
	reach(t, open(t, "pty:"+path, nil), node)
}

func TestTerminalReplacesOnlyAStaleLink(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	check(t, os.WriteFile(in("file"), []byte("keep"), 0o600))
	check(t, os.Symlink(in("file"), in("link")))
	open(t, "pty:"+in("live"), nil)
	for _, name := range []string{"file", "link", "live"} {
		if _, err := Open("pty:"+in(name), nil); err == nil || !strings.Contains(err.Error(), "not a stale link") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if data, _ := os.ReadFile(in("link")); string(data) != "keep" {
		t.Errorf("the file now holds %q", data)
	}

	check(t, os.Symlink(in("gone"), in("dangling")))
	open(t, "pty:"+in("dangling"), nil)

	// A link from long ago, whose terminal number has since gone to someone else.
	taken, err := os.Readlink(in("live"))
	check(t, err)
	check(t, os.Symlink(taken, in("reused")))
	past := unix.NsecToTimeval(time.Now().Add(-time.Hour).UnixNano())
	check(t, unix.Lutimes(in("reused"), []unix.Timeval{past, past}))
	open(t, "pty:"+in("reused"), nil)
}
