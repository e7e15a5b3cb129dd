package report

import (
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"reefnode/site/geo"
	"reefnode/site/table"
)

// writeSamples writes a table that `map` reads back. Rows are all numbers, so
// they skip the CSV writer, which would take most of an export's time.
func (r *Result) writeSamples(w io.Writer) error {
	header := []string{"lat", "lon"}
	if r.Tracks != nil {
		header = append(header, "time_s", "depth_m")
	}
	for _, name := range r.Columns {
		header = append(header, table.Text(name))
	}
	if err := csv.NewWriter(w).WriteAll([][]string{header}); err != nil {
		return err
	}
	var line []byte
	return r.Samples(func(s Sample) error {
		line = strconv.AppendFloat(line[:0], s.At.Lat, 'f', -1, 64)
		line = strconv.AppendFloat(append(line, ','), s.At.Lon, 'f', -1, 64)
		if r.Tracks != nil {
			line = strconv.AppendFloat(append(line, ','), s.Time.Seconds(), 'f', 2, 64)
			line = strconv.AppendFloat(append(line, ','), s.Depth, 'f', 2, 64)
		}
		for i := range r.Columns {
			line = append(line, ',')
			if i < len(s.Values) && !math.IsNaN(float64(s.Values[i])) {
				line = strconv.AppendFloat(line, float64(s.Values[i]), 'f', -1, 32)
			}
		}
		line = append(line, '\n')
		_, err := w.Write(line)
		return err
	})
}

func (r *Result) writeRejections(w io.Writer) error {
	rows := [][]string{{"file", "line", "reason"}}
	for _, x := range r.Rejections {
		rows = append(rows, []string{table.Text(filepath.Base(x.File)), strconv.Itoa(x.Line), table.Text(x.Reason)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func writeSpectra(w io.Writer, wavelengths []float64, spectra []spectrum) error {
	rows := [][]string{{"lat", "lon", "wavelength_nm", "mean", "low", "high"}}
	exact := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	short := func(v float64) string { return strconv.FormatFloat(v, 'g', 5, 64) }
	for _, s := range spectra {
		for b, nm := range wavelengths {
			rows = append(rows, []string{exact(s.lat), exact(s.lon), exact(nm), short(s.mean[b]), short(s.low[b]), short(s.high[b])})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (r *Result) writeEvents(w io.Writer) error {
	rows := [][]string{{"time_s", "event", "detail", "safety", "lat", "lon", "track"}}
	for _, e := range r.Events {
		row := []string{strconv.FormatFloat(e.Time.Seconds(), 'f', 1, 64), table.Text(e.What), table.Text(e.Detail), strconv.FormatBool(e.Alert), "", "", strconv.Itoa(e.Track)}
		if e.At != (geo.LatLon{}) {
			row[4], row[5], _ = strings.Cut(e.At.String(), ",")
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
