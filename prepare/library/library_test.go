package library

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/internal/whole"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

func put(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

const enviHeader = "ENVI\nsamples = 3\nlines = 3\nbands = 1\nfile type = ENVI Spectral Library\ndata type = 2\nbyte order = 1\n" +
	"wavelength units = Micrometers\nwavelength = {0.5, 0.45, 0.4}\nbbl = {1, 1, 0}\nreflectance scale factor = 100\n" +
	"spectra names = {coral, sand,\n Coral}\n"

func envi(tb testing.TB, header string) string {
	tb.Helper()
	dir := tb.TempDir()
	data, _ := binary.Append(nil, binary.BigEndian, []int16{20, 10, 9999, 50, 40, 9999, 25, 15, 9999})
	put(tb, dir, "pure.hdr", header)
	return put(tb, dir, "pure.sli", string(data))
}

func TestEveryFormOfPureSpectra(t *testing.T) {
	const want = "[coral sand] [450 500] [[1 0] [0 1] [1 0]] [[0.1 0.2] [0.4 0.5] [0.15 0.25]]"
	csv := func(text string) string { return put(t, t.TempDir(), "library.csv", text) }
	for name, s := range map[string]Source{
		"fractions":          {Path: csv("coral,sand,450,500\n1,0,.1,.2\n0,1,.4,.5\n1,0,.15,.25\n")},
		"labels":             {Path: csv("id,Label,450,500\n1,coral,.1,.2\n2,sand,.4,.5\n3,Coral,.15,.25\n")},
		"row names":          {Path: csv(",450,500\ncoral,.1,.2\nsand,.4,.5\ncoral,.15,.25\n")},
		"columns":            {Path: csv("Measured in 2021\nWavelength (nm);coral;sand;coral\n500;0,2;0,5;0,25\n450;0,1;0,4;0,15\n")},
		"unnamed column":     {Path: csv(",coral,sand,coral\n0.45,.1,.4,.15\n0.5,.2,.5,.25\n")},
		"an index and notes": {Path: csv(",coral,sand,wavelength,coral,Notes\n0,.1,.4,450,.15,wet\n1,.2,.5,500,.25,\n")},
		"picked":             {Path: csv("nm,coral_1,coralline,sand,Coral 2\n450,.1,.3,.4,.15\n500,.2,.3,.5,.25\n"), Classes: []string{"coral", "sand"}},
		"ENVI":               {Path: envi(t, enviHeader)},
		"ENVI's header":      {Path: strings.TrimSuffix(envi(t, enviHeader), "sli") + "hdr"},
	} {
		if l, err := s.Read(); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := fmt.Sprint(l.Classes, l.Wavelengths, l.Cover, l.Spectra); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLibrariesThatAreRefused(t *testing.T) {
	csv := func(text string) string { return put(t, t.TempDir(), "library.csv", text) }
	good := csv("nm,coral,sand\n450,.1,.4\n460,.2,.5\n")
	for want, s := range map[string]Source{
		"none of its spectra is named kelp":       {Path: good, Classes: []string{"coral", "kelp"}},
		"450 to 460 nm, do not cover the 400":     {Path: good, Wavelengths: []float64{400, 460}},
		"line 3: repeats the wavelength":          {Path: csv("nm,coral,sand\n450,.1,.4\n450,.2,.5\n")},
		"not clearly of wavelengths":              {Path: csv(",coral,sand\n1,.1,.4\n2,.2,.5\n3,.2,.5\n")},
		`column "45O" holds numbers`:              {Path: csv("label,45O,500,550\ncoral,.1,.1,.2\nsand,.4,.4,.5\n")},
		"no column of cover":                      {Path: csv(",450,500\n0,.1,.2\n1,.4,.5\n")},
		"2 spectra names for 3 spectra":           {Path: envi(t, strings.Replace(enviHeader, "coral, sand,", "coral,", 1))},
		"2 wavelengths for 3 samples":             {Path: envi(t, strings.Replace(enviHeader, "0.5, ", "", 1))},
		"truncated":                               {Path: envi(t, strings.Replace(enviHeader, "lines = 3", "lines = 4", 1))},
		"needs its .hdr":                          {Path: put(t, t.TempDir(), "alone.sli", "data")},
		"give its cover as --library-cover":       {Path: layers(t, fine, []string{"450 nm", "500 nm"}, spectrumAt)},
		"give as many with --wavelengths":         {Path: layers(t, fine, []string{"", ""}, spectrumAt), Cover: layers(t, fine, classes, coverAt)},
		"give as many with --classes":             {Path: layers(t, fine, bandNames, spectrumAt), Cover: layers(t, fine, []string{"", ""}, coverAt)},
		"do not sum to 1 or 100, so they are not": {Path: layers(t, fine, bandNames, spectrumAt), Cover: layers(t, fine, classes, func(geo.XY) []float32 { return []float32{3, 4} })},
	} {
		if _, err := s.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

var (
	fine               = geo.Grid{EPSG: 32755, West: 330000, North: 8376000, Cell: 10, Width: 30, Height: 12}
	classes, bandNames = []string{"coral", "sand"}, []string{"450 nm", "500 nm"}
)

// coverAt is in percent, and missing in the north.
func coverAt(p geo.XY) []float32 {
	sand := float32(p.X-fine.West) / 3
	if p.Y > fine.North-20 {
		sand = float32(math.NaN())
	}
	return []float32{100 - sand, sand}
}

func spectrumAt(p geo.XY) []float32 {
	return []float32{float32(p.X-fine.West) / 300, float32(fine.North-p.Y) / 300}
}

func layers(t *testing.T, g geo.Grid, names []string, at func(geo.XY) []float32) string {
	t.Helper()
	all := make([]raster.Layer, len(names))
	for cell := range g.Cells() {
		for b, v := range at(g.Centre(cell)) {
			all[b].Name, all[b].Values = names[b], append(all[b].Values, v)
		}
	}
	path := filepath.Join(t.TempDir(), "layers.tif")
	if err := whole.File(path, func(w io.Writer) error { return raster.WriteGeoTIFF(w, g, all) }); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRastersArePairedByPlace(t *testing.T) {
	coarse := geo.Grid{EPSG: 32755, West: 330040, North: 8376000, Cell: 20, Width: 40, Height: 6}
	for g, rows := range map[geo.Grid]int{fine: 100, coarse: 13 * 5} {
		l, err := Source{Path: layers(t, fine, bandNames, spectrumAt), Cover: layers(t, g, classes, coverAt), Rows: 100}.Read()
		if err != nil {
			t.Fatal(err)
		}
		if len(l.Spectra) != rows || !slices.Equal(l.Classes, classes) || !slices.Equal(l.Wavelengths, []float64{450, 500}) {
			t.Errorf("%d rows of %v at %v", len(l.Spectra), l.Classes, l.Wavelengths)
		}
		for i, spectrum := range l.Spectra {
			if !(math.Abs(float64(spectrum[0]-l.Cover[i][1])) < 1e-4) {
				t.Fatalf("%v is paired with %v", spectrum, l.Cover[i])
			}
		}
	}
}

func TestARealENVILibrary(t *testing.T) {
	l, err := Source{Path: need.Data(t, "benthic-spectra", "sambuca", "HI_3.lib")}.Read()
	if err != nil {
		t.Fatal(err)
	}
	// The value is NumPy's reading of the file.
	if got := fmt.Sprintf("%q %d %g %.5f", l.Classes, len(l.Wavelengths), l.Wavelengths[200], l.Spectra[1][200]); got != `["Acropora" "sand" "Turf Algae"] 602 550 0.31255` {
		t.Errorf("got %s", got)
	}
}

func TestParseWavelengths(t *testing.T) {
	for text, want := range map[string][]float64{"400:410:3": {400, 405, 410}, "400, 412.5": {400, 412.5}, "400:700": nil, "400:700:2.5": nil, "blue": nil} {
		if got, err := ParseWavelengths(text); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(enviHeader, true)
	f.Add("nm,coral,sand\n450,.1,.4\n460,.2,.5\n", false)
	f.Add("label,450,500\ncoral,.1,.2\nsand,.4,.5\n", false)
	f.Fuzz(func(t *testing.T, text string, isHeader bool) {
		path := put(t, t.TempDir(), "library.csv", text)
		if isHeader {
			path = envi(t, text)
		}
		l, err := Source{Path: path}.Read()
		if err != nil {
			return
		}
		for i, spectrum := range l.Spectra {
			if len(spectrum) != len(l.Wavelengths) || len(l.Cover[i]) != len(l.Classes) || !slices.IsSorted(l.Wavelengths) {
				t.Fatalf("got %+v", l)
			}
		}
	})
}
