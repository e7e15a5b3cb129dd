package ramses

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reefnode/drivers/spectrometer/device"
	"reefnode/internal/whole"
)

const (
	referenceExposure = 8.192 // s; the files are scaled to it
	maxFile           = 1 << 20
)

// Factory is a sensor's calibration by TriOS, in counts and seconds. Index i
// is pixel i+1, and row i+1 of the files.
type Factory struct {
	Name        string // such as SAM_8595
	Irradiance  bool   // a cosine collector; otherwise it measures radiance
	Wavelengths []float64
	Dark        []float64 // counts
	DarkRate    []float64 // counts a second
	Masked      [2]int    // the indices [from, to) of pixels that see no light
	// Counts a second for 1 mW/m²/nm (and per steradian, for radiance), in each
	// medium; nil without its file, and 0 outside the calibrated range.
	InAir, InWater []float64
}

// ReadFactory reads SAM_XXXX.ini, and from beside it Back_SAM_XXXX.dat and,
// where they exist, Cal_SAM_XXXX.dat and CalAQ_SAM_XXXX.dat.
func ReadFactory(ini string) (*Factory, error) {
	s, err := readSheet(ini)
	if err != nil {
		return nil, err
	}
	f, err := s.device()
	if err != nil {
		return nil, whole.Blame(ini, err)
	}
	for _, c := range []struct {
		prefix, kind string
		column       int
		scale        float64
		into         *[]float64
	}{
		{"Back_", "BACK", 1, FullScale, &f.Dark},
		{"Back_", "BACK", 2, FullScale / referenceExposure, &f.DarkRate},
		{"Cal_", "CAL", 1, FullScale / referenceExposure, &f.InAir},
		{"CalAQ_", "CAL", 1, FullScale / referenceExposure, &f.InWater},
	} {
		path := filepath.Join(filepath.Dir(ini), c.prefix+f.Name+".dat")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && c.kind == "CAL" {
			continue
		}
		if s, err = readSheet(path); err != nil {
			return nil, err
		}
		if s.keys["IDDevice"] != f.Name || !strings.EqualFold(s.keys["IDDataTypeSub1"], c.kind) {
			return nil, fmt.Errorf("%s: it is not a %s file of %s", path, c.kind, f.Name)
		}
		if *c.into, err = s.column(c.column, c.scale); err != nil {
			return nil, whole.Blame(path, err)
		}
	}
	return f, nil
}

// sheet is one of TriOS's files: lines of "key = value", then rows of numbers.
type sheet struct {
	keys map[string]string
	rows [][]string
}

func readSheet(path string) (sheet, error) {
	text, err := ReadText(path)
	return parseSheet(text), err
}

// ReadText returns a small text file, less any byte-order mark.
func ReadText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", whole.Blame(path, err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxFile+1))
	if err == nil && len(text) > maxFile {
		err = errors.New("it is over 1 MB, too large for a calibration")
	}
	if err != nil {
		return "", whole.Blame(path, err)
	}
	return string(text), nil
}

func parseSheet(text string) sheet {
	s, inData := sheet{keys: map[string]string{}}, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if key, value, ok := strings.Cut(line, "="); ok {
			s.keys[strings.TrimSpace(key)] = strings.TrimSpace(value)
		} else if strings.HasPrefix(line, "[") {
			inData = line == "[DATA]"
		} else if inData && line != "" {
			s.rows = append(s.rows, strings.Fields(line))
		}
	}
	return s
}

func (s sheet) device() (*Factory, error) {
	f := &Factory{Name: s.keys["IDDevice"], Irradiance: strings.HasPrefix(s.keys["IDDeviceTypeSub1"], "ACC")}
	var v []float64
	for _, key := range []string{"DarkPixelStart", "DarkPixelStop", "c0s", "c1s", "c2s", "c3s"} {
		x, err := strconv.ParseFloat(s.keys[key], 64)
		if err != nil || !(math.Abs(x) < 1e6) {
			return nil, fmt.Errorf("it has no number for %s: want the sensor's SAM_XXXX.ini", key)
		}
		v = append(v, x)
	}
	f.Masked = [2]int{int(v[0]) - 1, min(int(v[1]), Pixels)}
	switch reverse := s.keys["Reverse"]; {
	case f.Name == "" || strings.ContainsAny(f.Name, `/\`):
		return nil, fmt.Errorf("%q is not a sensor's IDDevice", f.Name)
	case f.Masked[0] < 0 || f.Masked[0] >= f.Masked[1]:
		return nil, fmt.Errorf("its dark pixels, %g to %g, are not among the %d that a G2 sends", v[0], v[1], Pixels)
	case reverse != "" && reverse != "0":
		return nil, errors.New("a sensor with reversed pixels is not supported")
	}
	// The polynomial counts the header word of the older protocol as pixel 1.
	f.Wavelengths = device.Wavelengths(v[2:], 2, Pixels)
	return f, nil
}

// column returns a value for each pixel. Row 0 is a header, and NaN marks a
// pixel that was not calibrated.
func (s sheet) column(n int, scale float64) ([]float64, error) {
	if len(s.rows) <= Pixels {
		return nil, fmt.Errorf("it has %d rows of data, and needs 0 to %d", len(s.rows), Pixels)
	}
	values := make([]float64, Pixels)
	for i, row := range s.rows[1 : Pixels+1] {
		if len(row) <= n || row[0] != strconv.Itoa(i+1) {
			return nil, fmt.Errorf("the row of pixel %d is missing or short", i+1)
		}
		if strings.EqualFold(strings.TrimLeft(row[n], "+-"), "nan") {
			continue
		}
		x, err := strconv.ParseFloat(row[n], 64)
		if err != nil || !(math.Abs(x) < 1e9) {
			return nil, fmt.Errorf("pixel %d: %.20q is not a number", i+1, row[n])
		}
		values[i] = x * scale
	}
	return values, nil
}
