package raster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"reefnode/site/geo"
)

func section(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// stripTIFF makes a 2 x 1 image of bytes in one strip, with some tags replaced.
func stripTIFF(strip []byte, tags map[uint16]any) []byte {
	offset := []uint32{0}
	fields := map[uint16]any{
		tagWidth: []uint32{2}, tagHeight: []uint32{1}, tagBits: []uint16{8},
		tagStripOffsets: offset, tagStripCounts: []uint32{uint32(len(strip))},
	}
	for tag, value := range tags {
		fields[tag] = value
	}
	offset[0] = uint32(len(encodeHeader(fields)))
	return append(encodeHeader(fields), strip...)
}

func short(v ...uint16) []uint16 { return v }

var strips = []struct {
	strip []byte
	tags  map[uint16]any
	want  string
}{
	{[]byte{1, 255}, map[uint16]any{tagSampleFormat: short(signed)}, "[[1 -1]]"},
	{[]byte{0x80, 0xff, 7}, map[uint16]any{tagCompression: short(packBits)}, "[[7 7]]"},
	{[]byte{0x80, 0x01, 0x40, 0x70, 0x10}, map[uint16]any{tagCompression: short(lzwCoded), tagPredictor: short(2)}, "[[5 8]]"},
	{[]byte{0x00, 0xc1, 0x00, 0x7c}, map[uint16]any{tagBits: short(16), tagSampleFormat: short(floating)}, "[[-2.5 NaN]]"},
	{zstd.EncodeTo(nil, []byte{0x3f, 0x01, 0x40, 0x80, 0, 0, 0, 0}),
		map[uint16]any{tagCompression: short(zstandard), tagBits: short(32), tagSampleFormat: short(floating), tagPredictor: short(3)}, "[[1 2]]"},
	{nil, nil, "[[0 0]]"},
	{nil, map[uint16]any{tagGDALNodata: []byte("nan\x00")}, "[[NaN NaN]]"},
	{[]byte{1, 2, 3, 4}, map[uint16]any{tagSamples: short(2), tagGDALNodata: []byte("3\x00"), tagGDALMetadata: []byte(
		`<GDALMetadata><Item sample="1" role="scale">0.5</Item><Item sample="1" role="offset">10</Item></GDALMetadata>`)}, "[[1 NaN] [11 12]]"},
}

func TestStrips(t *testing.T) {
	t.Parallel()
	for _, c := range strips {
		f := open(t, save(t, filepath.Join(t.TempDir(), "strip.tif"), stripTIFF(c.strip, c.tags)))
		equal(t, fmt.Sprint(c.tags), fmt.Sprint(pixels(t, f)), c.want)
	}
}

func TestGeoTags(t *testing.T) {
	t.Parallel()
	f := open(t, save(t, filepath.Join(t.TempDir(), "point.tif"), stripTIFF([]byte{1, 2}, map[uint16]any{
		tagTransformation: []float64{8, 6, 0, 1000, 6, -8, 0, 2000, 0, 0, 0, 0, 0, 0, 0, 1},
		tagGeoKeys:        short(1, 1, 0, 3, keyRasterType, 0, 1, pixelIsPoint, keyProjected, 0, 1, 32604, keyVerticalUnit, 0, 1, 9002),
	})))
	equal(t, "place", fmt.Sprint(f.Transform, f.EPSG, f.Bands), "[993 8 6 2001 6 -8] 32604 [{ foot 0}]")
}

func TestLayoutsWrittenByGDAL(t *testing.T) {
	t.Parallel()
	layers := []Layer{{"421.04 nm", noise(1, reef.Cells(), 0)}, {"<a> & b", noise(2, reef.Cells(), 0)}}
	source := saveLayers(t, reef, layers...)
	const tiled = " -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"
	for _, options := range []string{
		"-ot Byte -co COMPRESS=PACKBITS -co BLOCKYSIZE=4 -co INTERLEAVE=PIXEL",
		"-ot UInt16 -co ENDIANNESS=BIG -co INTERLEAVE=PIXEL" + tiled,
		"-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG -co INTERLEAVE=PIXEL",
		"-ot UInt32 -co COMPRESS=ZSTD -co PREDICTOR=2 -co BIGTIFF=YES -co INTERLEAVE=BAND" + tiled,
		"-ot Int64 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co ENDIANNESS=BIG -co BIGTIFF=YES",
		"-ot UInt64 -co INTERLEAVE=BAND -co BLOCKYSIZE=7",
		"-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=2 -mo AREA_OR_POINT=Point",
		"-ot Float64 -co COMPRESS=LZW -co PREDICTOR=3 -co INTERLEAVE=PIXEL" + tiled,
		"-ot Int32 -of COG",
		// These are read through GDAL.
		"-co COMPRESS=LZMA",
		"-ot Byte -co NBITS=7",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "out.tif")
			runGDAL(t, "gdal_translate -q -a_nodata 7 -a_scale 0.5 -a_offset 1 "+options, source, path)
			f := open(t, path)
			equal(t, "description", fmt.Sprint(f.EPSG, f.Transform, f.Bands), fmt.Sprint(reef.EPSG, reef.Transform(), []Band{{"421.04 nm", "", 421.04}, {"<a> & b", "", 0}}))
			w := newWindow(image.Rect(13, 5, 35, 29), 2, new([]float32))
			must(t, f.pixels.read(w))
			for band, layer := range layers {
				var want []float32
				for i, v := range layer.Values {
					if v == 7 {
						v = nan
					}
					if image.Pt(i%reef.Width, i/reef.Width).In(w.Rectangle) {
						want = append(want, v/2+1)
					}
				}
				near(t, "values", w.bands[band], want, 0)
			}
		})
	}
}

