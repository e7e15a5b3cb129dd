package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// follow adds a survey's track, waypoints and events.
func (r *Result) follow(f *survey.File) error {
	var track []geo.LatLon
	var reckoned []float64 // for the track's points since the last fix
	event := func(e Event) { r.Events = append(r.Events, e) }
	err := f.Replay(0, func(record survey.Record) error {
		switch b := record.Body.(type) {
		case *survey.Pose:
			if len(track) == 0 || track[len(track)-1] != b.At {
				track, reckoned = append(track, b.At), append(reckoned, b.Reckoned)
			}
		case *survey.Fix:
			since := track[len(track)-len(reckoned):]
			e := Event{Time: record.Time, What: "fix", Detail: fmt.Sprintf("%.1f m out after %.0f m", math.Hypot(b.Error.X, b.Error.Y), b.Reckoned)}
			for i, at := range since {
				since[i], _ = b.Correct(r.Map.Site().Grid, at, reckoned[i])
				e.At = since[i]
			}
			reckoned = reckoned[:0]
			event(e)
		case *survey.Waypoint:
			r.Waypoints = append(r.Waypoints, Waypoint{len(r.Tracks) + 1, record.Time, b.At, b.Depth})
		case *survey.PhaseChange:
			if !b.Obeyed {
				event(Event{Time: record.Time, What: b.String(), Detail: b.Reason, At: b.At})
			}
		case *survey.Alert:
			event(Event{Time: record.Time, What: b.Event, Detail: b.Action, At: b.At, Alert: true})
		case *survey.Mark:
			event(Event{Time: record.Time, What: "place marked", Detail: "routes keep out of it", At: b.At})
		case *survey.Counts:
			if !slices.Contains(r.counted, f) {
				r.counted = append(r.counted, f)
			}
		}
		return nil
	})
	r.Tracks = append(r.Tracks, track)
	return err
}

// writeCounts writes the instruments' own readings, where the node believed them
// to be at the time. They differ in length, so a reading is one cell.
func (r *Result) writeCounts(w io.Writer) error {
	if _, err := io.WriteString(w, "time_s,sensor,lat,lon,depth_m,height_m,tilt_deg,exposure_s,counts\n"); err != nil {
		return err
	}
	var line []byte
	for _, f := range r.counted {
		err := f.Replay(0, func(record survey.Record) error {
			c, ok := record.Body.(*survey.Counts)
			if !ok {
				return nil
			}
			sensor, place := "seabed", ",,,,"
			if c.Upward {
				sensor = "downwelling"
			}
			if c.At != (geo.LatLon{}) {
				place = fmt.Sprintf("%.8f,%.8f,%.2f,%.2f,%.1f", c.At.Lat, c.At.Lon, c.Depth, c.Height, c.Tilt)
			}
			line = fmt.Appendf(line[:0], "%.2f,%s,%s,%g,", (record.Time - c.Lag).Seconds(), sensor, place, c.Exposure.Seconds())
			for i, v := range c.Spectrum {
				if i > 0 {
					line = append(line, ' ')
				}
				line = strconv.AppendFloat(line, float64(v), 'f', -1, 32)
			}
			_, err := w.Write(append(line, '\n'))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
