package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// label is one that was not undone.
type label struct {
	time time.Duration
	*survey.Label
}

func (l label) row(classes []string) Sample {
	values := make([]float32, len(classes))
	for name, share := range l.Shares {
		if i := slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, name) }); i >= 0 {
			values[i] = share
		}
	}
	return Sample{Time: l.time, At: l.At, Depth: l.Depth, Values: values}
}

// follow adds a survey's track, waypoints and events, and finds its labels.
func (r *Result) follow(g geo.Grid, p *part) error {
	f, earlier := p.File, len(r.Events)
	r.Headers = append(r.Headers, f.Header)
	var phase survey.PhaseChange // which may be repeated
	var track []geo.LatLon
	var reckoned []float64 // for the track's points since the last fix
	event := func(e Event) {
		e.Track = len(r.Tracks) + 1
		r.Events = append(r.Events, e)
	}
	err := f.Replay(0, func(record survey.Record) error {
		switch b := record.Body.(type) {
		case *survey.Pose:
			if len(track) == 0 || track[len(track)-1] != b.At {
				track, reckoned = append(track, b.At), append(reckoned, b.Reckoned)
			}
		case *survey.Fix:
			since := track[len(track)-len(reckoned):]
			e := Event{Time: record.Time, What: "fix", Detail: fmt.Sprintf("%.1f m out after %.0f m", math.Hypot(b.Error.X, b.Error.Y), b.Reckoned)}
			if *b == (survey.Fix{}) {
				e.Detail = "lost with the damaged records"
			}
			for i, at := range since {
				since[i], _ = b.Correct(g, at, reckoned[i])
				e.At = since[i]
			}
			reckoned = reckoned[:0]
			event(e)
		case *survey.Waypoint:
			r.Waypoints = append(r.Waypoints, Waypoint{len(r.Tracks) + 1, record.Time, b.At, b.Depth})
		case *survey.PhaseChange:
			if b.Phase != phase.Phase || b.Stage != phase.Stage || b.Reason != phase.Reason {
				phase = *b
				event(Event{Time: record.Time, What: b.String(), Detail: b.Reason, At: b.At})
			}
		case *survey.Alert:
			event(Event{Time: record.Time, What: b.Event, Detail: b.Action, At: b.At, Alert: true})
		case *survey.Mark:
			event(Event{Time: record.Time, What: "place marked", Detail: "routes keep out of it", At: b.At})
		case *survey.Label:
			p.labels = append(p.labels, label{record.Time, b})
		case *survey.Undo:
			p.labels = p.labels[:max(0, len(p.labels)-1)]
		case *survey.Order:
			event(Event{Time: record.Time, What: "order: " + string(b.Verb), Detail: cmp.Or(b.Refused, "obeyed"), At: b.At})
		case *survey.Counts:
			if !slices.Contains(r.counted, f) {
				r.counted = append(r.counted, f)
			}
		}
		return nil
	})
	if f.Damage != nil {
		for _, gap := range f.Damage.Gaps[:min(len(f.Damage.Gaps), 100)] {
			event(Event{Time: time.Duration(gap.From * float64(time.Second)), What: "records lost", Detail: fmt.Sprintf("%d, until %.1f s", gap.Records, gap.To), Alert: true})
		}
		slices.SortStableFunc(r.Events[earlier:], func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	}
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
