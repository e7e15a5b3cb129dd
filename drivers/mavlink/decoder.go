package mavlink

import (
	"bufio"
	"bytes"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// Packet is a message and its sender.
type Packet struct {
	System, Component byte
	Message           message.Message
}

// Counts is what a Decoder has skipped. Messages outside the dialect are not
// counted.
type Counts struct {
	Garbage int `json:"garbage_bytes"`  // bytes in no frame, or in a damaged one
	Damaged int `json:"damaged_frames"` // cut short, or with a wrong checksum
	// Frames refused on a signed link.
	Unsigned int `json:"unsigned_frames"`
	WrongKey int `json:"wrong_key_frames"`
	Replayed int `json:"replayed_frames"`
}

// Decoder finds the messages in a stream of bytes.
type Decoder struct {
	// Signer, if set, refuses every frame that is not freshly signed with its key.
	Signer *Signer

	pending []byte // from the first unfinished frame on: shorter than one frame
	packets []Packet
	counts  Counts

	// The foreign frame being passed over: bytes seen, and bytes to come.
	foreignSeen, foreignLeft int

	source bytes.Reader
	frames frame.Reader
}

// NewDecoder returns a decoder at the start of a stream.
func NewDecoder() *Decoder {
	d := &Decoder{}
	d.frames = frame.Reader{BufByteReader: bufio.NewReaderSize(&d.source, 512), DialectRW: known()}
	must(d.frames.Initialize())
	return d
}

// Decode returns the messages that data completes. The next call reuses the
// slice, but not the messages.
func (d *Decoder) Decode(data []byte) []Packet {
	d.packets = d.packets[:0]
	d.pending = append(d.pending, data...)
	b := d.pending
	for {
		start, size, packet := d.find(b)
		d.skip(b, start)
		raw := b[start : start+size]
		b = b[start+size:]
		if size == 0 {
			break
		}
		if d.foreignLeft > 0 { // a good frame lies across it, so it was not one
			d.counts.Garbage += d.foreignSeen
			d.foreignLeft = 0
		}
		if d.Signer == nil || d.Signer.admit(raw, &d.counts) {
			d.packets = append(d.packets, packet)
		}
	}
	d.pending = append(d.pending[:0], b...)
	return d.packets
}

// Counts returns what has been skipped so far.
func (d *Decoder) Counts() Counts { return d.counts }

// find returns the first good frame in b. It looks past unfinished ones, as
// waiting on a false or cut header would hold up the telemetry behind it. With
// no good frame, size is 0 and start is where the bytes worth keeping begin.
func (d *Decoder) find(b []byte) (start, size int, packet Packet) {
	keep := len(b)
	for i := range b {
		switch kind, n := classify(b[i:]); kind {
		case unfinished:
			keep = min(keep, i)
		case complete:
			d.source.Reset(b[i : i+n])
			d.frames.BufByteReader.Reset(&d.source)
			if f, err := d.frames.Read(); err == nil {
				return i, n, Packet{f.GetSystemID(), f.GetComponentID(), f.GetMessage()}
			}
		}
	}
	return keep, 0, Packet{}
}

// skip accounts for the first n bytes of b, which hold no good frame.
func (d *Decoder) skip(b []byte, n int) {
	for i := range n {
		if d.foreignLeft == 0 {
			kind, size := classify(b[i:])
			if kind != foreign {
				d.counts.Garbage++
				if kind != noise {
					d.counts.Damaged++
				}
				continue
			}
			d.foreignSeen, d.foreignLeft = 0, size
		}
		d.foreignSeen++
		d.foreignLeft--
	}
}
