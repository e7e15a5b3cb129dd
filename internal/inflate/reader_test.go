package inflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

// mixture is noise of uneven odds, which gives long codes, and repeats from near and far.
func mixture(rng *rand.Rand, size int) (data []byte) {
	spread := 1 + 60*rng.Float64()
	for len(data) < size {
		switch count := rng.IntN(600); rng.IntN(4) {
		case 0:
			for back := 1 + rng.IntN(1<<rng.IntN(16)); count > 0 && back <= len(data); count-- {
				data = append(data, data[len(data)-back])
			}
		default:
			for range count {
				data = append(data, byte(spread*rng.ExpFloat64()))
			}
		}
	}
	return data[:size]
}

func packed(data []byte, level int) []byte {
	var file bytes.Buffer
	w, _ := zlib.NewWriterLevel(&file, level)
	_, _ = w.Write(data)
	w.Close()
	return file.Bytes()
}

func TestReadsWhatTheLibraryWrites(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(1, 2)), new(Reader)
	for trial := range 120 {
		data := mixture(rng, rng.IntN(1<<(trial%20)))
		if trial%7 == 0 {
			data = bytes.Repeat([]byte{0xff}, len(data)) // the most that the sum's lanes hold
		}
		for _, level := range []int{flate.HuffmanOnly, 0, 1, 6} {
			r.ResetZlib(iotest.HalfReader(bytes.NewReader(packed(data, level))))
			if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) {
				t.Fatalf("trial %d, level %d: %d of %d bytes, %v", trial, level, len(got), len(data), err)
			}
		}
	}
}

func TestRefusesEveryCutAndFlip(t *testing.T) {
	data, r := mixture(rand.New(rand.NewPCG(3, 4)), 1500), new(Reader)
	for _, level := range []int{0, 6} {
		file := packed(data, level)
		for i := range file {
			r.ResetZlib(bytes.NewReader(file[:i]))
			if got, err := io.ReadAll(r); !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(data, got) {
				t.Fatalf("level %d, cut at %d: %d bytes, %v", level, i, len(got), err)
			}
			flipped := bytes.Clone(file)
			flipped[i] ^= 1 << (i % 8)
			r.ResetZlib(bytes.NewReader(flipped))
			if got, err := io.ReadAll(r); err == nil && !bytes.Equal(got, data) {
				t.Fatalf("level %d: a flip in byte %d went unseen", level, i)
			}
		}
	}
	r.Reset(iotest.ErrReader(iotest.ErrTimeout))
	if _, err := io.ReadAll(r); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("the source's error became %v", err)
	}
}

func FuzzAgreesWithTheLibrary(f *testing.F) {
	rng, r := rand.New(rand.NewPCG(5, 6)), new(Reader)
	for size := range 12 {
		f.Add(packed(mixture(rng, 1<<size), size%10)[2:])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		r.Reset(bytes.NewReader(file))
		got, err := io.ReadAll(r)
		// The library may ask for a few bits more than the last code has.
		padded := bytes.NewReader(append(bytes.Clone(file), 0, 0))
		want, theirs := io.ReadAll(flate.NewReader(padded))
		_, unpadded := io.Copy(io.Discard, flate.NewReader(bytes.NewReader(file)))
		if err == nil && (theirs != nil || !bytes.Equal(got, want)) || err != nil && unpadded == nil {
			t.Fatalf("%d bytes and %v; the library has %d and %v", len(got), err, len(want), theirs)
		}
	})
}
