package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"reefnode/site/geo"
	"reefnode/site/track"
)

// clock is where a table keeps its times.
type clock struct {
	time, date int // date is -1 if there is none
	utc        bool
}

func hasTimes(columns []string) bool { return has(columns, timeKey) || has(columns, dateKey) }

func isTime(cell string) bool {
	_, err := track.ParseStamp(cell, false)
	return err == nil
}

// clock returns nil for a table with no times. Of several columns of them, it
// takes the one that says it is in UTC, or else the one with the date too.
func (s *sheet) clock() (*clock, error) {
	times, dates := matching(s.columns, timeKey), matching(s.columns, dateKey)
	if times == nil {
		times, dates = dates, nil
	}
	inUTC := func(column int) bool { return utcKey.MatchString(key(s.columns[column])) }
	whole := func(column int) bool { return wholeTimeKey.MatchString(key(s.columns[column])) }
	prefer := func(columns []int, better func(int) bool) []int {
		if !slices.ContainsFunc(columns, better) {
			return columns
		}
		return slices.DeleteFunc(columns, func(column int) bool { return !better(column) })
	}
	at, timeErr := s.only(prefer(prefer(times, inUTC), whole))
	date, dateErr := s.only(prefer(dates, inUTC))
	if err := cmp.Or(timeErr, dateErr); err != nil || at < 0 {
		return nil, err
	}
	return &clock{at, date, inUTC(at)}, nil
}

// stamp gives the zero stamp for a missing time.
func (s *sheet) stamp(r row, c *clock) (track.Stamp, error) {
	text := r.cells[c.time]
	if isMissing(text) {
		return track.Stamp{}, nil
	}
	if hour, _, isClock := strings.Cut(text, ":"); c.date >= 0 && isClock && len(hour) <= 2 {
		text = r.cells[c.date] + " " + text
	}
	stamp, err := track.ParseStamp(text, c.utc)
	if err != nil {
		return stamp, s.fault(r.line, "column %.40q: %v", s.columns[c.time], err)
	}
	return stamp, nil
}

// ReadTrack reads a time and a position from each row that has both.
func ReadTrack(path string, o Options) (*track.Track, error) {
	s, err := readSheet(path, wanted{needs: "time, lat and lon", matches: func(columns []string) bool {
		return hasPositions(columns) && hasTimes(columns)
	}})
	if err != nil {
		return nil, err
	}
	f, frameErr := s.frame(o.CRS)
	c, clockErr := s.clock()
	if err := cmp.Or(frameErr, clockErr); err != nil {
		return nil, err
	}
	t := &track.Track{Name: path}
	var points []geo.XY
	var lines []int
	err = s.each(3, func(r row) error {
		p, pointErr := s.point(r, f, true)
		stamp, stampErr := s.stamp(r, c)
		if err := cmp.Or(pointErr, stampErr); err != nil || math.IsNaN(p.X) || p == (geo.XY{}) || isMissing(r.cells[c.time]) {
			return err
		}
		when, err := stamp.Instant(o.Zone)
		if err != nil {
			return s.fault(r.line, "%v", err)
		}
		points, lines = append(points, p), append(lines, r.line)
		return t.Add(track.Fix{Time: when, Seabed: math.NaN()})
	})
	if err != nil {
		return nil, err
	} else if points == nil {
		return nil, s.fault(0, "no row has both a time and a position")
	}
	places, err := s.positions(points, lines, o)
	for i, at := range places {
		t.Fixes[i].At = at
	}
	return t, err
}
