package still

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"
)

// frame has a thumbnail in a segment, then data with a stuffed byte, a restart and padding.
const frame = "\xFF\xD8\xFF\xE1\x00\x06\xFF\xD8\xFF\xD9\xFF\xDA\x00\x02a\xFF\x00b\xFF\xD0c\xFF\xFF\xD9"

func TestNoPartOfAFrameIsComplete(t *testing.T) {
	for size := range len(frame) + 1 {
		if Complete([]byte(frame[:size])) != (size == len(frame)) {
			t.Errorf("wrong at %d bytes", size)
		}
	}
}

func TestSplitterGoesOnAfterAnOversizedFrame(t *testing.T) {
	huge := slices.Concat([]byte{0xFF, markStart}, make([]byte, 100_000), []byte{0xFF, markEnd})
	s := NewSplitter(iotest.OneByteReader(bytes.NewReader(slices.Concat(huge, []byte{0xFF}, []byte(frame)))), 10_000)
	if _, err := s.Next(); !errors.Is(err, ErrOversized) {
		t.Fatal(err)
	}
	if f, err := s.Next(); err != nil || !bytes.Equal(f.Data, []byte(frame)) {
		t.Fatal(err)
	}
}

func FuzzSplitter(f *testing.F) {
	f.Add(slices.Concat([]byte(frame[:16]), []byte(frame), []byte("\r\n--frame")))
	f.Fuzz(func(t *testing.T, stream []byte) {
		s := NewSplitter(bytes.NewReader(stream), 4000)
		for range len(stream) + 2 {
			if frame, err := s.Next(); errors.Is(err, io.EOF) {
				return
			} else if err == nil && (!Complete(frame.Data) || !bytes.Contains(stream, frame.Data)) {
				t.Fatalf("% x is not a frame of the stream", frame.Data)
			}
		}
		t.Fatal("it never ends")
	})
}
