package modem

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestURLs(t *testing.T) {
	for url, want := range map[string]Line{
		"delphis:/dev/ttyUSB0":            {Port: "serial:/dev/ttyUSB0:9600", BitRate: 100},
		"delphis:/dev/ttyUSB0:9600":       {Port: "serial:/dev/ttyUSB0:9600", BitRate: 100},
		"delphis:COM3":                    {Port: "serial:COM3:9600", BitRate: 100},
		"delphis:/dev/by-path/usb-0:1:1":  {Port: "serial:/dev/by-path/usb-0:1:1:9600", BitRate: 100},
		"delphis:tcp:127.0.0.1:9000":      {Port: "tcp:127.0.0.1:9000", BitRate: 100},
		"serial:/dev/ttyUSB0:9600":        {Port: "serial:/dev/ttyUSB0:9600", BitRate: 3840},
		"udp-broadcast:127.255.255.255:9": {Port: "udp-broadcast:127.255.255.255:9", BitRate: 20000},
	} {
		if got, err := Parse(url); err != nil || got.Port != want.Port || got.BitRate != want.BitRate {
			t.Errorf("%s gives %+v, %v", url, got, err)
		}
	}
	for _, url := range []string{"", "delphis:", "modem:/dev/ttyUSB0", "serial:/dev/ttyUSB0"} {
		if _, err := Parse(url); err == nil || !strings.Contains(err.Error(), "want") {
			t.Errorf("%q gives %v", url, err)
		}
	}
}

// The frames are made of the modem's own punctuation, and its output is cut anywhere.
func TestBinaryFramesCrossTwoModems(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var near, far FakeDelphis
	var sender, receiver Delphis
	var sent, heard, stream []byte
	for i := range 300 {
		var frame []byte
		for n := 2 + rng.IntN(55); len(frame) < n; {
			frame = append(frame, []string{"#B00105", "#U02", "\r\n", "E\r\n", "$B", "\x00", "\xff"}[rng.IntN(7)]...)
		}
		now := time.Duration(i) * 2 * time.Second
		reply, packet := near.Write(now, sender.Wrap(frame))
		if sent = append(sent, frame...); sender.Unwrap(reply) != nil {
			t.Fatalf("the reply %q is taken for an arrival", reply)
		}
		stream = append(append(stream, far.Hear(now, 7, packet)...), []string{"", "noise#", "#R007T00123\r\n"}[i%3]...)
	}
	for stream = append(stream, "#U03abc\r\n"...); len(stream) > 0; {
		n := min(len(stream), rng.IntN(30))
		heard, stream = append(heard, receiver.Unwrap(stream[:n])...), stream[n:]
	}
	if !bytes.Equal(heard, append(sent, "abc"...)) || sender.Refused()+receiver.Refused() > 0 {
		t.Errorf("%d of %d bytes arrive, with %d refusals", len(heard), len(sent)+3, sender.Refused()+receiver.Refused())
	}
}

func TestRefusalsAreCounted(t *testing.T) {
	var fake FakeDelphis
	var d Delphis
	command := d.Wrap([]byte("frame"))
	write := func(ms time.Duration, data []byte) {
		reply, _ := fake.Write(ms*time.Millisecond, data)
		for _, b := range reply {
			d.Unwrap([]byte{b})
		}
	}
	write(0, command)
	write(100, command) // it is still sending
	write(1000, command[:5])
	write(1003, command[5:])
	if d.Refused() != 2 || fake.Hear(100*time.Millisecond, 1, command) != nil {
		t.Errorf("%d refusals", d.Refused())
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add([]byte("$B05\r\nE\r\n#B00103abcQ1\r\n#U99x#U02"), 9)
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		var whole, halves Delphis
		cut = int(uint(cut) % uint(len(data)+1))
		want, got := whole.Unwrap(data), append(halves.Unwrap(data[:cut]), halves.Unwrap(data[cut:])...)
		if !bytes.Equal(got, want) || len(whole.held) > 7+mostPayload || whole.Refused() != halves.Refused() {
			t.Errorf("%q whole, and %q in halves", want, got)
		}
	})
}
