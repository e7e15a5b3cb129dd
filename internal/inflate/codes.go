package inflate

import (
	"math/bits"
	"slices"
)

// entry says what the next bits of the input mean. From its low end it has how
// many bits that uses, extra ones included (8 bits); how many of them are the
// code (4); the flags below; and a value (16).
type entry uint32

const (
	isLonger  entry = 1 << (12 + iota) // the value is where the rest of the code is looked up
	isEnd                              // of the block
	isInvalid                          // no symbol has this code
	isLiteral

	longestCode = 15
	literalBits = 11 // that are looked up at once
	offsetBits  = 8
	lengthBits  = 7 // the longest of the codes that a header's code lengths are in

	literals, offsets = 288, 32 // symbols
)

// table decodes a Huffman code. Each prefix of a longer code has a further part
// of its own, and at least two codes share it.
type table [1<<literalBits + literals/2<<(longestCode-literalBits)]entry

// Symbols' entries, as if their codes had no bits.
var literalMeanings, offsetMeanings, lengthMeanings = func() (literal, offset, length []entry) {
	for b := range entry(256) {
		literal = append(literal, b<<16|isLiteral)
	}
	// A span starts where the one before ends, and they double every few symbols.
	spans := func(all []entry, base, count, every int) []entry {
		for i := range count {
			extra := max(0, i/every-1)
			all, base = append(all, entry(base<<16|extra)), base+1<<extra
		}
		return all
	}
	literal = append(spans(append(literal, isEnd), 3, 28, 4), 258<<16, isInvalid, isInvalid)
	return literal, append(spans(nil, 1, 30, 2), isInvalid, isInvalid), literal[:19]
}()

// build sets the table from each symbol's code length, for a first look at root bits.
func (t *table) build(lengths []uint8, meanings []entry, root int) error {
	var counts, starts [longestCode + 2]int
	for _, n := range lengths {
		counts[n]++
	}
	free := 1 // codes of each length in turn
	for n := 1; n <= longestCode; n++ {
		free, starts[n+1] = 2*free-counts[n], starts[n]+counts[n]
	}
	// Only a lone code of one bit, or none, may leave any unused.
	if used := len(lengths) - counts[0]; free != 0 && (used > 1 || used != counts[1]) {
		return errCorrupt
	}
	var inOrder [literals]uint16
	for symbol, n := range lengths {
		if n > 0 {
			inOrder[starts[n]] = uint16(symbol)
			starts[n]++
		}
	}

	t[0] = isInvalid
	code, symbols, end, part := 0, inOrder[:], 1<<root, 1<<(longestCode-root)
	for n := 1; n <= longestCode; n, code, symbols = n+1, 2*code, symbols[counts[n]:] {
		if n <= root {
			copy(t[1<<(n-1):], t[:1<<(n-1)]) // shorter codes ignore this bit
		}
		for _, symbol := range symbols[:counts[n]] {
			at := int(bits.Reverse16(uint16(code)) >> (16 - n))
			if code++; n <= root {
				t[at] = meanings[symbol] + entry(n<<8|n)
				continue
			}
			first := &t[at&(1<<root-1)]
			if *first&isLonger == 0 {
				*first, end = entry(end<<16|root)|isLonger, end+part
			}
			for rest, i := n-root, at>>root; i < part; i += 1 << rest {
				t[int(*first>>16)+i] = meanings[symbol] + entry(rest<<8|rest)
			}
		}
	}
	return nil
}

func (r *Reader) useCodes(literal, offset []uint8) error {
	if err := r.codes[0].build(literal, literalMeanings, literalBits); err != nil {
		return err
	}
	return r.codes[1].build(offset, offsetMeanings, offsetBits)
}

func (r *Reader) useFixedCodes() error {
	run := func(length uint8, count int) []uint8 { return slices.Repeat([]uint8{length}, count) }
	return r.useCodes(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), run(5, offsets))
}

// readCodes reads a block's own codes, whose lengths are themselves coded.
func (r *Reader) readCodes() error {
	literal, offset, coded := 257+r.take(5), 1+r.take(5), 4+r.take(4)
	if literal > literals-2 || offset > offsets-2 {
		return errCorrupt
	}
	order, lengths := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}, make([]uint8, literals+offsets)
	for _, symbol := range order[:coded] {
		lengths[symbol] = uint8(r.take(3))
	}
	if err := r.codes[0].build(lengths[:len(order)], lengthMeanings, lengthBits); err != nil {
		return err
	}
	for lengths = lengths[:0]; len(lengths) < literal+offset; {
		e := r.codes[0][r.peek()%(1<<lengthBits)]
		r.take(uint(e & 63))
		length, count := uint8(e>>16), 1
		switch {
		case e&isInvalid != 0 || length == 16 && len(lengths) == 0:
			return errCorrupt
		case length == 16:
			length, count = lengths[len(lengths)-1], 3+r.take(2)
		case length == 17:
			length, count = 0, 3+r.take(3)
		case length == 18:
			length, count = 0, 11+r.take(7)
		}
		for range count {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > literal+offset {
		return errCorrupt
	}
	return r.useCodes(lengths[:literal], lengths[literal:])
}
