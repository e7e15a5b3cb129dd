package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"reefnode/internal/whole"
	"reefnode/site/geo"
	"reefnode/site/track"
)

// maxExports bounds the files in a folder: a day of one a second.
const maxExports = 100_000

var (
	// The markers are translated in some editions, but keep their arrows.
	oceanData = regexp.MustCompile(`(?m)^>>>>>.*<<<<<\s*\n`)
	savedAt   = regexp.MustCompile(`(?mi)^\s*(?:date|fecha|datum|data|spectrum saved)\s*:[ \t]*(.*\S)`)
	// exportHeader is [columnsHeader], but takes a single spectrum.
	exportHeader = wanted{needs: "a wavelength column and named spectra", matches: func(columns []string) bool {
		return len(columns) > 1 && has(columns, wavelengthKey) && !slices.ContainsFunc(columns, isWavelength)
	}}
)

// exports are named spectra, with the text that says when each was saved, if any.
type exports struct {
	Library
	saved []string
}

// top is as much of an export as its header can take.
func top(text []byte) []byte { return text[:min(len(text), 8192)] }

func isOcean(text []byte) bool { return oceanData.Match(top(text)) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readExports reads a text export of Ocean Optics' or ASD's programs, or with no
// text a folder of them. Other files there are passed over.
func readExports(path string, text []byte) (*exports, error) {
	all := new(exports)
	if text != nil {
		return all, all.add(path, text)
	}
	files, err := os.ReadDir(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	} else if len(files) > maxExports {
		return nil, fmt.Errorf("%s: beyond the limit of %d files in a folder", path, maxExports)
	}
	for _, f := range files {
		if f.IsDir() || strings.HasPrefix(f.Name(), ".") {
			continue
		}
		name := filepath.Join(path, f.Name())
		if text, err = readText(name); err != nil {
			return nil, err
		}
		if _, other := parseSheet(name, text, exportHeader); other == nil || isOcean(text) {
			if err := all.add(name, text); err != nil {
				return nil, err
			}
		}
	}
	if all.Spectra == nil {
		return nil, fmt.Errorf("%s: it holds no Ocean Optics or ASD text export", path)
	}
	return all, nil
}

func (e *exports) add(path string, text []byte) error {
	var l *Library
	var err error
	if isOcean(text) {
		l, err = parseOcean(path, text)
	} else if s, other := findSheet(path, text, exportHeader); other != nil {
		err = other
	} else {
		l, err = s.spectraInColumns(s.reflectance)
	}
	switch {
	case err != nil:
		return err
	case e.Spectra == nil:
		e.Wavelengths = l.Wavelengths
	case !slices.EqualFunc(e.Wavelengths, l.Wavelengths, func(a, b float64) bool { return math.Abs(a-b) < 0.1 }):
		return fmt.Errorf("%s: its wavelengths differ from those of %s: keep each instrument's files in a folder of their own", path, e.Names[0])
	case (len(e.Spectra)+len(l.Spectra))*len(e.Wavelengths) > maxValues:
		return fmt.Errorf("%s: beyond the limit of %d values in a folder", path, maxValues)
	}
	var saved string
	if m := savedAt.FindSubmatch(top(text)); m != nil && len(l.Spectra) == 1 {
		saved = strings.Replace(string(m[1]), " at ", " ", 1)
	}
	e.Names, e.Spectra = append(e.Names, l.Names...), append(e.Spectra, l.Spectra...)
	e.saved = append(e.saved, slices.Repeat([]string{saved}, len(l.Spectra))...)
	return nil
}

var oceanPixels = regexp.MustCompile(`(?m)^Number of Pixels in (?:File|Processed Spectrum): *(\d+)`)

// parseOcean reads OceanView's, SpectraSuite's, OOIBase32's and a Jaz's files. The
// last column is the processed spectrum, which these programs give in percent.
func parseOcean(path string, text []byte) (*Library, error) {
	marker := oceanData.FindIndex(text)
	body, _, ended := bytes.Cut(text[marker[1]:], []byte(">>>>>"))
	s := &sheet{path: path, separator: '\t', body: body, headerLine: bytes.Count(text[:marker[1]], []byte("\n"))}
	if !ended && oceanPixels.Match(top(text)) { // only OceanView writes no end marker
		return nil, s.fault(0, "it stops before its end marker, so it is truncated")
	}
	cells, size := s.firstRow(body)
	if len(cells) < 2 || len(cells) > 5 {
		return nil, s.fault(s.headerLine+1, "expected a wavelength and a value, between tabs: save one spectrum a file")
	} else if !isData(cells) {
		s.body, s.headerLine = body[size:], s.headerLine+1
	}
	s.columns = make([]string, len(cells))
	s.columns[0], s.columns[len(cells)-1] = "wavelength", "value"
	l, err := s.spectraInColumns(func(r row, column int) (float64, error) {
		v, err := s.reflectance(r, column)
		return v / 100, err
	})
	if err == nil {
		l.Names = []string{filepath.Base(path)}
	}
	return l, err
}

var errNotListed = errors.New("spectrum not in the table of positions")

// placeExports places spectra by a table of their names, or else by when they were saved.
func (o Options) placeExports(path string, text []byte) (*Samples, error) {
	e, err := readExports(path, text)
	if err != nil {
		return nil, err
	}
	n := len(e.Names)
	out := &Samples{Names: e.Names, Wavelengths: e.Wavelengths, Values: e.Spectra,
		Positions: make([]geo.LatLon, n), PositionSD: slices.Repeat([]float64{math.NaN()}, n), Lines: make([]int, n)}
	if o.Positions != "" {
		return out, out.placeByName(o)
	} else if o.Track == nil || !slices.ContainsFunc(e.saved, func(saved string) bool { return saved != "" }) {
		return nil, fmt.Errorf("%s: its spectra have no positions: give --positions, a table of name, lat and lon (or name and time), or --track if each file says when it was saved", path)
	}
	rows, stamps := make([]int, n), make([]track.Stamp, n)
	for i, saved := range e.saved {
		if rows[i] = i; saved != "" {
			if stamps[i], err = track.ParseStamp(saved, false); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", path, e.Names[i], err)
			}
		}
	}
	return out, out.Place(path, o.Placer, rows, stamps)
}

// placeByName matches names in any letter case, with or without their extensions.
func (out *Samples) placeByName(o Options) error {
	listed, err := ReadNamedPositions(o.Positions, o)
	if err != nil {
		return err
	}
	rows, missed := map[string]int{}, map[string]error{}
	for i, name := range listed.Names {
		if j, twice := rows[strings.ToLower(name)]; twice && listed.Positions[i] != listed.Positions[j] {
			return fmt.Errorf("%s: line %d: %.80q already has another position", o.Positions, listed.Lines[i], name)
		}
		rows[strings.ToLower(name)] = i
	}
	for _, skip := range listed.Skipped {
		missed[strings.ToLower(skip.Name)] = skip.Reason
	}
	reasons := make([]error, len(out.Names))
	for i, name := range out.Names {
		reasons[i] = errNotListed
		for name = strings.ToLower(name); errors.Is(reasons[i], errNotListed); name = strings.TrimSuffix(name, filepath.Ext(name)) {
			if j, ok := rows[name]; ok {
				out.Positions[i], out.PositionSD[i], reasons[i] = listed.Positions[j], listed.PositionSD[j], nil
			} else if missed[name] != nil {
				reasons[i] = missed[name]
			} else if filepath.Ext(name) == "" {
				break
			}
		}
	}
	out.Notes = listed.Notes
	out.skip(reasons)
	return nil
}
