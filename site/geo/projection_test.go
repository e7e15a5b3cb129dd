package geo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"reefnode/internal/need"
)

func TestProjectionsMatchPROJ(t *testing.T) {
	program := need.Program(t, "gdaltransform")
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		epsg, datum int
		meridian    float64
	}{
		{32755, 4326, 147}, {32601, 4326, -177}, {32660, 4326, 177}, {28355, 4283, 147},
		{7856, 7844, 153}, {26904, 4269, -159}, {25830, 4258, -3}, {3857, 4326, 20},
	} {
		var input strings.Builder
		places := make([]LatLon, 200)
		for i := range places {
			places[i] = LatLon{Lat: 160*random.Float64() - 80, Lon: wrap(c.meridian + 40*random.Float64() - 20)}
			fmt.Fprintln(&input, places[i].Lon, places[i].Lat)
		}
		cmd := exec.Command(program, "-s_srs", fmt.Sprint("EPSG:", c.datum), "-t_srs", fmt.Sprint("EPSG:", c.epsg), "-output_xy")
		cmd.Stdin = strings.NewReader(input.String())
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		projection, _ := ByEPSG(c.epsg)
		answers := strings.NewReader(string(out))
		for _, p := range places {
			var want XY
			if _, err := fmt.Fscan(answers, &want.X, &want.Y); err != nil {
				t.Fatal(err)
			}
			got, back := projection.Forward(p), projection.Inverse(want)
			if got.Distance(want) > 1e-3 || math.Hypot(back.Lat-p.Lat, back.Lon-p.Lon) > 1e-8 {
				t.Fatalf("EPSG:%d at %v: got %v and back %v, want %v", c.epsg, p, got, back, want)
			}
		}
	}
}

func TestKnownPoints(t *testing.T) {
	for _, c := range []struct {
		epsg int
		p    LatLon
		want XY
	}{
		{32631, LatLon{0, 0}, XY{166021.4431, 0}},
		{32631, LatLon{45, 3}, XY{500000, 4982950.4002}},
		{32731, LatLon{-45, 3}, XY{500000, 5017049.5998}},
		{3857, LatLon{45, 90}, XY{10018754.1714, 5621521.4862}},
		{4283, LatLon{-14, 145}, XY{145, -14}},
	} {
		g := Grid{EPSG: c.epsg}
		got, back := g.Project(c.p), g.Unproject(c.want)
		if !(got.Distance(c.want) < 1e-3 && math.Hypot(back.Lat-c.p.Lat, back.Lon-c.p.Lon) < 1e-8) {
			t.Errorf("EPSG:%d at %v: got %v and back %v, want %v", c.epsg, c.p, got, back, c.want)
		}
	}
	for _, code := range []int{0, 27700, 26711, 32600, 32661} {
		if _, ok := ByEPSG(code); ok || IsUTM(code) || !math.IsNaN(Grid{EPSG: code}.Project(LatLon{}).X) {
			t.Errorf("EPSG:%d is taken as known", code)
		}
	}
}

func TestUTMZone(t *testing.T) {
	for p, want := range map[LatLon]int{{-14.7, 145.5}: 32755, {0, -180}: 32601, {1, 180}: 32660, {21, -156}: 32605, {-1, 181}: 32701} {
		if got := UTMZone(p); got != want {
			t.Errorf("%v: got %d, want %d", p, got, want)
		}
	}
}

func TestParseLatLon(t *testing.T) {
	for text, want := range map[string]string{
		"-14.6885 , 145.459": "-14.688500,145.459000",
		"145.4,-14.6":        "swapped",
		"8376430,332420":     "projected",
		"10,200":             "not within",
		"NaN,0":              "not within",
		"-14,6,145,4":        "not LAT,LON",
		"-14.6":              "not LAT,LON",
	} {
		p, err := ParseLatLon(text)
		if got := fmt.Sprint(p, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestGridIndexUndoesCentre(t *testing.T) {
	g := Grid{EPSG: 32755, West: 1000, North: 5000, Cell: 10, Width: 7, Height: 5}
	fine := g.Subdivide(3)
	for i := range fine.Cells() {
		if got, ok := g.Index(fine.Centre(i)); !ok || got != i/21/3*7+i%21/3 {
			t.Fatalf("fine cell %d is in cell %d, %v", i, got, ok)
		}
	}
	for _, p := range []XY{{999.9, 4990}, {1070, 4990}, {1010, 5000.1}, {1010, 4950}, {math.NaN(), 4990}, {1010, math.Inf(-1)}} {
		if _, ok := g.Index(p); ok {
			t.Errorf("%v is taken as inside", p)
		}
	}
	if got := g.Transform(); got != [6]float64{1000, 10, 0, 5000, 0, -10} {
		t.Errorf("transform %v", got)
	}
}
