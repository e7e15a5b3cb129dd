package ramses

import "encoding/binary"

// Modbus functions, and the device's address.
const (
	Read  = 3
	Write = 6

	unit      = 1
	exception = 0x80 // added to the function of a refusal
)

var big = binary.BigEndian

// Seal appends Modbus's CRC-16 to a frame.
func Seal(frame []byte) []byte { return binary.LittleEndian.AppendUint16(frame, crc(frame)) }

// Sealed reports whether a frame ends with its CRC.
func Sealed(frame []byte) bool { return crc(frame) == 0 }

func crc(data []byte) uint16 {
	sum := uint16(0xFFFF)
	for _, b := range data {
		sum ^= uint16(b)
		for range 8 {
			sum = sum>>1 ^ sum&1*0xA001
		}
	}
	return sum
}

// request reads so many registers, or writes a value to one.
type request struct {
	function        byte
	register, value uint16
}

func (r request) bytes() []byte {
	return Seal(big.AppendUint16(big.AppendUint16([]byte{unit, r.function}, r.register), r.value))
}

func (r request) answerSize() int {
	if r.function == Write {
		return 8
	}
	return 5 + 2*int(r.value)
}

// find returns the first answer to r in b, which may be a refusal, or nil.
func (r request) find(b []byte) []byte {
	size := r.answerSize()
	for ; len(b) >= 5; b = b[1:] {
		switch {
		case b[0] != unit:
		case b[1] == r.function|exception && Sealed(b[:5]):
			return b[:5]
		case b[1] != r.function || len(b) < size:
		case r.function == Read && int(b[2]) == size-5 && Sealed(b[:size]),
			r.function == Write && big.Uint16(b[2:]) == r.register && Sealed(b[:size]):
			return b[:size]
		}
	}
	return nil
}
