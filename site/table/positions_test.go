package table

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"reefnode/internal/need"
	"reefnode/site/geo"
	"reefnode/site/track"
)

var (
	here   = geo.LatLon{Lat: -14.6885, Lon: 145.459}
	lagoon = geo.Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 30, Width: 100, Height: 90}
)

func TestEveryWayOfWritingAPositionGivesOnePlace(t *testing.T) {
	utm := lagoon.Project(here)
	for _, c := range []struct {
		text string
		crs  geo.System
	}{
		{"lat,lon,label\n14°41.31'S,145°27.54'E,a\n", ""},
		{"lat;lon;label\nS 14\xb0 41,31;E 145\xb0 27,54;a\n", ""},
		{"lat,lon,label\n14°41'18.6\"S,145°27'32.4\"E,a\n", ""},
		{"lat,lon,label\n\"14 deg 41' 18.6\"\" S\",145:27:32.4,a\n", ""},
		{"lat,lon,label\n-14 41.31,145.459 E,a\n", ""},
		{"lat,N/S,lon,E/W,label\n1441.310,S,14527.540,E,a\n", ""},
		{"lat_deg,lat_min,lon_deg,lon_min,label\n-14,41.31,145,27.54,a\n", ""},
		{"Latitude (°S),Longitude (°E),label\n14.6885,145.459,a\n", ""},
		{"\"Latitude\n(deg)\",\"Longitude\n(deg)\",label\n-14.6885,145.459,a\n", ""},
		{"latitude,longitude,label\ndegrees_north,degrees_east,\n-14.6885,145.459,a\n", ""},
		{"# lat lon label\n-14.6885 145.459 a\n", ""},
		{message.NewPrinter(language.German).Sprintf("x;y;label\n%.4f;%.4f;a\n", utm.X, utm.Y), "EPSG:32755"},
		{message.NewPrinter(language.French).Sprintf("x;y;label\n%.4f;%.4f;a\n", utm.X, utm.Y), "EPSG:32755"},
		{message.NewPrinter(language.English).Sprintf("x;y;label\n%.4f;%.4f;a\n", utm.X, utm.Y), "EPSG:32755"},
		{"x,y,label\n145.459,-14.6885,a\n", ""},
		{"lat  lon   habitat\n  -14.6885  145.459 a\n", ""},
		{"lat,lon,label\n-14.6885,145.459,a\n", "EPSG:32755"},
		{fmt.Sprintf("Easting (m),Northing (m),label\n%f,%f,a\n", utm.X, utm.Y), "EPSG:32755"},
		{fmt.Sprintf("lon,lat,label\n%f,%f,a\n", utm.X, utm.Y), "EPSG:32755"},
	} {
		s, err := ReadLabels(save(t, c.text), Options{CRS: c.crs, Grid: lagoon})
		if err != nil || lagoon.Project(s.Positions[0]).Distance(utm) > 0.001 || s.Classes[0] != "a" {
			t.Errorf("%q: got %v, %v", c.text, s, err)
		}
	}
}

func TestSlipsInPositionsAreNamed(t *testing.T) {
	galapagos := geo.Grid{EPSG: 32615, West: 600e3, North: 20e3, Cell: 100, Width: 1000, Height: 400}
	scotland := geo.Grid{EPSG: 32630, West: 395e3, North: 6492e3, Cell: 100, Width: 150, Height: 150}
	for _, c := range []struct {
		rows string
		o    Options
		want string
	}{
		{"58.5,-4.7,a\n-4.7,58.5,a", Options{Grid: scotland}, "line 3: -4.700000,58.500000 is off the site, because its two coordinates look swapped"},
		{"58.5,4.7,a", Options{Grid: scotland}, "west is negative"},
		{"14.6885,145.459,a", Options{Grid: lagoon}, "south is negative"},
		{"145°27'E,14°41'S,a", Options{}, "swapped"},
		{"14°61'S,145°27'E,a", Options{}, "not degrees"},
		{"-14°41'N,145°27'E,a", Options{}, "not degrees"},
		{"8375000,334000,a", Options{Grid: lagoon, CRS: "EPSG:32655"}, "off the site: give --crs (they fit the site in EPSG:32755)"},
		{"8375000,334000,a", Options{Grid: lagoon}, "give --crs (they fit the site in EPSG:32755)"},
		{"334000,8375000,a", Options{Grid: lagoon, CRS: "EPSG:32755"}, "line 2"},
		{"0.1,-91.7,a\n0.19,-91.7,a\n-0.19,-91.7,a", Options{Grid: galapagos}, "<nil>"},
	} {
		if _, err := ReadLabels(save(t, "lat,lon,label\n"+c.rows+"\n"), c.o); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: got %v, want %s", c.rows, err, c.want)
		}
	}
}

