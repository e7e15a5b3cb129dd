package inflate

import "encoding/binary"

// decode continues a compressed block to its end, or that of either buffer.
func (r *Reader) decode() (err error) {
	le := binary.LittleEndian
	bits, held, taken, written := r.bits, r.held, uint(r.taken), uint(r.written)
	// Each round takes under 16 bytes. Past the source's end they are zeros, which advance notices.
	limit := uint(r.filled) + 16
	if r.source != nil {
		limit -= 32
	}
	for taken < limit && written < outSize {
		// At least 56 bits are then held: enough for three literals, or a length and a distance.
		bits |= le.Uint64(r.in[taken:taken+8]) << (held & 63)
		taken, held = taken+7-held>>3, held|56
		e := r.codes[0][bits%(1<<literalBits)]
		if e&isLiteral != 0 {
			r.out[written] = byte(e >> 16)
			bits, held, written = bits>>(e&63), held-uint(e&63), written+1
			if e = r.codes[0][bits%(1<<literalBits)]; e&isLiteral != 0 {
				r.out[written] = byte(e >> 16)
				bits, held, written = bits>>(e&63), held-uint(e&63), written+1
				if e = r.codes[0][bits%(1<<literalBits)]; e&isLiteral != 0 {
					r.out[written] = byte(e >> 16)
					bits, held, written = bits>>(e&63), held-uint(e&63), written+1
					continue
				}
			}
			bits |= le.Uint64(r.in[taken:taken+8]) << (held & 63)
			taken, held = taken+7-held>>3, held|56
		}
		if e&(isLonger|isEnd|isInvalid) != 0 {
			if e&isLonger != 0 {
				bits, held = bits>>literalBits, held-literalBits
				e = r.codes[0][uint64(e>>16)+bits%(1<<(longestCode-literalBits))]
			}
			if e&(isLiteral|isEnd|isInvalid) != 0 {
				if bits, held = bits>>(e&63), held-uint(e&63); e&isLiteral != 0 {
					r.out[written] = byte(e >> 16)
					written++
					continue
				}
				if r.next = (*Reader).header; e&isInvalid != 0 {
					err = errCorrupt
				}
				break
			}
		}
		length := e.value(bits)
		bits, held = bits>>(e&63), held-uint(e&63)

		if e = r.codes[1][bits%(1<<offsetBits)]; e&isLonger != 0 {
			bits, held = bits>>offsetBits, held-offsetBits
			e = r.codes[1][uint64(e>>16)+bits%(1<<(longestCode-offsetBits))]
		}
		back := e.value(bits)
		if bits, held = bits>>(e&63), held-uint(e&63); e&isInvalid != 0 || back > written {
			err = errCorrupt
			break
		}
		to, from := written, written-back
		if written += length; back < 8 {
			// Once the pattern fills a word, copy from a whole number of repeats back.
			for end := to + 8; to < end; to++ {
				r.out[to] = r.out[to-back]
			}
			from = to - uint(wholeRepeats[back&7])
		}
		for {
			le.PutUint64(r.out[to:to+8], le.Uint64(r.out[from:from+8]))
			if to, from = to+8, from+8; to >= written {
				break
			}
		}
	}
	r.bits, r.held, r.taken, r.written = bits, held, int(taken), int(written)
	return err
}

// wholeRepeats is the least multiple of each short distance that spans a word.
var wholeRepeats = [8]uint8{0, 8, 8, 9, 8, 10, 12, 14}

// value adds to a length or a distance the extra bits that follow its code.
func (e entry) value(bits uint64) uint {
	return uint(e>>16) + uint(bits&(1<<(e&63)-1)>>(e>>8&15))
}
