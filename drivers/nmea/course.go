package nmea

import (
	"fmt"
	"math"
	"time"

	parser "github.com/adrianmo/go-nmea"

	"reefnode/site/geo"
)

const nauticalMile = 1852 // metres

// Course is the way to a waypoint. Lengths are metres.
type Course struct {
	Name    string // of the waypoint: up to six capitals and digits
	To      geo.LatLon
	Bearing float64 // degrees from true north
	// Magnetic is the bearing by a compass, or nil if the variation is unknown.
	Magnetic *float64
	Range    float64
	// OffTrack is how far the swimmer is to the right of the leg.
	OffTrack float64
	Arrived  bool
	// Live says that the figures are from a position measured just now.
	Live bool
}

// Sentences returns WPL, RMB and BWC. Positions are to 0.2 m and so are lengths,
// where the customary digits would give 18 m and 185 m. Without a live position
// RMB is marked void, and BWC has no figures.
func (c Course) Sentences(now time.Time) []byte {
	place := degrees(c.To.Lat, 2, "N", "S") + "," + degrees(c.To.Lon, 3, "E", "W")
	way := ",T,,M,,N"
	if c.Live {
		magnetic := ""
		if c.Magnetic != nil {
			magnetic = bearing(*c.Magnetic)
		}
		way = fmt.Sprintf("%s,T,%s,M,%s,N", bearing(c.Bearing), magnetic, miles(c.Range, 999))
	}
	mode := either(c.Live, "A", "N")
	var out []byte
	for _, body := range []string{
		fmt.Sprintf("GPWPL,%s,%s", place, c.Name),
		fmt.Sprintf("GPRMB,%s,%s,%s,,%s,%s,%s,%s,,%s,%s", either(c.Live, "A", "V"), miles(math.Abs(c.OffTrack), 9.9), either(c.OffTrack > 0, "L", "R"),
			c.Name, place, miles(c.Range, 999), bearing(c.Bearing), either(c.Arrived, "A", "V"), mode),
		fmt.Sprintf("GPBWC,%s,%s,%s,%s,%s", now.UTC().Format("150405"), place, way, c.Name, mode),
	} {
		out = fmt.Appendf(out, "$%s*%s\r\n", body, parser.Checksum(body))
	}
	return out
}

// degrees writes dddmm.mmmm and the hemisphere. It rounds first, so that the
// minutes never read 60.
func degrees(angle float64, digits int, positive, negative string) string {
	const perMinute = 10000
	n := int(math.Round(math.Abs(angle) * 60 * perMinute))
	return fmt.Sprintf("%0*d%02d.%04d,%s", digits, n/(60*perMinute), n/perMinute%60, n%perMinute, either(angle < 0, negative, positive))
}

func bearing(degrees float64) string {
	return fmt.Sprintf("%.1f", math.Mod(math.Round(10*degrees)+3600, 3600)/10)
}

func miles(metres, most float64) string { return fmt.Sprintf("%.4f", min(metres/nauticalMile, most)) }

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
