package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// TIFF tags.
const (
	tagSubfileType    = 254
	tagWidth          = 256
	tagHeight         = 257
	tagBits           = 258
	tagCompression    = 259
	tagPhotometric    = 262
	tagFillOrder      = 266
	tagStripOffsets   = 273
	tagSamples        = 277
	tagRowsPerStrip   = 278
	tagStripCounts    = 279
	tagPlanar         = 284
	tagPredictor      = 317
	tagColourMap      = 320
	tagTileWidth      = 322
	tagTileHeight     = 323
	tagTileOffsets    = 324
	tagTileCounts     = 325
	tagExtraSamples   = 338
	tagSampleFormat   = 339
	tagPixelScale     = 33550
	tagTiePoints      = 33922
	tagTransformation = 34264
	tagGeoKeys        = 34735
	tagGDALMetadata   = 42112
	tagGDALNodata     = 42113
)

// TIFF field types.
const (
	typeByte   = 1
	typeASCII  = 2
	typeShort  = 3
	typeLong   = 4
	typeDouble = 12
	typeLong8  = 16
)

var typeSizes = map[uint16]uint64{typeByte: 1, typeASCII: 1, typeShort: 2, typeLong: 4, typeDouble: 8, typeLong8: 8}

const (
	maxFieldValues = 8 << 20
	maxDirectories = 64 // overviews and masks; later pages are not looked at
)

func isTIFF(file io.ReaderAt) bool {
	var magic [4]byte
	_, err := file.ReadAt(magic[:], 0)
	s := string(magic[:])
	return err == nil && (s == "II*\x00" || s == "MM\x00*" || s == "II+\x00" || s == "MM\x00+")
}

// tiffReader reads the structure of a TIFF or BigTIFF file. After a failure its
// methods return nothing, and err holds the cause.
type tiffReader struct {
	file  *io.SectionReader
	order binary.ByteOrder
	word  uint64 // bytes in an offset
	err   error
}

// directory maps the tags of one image to their undecoded entries.
type directory struct {
	*tiffReader
	entries map[uint16][]byte
}

func truncated(size int64, need uint64) error {
	return fmt.Errorf("truncated: it has %d bytes and needs at least %d", size, need)
}

// readDirectories returns the images of a file that isTIFF, the main one first.
func readDirectories(file *io.SectionReader) ([]directory, error) {
	r := &tiffReader{file: file, order: binary.LittleEndian, word: 4}
	magic := string(r.bytes(0, 4))
	if strings.HasPrefix(magic, "MM") {
		r.order = binary.BigEndian
	}
	countSize := uint64(2)
	if strings.Contains(magic, "+") {
		r.word, countSize = 8, 8
	}
	entrySize := 4 + 2*r.word
	var images []directory
	for at := r.integer(r.bytes(r.word, r.word)); at != 0 && len(images) < maxDirectories; {
		count := min(r.integer(r.bytes(at, countSize)), math.MaxUint16)
		d := directory{r, map[uint16][]byte{}}
		for rest := r.bytes(at+countSize, count*entrySize); len(rest) > 0; rest = rest[entrySize:] {
			d.entries[r.order.Uint16(rest)] = rest[:entrySize]
		}
		images = append(images, d)
		at = r.integer(r.bytes(at+countSize+count*entrySize, r.word))
	}
	if r.err == nil && len(images) == 0 {
		return nil, errors.New("the TIFF holds no image: it may not have been written to the end")
	}
	return images, r.err
}

// holds reports whether the file has n bytes at an offset, and fails if not.
func (r *tiffReader) holds(at, n uint64) bool {
	if size := uint64(r.file.Size()); r.err == nil && (at > size || n > size-at) {
		r.err = truncated(r.file.Size(), max(at, n, at+n))
	}
	return r.err == nil
}

func (r *tiffReader) bytes(at, n uint64) []byte {
	if !r.holds(at, n) || n == 0 {
		return nil
	}
	b := make([]byte, n)
	if _, r.err = r.file.ReadAt(b, int64(at)); r.err != nil {
		return nil
	}
	return b
}

func (r *tiffReader) integer(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(r.order.Uint16(b))
	case 4:
		return uint64(r.order.Uint32(b))
	case 8:
		return r.order.Uint64(b)
	}
	return 0
}

// field returns a tag's bytes and the size of each value; nil if it is absent.
func (d directory) field(tag uint16, types ...uint16) ([]byte, uint64) {
	entry := d.entries[tag]
	if entry == nil || d.err != nil {
		return nil, 1
	}
	kind, count, value := d.order.Uint16(entry[2:]), d.integer(entry[4:4+d.word]), entry[4+d.word:]
	size := typeSizes[kind]
	switch {
	case !slices.Contains(types, kind):
		d.err = fmt.Errorf("damaged: TIFF tag %d has the wrong type, %d", tag, kind)
	case count > maxFieldValues:
		d.err = fmt.Errorf("TIFF tag %d has %d values; the limit is %d", tag, count, maxFieldValues)
	case count*size <= d.word:
		return value[:count*size], size
	default:
		return d.bytes(d.integer(value), count*size), size
	}
	return nil, 1
}

func (d directory) words(tag uint16, types ...uint16) []uint64 {
	b, size := d.field(tag, types...)
	values := make([]uint64, uint64(len(b))/size)
	for i := range values {
		values[i] = d.integer(b[uint64(i)*size:][:size])
	}
	return values
}

func (d directory) integers(tag uint16) []uint64 {
	return d.words(tag, typeByte, typeShort, typeLong, typeLong8)
}

// first returns a tag's first integer, or its default.
func (d directory) first(tag uint16, absent uint64) uint64 {
	if values := d.integers(tag); len(values) > 0 {
		return values[0]
	}
	return absent
}

func (d directory) doubles(tag uint16) []float64 {
	var values []float64
	for _, bits := range d.words(tag, typeDouble) {
		values = append(values, math.Float64frombits(bits))
	}
	return values
}

func (d directory) text(tag uint16) string {
	b, _ := d.field(tag, typeASCII, typeByte)
	return strings.TrimRight(string(b), "\x00")
}
