// Not on arm64, whose tests run under qemu: it lacks an ioctl of serial ports.

package instrument_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/attach"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/sim/instrument"
)

// plug powers an instrument on a new pseudo-terminal, in real time. It hears
// only garbage unless the terminal has been set to its speed.
func (b *bench) plug(path string) (unplug func()) {
	p, err := port.Open("pty:"+path, nil)
	b.must(err)
	terminal, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOCTTY, 0)
	b.must(err)
	i, start := b.instruments[0], time.Now()
	i.PowerCut()
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ticker := time.Tick(5 * time.Millisecond); ctx.Err() == nil; {
			var request port.Chunk
			select {
			case request = <-p.Received():
			case <-ticker:
			}
			if mode, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS); err == nil {
				i.HostBaud = 1
				if baud, ok := map[uint32]int{unix.B9600: 9600, unix.B115200: 115200}[mode.Cflag&unix.CBAUD]; ok {
					i.HostBaud = baud
				}
			}
			p.Send(i.Step(b.now+time.Since(start), b.scene))
			i.Receive(request.Data)
		}
	})
	unplug = sync.OnceFunc(func() {
		stop()
		running.Wait()
		b.now += time.Since(start)
		terminal.Close()
		p.Close()
	})
	b.Cleanup(unplug)
	return unplug
}

func (b *bench) overPty() (path string) {
	path = filepath.Join(b.TempDir(), "port")
	b.options.URL = fmt.Sprintf("serial:%s:%d", path, b.baud)
	b.scene.Depth, b.scene.Altitude = 1, 1
	b.show(instrument.ShowSeabed, 0)
	return path
}

// together runs tests that mostly wait, however few the processors.
func together(t *testing.T, test func(*bench), names ...string) {
	var running sync.WaitGroup
	for _, name := range names {
		running.Go(func() { each(t, test, name) })
	}
	running.Wait()
}

func TestPtyUnplugAndReplug(t *testing.T) {
	t.Parallel()
	together(t, func(b *bench) {
		path := b.overPty()
		unplug := b.plug(path)
		ports, err := attach.Open(b.Context(), b.options, library, false, nil)
		b.must(err)
		defer ports.Close()
		s, err := spectrometer.New(b.options, library)
		b.must(err)
		start, ticker, giveUp := time.Now(), time.Tick(20*time.Millisecond), time.After(time.Minute)
		await := func(needFresh bool) {
			for passed, worst := 0, 0.0; passed == 0 || needFresh; ports.Flush(s) {
				select {
				case <-giveUp:
					b.Fatalf("no spectrum; problem %q", s.Status()[0].Problem)
				case <-ticker:
					s.Tick(time.Since(start))
				case c := <-ports.Received():
					needFresh = needFresh && !c.Fresh
					if passed, worst = b.worst(s, s.Receive(time.Since(start), c.Port, c.Data, c.Fresh)); !needFresh && worst > 0.025 {
						b.Fatalf("RMSE %.3f", worst)
					}
				}
			}
		}
		await(false)
		unplug()
		b.scene.Reflectance = coral
		b.plug(path)
		await(true)
	}, singles...)
}

func TestPtyRefusesAnotherDeviceOnDeck(t *testing.T) {
	t.Parallel()
	b := newBench(t, setups["ramses"], radiometry.ClearWater).calibrate()
	path := b.overPty()
	unplug := b.plug(path)
	if text, err := attach.Probe(t.Context(), b.options, library); err != nil || !strings.Contains(text, "SIM-RAM0 sends 250 pixels") {
		t.Errorf("got %q, %v", text, err)
	}
	unplug()
	b.instruments[0].Serial = "OTHER"
	b.plug(path)
	_, err := attach.Probe(t.Context(), b.options, library)
	b.refuses(err, `it is device "OTHER"`)
	_, err = attach.Open(t.Context(), b.options, library, false, nil)
	b.refuses(err, `it is device "OTHER"`)
}
