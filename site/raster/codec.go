package raster

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"
)

// Values of TIFF's Compression and Predictor tags.
const (
	uncompressed = 1
	lzwCoded     = 5
	deflated     = 8
	oldDeflated  = 32946
	packBits     = 32773
	zstandard    = 50000

	noPredictor         = 1
	differencePredictor = 2
	floatPredictor      = 3
)

// codecs keeps decompressors for reuse, since a strip can be cheaper to decode
// than a decompressor is to make.
type codecs struct {
	input *bufio.Reader
	zlib  io.ReadCloser
	zstd  *zstd.Decoder
}

func (c *codecs) open(compression int, block io.Reader) (stream io.Reader, err error) {
	if c.input == nil {
		c.input = bufio.NewReaderSize(block, 64<<10)
	}
	c.input.Reset(block)
	switch compression {
	case lzwCoded:
		return lzw.NewReader(c.input, lzw.MSB, 8), nil
	case packBits:
		return &packBitsReader{input: c.input}, nil
	case zstandard:
		if c.zstd == nil {
			c.zstd, err = zstd.NewReader(c.input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
			return c.zstd, err
		}
		return c.zstd, c.zstd.Reset(c.input)
	}
	if c.zlib == nil {
		c.zlib, err = zlib.NewReader(c.input)
		return c.zlib, err
	}
	return c.zlib, c.zlib.(zlib.Resetter).Reset(c.input, nil)
}

func (c *codecs) close() {
	if c.zstd != nil {
		c.zstd.Close()
	}
}

// packBitsReader expands run-length coding: a signed count n, then n+1 literal
// bytes or one byte to repeat 1-n times; -128 is padding.
type packBitsReader struct {
	input   *bufio.Reader
	run     [128]byte
	pending []byte
}

func (r *packBitsReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		code, err := r.input.ReadByte()
		if err != nil {
			return 0, err
		}
		if n := int(int8(code)); n >= 0 {
			r.pending = r.run[:n+1]
			_, err = io.ReadFull(r.input, r.pending)
		} else if n != -128 {
			r.pending = r.run[:1-n]
			code, err = r.input.ReadByte()
			for i := range r.pending {
				r.pending[i] = code
			}
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// undoDifferences adds to each little-endian sample the one a pixel before it.
func undoDifferences(row []byte, size, samples int) {
	before, after := row, row[size*samples:]
	switch size {
	case 1:
		for i := range after {
			after[i] += before[i]
		}
	case 2:
		for i := 0; i+2 <= len(after); i += 2 {
			little.PutUint16(after[i:i+2], little.Uint16(after[i:i+2])+little.Uint16(before[i:i+2]))
		}
	case 4:
		for i := 0; i+4 <= len(after); i += 4 {
			little.PutUint32(after[i:i+4], little.Uint32(after[i:i+4])+little.Uint32(before[i:i+4]))
		}
	case 8:
		for i := 0; i+8 <= len(after); i += 8 {
			little.PutUint64(after[i:i+8], little.Uint64(after[i:i+8])+little.Uint64(before[i:i+8]))
		}
	}
}

// undoFloatPredictor reassembles a row stored as byte differences of planes:
// every sample's most significant byte, then every next byte, and so on.
func undoFloatPredictor(dst, row []byte, size, samples int) {
	undoDifferences(row, 1, samples)
	n := len(row) / size
	for plane := range size {
		for i, b := range row[plane*n:][:n] {
			dst[i*size+size-1-plane] = b
		}
	}
}
