package nmea

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	parser "github.com/adrianmo/go-nmea"

	"reefnode/site/geo"
)

func wire(bodies ...string) (out []byte) {
	for _, body := range bodies {
		out = fmt.Appendf(out, "$%s*%s\r\n", body, parser.Checksum(body))
	}
	return out
}

const (
	gga = "GNGGA,010203.00,1430.0000,S,14515.0000,E,1,09,0.9,1.2,M,60.1,M,,"
	rmc = "GNRMC,010203.00,A,1430.0000,S,14515.0000,E,0.4,12.0,040127,,,A,V"
	tll = "RATLL,1,1445.000000,S,14530.000000,E,ROV,010203.500,T" // a field short, as Water Linked's is
)

var float, diver = Fix{Lat: -14.5, Lon: 145.25}, Fix{Lat: -14.75, Lon: 145.5}

func with(body, old, replacement string) string { return strings.Replace(body, old, replacement, 1) }

func TestSentences(t *testing.T) {
	for name, c := range map[string]struct {
		bodies  []string
		target  *int
		want    []Report
		damaged int
	}{
		"one fix in two sentences": {bodies: []string{gga, rmc}, want: []Report{float}},
		"standing still":           {bodies: []string{gga, with(gga, "03.00", "04.00")}, want: []Report{float, float}},
		"a relay that has stuck":   {bodies: []string{gga, gga, gga}, want: []Report{float}},
		"stuck, at two precisions": {bodies: []string{gga, with(rmc, "1430.0000", "1430.0004"), gga}, want: []Report{float}},
		"GLL, north and west":      {bodies: []string{"GPGLL,0130.000,N,00245.000,W,010203,A"}, want: []Report{Fix{Lat: 1.5, Lon: -2.75}}},
		"no fix yet":               {bodies: []string{"GPGGA,,,,,,0,00,99.99,,,,,,", "GPRMC,,V,,,,,,,,,,N"}, want: []Report{Lost, Lost}},
		"estimated":                {bodies: []string{with(gga, "E,1", "E,6"), with(rmc, ",A,V", ",E,V")}, want: []Report{Lost, Lost}},
		"null island":              {bodies: []string{"GPGLL,0000.000,N,00000.000,E,010203,A"}, want: []Report{Lost}},
		"poor, in RMC too":         {bodies: []string{with(gga, "0.9", "25"), rmc, gga}, want: []Report{Poor, Poor, float}},
		"the boat beside TLL":      {bodies: []string{tll, gga, "HEHDT,10.0,T"}, want: []Report{diver}},
		"target lost":              {bodies: []string{"RATLL,1,,,,,ROV,010203.500,L"}, want: []Report{Lost}},
		"two targets":              {bodies: []string{tll, with(tll, ",1,", ",2,"), tll}, want: []Report{diver, TooMany, TooMany}},
		"one of two targets":       {bodies: []string{gga, with(tll, ",1,1445", ",2,1400"), tll}, target: new(1), want: []Report{diver}},
		"headings": {
			bodies: []string{"HEHDT,274.5,T", "HEHDT,,T", "HCHDG,355.0,1.0,W,8.0,E", "HCHDG,10.0,,,,"},
			want:   []Report{Heading(274.5), Heading(2), Variation(8)},
		},
		"variation": {bodies: []string{with(rmc, "040127,,", "040127,7.5,W")}, want: []Report{float, Variation(-7.5)}},
		"others":    {bodies: []string{"GPGSV,1,1,00", "PUBX,00", "GPXYZ"}},
		"nonsense": {
			bodies:  []string{with(gga, "1430.0000", "NaN"), with(gga, "1430.0000", "9930.0"), with(gga, ",S,", ",E,"), with(gga, "1430", "-1430"), "HEHDT,Inf,T"},
			damaged: 5,
		},
	} {
		whole, bytewise := Receiver{Target: c.target}, Receiver{Target: c.target}
		var pieces []Report
		for _, b := range wire(c.bodies...) {
			pieces = append(pieces, bytewise.Receive([]byte{b}, false)...)
		}
		if got := whole.Receive(wire(c.bodies...), true); !reflect.DeepEqual(got, c.want) || !reflect.DeepEqual(pieces, c.want) {
			t.Errorf("%s: got %v, and byte by byte %v; want %v", name, got, pieces, c.want)
		}
		if whole.Damaged != c.damaged || whole.Garbage != 0 {
			t.Errorf("%s: %d damaged, %d of garbage", name, whole.Damaged, whole.Garbage)
		}
	}
}

func TestGarbageIsCountedAndSkipped(t *testing.T) {
	good := string(wire(gga))
	stream := "\xb5b\x01" + good[:20] + with(good, "1430", "1431") + "$" + gga + "\r\n$" + strings.Repeat("x", longest+9) + strings.TrimSpace(good)
	var r Receiver
	if got := r.Receive([]byte(stream), true); !reflect.DeepEqual(got, []Report{float}) || r.Garbage != 13 || r.Damaged != 4 {
		t.Errorf("got %v, with %d bytes of garbage and %d damaged", got, r.Garbage, r.Damaged)
	}
}

func FuzzReceiver(f *testing.F) {
	for _, body := range []string{gga, rmc, tll, "HCHDG,355.0,1.0,W,8.0,E", "HEHDT,1,T", "GPGLL,0130.000,N,00245.000,W,010203,A"} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var r Receiver
		for _, report := range r.Receive(append([]byte(body), wire(body)...), false) {
			switch report := report.(type) {
			case Fix:
				if err := geo.LatLon(report).Check(); err != nil {
					t.Fatal(err)
				}
			case Heading:
				if !(math.Abs(float64(report)) <= 360) {
					t.Fatal(report)
				}
			}
		}
		// Whatever came before, the next sentence is read.
		if got := r.Receive(wire("RATLL,0,0101.0,N,00101.0,E,,,T,"), false); len(got) != 1 || len(r.partial) > 0 {
			t.Fatalf("then it gave %v", got)
		}
	})
}
