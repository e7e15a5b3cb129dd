package link

import (
	"encoding/binary"
	"hash/crc32"
)

// Version is the protocol's. Every version keeps the first two bytes of a frame
// and its checksum, so that members can say why they do not understand each other.
const Version = 1

const (
	mark     = 0xE0 // the high half of a frame's first byte; the low half is its version
	headSize = 7
	// Two of eight members draw the same tag once in 600,000 times.
	tagBits  = 24
	overhead = headSize + 4
	// mostBytes is what an acoustic modem takes. Longer frames would also fare
	// worse on a noisy cable, and ten of these a second are ample.
	mostBytes = 64
	bodyBits  = 8 * (mostBytes - overhead)
)

var (
	be         = binary.BigEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// frame is one that has passed its checksum.
type frame []byte

func (f frame) version() int { return int(f[0] &^ mark) }
func (f frame) tag() uint32  { return be.Uint32(f[1:]) % (1 << tagBits) }
func (f frame) number() int  { return int(be.Uint16(f[5:])) }
func (f frame) body() []byte { return f[headSize : len(f)-4] }

func seal(tag uint32, number int, body []byte) []byte {
	f := be.AppendUint16(be.AppendUint32([]byte{mark | Version}, uint32(overhead+len(body))<<tagBits|tag), uint16(number))
	f = append(f, body...)
	return be.AppendUint32(f, crc32.Checksum(f, castagnoli))
}

// scanner finds frames in a stream.
type scanner struct {
	held    []byte // what may yet begin a frame
	garbage int    // bytes that were in none
}

// scan returns the frames that data completes. It looks past an unfinished one,
// which may only be noise, so that no sound frame waits.
func (s *scanner) scan(data []byte) (frames []frame) {
	b := append(s.held, data...) //nolint:gocritic // held is replaced below
	used, unfinished := 0, -1
	for i := 0; i < len(b); i++ {
		switch rest := b[i:]; {
		case rest[0]&0xF0 != mark || len(rest) > 1 && rest[1] < overhead:
		case len(rest) == 1 || len(rest) < int(rest[1]):
			if unfinished < 0 {
				unfinished = i
			}
		case i+int(rest[1]) <= len(s.held): // it has been tried
		default:
			if f := rest[:rest[1]]; crc32.Checksum(f[:len(f)-4], castagnoli) == be.Uint32(f[len(f)-4:]) {
				frames, s.garbage = append(frames, f), s.garbage+i-used
				used, unfinished = i+len(f), -1
				i = used - 1
			}
		}
	}
	if unfinished < 0 {
		unfinished = len(b)
	}
	s.garbage += unfinished - used
	s.held = append([]byte(nil), b[unfinished:]...)
	return frames
}
