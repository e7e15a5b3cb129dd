package table

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/site"
)

const (
	ocean = "SpectraSuite Data File\r\nDate: Wed Mar 18 22:00:02 EST 2026\r\nNumber of Pixels in Processed Spectrum: 2\r\n" +
		">>>>>Begin Processed Spectral Data<<<<<\r\n421,04\t16,17\r\n500,5\t20,000\r\n>>>>>End Processed Spectral Data<<<<<\r\n"
	asd = "Wavelength\tK001.asd\tK002.asd\tK003.asd\n421.04\t0.1617\t0.3\t0.1\n500.5\t0.2\t0.4\t0.1\n"
)

func TestExportsArePlacedByNameOrTime(t *testing.T) {
	named := Options{Positions: save(t, "name,lat,lon\nk002,-14.69,145.46\nK001.asd,-14.68,145.45\n")}
	if got, err := asSpectra(save(t, asd), named); got != spectraResult {
		t.Errorf("ASD: got %s, %v", got, err)
	}
	dir := filepath.Dir(save(t, ocean))
	for name, text := range map[string]string{"notes.txt": "calm", "b.txt": "Spectrum saved: 03/18/2026 at 22:00:04\n\nWavelength\tb.asd\n421.04\t0.3\n500.5\t0.4\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := asSpectra(dir, Options{Placer: tow(t)}); got != "[-14.688460,145.459000 -14.688480,145.459000] [421.04 500.5] [] [[0.3 0.4] [0.1617 0.2]]" {
		t.Errorf("a folder: got %s, %v", got, err)
	}
	if l, err := ReadLibrary(dir); err != nil || !slices.Equal(l.Names, []string{"b", "table"}) {
		t.Errorf("as a library: got %v, %v", l, err)
	}
	for text, want := range map[string]string{ocean: "give --positions", ocean[:len(ocean)-50]: "truncated"} {
		if _, err := ReadSpectra(save(t, text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRealExports(t *testing.T) {
	for name, want := range map[string]string{
		"ocean-optics/OceanView.txt":                         "1 187.92 0.046991",
		"ocean-optics/OO_comma.txt":                          "1 178.23 0.25222",
		"ocean-optics/jazspec.jaz":                           "1 190.8535 0.13679238",
		"ocean-optics/FMNH6834.00000001.Master.Transmission": "1 178.53 0.25753",
		"asd/provaascii.txt":                                 "60 350 ",
	} {
		l, err := ReadLibrary(need.Data(t, "spectrometer-exports", name))
		if err != nil {
			t.Error(err)
		} else if got := fmt.Sprint(len(l.Spectra), l.Wavelengths[0], l.Spectra[0][len(l.Wavelengths)-1]); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestScalesAndUnitsAreCaught(t *testing.T) {
	fractions := Options{Library: &site.Spectral{Wavelengths: []float64{421, 500}, Peak: 0.6, Dimmest: 0.05}}
	percent := swap(spectra, "0.1617,0.2", "16.17,20", "0.3,0.4", "30,40")
	for text, want := range map[string]string{percent: "--multiply 0.01", swap(spectra, "421.04", "0.42104 nm"): "µm and nm look mixed up"} {
		if _, err := ReadSpectra(save(t, text), fractions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if got, err := asSpectra(save(t, swap(spectra, "0.1617", "16.17%")), fractions); got != spectraResult {
		t.Errorf("with a percent sign: %s, %v", got, err)
	}
	fractions.Multiply = 0.01
	if got, err := asSpectra(save(t, percent), fractions); got != spectraResult {
		t.Errorf("multiplied: %s, %v", got, err)
	}
}

func FuzzExportsAndSoundings(f *testing.F) {
	for _, text := range []string{ocean, asd, "lat,lon,z\n14°41'18.6\"S,145 27.5,3\n"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var e exports
		if e.add("t", text) == nil && len(e.Spectra[0]) != len(e.Wavelengths) {
			t.Errorf("got %v", e)
		}
		if s, err := parseSheet("t", text, wanted{matches: func(c []string) bool { return hasPositions(c) && has(c, soundingKey) }}); err == nil {
			if got, err := s.soundings(Options{Grid: lagoon}, false); err == nil && got.Positions[0].Check() != nil {
				t.Errorf("got %v", got)
			}
		}
	})
}
