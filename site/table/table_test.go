package table

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"reefnode/internal/need"
)

const (
	library = "coral,sand,421.04,500.5\n0.25,0.75,0.1617,0.2\n1,0,0.3,0.4\n"
	spectra = "lat,lon,421.04,500.5\n-14.68,145.45,0.1617,0.2\n-14.69,145.46,0.3,0.4\n"
	labels  = "lat,lon,label\n-14.68,145.45,sand\n-14.69,145.46,hard coral\n"
	shares  = "lat,lon,coral,sand\n-14.68,145.45,0.25,0.75\n-14.69,145.46,1,0\n"

	positions     = "[-14.680000,145.450000 -14.690000,145.460000] "
	libraryResult = "{[coral sand] [421.04 500.5] [[0.25 0.75] [1 0]] [[0.1617 0.2] [0.3 0.4]] []}"
	spectraResult = positions + "[421.04 500.5] [] [[0.1617 0.2] [0.3 0.4]]"
	labelsResult  = positions + "[] [hard coral sand] [[0 1] [1 0]]"
	sharesResult  = positions + "[] [coral sand] [[0.25 0.75] [1 0]]"
)

// reader reads a file and prints the result.
type reader func(path string, o Options) (string, error)

func asLibrary(path string, _ Options) (string, error) {
	l, err := ReadLibrary(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(*l), nil
}

func printing(read func(string, Options) (*Samples, error)) reader {
	return func(path string, o Options) (string, error) {
		s, err := read(path, o)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(s.Positions, s.Wavelengths, s.Classes, s.Values), nil
	}
}

var asSpectra, asLabels = printing(ReadSpectra), printing(ReadLabels)

func save(tb testing.TB, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestSavedFormsGiveTheTidyResult(t *testing.T) {
	forms := map[string]func(string) string{
		"tidy":           func(s string) string { return s },
		"BOM and CRLF":   func(s string) string { return "\ufeff" + swap(s, "\n", "\r\n") },
		"CR":             func(s string) string { return swap(s, "\n", "\r") },
		"decimal commas": func(s string) string { return "sep=;\n" + swap(s, ",", ";", ".", ",") },
		"quoted commas": func(s string) string {
			return strings.TrimSuffix(`"`+swap(s, ",", `","`, ".", ",", "\n", "\"\n\""), `"`)
		},
		"spaces":      func(s string) string { return swap(s, ",", " , ") },
		"titles":      func(s string) string { return "Lizard Island,2021\n\n# 12\" quadrats\n" + s },
		"empty cells": func(s string) string { return swap(s, "\n", ",,\n,,,\n\n") },
		"names":       func(s string) string { return swap(s, "lat", "Latitude (°)", "lon", "LNG", "label", "Class") },
		"units":       func(s string) string { return swap(s, "421.04", "421.04 nm", "500.5", "0.5005 (µm)") },
		"microns":     func(s string) string { return swap(s, "421.04", "0.42104", "500.5", "0.5005") },
		"R":           func(s string) string { return `"",` + swap(strings.TrimSpace(s), "421", "X421", "\n", "\n\"1\",") },
		"id":          func(s string) string { return "ID," + swap(strings.TrimSpace(s), "\n", "\n7,") },
		"percent":     func(s string) string { return swap(s, "0.25,0.75", "25%,75 %", "1,0,", "100,0,") },
		"UTF-16 and tabs": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(s, ",", "\t"))
			return s
		},
	}
	for name, form := range forms {
		for _, c := range []struct {
			read       reader
			text, want string
		}{{asLibrary, library, libraryResult}, {asSpectra, spectra, spectraResult}, {asLabels, labels, labelsResult}, {asLabels, shares, sharesResult}} {
			if got, err := c.read(save(t, form(c.text)), Options{}); got != c.want {
				t.Errorf("%s: %q gave %s, %v; want %s", name, form(c.text), got, err, c.want)
			}
		}
	}
}

