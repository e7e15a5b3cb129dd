package raster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zlib"

	"reefnode/site/geo"
)

// The note by which GDAL knows a cloud-optimised GeoTIFF without reading it all.
const cogLayout = "LAYOUT=IFDS_BEFORE_DATA\nBLOCK_ORDER=ROW_MAJOR\nBLOCK_LEADER=SIZE_AS_UINT4\n" +
	"BLOCK_TRAILER=LAST_4_BYTES_REPEATED\nKNOWN_INCOMPATIBLE_EDITION=NO\n "

// cog is a cloud-optimised GeoTIFF: every directory first, then deflated tiles of
// all bands, from the smallest overview to the image itself. An overview's pixel
// is one of the cells under it, so classes stay classes and shares still sum to 1.
type cog struct {
	grid   geo.Grid
	bands  int
	sample sampleType
	fields map[uint16]any // of the image; each is a []byte of text, []uint16, []uint32 or []float64
	// encode stores every band of each cell. It is called by one goroutine.
	encode func(dst []byte, cells []int) error

	side   int // of a tile
	levels []level
	cells  []int // of the tile being filled
}

// level is the image, or an overview with a pixel for each step by step cells.
type level struct {
	step, width, height int
	offsets, counts     []uint32
}

// plan lays out the levels, and returns the header's length.
func (c *cog) plan() int {
	// Smaller tiles keep those of a cube to a few megabytes.
	for c.side = 256; c.side > 16 && c.side*c.side*c.bands > 2<<20; {
		c.side /= 2
	}
	for step := 1; ; step *= 2 {
		l := level{step: step, width: ceilDiv(c.grid.Width, step), height: ceilDiv(c.grid.Height, step)}
		tiles := ceilDiv(l.width, c.side) * ceilDiv(l.height, c.side)
		l.offsets, l.counts = make([]uint32, tiles), make([]uint32, tiles)
		if c.levels = append(c.levels, l); max(l.width, l.height) <= 512 {
			return len(c.header()) // which does not depend on the offsets
		}
	}
}

// writeTiles gives to put, which may keep them, the tiles that follow a header of
// the given length, and notes where each went.
func (c *cog) writeTiles(at int64, put func(tile []byte) error) error {
	raws, packed := make([][]byte, runtime.GOMAXPROCS(0)), make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	deflaters := make([]*zlib.Writer, len(raws))
	for _, l := range slices.Backward(c.levels) {
		for first := 0; first < len(l.offsets); first += len(raws) {
			n := min(len(raws), len(l.offsets)-first)
			for i := range n {
				if deflaters[i] == nil {
					raws[i] = make([]byte, c.side*c.side*c.bands*c.sample.size)
					deflaters[i], _ = zlib.NewWriterLevel(nil, 2) // floats hardly shrink more for a harder search
				}
				if err := c.fill(raws[i], l, first+i); err != nil {
					return err
				}
			}
			err := share(n, func(jobs iter.Seq[int]) (err error) {
				for i := range jobs {
					packed[i].Reset()
					deflaters[i].Reset(&packed[i])
					_, writeErr := deflaters[i].Write(raws[i])
					err = errors.Join(err, writeErr, deflaters[i].Close())
				}
				return err
			})
			if err != nil {
				return err
			}
			for i := range n {
				tile := packed[i].Bytes()
				l.offsets[first+i], l.counts[first+i] = uint32(at+4), uint32(len(tile))
				if at += int64(len(tile) + 8); at > math.MaxUint32 {
					return errors.New("beyond the limit of 4 GB for a GeoTIFF")
				}
				if err := put(slices.Concat(little.AppendUint32(nil, uint32(len(tile))), tile, tile[len(tile)-4:])); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// fill encodes one tile, padded with zeros where it overhangs.
func (c *cog) fill(raw []byte, l level, tile int) error {
	across := ceilDiv(l.width, c.side)
	left, top := tile%across*c.side, tile/across*c.side
	width, height := min(c.side, l.width-left), min(c.side, l.height-top)
	cells := resize(c.cells, width*height)[:0]
	for y := range height {
		row := min((top+y)*l.step+l.step/2, c.grid.Height-1)
		for x := range width {
			cells = append(cells, row*c.grid.Width+min((left+x)*l.step+l.step/2, c.grid.Width-1))
		}
	}
	c.cells = cells
	pixel := c.bands * c.sample.size
	if err := c.encode(raw, cells); err != nil {
		return err
	}
	clear(raw[height*c.side*pixel:])
	for y := height - 1; y >= 0 && width < c.side; y-- {
		row := raw[y*c.side*pixel:][:c.side*pixel]
		clear(row[copy(row, raw[y*width*pixel:][:width*pixel]):])
	}
	return nil
}

// header returns a little-endian TIFF up to its first tile.
func (c *cog) header() []byte {
	header := fmt.Appendf([]byte("II*\x00\x00\x00\x00\x00"), "GDAL_STRUCTURAL_METADATA_SIZE=%06d bytes\n%s", len(cogLayout), cogLayout)
	link := 4 // where the offset of the next directory goes
	for i, l := range c.levels {
		fields := maps.Clone(c.fields)
		if i > 0 {
			for _, tag := range []uint16{tagPixelScale, tagTiePoints, tagGeoKeys, tagGDALMetadata} {
				delete(fields, tag)
			}
			const subfileType, reduced = 254, 1
			fields[subfileType] = []uint32{reduced}
		}
		fields[tagWidth], fields[tagHeight] = []uint32{uint32(l.width)}, []uint32{uint32(l.height)}
		fields[tagTileWidth], fields[tagTileHeight] = []uint16{uint16(c.side)}, []uint16{uint16(c.side)}
		fields[tagTileOffsets], fields[tagTileCounts] = l.offsets, l.counts
		header = append(header, make([]byte, len(header)%2)...)
		little.PutUint32(header[link:], uint32(len(header)))
		link = len(header) + 2 + 12*len(fields)
		header = appendDirectory(header, fields)
	}
	return header
}

// appendDirectory adds the fields, a link to no further directory, and the values
// too long for their entries.
func appendDirectory(header []byte, fields map[uint16]any) []byte {
	header = little.AppendUint16(header, uint16(len(fields)))
	overflowAt := len(header) + 12*len(fields) + 4
	var overflow []byte
	for _, tag := range slices.Sorted(maps.Keys(fields)) {
		kind := uint16(typeASCII)
		switch fields[tag].(type) {
		case []uint16:
			kind = typeShort
		case []uint32:
			kind = typeLong
		case []float64:
			kind = typeDouble
		}
		value, _ := binary.Append(nil, little, fields[tag]) // fails only for other types
		header = little.AppendUint16(little.AppendUint16(header, tag), kind)
		header = little.AppendUint32(header, uint32(uint64(len(value))/typeSizes[kind]))
		if len(value) <= 4 {
			header = append(header, append(value, 0, 0, 0, 0)[:4]...)
			continue
		}
		header = little.AppendUint32(header, uint32(overflowAt+len(overflow)))
		overflow = append(overflow, value...)
		overflow = append(overflow, make([]byte, len(value)%2)...) // offsets must be even
	}
	return slices.Concat(header, make([]byte, 4), overflow)
}
