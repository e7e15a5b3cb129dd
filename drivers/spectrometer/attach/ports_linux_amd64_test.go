// Not on arm64, whose tests run under qemu: it lacks an ioctl of serial ports.

package attach

import (
	"path/filepath"
	"testing"
	"time"

	"reefnode/drivers/port"
)

func TestASilentSerialPortIsOpenedAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "port")
	board, err := port.Open("pty:"+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer board.Close()
	p, err := open([]string{"serial:" + path + ":115200"}, false, 200*time.Millisecond, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	// The pauses grow until one is a silence, however slow the machine.
	for connections, pause := 0, 100*time.Millisecond; connections < 2; pause += 150 * time.Millisecond {
		if pause > 3*time.Second {
			t.Fatal("it was not opened again")
		}
		board.Send([]byte("1"))
		for over := time.After(pause); over != nil; {
			select {
			case c := <-p.Received():
				if c.Fresh {
					connections++
				}
			case <-over:
				over = nil
			}
		}
	}
}
