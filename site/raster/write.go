package raster

import (
	"encoding/xml"
	"fmt"
	"html"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// Layer is one named band of a GeoTIFF, a value per cell.
type Layer struct {
	Name   string
	Values []float32
}

// WriteGeoTIFF writes a Float32 band per layer, with NaN as no data. Like every
// GeoTIFF written here it is cloud-optimised, and the same input gives the same bytes.
func WriteGeoTIFF(w io.Writer, g geo.Grid, layers []Layer) error {
	var items []gdalItem
	for i, layer := range layers {
		if len(layer.Values) != g.Cells() {
			return fmt.Errorf("layer %q has %d values for %d cells", layer.Name, len(layer.Values), g.Cells())
		}
		items = append(items, bandName(i, layer.Name))
	}
	c, err := newCOG(g, len(layers), sampleType{floating, 4}, "nan", items)
	if err != nil {
		return err
	}
	c.encode = func(dst []byte, cells []int) error {
		for band, layer := range layers {
			for i, cell := range cells {
				putFloat(dst[4*(i*len(layers)+band):], layer.Values[cell])
			}
		}
		return nil
	}
	return c.write(w)
}

func putFloat(dst []byte, v float32) {
	if vec.IsNaN(v) {
		v = nan // processors differ in the bits of the NaNs that they make
	}
	little.PutUint32(dst, math.Float32bits(v))
}

func bandName(band int, name string) gdalItem {
	return gdalItem{"DESCRIPTION", &band, "description", html.EscapeString(name)}
}

// WriteCube writes a Float32 band per wavelength, holding only a few tiles at a
// time. spectra gives all of the first cell's values, then the second's, and so on.
func WriteCube(w io.WriterAt, g geo.Grid, nm []float64, spectra func(cells []int) ([]float32, error)) error {
	var items []gdalItem
	for i, v := range nm {
		text := strconv.FormatFloat(v, 'f', -1, 64)
		items = append(items, bandName(i, text+" nm"), gdalItem{"wavelength", &i, "", text}, gdalItem{"wavelength_units", &i, "", "Nanometers"})
	}
	c, err := newCOG(g, len(nm), sampleType{floating, 4}, "nan", items)
	if err != nil {
		return err
	}
	c.encode = func(dst []byte, cells []int) error {
		values, err := spectra(cells)
		for i, v := range values {
			putFloat(dst[4*i:], v)
		}
		return err
	}
	start := int64(c.plan())
	body := io.NewOffsetWriter(w, start)
	if err = c.writeTiles(start, func(tile []byte) error { _, err := body.Write(tile); return err }); err == nil {
		_, err = w.WriteAt(c.header(), 0)
	}
	return err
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
	items, table := []gdalItem{bandName(0, "class")}, make([]uint16, 3*256) // all reds, greens, then blues
	for i, name := range names {
		items = append(items, gdalItem{fmt.Sprintf("CLASS_%d", i+1), new(int), "", html.EscapeString(name)})
		for channel, v := range []uint8{colours[i].R, colours[i].G, colours[i].B} {
			table[256*channel+i+1] = uint16(v) * 0x101
		}
	}
	c, err := newCOG(g, 1, sampleType{unsigned, 1}, "0", items)
	if err != nil {
		return err
	}
	c.fields[tagPhotometric], c.fields[tagColourMap] = []uint16{palette}, table
	c.encode = func(dst []byte, cells []int) error {
		for i, cell := range cells {
			dst[i] = classes[cell]
		}
		return nil
	}
	return c.write(w)
}

// WriteCategories writes the .aux.xml from which a GIS labels a class map's legend.
func WriteCategories(w io.Writer, names []string) error {
	type band struct {
		Number int      `xml:"band,attr"`
		Names  []string `xml:"CategoryNames>Category"`
	}
	return xml.NewEncoder(w).Encode(struct {
		XMLName xml.Name `xml:"PAMDataset"`
		Band    band     `xml:"PAMRasterBand"`
	}{Band: band{1, append([]string{"not mapped"}, names...)}})
}

func newCOG(g geo.Grid, bands int, sample sampleType, nodata string, items []gdalItem) (*cog, error) {
	if bands == 0 || bands > maxBands {
		return nil, fmt.Errorf("a GeoTIFF takes 1 to %d layers, not %d", maxBands, bands)
	} else if err := checkGrid(g, 1); err != nil {
		return nil, err
	}
	model, system := uint16(modelProjected), uint16(keyProjected)
	if _, known := geo.ByEPSG(g.EPSG); !known {
		return nil, fmt.Errorf("cannot write a GeoTIFF in EPSG:%d", g.EPSG)
	} else if geo.IsGeographic(g.EPSG) {
		model, system = modelGeographic, keyGeographic
	}
	metadata, err := xml.Marshal(gdalMetadata{Items: items})
	fields := map[uint16]any{
		tagBits:         slices.Repeat([]uint16{uint16(8 * sample.size)}, bands),
		tagCompression:  []uint16{deflated},
		tagPhotometric:  []uint16{blackIsZero},
		tagSamples:      []uint16{uint16(bands)},
		tagPlanar:       []uint16{1},
		tagSampleFormat: slices.Repeat([]uint16{uint16(sample.kind)}, bands),
		tagPixelScale:   []float64{g.Cell, g.Cell, 0},
		tagTiePoints:    []float64{0, 0, 0, g.West, g.North, 0},
		tagGeoKeys:      []uint16{1, 1, 0, 3, keyModel, 0, 1, model, keyRasterType, 0, 1, pixelIsArea, system, 0, 1, uint16(g.EPSG)},
		tagGDALMetadata: append(metadata, 0),
		tagGDALNodata:   []byte(nodata + "\x00"),
	}
	if bands > 1 {
		fields[tagExtraSamples] = make([]uint16, bands-1)
	}
	return &cog{grid: g, bands: bands, sample: sample, fields: fields}, err
}

// write holds the compressed tiles in memory, as their offsets come before them.
func (c *cog) write(w io.Writer) error {
	var tiles [][]byte
	err := c.writeTiles(int64(c.plan()), func(tile []byte) error { tiles = append(tiles, tile); return nil })
	for _, part := range slices.Insert(tiles, 0, c.header()) {
		if err == nil {
			_, err = w.Write(part)
		}
	}
	return err
}
