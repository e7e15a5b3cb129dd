package nmea

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	parser "github.com/adrianmo/go-nmea"

	"reefnode/internal/need"
	"reefnode/site/geo"
)

var noon = time.Date(2027, 1, 4, 22, 3, 4, 0, time.FixedZone("", 10*3600))

func courses() []Course {
	all := []Course{
		{Name: "EXIT", To: geo.LatLon{Lat: -14.9999999, Lon: 179.9999999}, Bearing: 359.97, Magnetic: new(0.0), Range: 0.3, Arrived: true, Live: true},
		{Name: "ST0001", To: geo.LatLon{Lat: 0.01, Lon: -0.01}, Bearing: 90, Range: 40},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		all = append(all, Course{
			Name: "ST123T", To: geo.LatLon{Lat: 160*rng.Float64() - 80, Lon: 360*rng.Float64() - 180}, Live: true,
			Bearing: 360 * rng.Float64(), Magnetic: new(360 * rng.Float64()), Range: 5000 * rng.Float64(), OffTrack: 100 * rng.NormFloat64(),
		})
	}
	return all
}

func TestSentencesAreOfTheStandardLengthAndParse(t *testing.T) {
	for _, c := range courses() {
		for line := range bytes.Lines(c.Sentences(noon)) {
			if _, err := parser.Parse(string(line)); err != nil || len(line) > 82 {
				t.Fatalf("%q, of %d bytes: %v", line, len(line), err)
			}
		}
	}
}

func TestAnIndependentParserReadsTheGuidanceBack(t *testing.T) {
	var sent bytes.Buffer
	for _, c := range courses() {
		sent.Write(c.Sentences(noon))
	}
	peer := exec.Command(need.Python(t, "pynmea2"), "testdata/peer.py")
	peer.Stdin, peer.Stderr = &sent, os.Stderr
	out, err := peer.Output()
	if err != nil {
		t.Fatal(err)
	}
	turned := func(a, b float64) bool { return math.Abs(math.Remainder(a-b, 360)) > 0.051 }
	lines := json.NewDecoder(bytes.NewReader(out))
	for _, want := range courses() {
		for _, kind := range []string{"WPL", "RMB", "BWC"} {
			var got struct {
				Course
				Kind, Time string
			}
			if err := lines.Decode(&got); err != nil {
				t.Fatal(err)
			}
			wrong := got.Kind != kind || got.Name != want.Name || math.Abs(got.To.Lat-want.To.Lat) > 1e-6 || math.Abs(got.To.Lon-want.To.Lon) > 1e-6
			if kind != "WPL" {
				wrong = wrong || got.Live != want.Live || want.Live && (turned(got.Bearing, want.Bearing) || math.Abs(got.Range-want.Range) > 0.1)
			}
			if kind == "RMB" && (math.Abs(got.OffTrack-want.OffTrack) > 0.1 || got.Arrived != want.Arrived) ||
				kind == "BWC" && (got.Time != "12:03:04" || want.Live && turned(*got.Magnetic, *want.Magnetic)) || wrong {
				t.Fatalf("sent %+v, and %s reads %+v", want, kind, got)
			}
		}
	}
}