func TestColumnsAndOptions(t *testing.T) {
	_, body, _ := strings.Cut(labels, "\n")
	named := Options{Columns: []string{"lat", "lon", "label"}}
	for _, c := range []struct {
		read reader
		text string
		o    Options
		want string
	}{
		{asLibrary, "500.5,lat,coral,lon,421.04,sand\n0.2,1,0.2375,2,0.1617,0.7125\n0.4,1,99,2,0.3,0\n", Options{}, libraryResult},
		{asSpectra, swap(spectra, "lat", "note,lat", "-14", "fine,-14"), Options{}, spectraResult},
		{asSpectra, swap(spectra, "0.1617", "NA", "0.4", ""), Options{}, swap(spectraResult, "0.1617", "NaN", "0.4", "NaN")},
		{asLabels, body, named, labelsResult},
		{asLabels, labels, named, labelsResult},
		{asLabels, "y,x,kind\n" + body, named, labelsResult},
		{asLabels, swap(labels, "label", "Substratum 1"), Options{LabelColumn: "substratum1"}, labelsResult},
		{asLabels, swap(labels, "hard coral", "SAND"), Options{}, positions + "[] [sand] [[1] [1]]"},
		{asLabels, labels, Options{Classes: []string{"Sand", "mud", "Hard Coral"}}, positions + "[] [Sand mud Hard Coral] [[1 0 0] [0 0 1]]"},
		{asLabels, shares, Options{Classes: []string{"Sand", "mud", "coral"}}, positions + "[] [Sand mud coral] [[0.75 0 0.25] [0 0 1]]"},
	} {
		if got, err := c.read(save(t, c.text), c.o); got != c.want {
			t.Errorf("%q gave %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestLinesCountFromTheTopOfTheFile(t *testing.T) {
	s, err := ReadSpectra(save(t, "title\n"+swap(spectra, "0.2\n", "0.2\n\n")), Options{})
	if err != nil || fmt.Sprint(s.Lines) != "[3 5]" {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	manyLabels := labels
	for i := range maxClasses {
		manyLabels += fmt.Sprintf("1,2,c%d\n", i)
	}
	for _, c := range []struct {
		read reader
		text string
		o    Options
		want string
	}{
		{asLibrary, "", Options{}, "empty"},
		{asLibrary, "\xd0\xcf\x11\x00", Options{}, "not a text table"},
		{asLibrary, "coral,400,500\n", Options{}, "no rows"},
		{asLibrary, "id,400,500\n1,2,3\n", Options{}, "line 1: has no column of cover"},
		{asLibrary, swap(library, "0.75", "0.25"), Options{}, "line 2: the cover of coral, sand sums to 0.5"},
		{asLibrary, swap(library, "0.25,0.75", "0.25%,0.75%"), Options{}, "line 2: the cover of coral, sand sums to 1,"},
		{asLibrary, swap(library, "0.25,0.75", "-0.25,1.25"), Options{}, "negative"},
		{asLibrary, swap(library, "0.3", "NaN"), Options{}, `line 3: column "421.04" has no value`},
		{asLibrary, swap(library, "0.3", "1e39"), Options{}, "not a finite"},
		{asLibrary, swap(library, "sand", "Coral"), Options{}, "columns 1 and 2"},
		{asLibrary, swap(library, "coral,sand", "1,2,x"), Options{}, "not clearly a wavelength"},
		{asLibrary, swap(library, "sand", "sabl\xe9"), Options{}, "not UTF-8"},
		{asSpectra, swap(spectra, "421.04,500.5", "1,2"), Options{}, "not clearly a wavelength"},
		{asSpectra, swap(spectra, "500.5", "421.04 nm"), Options{}, "columns 3 and 4"},
		{asSpectra, swap(spectra, "500.5", "500..5"), Options{}, `"500..5" is not a wavelength`},
		{asSpectra, swap(spectra, "0.3", "cloud"), Options{}, `line 3: column "421.04" holds "cloud"`},
		{asSpectra, swap(spectra, "0.3", `"1,234"`), Options{}, "thousands"},
		{asSpectra, strings.TrimSuffix(spectra, ",0.4\n"), Options{}, "line 3: has 3 cells for 4 columns"},
		{asSpectra, swap(spectra, "0.2", `"0.2`), Options{}, "line 2: extraneous or missing"},
		{asSpectra, swap(spectra, "lat,lon", "lon,lat"), Options{}, "swapped"},
		{asSpectra, swap(spectra, "lat,lon", "lat,latitude,lon"), Options{}, "columns 1 and 2"},
		{asSpectra, swap(spectra, "lat,lon", "a,b"), Options{}, "no header with lat and lon"},
		{asSpectra, labels, Options{}, "no column is named for a wavelength"},
		{asSpectra, spectra + strings.Repeat("\n", maxRows), Options{}, "limit"},
		{asSpectra, "lat,lon" + strings.Repeat(",a", maxColumns), Options{}, "limit"},
		{asLabels, manyLabels, Options{}, "limit"},
		{asLabels, labels, Options{Columns: []string{"a", "b"}}, "must include lat and lon"},
		{asLabels, labels, Options{LabelColumn: "kind"}, "it has lat, lon, label"},
		{asLabels, labels, Options{Classes: []string{"sand", "mud"}}, `line 3: the label "hard coral" is not one of the classes: sand, mud`},
		{asLabels, shares, Options{Classes: []string{"mud"}}, "any of the classes: mud"},
		{asLabels, shares, Options{Classes: []string{"coral"}}, "sums to 0.25"},
	} {
		path := save(t, c.text)
		if _, err := c.read(path, c.o); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200q gave %v, want %s", c.text, err, c.want)
		}
	}
}

func TestRealTables(t *testing.T) {
	l, err := ReadLibrary(need.Data(t, "lizard-replay", "library.csv"))
	if err != nil || fmt.Sprint(l.Classes, len(l.Spectra), len(l.Wavelengths), l.Spectra[0][0]) != "[coral algae sand] 1500 92 0.1617" {
		t.Errorf("library: %v", err)
	}
	s, err := ReadLabels(need.Data(t, "fernandina-mbes", "ground_truth_samples_removed.csv"), Options{})
	if err != nil || len(s.Values) != 292 || s.Positions[0].String() != "-0.300035,-91.669766" {
		t.Errorf("labels: %v", err)
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{"": "", "sand": "sand", "a=b": "a=b", "=1+1": "'=1+1", "  @x": "'  @x", "-a": "'-a", "a;=b": "a;'=b", "\tx": "'\tx"} {
		if got := Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTextReadsBack(t *testing.T) {
	if got, err := asLabels(save(t, swap(labels, "sand", Text("=sand"))), Options{}); !strings.Contains(got, "[=sand hard coral]") {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzTables(f *testing.F) {
	for _, text := range []string{library, spectra, labels, shares} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		check := func(_ any, err error) {
			if err != nil && (!strings.HasPrefix(err.Error(), "t.csv: ") || strings.Contains(err.Error(), "\n")) {
				t.Errorf("error %q is not one line naming the file", err)
			}
		}
		if s, err := parseSheet("t.csv", text, libraryHeader); err == nil {
			check(s.library())
		}
		for _, o := range []Options{{}, {Columns: []string{"lat", "lon", "a", "400"}}} {
			s, err := parseSheet("t.csv", text, o.header())
			if check(s, err); err == nil {
				check(s.labels(o))
				check(s.spectra(o))
			}
		}
	})
}
