package raster

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"image/color"
	"io"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"reefnode/site/geo"
)

const tileSide = 256

// Layer is one named band of a GeoTIFF, a value per cell.
type Layer struct {
	Name   string
	Values []float32
}

// WriteGeoTIFF writes a Float32 band per layer, with NaN as no data. The same
// input gives the same bytes.
func WriteGeoTIFF(w io.Writer, g geo.Grid, layers []Layer) error {
	if len(layers) == 0 || len(layers) > maxBands {
		return fmt.Errorf("a GeoTIFF takes 1 to %d layers, not %d", maxBands, len(layers))
	}
	out := tiffImage{grid: g, bands: len(layers), sample: sampleType{floating, 4}, nodata: "nan"}
	for i, layer := range layers {
		if len(layer.Values) != g.Cells() {
			return fmt.Errorf("layer %q has %d values for %d cells", layer.Name, len(layer.Values), g.Cells())
		}
		out.items = append(out.items, gdalItem{"DESCRIPTION", &i, "description", html.EscapeString(layer.Name)})
	}
	out.encode = func(dst []byte, band, first, end int) {
		for i, v := range layers[band].Values[first:end] {
			if isNaN(v) {
				v = nan // processors differ in the bits of the NaNs that they make
			}
			little.PutUint32(dst[4*i:], math.Float32bits(v))
		}
	}
	return out.write(w)
}

// WriteClasses writes a Byte band in which 0 is no data and i+1 is names[i],
// drawn in colours[i]. The band's metadata names each class, as CLASS_1 and so on.
func WriteClasses(w io.Writer, g geo.Grid, classes []uint8, names []string, colours []color.RGBA) error {
	switch {
	case len(names) > math.MaxUint8 || len(colours) < len(names):
		return fmt.Errorf("a class map takes up to 255 classes with a colour each, not %d with %d colours", len(names), len(colours))
	case len(classes) != g.Cells():
		return fmt.Errorf("the class map has %d values for %d cells", len(classes), g.Cells())
	case slices.ContainsFunc(classes, func(class uint8) bool { return int(class) > len(names) }):
		return fmt.Errorf("the class map holds class %d but names only %d", slices.Max(classes), len(names))
	}
	out := tiffImage{grid: g, bands: 1, sample: sampleType{unsigned, 1}, nodata: "0", colours: make([]uint16, 3*256)}
	out.items = []gdalItem{{"DESCRIPTION", new(int), "description", "class"}}
	for i, name := range names {
		out.items = append(out.items, gdalItem{fmt.Sprintf("CLASS_%d", i+1), new(int), "", html.EscapeString(name)})
		for channel, v := range []uint8{colours[i].R, colours[i].G, colours[i].B} {
			out.colours[256*channel+i+1] = uint16(v) * 0x101
		}
	}
	out.encode = func(dst []byte, _, first, end int) { copy(dst, classes[first:end]) }
	return out.write(w)
}

// tiffImage is a tiled, band-by-band, deflated GeoTIFF with its directory first.
type tiffImage struct {
	grid    geo.Grid
	bands   int
	sample  sampleType
	nodata  string
	items   []gdalItem
	colours []uint16                               // all reds, greens, then blues; nil for none
	encode  func(dst []byte, band, first, end int) // stores a run of cells
}

func (t *tiffImage) write(w io.Writer) error {
	if err := checkGrid(t.grid, t.bands); err != nil {
		return err
	}
	fields, err := t.fields()
	if err != nil {
		return err
	}
	tiles, err := t.compressTiles()
	if err != nil {
		return err
	}
	offsets, counts := make([]uint32, len(tiles)), make([]uint32, len(tiles))
	fields[tagTileOffsets], fields[tagTileCounts] = offsets, counts
	// The header's length does not depend on the offsets that it holds.
	at := uint32(len(encodeHeader(fields)))
	for i, tile := range tiles {
		offsets[i], counts[i] = at, uint32(len(tile))
		at += counts[i]
	}
	for _, part := range slices.Insert(tiles, 0, encodeHeader(fields)) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// fields returns the tags; each is a []byte of text, []uint16, []uint32 or []float64.
func (t *tiffImage) fields() (map[uint16]any, error) {
	g := t.grid
	model, system := uint16(modelProjected), uint16(keyProjected)
	if _, known := geo.ByEPSG(g.EPSG); !known {
		return nil, fmt.Errorf("cannot write a GeoTIFF in EPSG:%d", g.EPSG)
	} else if geo.IsGeographic(g.EPSG) {
		model, system = modelGeographic, keyGeographic
	}
	metadata, err := xml.Marshal(gdalMetadata{Items: t.items})
	fields := map[uint16]any{
		tagWidth:        []uint32{uint32(g.Width)},
		tagHeight:       []uint32{uint32(g.Height)},
		tagBits:         slices.Repeat([]uint16{uint16(8 * t.sample.size)}, t.bands),
		tagCompression:  []uint16{deflated},
		tagPhotometric:  []uint16{blackIsZero},
		tagSamples:      []uint16{uint16(t.bands)},
		tagPlanar:       []uint16{uint16(min(t.bands, 2))},
		tagTileWidth:    []uint16{tileSide},
		tagTileHeight:   []uint16{tileSide},
		tagSampleFormat: slices.Repeat([]uint16{uint16(t.sample.kind)}, t.bands),
		tagPixelScale:   []float64{g.Cell, g.Cell, 0},
		tagTiePoints:    []float64{0, 0, 0, g.West, g.North, 0},
		tagGeoKeys:      []uint16{1, 1, 0, 3, keyModel, 0, 1, model, keyRasterType, 0, 1, pixelIsArea, system, 0, 1, uint16(g.EPSG)},
		tagGDALMetadata: append(metadata, 0),
		tagGDALNodata:   []byte(t.nodata + "\x00"),
	}
	if t.bands > 1 {
		fields[tagExtraSamples] = make([]uint16, t.bands-1)
	}
	if t.colours != nil {
		fields[tagPhotometric], fields[tagColourMap] = []uint16{palette}, t.colours
	}
	return fields, err
}

func (t *tiffImage) compressTiles() ([][]byte, error) {
	g, pitch := t.grid, tileSide*t.sample.size
	across, down := ceilDiv(g.Width, tileSide), ceilDiv(g.Height, tileSide)
	tiles := make([][]byte, across*down*t.bands)
	return tiles, share(len(tiles), func(jobs iter.Seq[int]) error {
		raw, deflater := make([]byte, tileSide*pitch), zlib.NewWriter(nil)
		for i := range jobs {
			x, y := i%across*tileSide, i/across%down*tileSide
			clear(raw)
			for row := range min(tileSide, g.Height-y) {
				first := (y+row)*g.Width + x
				t.encode(raw[row*pitch:], i/(across*down), first, first+min(tileSide, g.Width-x))
			}
			var tile bytes.Buffer
			deflater.Reset(&tile)
			_, err := deflater.Write(raw)
			if err = errors.Join(err, deflater.Close()); err != nil {
				return err
			}
			tiles[i] = tile.Bytes()
		}
		return nil
	})
}

// encodeHeader returns a little-endian TIFF up to its first tile.
func encodeHeader(fields map[uint16]any) []byte {
	header := little.AppendUint16([]byte("II*\x00\x08\x00\x00\x00"), uint16(len(fields)))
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
