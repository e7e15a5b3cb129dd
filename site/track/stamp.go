package track

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small boards have no zone files
)

// Stamp is a time as it was written. The zero Stamp is no time.
type Stamp struct {
	// readings are what it may mean: two if day and month could be either way
	// round. Unless zoned they are wall-clock times, held as if in UTC.
	readings []time.Time
	zoned    bool
	undated  bool // only a time of day
	coarse   bool // it has no seconds
}

var (
	clockPart = regexp.MustCompile(`(?i)(?:^|[\sT_,])(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*` +
		`(Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|[A-Z]{3,5})?(\s+\d{4})?$`)
	zonePattern = regexp.MustCompile(`^(?:Z|UTC|GMT|(?:UTC|GMT)?([-+])(\d\d?)(?::?([0-5]\d))?)$`)
	dateMarks   = strings.NewReplacer("-", " ", "/", " ", ".", " ", ":", " ", ",", " ")
	dateLayouts = []string{"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 1 06", "1 2 06", "06 1 2",
		"2 Jan 2006", "2 Jan 06", "2 January 2006", "Jan 2 2006", "January 2 2006", "Mon Jan 2 2006"}
)

// ParseStamp reads a date and time in any common order, a time of day, a
// spreadsheet's serial date, or Unix time in seconds, milliseconds, microseconds or
// nanoseconds. With inUTC set, one that names no zone is in UTC.
func ParseStamp(text string, inUTC bool) (Stamp, error) {
	text = strings.TrimSpace(text)
	unknown := func() (Stamp, error) {
		return Stamp{}, fmt.Errorf("%.40q is not a date and time, such as 2026-03-18T08:44:17Z, or Unix time", text)
	}
	if v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		if v > 32874 && v < 73050 { // a spreadsheet's days, from 1990 to 2099
			reading := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(v*864e5)) * time.Millisecond)
			return Stamp{readings: []time.Time{reading}, zoned: inUTC}, nil
		}
		for _, unit := range []float64{1, 1e3, 1e6, 1e9} {
			if seconds := v / unit; seconds > 6e8 && seconds < 4e9 { // 1989 to 2096
				return Stamp{readings: []time.Time{time.UnixMicro(int64(math.Round(seconds * 1e6)))}, zoned: true}, nil
			}
		}
		return unknown()
	}
	m := clockPart.FindStringSubmatch(text)
	if m == nil {
		return unknown()
	}
	hour, _ := strconv.Atoi(m[1])
	minute, _ := strconv.Atoi(m[2])
	second, _ := strconv.ParseFloat(strings.Replace(m[3], ",", ".", 1), 64)
	if hour > 23 || minute > 59 || second >= 61 || m[4] != "" && hour > 12 {
		return unknown()
	}
	if m[4] != "" {
		if hour %= 12; strings.EqualFold(m[4], "pm") {
			hour += 12
		}
	}
	// An abbreviation is not a zone: EST is in both America and Australia.
	east, zoned := parseOffset(m[5])
	clock := time.Duration(hour*60+minute)*time.Minute + time.Duration(math.Round(second*1e6))*time.Microsecond - east
	s := Stamp{zoned: zoned || inUTC && m[5] == "", coarse: m[3] == ""}
	date := strings.Join(strings.Fields(dateMarks.Replace(strings.TrimSuffix(text, m[0])+m[6])), " ")
	if date == "" {
		s.readings, s.undated = []time.Time{time.Unix(0, 0).UTC().Add(clock)}, true
		return s, nil
	}
	for _, layout := range dateLayouts {
		if day, err := time.Parse(layout, date); err == nil && (s.readings == nil || !s.readings[0].Equal(day.Add(clock))) {
			if s.readings = append(s.readings, day.Add(clock)); strings.HasPrefix(layout, "2006") {
				break
			}
		}
	}
	if s.readings == nil {
		return unknown()
	}
	return s, nil
}

func parseOffset(text string) (east time.Duration, ok bool) {
	m := zonePattern.FindStringSubmatch(strings.ToUpper(text))
	if m == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(m[2])
	minutes, _ := strconv.Atoi(m[3])
	if east = time.Duration(hours*60+minutes) * time.Minute; m[1] == "-" {
		east = -east
	}
	return east, hours <= 14
}

// ParseZone reads "UTC", an offset such as "+10:00", or a name such as
// "Australia/Brisbane".
func ParseZone(text string) (*time.Location, error) {
	if east, ok := parseOffset(text); ok {
		return fixedZone(east), nil
	}
	if zone, err := time.LoadLocation(text); err == nil && strings.Contains(text, "/") {
		return zone, nil
	}
	return nil, fmt.Errorf("%.40q is not UTC, an offset such as +10:00, or a zone such as Australia/Brisbane", text)
}

func fixedZone(east time.Duration) *time.Location {
	if east == 0 {
		return time.UTC
	}
	seconds := int(east / time.Second)
	return time.FixedZone(time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
}

// Instant returns the one time that a stamp can mean. The zone may be nil.
func (s Stamp) Instant(zone *time.Location) (time.Time, error) {
	switch {
	case s.undated || len(s.readings) != 1:
		return time.Time{}, errors.New("its date is missing or could be read two ways: write it year first")
	case !s.zoned && zone == nil:
		return time.Time{}, errors.New("its time names no zone: give --time-zone")
	}
	return s.near(s.readings[0], zone), nil
}

// near returns the meaning of a stamp that is nearest to a time.
func (s Stamp) near(target time.Time, zone *time.Location) (best time.Time) {
	if s.zoned {
		zone = time.UTC
	}
	readings := s.readings
	if s.undated {
		days := target.Sub(readings[0]).Truncate(day)
		readings = []time.Time{readings[0].Add(days - day), readings[0].Add(days), readings[0].Add(days + day), readings[0].Add(days + 2*day)}
	}
	for i, r := range readings {
		r = r.UTC()
		t := time.Date(r.Year(), r.Month(), r.Day(), r.Hour(), r.Minute(), r.Second(), r.Nanosecond(), cmp.Or(zone, time.UTC))
		if i == 0 || t.Sub(target).Abs() < best.Sub(target).Abs() {
			best = t
		}
	}
	return best
}

const day = 24 * time.Hour
