package raster

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// enviExtensions are those a data file may have in place of its header's .hdr.
// The list keeps scene.png from being read as the data of scene.hdr.
var enviExtensions = []string{"", ".img", ".dat", ".bsq", ".bil", ".bip", ".raw", ".bin", ".envi", ".sli", ".lib"}

var enviTypes = map[uint64]sampleType{
	1: {unsigned, 1}, 2: {signed, 2}, 3: {signed, 4}, 4: {floating, 4}, 5: {floating, 8},
	12: {unsigned, 2}, 13: {unsigned, 4}, 14: {signed, 8}, 15: {unsigned, 8},
}

// findENVIPair returns the header that goes with f.Path, or "". If f.Path is
// itself a header, it points f.dataPath at the data.
func (f *File) findENVIPair() (header string, err error) {
	extension := strings.ToLower(filepath.Ext(f.Path))
	if extension == ".hdr" {
		if f.dataPath = firstFile(stem(f.Path), enviExtensions...); f.dataPath == "" {
			return "", fmt.Errorf("is a header with no data file beside it, such as %s.img", filepath.Base(stem(f.Path)))
		}
		return f.Path, nil
	}
	header = firstFile(f.Path, ".hdr")
	if header == "" && slices.Contains(enviExtensions, extension) {
		header = firstFile(stem(f.Path), ".hdr")
	}
	return header, nil
}

// enviHeader maps lower-case keys to values without their braces.
type enviHeader map[string]string

func parseENVIHeader(text string) (enviHeader, error) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "\ufeff"), "ENVI")
	if !ok {
		return nil, needsGDAL("a .hdr that is not ENVI's")
	}
	h := enviHeader{}
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		key, value, found := strings.Cut(line, "=")
		if key = strings.ToLower(strings.Join(strings.Fields(key), " ")); found && !strings.HasPrefix(key, ";") {
			if strings.HasPrefix(strings.TrimSpace(value), "{") {
				if value, after, ok = strings.Cut(rest[len(line)-len(value):], "}"); !ok {
					return nil, fmt.Errorf("its header is truncated: %.40q has no closing brace", key)
				}
				_, value, _ = strings.Cut(value, "{")
			}
			h[key] = strings.TrimSpace(value)
		}
		rest = after
	}
	return h, nil
}

func (h enviHeader) list(key string) []string {
	if h[key] == "" {
		return nil
	}
	items := strings.Split(strings.TrimSuffix(h[key], ","), ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

func (f *File) openENVI(header string, data *io.SectionReader) (*blocks, error) {
	text, err := readText(header)
	if err != nil {
		return nil, err
	}
	h, err := parseENVIHeader(string(text))
	if err != nil {
		return nil, err
	}
	f.Format = "ENVI"
	b, err := f.enviBlocks(h, data)
	if err != nil {
		return nil, err
	}
	return b, cmp.Or(f.readENVIBands(h, b.scalings), f.readMapInfo(h))
}

func (f *File) enviBlocks(h enviHeader, data *io.SectionReader) (*blocks, error) {
	var err error
	integer := func(key, absent string) uint64 {
		n, bad := strconv.ParseUint(cmp.Or(h[key], absent), 10, 48)
		if bad != nil && err == nil {
			err = fmt.Errorf("its header has no whole number for %q", key)
		}
		return n
	}
	width, height, bands := integer("samples", ""), integer("lines", ""), integer("bands", "")
	code, start, order := integer("data type", ""), integer("header offset", "0"), integer("byte order", "0")
	if err = cmp.Or(err, f.setSize(width, height, bands)); err != nil {
		return nil, err
	}
	sample, known := enviTypes[code]
	switch need := start + width*height*bands*uint64(sample.size); {
	case code == 6 || code == 9:
		return nil, errComplex
	case !known || order > 1:
		return nil, fmt.Errorf("its header has an unknown data type (%d) or byte order (%d)", code, order)
	case cmp.Or(h["file compression"], "0") != "0" || h["major frame offsets"]+h["minor frame offsets"] != "":
		return nil, needsGDAL("compressed or framed ENVI")
	case need > uint64(data.Size()):
		return nil, truncated(data.Size(), need)
	}
	b, err := f.rawBlocks(data, sample, strings.ToLower(h["interleave"]), start)
	if err != nil {
		return nil, err
	}
	b.bigEndian = order == 1
	return b, nil
}

// rawBlocks lays f's pixels out as one block per plane, from byte start.
func (f *File) rawBlocks(data io.ReaderAt, sample sampleType, interleave string, start uint64) (*blocks, error) {
	bands, row := len(f.Bands), int64(f.Width*sample.size)
	b := &blocks{
		file: data, size: f.bounds().Size(), across: 1, down: 1, samples: 1, pitch: row * int64(bands),
		sample: sample, compression: uncompressed, scalings: unscaled(bands),
	}
	planeStep := row
	switch {
	case interleave == "bsq" || bands == 1:
		b.pitch, planeStep = row, row*int64(f.Height)
	case interleave == "bip":
		b.samples = bands
	case interleave != "bil":
		return nil, fmt.Errorf("its header's interleave is %.20q, not bsq, bil or bip", interleave)
	}
	for plane := range bands / b.samples {
		b.offsets = append(b.offsets, start+uint64(int64(plane)*planeStep))
		b.counts = append(b.counts, uint64(b.pitch)*uint64(f.Height))
	}
	return b, nil
}

func (f *File) readENVIBands(h enviHeader, scalings []scaling) error {
	var err error
	perBand := func(key string, essential bool) []string {
		items := h.list(key)
		if len(items) == len(f.Bands) {
			return items
		}
		if essential && items != nil {
			err = fmt.Errorf("its header has %d of %q for %d bands", len(items), key, len(f.Bands))
		}
		return make([]string, len(f.Bands))
	}
	names, wavelengths := perBand("band names", false), perBand("wavelength", false)
	gains, offsets := perBand("data gain values", true), perBand("data offset values", true)
	for i := range f.Bands {
		notes := bandNotes{
			Description: names[i], UnitType: h["data units"], NoDataValue: h["data ignore value"], Scale: gains[i], Offset: offsets[i],
			Metadata: []keyValue{{"wavelength", wavelengths[i]}, {"wavelength_units", h["wavelength units"]}},
		}
		err = cmp.Or(err, notes.apply(&f.Bands[i], &scalings[i]))
	}
	return err
}