func TestMasksAndSidecarsAreHonoured(t *testing.T) {
	t.Parallel()
	values := noise(1, reef.Cells(), 0.3)
	source := saveLayers(t, reef, Layer{"a", values})
	for _, options := range []string{
		"-b 1 -b mask -co ALPHA=YES",
		"-b 1 -mask mask -co PROFILE=BASELINE -co TFW=YES",
		"-mask mask --config GDAL_TIFF_INTERNAL_MASK YES",
		"-mask mask --config GDAL_TIFF_INTERNAL_MASK NO",
	} {
		path := filepath.Join(t.TempDir(), "masked.tif")
		runGDAL(t, "gdal_translate -q -ot Byte -a_nodata none "+options, source, path)
		mean, err := open(t, path).Mean(reef)
		must(t, err)
		near(t, options, mean[0], values, 0)
	}
}

func TestTruncatedFilesFailAtOpen(t *testing.T) {
	t.Parallel()
	whole := encodeLayers(t, reef, Layer{"a", noise(1, reef.Cells(), 0)})
	path := filepath.Join(t.TempDir(), "cut.tif")
	for n := len(whole) - 5; n >= 4; n -= 13 { // the last four bytes only repeat those before
		_, err := Open(save(t, path, whole[:n]))
		refused(t, err, path, "truncated")
	}
	source := save(t, path, whole)
	for name, options := range map[string]string{"jpeg.tif": "-co COMPRESS=JPEG", "a.png": "", "a.jpg": "", "a.nc": "-outsize 200 200", "a.jp2": ""} {
		path := filepath.Join(t.TempDir(), name)
		runGDAL(t, "gdal_translate -q -ot Byte -a_nodata none "+options, source, path)
		equal(t, name, open(t, path).EPSG, reef.EPSG)
		content, err := os.ReadFile(path)
		must(t, err)
		_, err = Open(save(t, path, content[:len(content)*3/4]))
		refused(t, err, path, "truncated")
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for cause, tags := range map[string]map[uint16]any{
		"limit of 1048576":    {tagWidth: []uint32{1 << 30}},
		"complex":             {tagSampleFormat: short(6)},
		"1 of its 3 blocks":   {tagHeight: short(3), tagRowsPerStrip: short(1)},
		"2 of its 6 bytes":    {tagHeight: short(3)},
		"blocks of 2 x 0":     {tagRowsPerStrip: short(0)},
		"has the wrong type":  {tagPixelScale: short(1, 1)},
		"\"x\" is not a numb": {tagGDALNodata: []byte("x")},
	} {
		path := save(t, filepath.Join(dir, "bad.tif"), stripTIFF([]byte{1, 2}, tags))
		_, err := Open(path)
		refused(t, err, path, cause)
	}
	for path, cause := range map[string]string{dir: "folder", filepath.Join(dir, "absent.tif"): "", save(t, filepath.Join(dir, "0.tif"), nil): "empty"} {
		_, err := Open(path)
		refused(t, err, path, cause)
	}
	flipped := encodeLayers(t, reef, Layer{"a", noise(1, reef.Cells(), 0)})
	flipped[len(flipped)-5]++
	f := open(t, save(t, filepath.Join(dir, "flipped.tif"), flipped))
	_, err := f.BandMeans()
	refused(t, err, f.Path, "checksum")
}

func TestWithoutGDALErrorsNameThePackage(t *testing.T) {
	t.Setenv("PATH", "")
	dir := t.TempDir()
	save(t, filepath.Join(dir, "world.tfw"), []byte("1\n0\n0\n-1\n0\n0\n"))
	for name, content := range map[string][]byte{
		"other.nc":  []byte("CDF\x01"),
		"jpeg.tif":  stripTIFF([]byte{1, 2}, map[uint16]any{tagCompression: short(7)}),
		"world.tif": stripTIFF([]byte{1, 2}, nil),
	} {
		path := save(t, filepath.Join(dir, name), content)
		_, err := Open(path)
		refused(t, err, path, "gdal-bin")
	}
	f := open(t, saveScene(t, strings.Replace(sceneHeader, "WGS-84", "Tokyo", 1)))
	_, err := f.Mean(reef)
	refused(t, err, f.Path, "gdal-bin")
}

func TestNameLikeAnOptionIsAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	runGDAL(t, "gdal_translate -q -of HFA", saveLayers(t, reef, Layer{"a", noise(1, reef.Cells(), 0)}), "./--version")
	equal(t, "width", open(t, "--version").Width, reef.Width)
}

