package sts

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"slices"
	"testing"
	"time"
)

// These frames were built by python-seabreeze, which sends no checksum.
func TestSeabreezeFrames(t *testing.T) {
	for text, want := range map[string]Message{
		"c1c000110400000010001100070000000000000000000004a086010000000000000000000000000014000000" +
			"00000000000000000000000000000000c5c4c3c2": {
			Flags: WantAck, Type: SetExposure, Tag: 7, Data: little.AppendUint32(nil, 100000),
		},
		"c1c0001100000000001110000900000000000000000000000000000000000000000000000000000028000000" +
			"000102030405060708090a0b0c0d0e0f1011121300000000000000000000000000000000c5c4c3c2": {
			Type: GetSpectrum, Tag: 9, Data: []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19},
		},
	} {
		theirs, _ := hex.DecodeString(text)
		if got, skipped := new(Decoder).Receive(theirs); skipped != 0 || !reflect.DeepEqual(got, []Message{want}) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		ours := want.Bytes()
		ours[22] = 0
		clear(ours[len(ours)-trailerSize : len(ours)-len(footer)])
		if !bytes.Equal(ours, theirs) {
			t.Errorf("got %x, want %s", ours, text)
		}
	}
}

func reply(d *Driver, flags, code uint16, data ...byte) []byte {
	return Message{Flags: Reply | flags, Error: code, Type: d.request.Type, Tag: d.request.Tag, Data: data}.Bytes()
}

func TestFindingTheSpeed(t *testing.T) {
	woken := func() *Driver {
		d := New(115200)
		d.Tick(0)
		d.Tick(2 * time.Second)
		if _, baud := d.Outgoing(); baud != WakeBaud {
			t.Fatalf("after silence it asks for %d baud", baud)
		}
		d.Receive(2*time.Second, reply(d, 0, 0, 'S'))
		return d
	}
	d := woken()
	if d.Tick(4 * time.Second); d.Baud != 115200 {
		t.Error("an acknowledgement at the new speed is not allowed for")
	}
	d = woken()
	if d.Receive(2*time.Second, reply(d, Nack, 6)); d.Baud != WakeBaud || d.request.Type != CountWavelength {
		t.Error("a refused speed is not done without")
	}
	d = New(0)
	d.Tick(0)
	if d.Tick(5 * time.Second); d.Baud != 0 {
		t.Error("a network port's speed was changed")
	}
}

func TestLateAndDeferredAnswers(t *testing.T) {
	d := New(0)
	d.Tick(0)
	late := reply(d, 0, 0, 'S')
	d.Tick(2 * time.Second)
	d.Receive(2*time.Second, append(late, reply(d, Nack, deferred)...))
	if d.request.Type != GetSerial || !d.inFlight || d.Report.Skipped != len(late) || d.Report.Timeouts != 1 {
		t.Errorf("%+v; %+v", d.request, d.Report)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(slices.Concat([]byte("x\xC1\xC0"), Message{Data: make([]byte, 40)}.Bytes(), Message{Data: []byte{1}}.Bytes()), byte(3))
	f.Fuzz(func(t *testing.T, data []byte, size byte) {
		whole, skipped := new(Decoder).Receive(data)
		var d Decoder
		var cut []Message
		for piece := range slices.Chunk(data, int(size)+1) {
			messages, n := d.Receive(piece)
			cut, skipped = append(cut, messages...), skipped-n
		}
		if skipped != 0 || !reflect.DeepEqual(whole, cut) || d.Drop() > bareSize+maxPayload {
			t.Fatalf("whole: %v; in pieces: %v", whole, cut)
		}
	})
}

// Each byte of the script chooses the length and the flags of the next answer.
func FuzzDriver(f *testing.F) {
	f.Add([]byte{4, 1, 4, 1, 4, 0, 31, 31, 31}, []byte{1, 2, 3, 4})
	f.Fuzz(func(t *testing.T, script, fill []byte) {
		d := New(115200)
		for i, choice := range script {
			now := time.Duration(i) * 300 * time.Millisecond
			d.Tick(now)
			d.Outgoing()
			data := make([]byte, 2*Pixels)
			if copy(data, fill); choice%32 != 31 {
				data = data[:choice%32]
			}
			for _, frame := range d.Receive(now, reply(d, uint16(choice/32)<<1, 0, data...)) {
				if len(frame.Counts) != Pixels || frame.Exposure <= 0 || len(d.Report.Wavelengths) != Pixels {
					t.Fatalf("%d counts at %v", len(frame.Counts), frame.Exposure)
				}
			}
		}
	})
}
