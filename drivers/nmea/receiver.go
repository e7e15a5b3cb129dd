package nmea

import (
	"errors"
	"math"
	"slices"

	parser "github.com/adrianmo/go-nmea"

	"reefnode/site/geo"
)

const (
	// longest is in bytes. The standard allows 82, and receivers go past it.
	longest = 200
	// worstHDOP is the greatest dilution of precision that is used.
	worstHDOP = 10
)

// Report is what a sentence says: one of the types below.
type Report interface{ report() }

// Fix is a new position.
type Fix geo.LatLon

// NoFix is why the sender has none that can be used.
type NoFix string

// The reasons.
const (
	Lost    NoFix = "the receiver has no fix"
	Poor    NoFix = "the fix is too poor"
	TooMany NoFix = "several targets: give --position-target"
)

// Heading is in degrees from true north.
type Heading float64

// Variation is how many degrees magnetic north lies east of true north.
type Variation float64

func (Fix) report()       {}
func (NoFix) report()     {}
func (Heading) report()   {}
func (Variation) report() {}

// Receiver reads GGA, RMC, GLL, TLL, HDT and HDG. Where there is TLL, as from an
// underwater GPS, the other sentences are taken to be the boat's.
type Receiver struct {
	// Target is the number of the diver in TLL, or nil if there is only one.
	Target *int
	// Garbage counts bytes outside any sentence, and Damaged the sentences that
	// are cut short, fail their checksum or hold nonsense.
	Garbage, Damaged int

	partial []byte
	targets []int64 // the first two seen in TLL
	doubt   NoFix   // the last GGA's, which holds for the RMC and GLL beside it
	last    stamped
}

type stamped struct {
	at   geo.LatLon
	time parser.Time
}

// repeats reports that two sentences tell of one fix, though with fewer digits in one.
func (s stamped) repeats(last stamped) bool {
	const rounding = 0.001 / 60 // degrees
	return s.time.Valid && s.time == last.time && max(math.Abs(s.at.Lat-last.at.Lat), math.Abs(s.at.Lon-last.at.Lon)) < rounding
}

// Receive takes bytes, cut anywhere; fresh marks the first of a connection. A
// sentence ends with its checksum, as one in a datagram may have no line end.
func (r *Receiver) Receive(data []byte, fresh bool) (reports []Report) {
	if fresh {
		r.partial = r.partial[:0]
	}
	for _, b := range data {
		starts, ends := b == '$' || b == '!', b == '\r' || b == '\n'
		if len(r.partial) > 0 && (starts || ends || len(r.partial) == longest) {
			r.partial, r.Damaged = r.partial[:0], r.Damaged+1
		}
		if starts || len(r.partial) > 0 {
			r.partial = append(r.partial, b)
		} else if !ends {
			r.Garbage++
		}
		if n := len(r.partial); n > 3 && r.partial[n-3] == '*' {
			reports = append(reports, r.read(string(r.partial))...)
			r.partial = r.partial[:0]
		}
	}
	return reports
}

var (
	errUnused = errors.New("a sentence of no use here")
	// latitudeField says where that is in each sentence that is read.
	latitudeField = map[string]int{"GGA": 1, "RMC": 2, "GLL": 0, "TLL": 1, "HDT": -1, "HDG": -1}
)

// complete fills in what senders leave out and the parser insists on: Water
// Linked's TLL lacks its last field, and a receiver with no fix gives no position.
func complete(s *parser.BaseSentence) error {
	const mostFields = 14
	at, used := latitudeField[s.Type]
	if !used {
		return errUnused
	}
	s.Fields = append(s.Fields, make([]string, max(0, mostFields-len(s.Fields)))...)
	if s.Type == "RMC" {
		s.Fields = s.Fields[:12] // the status after the mode is V on most receivers, fix or none
	}
	switch f := s.Fields; {
	case at < 0:
	case f[at] == "" || f[at+2] == "":
		copy(f[at:], []string{"0", "N", "0", "E"})
	case f[at+1] != "N" && f[at+1] != "S", f[at+3] != "E" && f[at+3] != "W", f[at][0] == '-', f[at+2][0] == '-':
		return errors.New("no hemisphere")
	}
	return nil
}

func (r *Receiver) read(text string) []Report {
	sentence, err := (&parser.SentenceParser{OnBaseSentence: complete}).Parse(text)
	if err != nil {
		if !errors.Is(err, errUnused) {
			r.Damaged++
		}
		return nil
	}
	if s, ok := sentence.(parser.TLL); ok {
		return r.target(s)
	} else if r.targets != nil || r.Target != nil {
		return nil
	}
	switch s := sentence.(type) {
	case parser.GGA:
		r.doubt = ""
		if s.HDOP > worstHDOP {
			r.doubt = Poor
		}
		return r.fix(s.Latitude, s.Longitude, s.Time, s.FixQuality != parser.Invalid && s.FixQuality != parser.EST)
	case parser.RMC:
		return append(r.fix(s.Latitude, s.Longitude, s.Time, measured(s.Validity, s.FFAMode)), r.angle(Variation(s.Variation), s.Variation, s.Fields[9])...)
	case parser.GLL:
		return r.fix(s.Latitude, s.Longitude, s.Time, measured(s.Validity, s.FFAMode))
	case parser.HDT:
		return r.angle(Heading(s.Heading), s.Heading, s.Fields[0])
	case parser.HDG:
		variation := east(s.Variation, s.VariationDirection)
		heading := math.Mod(360+s.Heading+east(s.Deviation, s.DeviationDirection)+variation, 360)
		return append(r.angle(Heading(heading), heading, s.Fields[0], s.Fields[3]), r.angle(Variation(variation), variation, s.Fields[3])...)
	}
	return nil
}

// measured reports that a position is neither void nor estimated, typed in or simulated.
func measured(validity, mode string) bool {
	return validity == "A" && !slices.Contains([]string{"N", "E", "M", "S"}, mode)
}

func east(degrees float64, direction string) float64 {
	if direction == parser.West {
		return -degrees
	}
	return degrees
}

// angle gives a report, unless a field that it comes from is empty.
func (r *Receiver) angle(report Report, degrees float64, fields ...string) []Report {
	if !(math.Abs(degrees) <= 360) {
		r.Damaged++
	} else if !slices.Contains(fields, "") {
		return []Report{report}
	}
	return nil
}

func (r *Receiver) target(s parser.TLL) []Report {
	if len(r.targets) < 2 && !slices.Contains(r.targets, s.TargetNumber) {
		r.targets = append(r.targets, s.TargetNumber)
	}
	r.doubt = ""
	switch {
	case r.Target != nil && s.TargetNumber != int64(*r.Target):
		return nil
	case r.Target == nil && len(r.targets) > 1:
		return []Report{TooMany}
	}
	return r.fix(s.TargetLatitude, s.TargetLongitude, s.TimeUTC, s.TargetStatus != parser.RadarTargetLost)
}

func (r *Receiver) fix(lat, lon float64, time parser.Time, valid bool) []Report {
	switch next := (stamped{geo.LatLon{Lat: lat, Lon: lon}, time}); {
	case next.at.Check() != nil:
		r.Damaged++
	case !valid || next.at == geo.LatLon{}:
		return []Report{Lost}
	case r.doubt != "":
		return []Report{r.doubt}
	// A relay may go on sending the last fix that it had.
	case !next.repeats(r.last):
		r.last = next
		return []Report{Fix(next.at)}
	}
	return nil
}
