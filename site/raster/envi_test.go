package raster

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/site/geo"
)

const sceneHeader = `ENVI
description = {two lines,
 samples = 9}
; bands = {
Samples = 3
lines   = 2
bands = 2
header offset = 5
data type = 2
interleave = bsq
byte order = 0
map info = {UTM, 2, 3, 332430, 8376410, 10, 10, 55, South, WGS-84, units=Meters}
data ignore value = 11
data gain values = {0.5, 2}
data offset values = {1, 0}
band names = {
 blue, green}
wavelength units = Micrometers
wavelength = {0.443, 0.56}
`

// saveScene writes a header beside data whose value is 100 band + 10 row + column.
func saveScene(tb testing.TB, header string) string {
	tb.Helper()
	var order binary.AppendByteOrder = binary.LittleEndian
	if strings.Contains(header, "byte order = 1") {
		order = binary.BigEndian
	}
	data := []byte("front")
	for i := range 12 {
		band, row, column := i/6, i/3%2, i%3
		if strings.Contains(header, "bil") {
			band, row = row, band
		} else if strings.Contains(header, "bip") {
			band, row, column = i%2, i/6, i/2%3
		}
		data = order.AppendUint16(data, uint16(100*band+10*row+column))
	}
	dir := tb.TempDir()
	save(tb, filepath.Join(dir, "scene.hdr"), []byte(header))
	return save(tb, filepath.Join(dir, "scene.img"), data)
}

func TestENVILayouts(t *testing.T) {
	t.Parallel()
	for _, interleave := range []string{"bsq", "bil", "bip"} {
		for _, order := range []string{"order = 0", "order = 1"} {
			path := saveScene(t, strings.NewReplacer("bsq", interleave, "order = 0", order, "\n", "\r\n").Replace(sceneHeader))
			for _, path := range []string{path, stem(path) + ".hdr"} {
				f := open(t, path)
				equal(t, interleave, fmt.Sprint(pixels(t, f)), "[[1 1.5 2 6 NaN 7] [200 202 204 220 222 224]]")
				equal(t, "bands", fmt.Sprint(f.Format, f.Bands), "ENVI[{blue  443} {green  560}]")
				equal(t, "transform", f.Transform, reef.Transform())
				f.limit = 2
				means, err := f.BandMeans()
				must(t, err)
				near(t, "means", means, []float64{3.5, 212}, 0)
			}
		}
	}
}

func TestENVISystems(t *testing.T) {
	t.Parallel()
	const geographic = `GEOGCS["x",DATUM["D_GDA_1994",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`
	const zone = `PROJCS["x",` + geographic + `,PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",1e7],` +
		`PARAMETER["Central_Meridian",153.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]`
	const mercator = `PROJCS["x",GEOGCS["x",DATUM["D_WGS_1984"]],PROJECTION["Mercator_Auxiliary_Sphere"],UNIT["Meter",1.0]]`
	for wkt, want := range map[string]int{
		geographic: 4283, zone: 28356, mercator: 3857,
		strings.Replace(zone, "153.0", "152.0", 1):               0,
		strings.Replace(zone, "0.9996", "1.0", 1):                0,
		strings.Replace(zone, `"Meter",1.0`, `"Foot",0.3048`, 1): 0,
		strings.Replace(zone, "GDA_1994", "Australian_1966", 1):  0,
	} {
		equal(t, wkt, geo.CodeOfWKT(strings.ToLower(wkt)), want)
	}
	for lines, want := range map[string]int{
		"{UTM, 1, 1, 0, 0, 1, 1, 4, North, North America 1983}":                                26904,
		"{UTM, 1, 1, 0, 0, 1, 1, 4, North, North America 1927}":                                0,
		"{UTM, 1, 1, 0, 0, 1, 1, 4, North, WGS-84, units=Feet}":                                0,
		"{Geographic Lat/Lon, 1, 1, 0, 0, 1, 1, WGS-84, units=Degrees}":                        4326,
		"{UTM, 1, 1, 0, 0, 1, 1, 0, North, WGS-84}\ncoordinate system string = {" + zone + "}": 28356,
	} {
		h, err := parseENVIHeader("ENVI\nmap info = " + lines)
		must(t, err)
		var f File
		must(t, f.readMapInfo(h))
		equal(t, lines, fmt.Sprint(f.EPSG, f.foreign), fmt.Sprint(want, want == 0))
	}
}

func TestENVIRotation(t *testing.T) {
	t.Parallel()
	f := open(t, saveScene(t, sceneHeader+"map info = {UTM, 1, 1, 1000, 2000, 2, 2, 4, North, WGS-84, rotation=30}"))
	near(t, "transform", f.Transform[:], []float64{1000, 1.7320508, 1, 2000, 1, -1.7320508}, 1e-7)
}

func TestENVIFaults(t *testing.T) {
	t.Parallel()
	for line, cause := range map[string]string{
		"lines = 3":                      "truncated",
		"fwhm = {1, 2":                   "no closing brace",
		"lines = two":                    `"lines"`,
		"lines = 99999999":               "limit",
		"bands = 0":                      "no pixels",
		"data type = 6":                  "complex",
		"data type = 99":                 "unknown data type",
		"interleave = other":             "interleave",
		"data gain values = {1}":         "for 2 bands",
		"data ignore value = none":       "not a number",
		"map info = {UTM, 1, 1}":         "fewer than 7",
		"map info = {UTM, 1,1, ,2, 3,4}": "not a number",
	} {
		path := saveScene(t, sceneHeader+line)
		_, err := Open(path)
		refused(t, err, path, cause)
	}
	for line, cause := range map[string]string{
		"map info = {}": "not georeferenced",
		"map info = {Arbitrary, 1, 1, 0, 0, 1, 1}":                     "no coordinate system",
		"map info = {UTM, 1, 1, 0, 0, 0, 0, 4, North, WGS-84}":         "not usable",
		"map info = {Geographic Lat/Lon, 1, 1, 5e5, 8e6, 1, 1, WGS84}": "do not fit",
	} {
		f := open(t, saveScene(t, sceneHeader+line))
		_, err := f.Centre()
		refused(t, err, f.Path, cause)
	}
	lone := save(t, filepath.Join(t.TempDir(), "lone.hdr"), []byte(sceneHeader))
	_, err := Open(lone)
	refused(t, err, lone, "no data file")
}

func TestSidecarOverridesBands(t *testing.T) {
	t.Parallel()
	path := saveScene(t, sceneHeader)
	save(t, path+".aux.xml", []byte(`<PAMDataset><PAMRasterBand band="2"><Description>665 nm</Description><UnitType>m</UnitType>
		<NoDataValue>1.0E+02</NoDataValue><Scale>1</Scale><Metadata><MDI key="wavelength">665</MDI></Metadata></PAMRasterBand></PAMDataset>`))
	f := open(t, path)
	equal(t, "band 2", fmt.Sprint(f.Bands[1], pixels(t, f)[1]), "{665 nm m 665} [NaN 101 102 110 111 112]")
}

func FuzzENVI(f *testing.F) {
	f.Add(sceneHeader)
	f.Fuzz(func(t *testing.T, header string) {
		h, err := parseENVIHeader(header)
		if err != nil {
			return
		}
		var file File
		b, err := file.enviBlocks(h, section(make([]byte, 64)))
		if err == nil && file.readENVIBands(h, b.scalings) == nil && file.readMapInfo(h) == nil {
			file.pixels = b
			equal(t, "bands read from an accepted file", len(pixels(t, &file)), len(file.Bands))
		}
	})
}
