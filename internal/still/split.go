package still

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"time"
)

// JPEG's markers, each of which follows a byte of 0xFF.
const (
	markRestart0 = 0xD0
	markRestart7 = 0xD7
	markStart    = 0xD8
	markEnd      = 0xD9
)

// What a [Splitter] skips.
var (
	ErrCorrupt   = errors.New("corrupt frames")
	ErrOversized = errors.New("oversized frames")
)

// Splitter finds the JPEG files in a stream by their own markers. Servers get
// multipart boundaries and lengths wrong in many ways, and a boundary may come
// only with the next frame, which would make each frame late.
type Splitter struct {
	r     *bufio.Reader
	limit int
	begun bool // a start marker has cut the last frame short
}

// NewSplitter reads frames of up to limit bytes.
func NewSplitter(r io.Reader, limit int) *Splitter {
	return &Splitter{r: bufio.NewReaderSize(r, 64<<10), limit: limit}
}

// Next returns the next frame. After ErrCorrupt or ErrOversized it may be
// called again. A stream that ends within a frame gives ErrCorrupt first.
func (s *Splitter) Next() (Frame, error) {
	for !s.begun {
		_, mark, err := s.marker(nil)
		if err != nil {
			return Frame{}, err
		}
		s.begun = mark == markStart
	}
	s.begun = false
	f := Frame{Data: []byte{0xFF, markStart}, At: time.Now()}
	for {
		var mark byte
		var err error
		switch f.Data, mark, err = s.marker(f.Data); {
		case len(f.Data) > s.limit:
			return Frame{}, ErrOversized
		case err != nil || mark == markStart:
			s.begun = err == nil
			return Frame{}, ErrCorrupt
		case mark == markEnd:
			return f, nil
		case mark <= 1, mark >= markRestart0 && mark <= markRestart7:
		default:
			// A segment is passed by its length, as it may hold a whole thumbnail.
			if f.Data, err = s.segment(f.Data); err != nil {
				return Frame{}, ErrCorrupt
			}
		}
	}
}

// marker reads through the next marker, appending to kept unless that is nil.
func (s *Splitter) marker(kept []byte) ([]byte, byte, error) {
	for len(kept) <= s.limit {
		run, err := s.r.ReadSlice(0xFF)
		if kept != nil {
			kept = append(kept, run...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return kept, 0, err
		}
		mark, err := s.r.ReadByte()
		if err == nil && mark == 0xFF { // padding
			_ = s.r.UnreadByte() // it has just been read
			continue
		}
		if kept != nil {
			kept = append(kept, mark)
		}
		return kept, mark, err
	}
	return kept, 0, nil
}

func (s *Splitter) segment(kept []byte) ([]byte, error) {
	head, err := s.r.Peek(2)
	if err != nil {
		return nil, err
	}
	start, size := len(kept), int(head[0])<<8|int(head[1])
	kept = slices.Grow(kept, size)[:start+size]
	_, err = io.ReadFull(s.r, kept[start:])
	return kept, err
}

// Complete reports whether a JPEG or PNG file is there to its end.
func Complete(file []byte) bool {
	if bytes.HasPrefix(file, []byte("\x89PNG")) {
		return bytes.HasSuffix(file, []byte("IEND\xAE\x42\x60\x82"))
	}
	_, err := NewSplitter(bytes.NewReader(file), len(file)).Next()
	return err == nil && bytes.HasPrefix(file, []byte{0xFF, markStart})
}
