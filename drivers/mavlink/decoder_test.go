package mavlink

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"

	"reefnode/site/geo"
)

func position(i int) Packet {
	// The latitude's bytes are both magic numbers.
	return Packet{7, 9, &common.MessageGlobalPositionInt{TimeBootMs: uint32(i), Lat: 0xFDFE, Hdg: 1}}
}

func encode(p Packet) []byte {
	e := NewEncoder(p.System, p.Component)
	e.Encode(p.Message)
	return e.Drain()
}

// fromPeer writes m as another program might: any version, signing or message.
func fromPeer(t *testing.T, w streamwriter.Writer, m message.Message) []byte {
	t.Helper()
	var out bytes.Buffer
	rw := &dialect.ReadWriter{Dialect: &dialect.Dialect{Messages: []message.Message{m}}}
	w.FrameWriter = &frame.Writer{ByteWriter: &out, DialectRW: rw}
	w.SystemID, w.ComponentID = 7, 9
	for _, err := range []error{rw.Initialize(), w.FrameWriter.Initialize(), w.Initialize(), w.Write(m)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func decodeInChunks(d *Decoder, data []byte, size int) (packets []Packet) {
	for chunk := range slices.Chunk(data, size) {
		packets = append(packets, d.Decode(chunk)...)
	}
	return packets
}

func TestEveryKindOfFrameInEverySizeOfChunk(t *testing.T) {
	want := []Packet{position(1), position(2), position(3)}
	unused := &common.MessageLocalPositionNed{TimeBootMs: 0xFDFE, Vz: 1}
	stream := slices.Concat(
		fromPeer(t, streamwriter.Writer{Version: streamwriter.V1}, unused),
		fromPeer(t, streamwriter.Writer{Version: streamwriter.V1}, want[0].Message),
		fromPeer(t, streamwriter.Writer{Version: streamwriter.V2, Key: &frame.V2Key{1}}, want[1].Message),
		fromPeer(t, streamwriter.Writer{Version: streamwriter.V2}, unused),
		encode(want[2]),
	)
	for size := 1; size <= len(stream); size++ {
		d := NewDecoder()
		if got := decodeInChunks(d, stream, size); !reflect.DeepEqual(got, want) || d.Counts().Garbage != 0 {
			t.Fatalf("chunks of %d: got %v and %d bytes of garbage", size, got, d.Counts().Garbage)
		}
	}
}

func TestGarbageIsCountedAndHoldsNothingUp(t *testing.T) {
	good := encode(position(1))
	damaged := slices.Clone(good)
	damaged[12]++
	d := NewDecoder()
	if d.Decode(slices.Concat(good[:12], good, damaged, good)); d.Counts().Damaged < 2 {
		t.Errorf("counted %+v", d.Counts())
	}
	for name, garbage := range map[string][]byte{
		"text":                 []byte("Init ArduSub\r\n"),
		"cut frame":            good[:12],
		"damaged frame":        damaged,
		"lone magic":           {0xFD},
		"long known header":    {0xFD, 255, 0, 0, 0, 1, 1, 33, 0, 0},
		"long unknown header":  {0xFD, 255, 0, 0, 0, 1, 1, 32, 0, 0},
		"long version 1 start": {0xFE, 255, 0, 1, 1, 32},
	} {
		d := NewDecoder()
		got := decodeInChunks(d, slices.Concat(garbage, good), 1)
		if !reflect.DeepEqual(got, []Packet{position(1)}) || d.Counts().Garbage != len(garbage) {
			t.Errorf("%s: got %v, and %d of %d bytes counted", name, got, d.Counts().Garbage, len(garbage))
		}
	}
}

func TestNoFrameIsLostInNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var stream []byte
	var want []Packet
	for i := range 2000 {
		for range rng.IntN(40) {
			stream = append(stream, []byte{0xFD, 0xFE, 0, 33, byte(rng.Uint32())}[rng.IntN(5)])
		}
		want = append(want, position(i))
		stream = append(stream, encode(position(i))...)
	}
	for _, size := range []int{13, len(stream)} {
		if got := decodeInChunks(NewDecoder(), stream, size); !reflect.DeepEqual(got, want) {
			t.Errorf("chunks of %d: got %d packets, want %d", size, len(got), len(want))
		}
	}
}

func TestDrainHandsOverItsBytes(t *testing.T) {
	e := NewEncoder(7, 9)
	e.Encode(position(1).Message)
	first := e.Drain()
	e.Encode(position(2).Message)
	e.Drain()
	if !bytes.Equal(first, encode(position(1))) || first[0] != frame.V2MagicByte || e.Drain() != nil {
		t.Errorf("first frame is now %x", first)
	}
}

func TestDegreesRoundToNearest(t *testing.T) {
	got := FromE7(ToE7(geo.LatLon{Lat: -14.00000006, Lon: 179.99999996}))
	if want := (geo.LatLon{Lat: -14.0000001, Lon: 180}); got != want {
		t.Errorf("got %#v", got)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(encode(position(1)), byte(3))
	f.Add([]byte{0xFE, 9, 0, 1, 1, 0, 0xFD, 255, 1}, byte(0))
	f.Fuzz(func(t *testing.T, data []byte, size byte) {
		d := NewDecoder()
		decodeInChunks(d, data, int(size)+1)
		if len(d.pending) >= headerV2+255+checksum+signature || d.Counts().Garbage > len(data) {
			t.Fatalf("of %d bytes, %d are held and %d garbage", len(data), len(d.pending), d.Counts().Garbage)
		}
		// Twice, as a signed frame cut short takes the next bytes as its signature.
		got := d.Decode(slices.Concat(encode(position(1)), encode(position(2))))
		if len(got) == 0 || !reflect.DeepEqual(got[len(got)-1], position(2)) {
			t.Fatalf("did not recover: %v", got)
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	e, d, m := NewEncoder(1, 1), NewDecoder(), position(1).Message
	for b.Loop() {
		e.Encode(m)
		d.Decode(e.Drain())
	}
}