func TestNationalGrid(t *testing.T) {
	need.Program(t, "gdaltransform")
	s, err := ReadLabels(save(t, "x,y,label\n242000,958000,mud\n"), Options{CRS: "EPSG:27700"})
	if err != nil || math.Abs(s.Positions[0].Lat-58.482) > 0.002 || math.Abs(s.Positions[0].Lon+4.711) > 0.002 {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestLabelsThatAreMissingOrNew(t *testing.T) {
	s, err := ReadLabels(save(t, labels+"-14.7,145.4,NA\n"), Options{Classes: []string{"Sand", "mud"}, NewClasses: true})
	if err != nil || fmt.Sprint(s.Classes, s.Values, s.Skipped) != "[Sand mud hard coral] [[1 0 0] [0 0 1]] [{ 4 no label}]" {
		t.Errorf("got %v, %v", s, err)
	}
	path := need.Data(t, "eriboll-substrate", "Loch_Eriboll_substratum_combine_cob_boulder.csv")
	if _, err := ReadLabels(path, Options{}); err == nil || !strings.Contains(err.Error(), "--label-column, one of Frame, Substratum1") {
		t.Errorf("with no column named: %v", err)
	}
	if s, err = ReadLabels(path, Options{LabelColumn: "Substratum1"}); err != nil || len(s.Values) != 217 || len(s.Skipped) != 5 || s.Positions[0].Lat != 58.50158 {
		t.Errorf("Eriboll: %v", err)
	}
}

func TestSoundings(t *testing.T) {
	utm := lagoon.Project(here)
	for text, want := range map[string]string{
		"-14.6885,145.459,3.5\n":                               "[3.5]  0",
		"Survey 2021\n145.459 -14.6885   -3.5\n":               "[-3.5]  0",
		"lat;lon;Depth (ft)\n-14,6885;145,459;3,5\n-14;145;\n": "[3.5] down 0.3048",
		"x,y,elevation_m\n145.459,-14.6885,-3.5\n":             "[-3.5] up 1",
		fmt.Sprintf("%f\t%f\t3.5\n", utm.X, utm.Y):             "--crs",
		"lat,lon,temperature\n-14.6885,145.459,27\n":           "no header with lat, lon and depth",
		"-14.6885,145.459,3.5,27\n":                            "4 cells for 3 columns",
	} {
		s, err := ReadSoundings(save(t, text), Options{})
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && (s.Positions[0] != here || fmt.Sprintf("%v %s %v", s.Depths, s.Positive, s.Metres) != want) {
			t.Errorf("%q: got %v, %v; want %s", text, s, err, want)
		}
	}
	if s, err := ReadSoundings(need.Data(t, "lizard-s2", "lizard_bathy_training_data.csv"), Options{Grid: lagoon}); err != nil || len(s.Depths) != 1000 || s.Positions[0].Lat != -14.6814572 {
		t.Errorf("Lizard Island: %v", err)
	}
}

// tow is a track that heads north from here at 1e-5 degrees a second, for 10 s from noon UTC.
func tow(t *testing.T) track.Placer {
	path, err := ReadTrack(save(t, "Date,UTC,lat,lon\n2026-03-18,12:00:00,-14.6885,145.459\n2026-03-18,12:00:05,,\n2026-03-18,12:00:10,-14.6884,145.459\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return track.Placer{Track: path, Zone: time.FixedZone("+10:00", 10*3600)}
}

func TestRowsArePlacedByTime(t *testing.T) {
	for _, text := range []string{
		"time,label\n22:00:02,a\n22:00:11,b\n",
		"Date,2026-03-18\ndate,Time (UTC),label\n18/03/2026,12:00:02,a\n18/03/2026,12:00:11,b\n",
		"timestamp,lat,lon,label\n1773835211,,,b\n,-14.68848,145.459,a\n1773835210,,,a\n",
	} {
		o := Options{Placer: tow(t)}
		o.Offset = new(time.Duration)
		s, err := ReadLabels(save(t, text), o)
		if err != nil || s.Positions[0].String() != "-14.688480,145.459000" || s.Values[0][0] != 1 || fmt.Sprint(s.Skipped[0].Reason) != string(track.Outside) {
			t.Errorf("%q: got %v, %v", text, s, err)
		}
	}
}