func TestWrittenLayersReadBack(t *testing.T) {
	t.Parallel()
	g := reef.Subdivide(10)
	layers := []Layer{{`corail & "algues" <é> &amp;`, noise(1, g.Cells(), 0.1)}, {"sand", noise(2, g.Cells(), 1)}}
	equal(t, "same bytes twice", bytes.Equal(encodeLayers(t, g, layers...), encodeLayers(t, g, layers...)), true)
	f := open(t, saveLayers(t, g, layers...))
	mean, err := f.Mean(g)
	must(t, err)
	for i, layer := range layers {
		equal(t, "name", f.Bands[i].Name, layer.Name)
		near(t, "values", mean[i], layer.Values, 0)
	}
	means, err := f.BandMeans()
	must(t, err)
	equal(t, "an empty band's mean is NaN", math.IsNaN(means[1]), true)

	runGDAL(t, "gdalinfo -checksum", f.Path)
	peer := &File{Path: f.Path, dataPath: f.Path, data: f.data, ctx: t.Context()}
	must(t, peer.openWithGDAL("a test"))
	equal(t, "GDAL's reading", fmt.Sprint(peer.EPSG, peer.Transform, peer.Bands), fmt.Sprint(g.EPSG, g.Transform(), f.Bands))
	near(t, "GDAL's values", pixels(t, peer)[0], layers[0].Values, 0)
}

func TestWrittenClassesReadBack(t *testing.T) {
	t.Parallel()
	g := geo.Grid{EPSG: 28355, West: 332420, North: 8376430, Cell: 10, Width: 3, Height: 1}
	names, colours := []string{"coral", "sand & rubble"}, []color.RGBA{{255, 0, 10, 255}, {1, 2, 3, 255}}
	var out bytes.Buffer
	for _, err := range []error{
		WriteClasses(&out, g, []uint8{0, 1, 3}, names, colours),
		WriteClasses(&out, g, []uint8{0}, names, colours),
		WriteClasses(&out, g, []uint8{0, 1, 2}, names, nil),
		WriteGeoTIFF(&out, g, nil),
		WriteGeoTIFF(&out, g, []Layer{{"short", nil}}),
		WriteGeoTIFF(&out, geo.Grid{Cell: 1, Width: 1, Height: 1}, []Layer{{"nowhere", []float32{1}}}),
	} {
		equal(t, "bad input is refused before writing", err != nil && out.Len() == 0, true)
	}
	must(t, WriteClasses(&out, g, []uint8{0, 1, 2}, names, colours))
	f := open(t, save(t, filepath.Join(t.TempDir(), "class.tif"), out.Bytes()))
	equal(t, "classes", fmt.Sprint(pixels(t, f)), "[[NaN 1 2]]")

	var info struct {
		Bands []struct {
			Metadata   map[string]map[string]string
			ColorTable struct{ Entries [][]int }
		}
	}
	must(t, json.Unmarshal(runGDAL(t, "gdalinfo -json", f.Path), &info))
	equal(t, "legend", fmt.Sprint(info.Bands[0].Metadata[""], info.Bands[0].ColorTable.Entries[:3]),
		"map[CLASS_1:coral CLASS_2:sand & rubble] [[0 0 0 0] [255 0 10 255] [1 2 3 255]]")
}

func FuzzTIFF(f *testing.F) {
	f.Add(encodeLayers(f, reef, Layer{"a", slices.Repeat([]float32{1}, reef.Cells())}))
	for _, c := range strips {
		f.Add(stripTIFF(c.strip, c.tags))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if !isTIFF(section(content)) {
			return
		}
		var file File
		b, err := file.openTIFF(section(content))
		if err == nil {
			err = b.read(newWindow(image.Rect(0, 0, 40, 40).Intersect(file.bounds()), len(file.Bands), new([]float32)))
		}
		if err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("error %q is not one line", err)
		}
	})
}

func TestFeetAreFoundWhereverGDALPutsThem(t *testing.T) {
	t.Parallel()
	plain, path := saveLayers(t, reef, Layer{Values: noise(1, reef.Cells(), 0)}), filepath.Join(t.TempDir(), "feet.tif")
	for option, want := range map[string]string{"-a_srs EPSG:32755+8051": "foot", "-mo UNITS=feet": "feet", "-mo UNITS=loft": ""} {
		runGDAL(t, "gdal_translate -q "+option, plain, path)
		equal(t, option, open(t, path).Bands[0].Unit, want)
	}
}
