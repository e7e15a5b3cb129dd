package survey

import (
	"bytes"
	"hash/crc32"
	"io"
	"iter"
)

// stride is how much of a file is read at a time.
const stride = 32 << 10

// disk reads a file that may be damaged. Nothing is mapped, so no offset can
// fault, and a block that the card cannot read comes as zeros.
type disk struct {
	file  io.ReaderAt
	size  int64
	start int64 // of held
	held  []byte
}

// span is some bytes of a file.
type span struct{ at, size int64 }

func (s span) end() int64 { return s.at + s.size }

// read returns bytes that are valid until the next call, or nil if the file ends first.
func (d *disk) read(at, size int64) []byte {
	if at < 0 || size < 0 || size > d.size-at {
		return nil
	}
	if at < d.start || at+size > d.start+int64(len(d.held)) {
		d.load(at, min(max(size, stride), d.size-at))
	}
	return d.held[at-d.start:][:size]
}

func (d *disk) load(at, size int64) {
	if int64(cap(d.held)) < size {
		d.held = make([]byte, size)
	}
	d.start, d.held = at, d.held[:size]
	const block = 4096
	for done := int64(0); done < size; {
		n, err := d.file.ReadAt(d.held[done:], at+done)
		if done += int64(n); err != nil {
			next := min(size, done+block-(at+done)%block)
			clear(d.held[done:next])
			done = next
		}
	}
}

// sum continues a checksum over a span, which must be within the file.
func (d *disk) sum(crc uint32, s span) uint32 {
	for at := s.at; at < s.end(); at += stride {
		crc = crc32.Update(crc, castagnoli, d.read(at, min(stride, s.end()-at)))
	}
	return crc
}

// holds reports whether the four bytes at an offset are a checksum.
func (d *disk) holds(at int64, crc uint32) bool {
	b := d.read(at, 4)
	return b != nil && le.Uint32(b) == crc
}

// sealed reports whether a span, which must be within the file, is followed by its [seal].
func (d *disk) sealed(key []byte, s span) bool {
	return s.size >= 0 && d.holds(s.end(), d.sum(crc32.Checksum(key, castagnoli), s))
}

// find gives each offset of a short pattern, from one on.
func (d *disk) find(pattern []byte, from int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for at := from; d.size-at >= int64(len(pattern)); {
			b := d.read(at, min(stride/2, d.size-at))
			i := bytes.Index(b, pattern)
			if i < 0 {
				i = len(b) - len(pattern)
			} else if !yield(at + int64(i)) {
				return
			}
			at += int64(i) + 1
		}
	}
}
