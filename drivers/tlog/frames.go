package tlog

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"
)

// Sizes in bytes.
const (
	stampSize = 8
	longest   = stampSize + 10 + 255 + 2 + 13
	// maxNoise is how much may pass with no entry before the rest is given up.
	maxNoise = 1 << 20
)

var errNoise = errors.New("not a MAVLink telemetry log (.tlog), or badly damaged")

// entries visits each frame of a log with its time: 8 bytes of microseconds since
// 1970, most significant first. It passes over damage, and a last frame cut short.
func entries(r io.Reader, visit func(when time.Time, raw []byte) error) error {
	in := bufio.NewReaderSize(r, 1<<16)
	for noise := 0; noise < maxNoise; {
		b, err := in.Peek(longest + stampSize + 1)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if len(b) == 0 {
			return nil
		}
		// Damage may leave a frame shorter than it says, so another must follow it.
		size := entrySize(b)
		if size == 0 || size > len(b) || len(b) > size+stampSize && !opens(b[size:]) {
			size, noise = 1, noise+1
		} else {
			noise = 0
			if err := visit(time.UnixMicro(int64(binary.BigEndian.Uint64(b))), b[stampSize:size]); err != nil {
				return err
			}
		}
		_, _ = in.Discard(size) // they are in the buffer
	}
	return errNoise
}

// opens reports whether b begins with a time before 2112, and then a frame.
func opens(b []byte) bool {
	return binary.BigEndian.Uint64(b)>>52 == 0 && (b[stampSize] == frame.V1MagicByte || b[stampSize] == frame.V2MagicByte)
}

// entrySize is 0 if b does not begin with an entry.
func entrySize(b []byte) int {
	if len(b) < stampSize+3 || !opens(b) {
		return 0
	}
	switch header := b[stampSize:]; {
	case header[0] == frame.V1MagicByte:
		return stampSize + 6 + int(header[1]) + 2
	case header[2]&frame.V2FlagSigned != 0:
		return stampSize + 10 + int(header[1]) + 2 + 13
	default:
		return stampSize + 10 + int(header[1]) + 2
	}
}
