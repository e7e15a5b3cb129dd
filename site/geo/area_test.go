package geo

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

var reef = Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 10, Width: 20, Height: 16}

// ringAt makes a ring from pairs of column and row.
func ringAt(g Grid, corners ...float64) Ring {
	var ring Ring
	for c := range slices.Chunk(corners, 2) {
		ring = append(ring, g.Unproject(XY{g.West + c[0]*g.Cell, g.North - c[1]*g.Cell}))
	}
	return ring
}

func count(cells []bool) int {
	return len(slices.DeleteFunc(cells, func(covered bool) bool { return !covered }))
}

func TestCoversCountsWholeCells(t *testing.T) {
	box := ringAt(reef, 2, 2, 8, 2, 8, 7, 2, 7)
	for name, c := range map[string]struct {
		polygons []Polygon
		want     int
	}{
		"on cell edges":     {[]Polygon{{box}}, 30},
		"just within them":  {[]Polygon{{ringAt(reef, 2.01, 2.01, 7.99, 2.01, 7.99, 6.99, 2.01, 6.99)}}, 12},
		"pinhole":           {[]Polygon{{box, ringAt(reef, 4.1, 4.1, 4.11, 4.1, 4.1, 4.11)}}, 29},
		"hairline hole":     {[]Polygon{{box, ringAt(reef, 2.5, 4.1, 6.5, 4.1, 6.5, 4.101)}}, 25},
		"overlapping holes": {[]Polygon{{box, ringAt(reef, 3, 3, 6, 3, 6, 6, 3, 6), ringAt(reef, 4, 3, 7, 3, 7, 6, 4, 6)}}, 18},
		"overlapping parts": {[]Polygon{{box}, {ringAt(reef, 6, 2, 10, 2, 10, 7, 6, 7)}}, 40},
		"around the grid":   {[]Polygon{{ringAt(reef, -900, -900, 900, -900, 900, 900, -900, 900)}}, 320},
		"beside the grid":   {[]Polygon{{ringAt(reef, -9, 2, -3, 2, -3, 9)}}, 0},
	} {
		if got := count((&Area{Polygons: c.polygons}).Covers(reef)); got != c.want {
			t.Errorf("%s: %d cells, want %d", name, got, c.want)
		}
	}
}

// A covered cell has no point outside; a cell whose centre is inside and clear
// of every edge is covered.
func TestCoversAgainstPointTests(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		var polygon Polygon
		var plain orb.Polygon
		for _, radius := range []float64{14, 4} {
			var corners []float64
			var ring orb.Ring
			for k := range 9 {
				sin, cos := math.Sincos(float64(k) * 2 * math.Pi / 9)
				r := radius * (0.3 + 0.7*random.Float64())
				corners, ring = append(corners, 10+r*cos, 8+r*sin), append(ring, orb.Point{10 + r*cos, 8 + r*sin})
			}
			polygon, plain = append(polygon, ringAt(reef, corners...)), append(plain, append(ring, ring[0]))
		}
		for i, covered := range (&Area{Polygons: []Polygon{polygon}}).Covers(reef) {
			x, y := float64(i%reef.Width), float64(i/reef.Width)
			centre := orb.Point{x + 0.5, y + 0.5}
			if !covered && planar.PolygonContains(plain, centre) && planar.DistanceFrom(plain, centre) > 0.71 {
				t.Fatalf("cell %d is left out of %v", i, plain)
			}
			for k := 0; covered && k < 64; k++ {
				if !planar.PolygonContains(plain, orb.Point{x + 0.003 + 0.142*float64(k%8), y + 0.003 + 0.142*float64(k/8)}) {
					t.Fatalf("cell %d is partly outside %v", i, plain)
				}
			}
		}
	}
}

func TestLongEdgesCurveAndCrossTheAntimeridian(t *testing.T) {
	area := &Area{Polygons: []Polygon{{{{60, 176}, {60, -179}, {61, -179}, {61, 176}}}}}
	zone, _ := ByEPSG(32660)
	lo, hi := area.Bounds(zone)
	if south := zone.Forward(LatLon{60, 177}).Y; math.Abs(lo.Y-south) > 0.01 || hi.X-lo.X > 300e3 {
		t.Errorf("bounds %v to %v, want the south edge at %v", lo, hi, south)
	}
}

const triangle = `{"type":"Polygon","coordinates":[[[145,-14],[145.1,-14,7],[145,-14.1],[145,-14]]]}`

func TestReadArea(t *testing.T) {
	want := &Area{Polygons: []Polygon{{{{-14, 145}, {-14, 145.1}, {-14.1, 145}, {-14, 145}}}}}
	path := filepath.Join(t.TempDir(), "boundary.geojson")
	for text, cause := range map[string]string{
		triangle:            "",
		"\ufeff" + triangle: "",
		`{"type":"FeatureCollection","features":[{"geometry":null},{"geometry":{"type":"Point","coordinates":[1,2]}},{"geometry":` + triangle + `}]}`: "",
		`{"type":"MultiPolygon","coordinates":[[[[145,-14],[145.1,-14],[145,-14.1],[145,-14]]]]}`:                                                     "",
		triangle[:40]: "truncated",
		`{"type":"LineString","coordinates":[[1,2],[3,4]]}`:                                        "no polygon",
		`{"type":"Polygon","coordinates":[[[1,2],[3,4],[1,2]]]}`:                                   "three corners",
		`{"type":"Polygon","coordinates":[]}`:                                                      "empty",
		strings.Replace(triangle, "145,-14.1", "-14.1,145", 1):                                     "swapped",
		strings.Replace(triangle, "145,-14.1", "3324,8376430", 1):                                  "projected",
		strings.Replace(triangle, "-14.1", "null", 1):                                              "not rings",
		`{"type":"Polygon","coordinates":[[` + strings.Repeat("[0,80],[1,-80],", 20) + `[0,80]]]}`: "limit",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadArea(path)
		if cause == "" && !reflect.DeepEqual(got, want) ||
			cause != "" && (err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), cause)) {
			t.Errorf("%s: got %v, %v; want %q", text, got, err, cause)
		}
	}
}

func BenchmarkCovers(b *testing.B) {
	g := reef
	g.Width, g.Height = 2000, 2000
	area := &Area{Polygons: []Polygon{{ringAt(g, 1000, 0, 2000, 1000, 1000, 2000, 0, 1000), ringAt(g, 900, 900, 1100, 900, 1000, 1200)}}}
	for b.Loop() {
		area.Covers(g)
	}
}
