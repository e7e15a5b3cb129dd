// Package inflate reads DEFLATE (RFC 1951) and zlib (RFC 1950) streams.
//
// Inflating is most of the time that a raster or a site takes to read. The
// libraries' readers take their input a byte at a time, so as never to read past
// a stream's end. This one may, which lets it take eight.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	history = 32 << 10 // the farthest back that a match reaches
	outSize = history + 128<<10
	inSize  = 64 << 10

	// longestHeader is more bytes than a block's header can take.
	longestHeader = 1024
	// overshoot is room for the last match, which is copied in whole words.
	overshoot = 320
)

var (
	errCorrupt  = errors.New("the compressed data is invalid")
	errChecksum = errors.New("the compressed data fails its checksum")
)

// Reader inflates one stream after another. It is ready once it has been reset.
type Reader struct {
	stream
	codes [2]table // of literals and lengths, and of distances
	in    [inSize + 2*longestHeader]byte
	out   [outSize + overshoot]byte
}

// stream is what each stream starts afresh.
type stream struct {
	source  io.Reader // nil once it is spent, and then zeros follow in[:filled]
	err     error
	filled  int
	taken   int    // bytes of in
	bits    uint64 // taken and not yet used, from the lowest
	held    uint   // how many
	written int    // bytes of out
	given   int    // to the caller

	next         func(*Reader) error // continues the stream
	stored       int                 // bytes left in a block that is not compressed
	last, summed bool
	sum          adler
}

// Reset starts on a bare DEFLATE stream.
func (r *Reader) Reset(source io.Reader) { r.stream = stream{source: source, next: (*Reader).header} }

// ResetZlib starts on a zlib stream, whose sum is checked at its end.
func (r *Reader) ResetZlib(source io.Reader) {
	r.stream = stream{source: source, next: (*Reader).zlibHeader, summed: true, sum: adler{a: 1}}
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.given == r.written {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.advance()
	}
	n := copy(p, r.out[r.given:r.written])
	r.given += n
	return n, nil
}

// advance takes one step, once all of the output so far has been given out.
func (r *Reader) advance() error {
	if r.written >= outSize {
		r.written = copy(r.out[:], r.out[r.written-history:r.written])
		r.given = r.written
	}
	if err := r.fill(); err != nil {
		return err
	}
	err := r.next(r)
	if r.giveBack(); r.taken > r.filled {
		r.written = r.given // some of it came from the zeros
		return io.ErrUnexpectedEOF
	}
	if r.summed {
		r.sum.add(r.out[r.given:r.written])
	}
	return err
}

// fill leaves at least a header's worth of input, or else all that there is.
func (r *Reader) fill() error {
	if r.source == nil || r.filled-r.taken >= longestHeader {
		return nil
	}
	kept := copy(r.in[:], r.in[r.taken:r.filled])
	n, err := io.ReadFull(r.source, r.in[kept:inSize])
	if r.taken, r.filled = 0, kept+n; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		clear(r.in[r.filled:][:2*longestHeader])
		r.source, err = nil, nil
	}
	return err
}

// giveBack returns to the input each whole byte that is held.
func (r *Reader) giveBack() {
	r.taken, r.held = r.taken-int(r.held/8), r.held%8
	r.bits &= 1<<r.held - 1
}

// peek returns the next 32 bits or more.
func (r *Reader) peek() uint64 {
	if r.held < 32 {
		r.bits |= uint64(binary.LittleEndian.Uint32(r.in[r.taken:])) << r.held
		r.taken, r.held = r.taken+4, r.held+32
	}
	return r.bits
}

// take returns a number of up to 16 bits.
func (r *Reader) take(n uint) int {
	v := r.peek() & (1<<n - 1)
	r.bits, r.held = r.bits>>n, r.held-n
	return int(v)
}

func (r *Reader) zlibHeader() error {
	const method, window, dictionary, deflate = 0x0f00, 0x8000, 0x0020, 0x0800
	if h := r.take(8)<<8 | r.take(8); h&(method|window|dictionary) != deflate || h%31 != 0 {
		return errCorrupt
	}
	r.next = (*Reader).header
	return nil
}

// header begins a block, or ends the stream after its last.
func (r *Reader) header() error {
	if r.last {
		return r.trailer()
	}
	r.last, r.next = r.take(1) == 1, (*Reader).decode
	switch r.take(2) {
	case 0:
		r.take(r.held % 8)
		if r.stored, r.next = r.take(16), (*Reader).copyStored; r.take(16) == r.stored^0xffff {
			return nil
		}
	case 1:
		return r.useFixedCodes()
	case 2:
		return r.readCodes()
	}
	return errCorrupt
}

func (r *Reader) trailer() error {
	if r.summed {
		r.take(r.held % 8)
		var sum uint32
		for range 4 {
			sum = sum<<8 | uint32(r.take(8))
		}
		if sum != r.sum.value() {
			return errChecksum
		}
	}
	return io.EOF
}

func (r *Reader) copyStored() error {
	if r.stored > 0 && r.taken == r.filled {
		return io.ErrUnexpectedEOF
	}
	n := copy(r.out[r.written:outSize], r.in[r.taken:min(r.taken+r.stored, r.filled)])
	if r.written, r.taken, r.stored = r.written+n, r.taken+n, r.stored-n; r.stored == 0 {
		r.next = (*Reader).header
	}
	return nil
}
