package mavlink

import "github.com/bluenviron/gomavlib/v3/pkg/frame"

// Sizes in bytes.
const (
	headerV1  = 6
	headerV2  = 10
	checksum  = 2
	signature = 13
)

// opening is what the bytes at one place in the stream might be.
type opening int

const (
	noise      opening = iota // not a frame
	unfinished                // may yet become a frame of the dialect
	foreign                   // the header of a message outside the dialect
	complete                  // a frame of the dialect, if its checksum holds
)

// classify looks at the start of b, which is not empty. The size, from the
// header, is that of a foreign or complete frame.
func classify(b []byte) (kind opening, size int) {
	var id uint32
	switch b[0] {
	case frame.V1MagicByte:
		if len(b) < headerV1 {
			return unfinished, 0
		}
		id, size = uint32(b[5]), headerV1+int(b[1])+checksum
	case frame.V2MagicByte:
		if len(b) < headerV2 {
			return unfinished, 0
		}
		id, size = uint32(b[7])|uint32(b[8])<<8|uint32(b[9])<<16, headerV2+int(b[1])+checksum
		if b[2] == frame.V2FlagSigned {
			size += signature
		} else if b[2] != 0 {
			return noise, 0
		}
	default:
		return noise, 0
	}
	switch {
	case known().GetMessage(id) == nil:
		return foreign, size
	case len(b) < size:
		return unfinished, 0
	}
	return complete, size
}
