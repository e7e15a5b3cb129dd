package geo

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
)

// A boundary of 16 by 12 whole cells, and a hole that enters 4 by 3 of them.
var (
	outer = ringAt(reef, 1.5, 1.5, 18.5, 1.5, 18.5, 14.5, 1.5, 14.5, 1.5, 1.5)
	hole  = ringAt(reef, 5.5, 5.5, 8.5, 5.5, 8.5, 7.5, 5.5, 7.5, 5.5, 5.5)
)

const holed = 16*12 - 4*3

func spell(r Ring, format, between string) string {
	var corners []string
	for _, p := range r {
		corners = append(corners, fmt.Sprintf(format, p.Lon, p.Lat))
	}
	return strings.Join(corners, between)
}

func jsonRing(r Ring) string { return "[" + spell(r, "[%.9f,%.9f]", ",") + "]" }
func planRing(r Ring) string { return "[" + spell(r, "[%.9[2]f,%.9[1]f]", ",") + "]" }
func kmlRing(r Ring) string {
	return "<LinearRing><coordinates>\n" + spell(r, "%.9f, %.9f,0", " ") + "</coordinates></LinearRing>"
}

func placemark(name string, r Ring) string {
	return "<Placemark><name>" + name + "</name><Polygon><outerBoundaryIs>" + kmlRing(r) + "</outerBoundaryIs></Polygon></Placemark>"
}

func kml(body string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>no-go and area</name>` + body + "</Document></kml>"
}

func feature(name string, rings ...Ring) string {
	var parts []string
	for _, r := range rings {
		parts = append(parts, jsonRing(r))
	}
	return `{"type":"Feature","properties":{"name":"` + name + `"},"geometry":{"type":"Polygon","coordinates":[` + strings.Join(parts, ",") + `]}}`
}

func planOf(fence, items string) string {
	return `{"fileType":"Plan","geoFence":{` + fence + `},"mission":{"items":[{"type":"SimpleItem"}` + items + `]}}`
}

func zipOf(name, text string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	member, _ := w.Create(name)
	_, _ = member.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "area")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var drawings = map[string]string{
	"GeoJSON hole":     feature("reef", outer, hole),
	"GeoJSON keep-out": `{"features":[` + feature("No-go 1", hole) + "," + feature("no goby", outer) + "]}",
	"KML hole": kml("<Placemark><MultiGeometry><Polygon><outerBoundaryIs>" + kmlRing(outer) + "</outerBoundaryIs><innerBoundaryIs>" +
		kmlRing(hole) + "</innerBoundaryIs></Polygon></MultiGeometry></Placemark>"),
	"KML nested": kml(placemark("caf\xe9", outer) + placemark("Untitled", hole) + placemark("copy", outer)),
	"KML folder": kml(placemark("area", outer) + "<Folder><name>Keep outs</name>" + placemark("a", hole) + "</Folder>"),
	"KMZ":        zipOf("doc.kml", kml(placemark("area", outer)+placemark("keepout", hole))),
	"fences":     planOf(`"polygons":[{"inclusion":true,"polygon":`+planRing(outer)+`},{"inclusion":false,"polygon":`+planRing(hole)+`}]`, `,{"polygon":`+planRing(hole)+`}`),
	"survey":     planOf(``, `,{"complexItemType":"survey","polygon":`+planRing(outer)+`},{"complexItemType":"StructureScan","polygon":`+planRing(hole)+`}`),
}

func TestEveryFormatGivesTheSameCells(t *testing.T) {
	for name, text := range drawings {
		if area, err := ReadArea(save(t, text)); err != nil || count(area.Covers(reef)) != holed {
			t.Errorf("%s: got %+v, %v", name, area, err)
		}
	}
}

func TestFilesThatGDALWrote(t *testing.T) {
	ogr, source, dir := need.Program(t, "ogr2ogr"), save(t, drawings["GeoJSON hole"]), t.TempDir()
	for name, options := range map[string]string{
		"plain.shp": "", "utm.shp": "-t_srs EPSG:32755 -dim XYZM", "albers.shp": "-t_srs EPSG:3577", "packed.shp.zip": "-t_srs EPSG:7855",
		"utm.geojson": "-t_srs EPSG:32755", "a.kml": "", "named.shp": "",
	} {
		from, path := source, filepath.Join(dir, name)
		if name == "named.shp" {
			from = save(t, strings.Replace(drawings["GeoJSON keep-out"], "{", `{"type":"FeatureCollection",`, 1))
		}
		if out, err := exec.Command(ogr, append(strings.Fields(options), path, from)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v", out, err)
		}
		if area, err := ReadArea(path); err != nil || count(area.Covers(reef)) != holed {
			t.Errorf("%s: got %+v, %v", name, area, err)
		}
	}
	shp, _ := os.ReadFile(filepath.Join(dir, "utm.shp"))
	for size := range shp {
		if new(drawing).addShapes(shp[:size], nil) == nil {
			t.Errorf("took %d bytes for a whole shapefile", size)
		}
	}
	_ = os.Remove(filepath.Join(dir, "utm.prj"))
	if _, err := ReadArea(filepath.Join(dir, "utm.shp")); err == nil || !strings.Contains(err.Error(), "no .prj") {
		t.Errorf("with no .prj: %v", err)
	}
}

func TestKeepOutFiles(t *testing.T) {
	point := `{"type":"Point","coordinates":` + spell(ringAt(reef, 12, 4), "[%.10f,%.10f]", "") + "}"
	line := `{"type":"LineString","coordinates":` + jsonRing(ringAt(reef, 10.5, 10, 13.5, 10)) + "}"
	area, err := ReadBoundary("", save(t, feature("", hole)), save(t, point), save(t, line))
	if err != nil || count(area.Covers(reef)) != reef.Cells()-12-4-8 {
		t.Errorf("got %+v, %v", area, err)
	}
	if area.KeepOuts = append(area.KeepOuts, Polygon{ringAt(reef, 30, 1, 32, 1, 31, 3)}); area.Strays(reef) != 1 {
		t.Errorf("%d keep-outs are off the grid", area.Strays(reef))
	}
	if _, err := ReadBoundary("", save(t, planOf(`"polygon":`+planRing(outer), ""))); err == nil {
		t.Error("took an inclusion fence for a keep-out")
	}
}

func TestCirclesErrOnTheSafeSide(t *testing.T) {
	centre := reef.Centre(170)
	for _, inclusion := range []bool{true, false} {
		at := reef.Unproject(centre)
		area, err := ReadBoundary(save(t, planOf(fmt.Sprintf(`"circles":[{"inclusion":%v,"circle":{"center":[%v,%v],"radius":50}}]`, inclusion, at.Lat, at.Lon), "")))
		if err != nil {
			t.Fatal(err)
		}
		fine := reef.Subdivide(10)
		for cell, covered := range area.Covers(fine) {
			beyond := fine.Centre(cell).Distance(centre) - 50
			if math.Abs(beyond) < 0.45 && covered || math.Abs(beyond) > 0.8 && covered != (beyond < 0 == inclusion) {
				t.Fatalf("inclusion %v: a cell %.2f m beyond the circle is covered: %v", inclusion, beyond, covered)
			}
		}
	}
}

func TestInclusionFencesIntersect(t *testing.T) {
	area, err := ReadArea(save(t, planOf(`"polygons":[{"inclusion":true,"polygon":`+planRing(outer)+`},{"inclusion":true,"polygon":`+planRing(hole)+`}]`, "")))
	if err != nil || count(area.Covers(reef)) != 2 {
		t.Errorf("got %+v, %v", area, err)
	}
}

func TestHalvesJoinAtTheAntimeridian(t *testing.T) {
	zone, _ := ByEPSG(32760)
	at := zone.Forward(LatLon{-17, 180})
	g := Grid{EPSG: 32760, West: at.X - 205, North: at.Y + 205, Cell: 10, Width: 40, Height: 40}
	box := func(west, east, south float64) string {
		return "[" + jsonRing(Ring{{south, west}, {south, east}, {-16.999, east}, {-16.999, west}}) + "]"
	}
	covers := func(boxes ...string) []bool {
		area, err := ReadArea(save(t, `{"type":"MultiPolygon","coordinates":[`+strings.Join(boxes, ",")+"]}"))
		if err != nil {
			t.Fatal(err)
		}
		return area.Covers(g)
	}
	want := covers(box(179.999, -179.999, -17.001))
	if !slices.Equal(covers(box(179.999, 180.001, -17.001)), want) || !slices.Equal(covers(box(179.999, 180, -17.001), box(-180, -179.999, -17.001)), want) || count(want) < 400 {
		t.Error("the three ways to write one box differ")
	}
	if south, _ := g.Index(zone.Forward(LatLon{-17.0005, 180})); covers(box(179.999, 180, -17.001), box(-180, -179.999, -17))[south] {
		t.Error("a cell is covered where only one half reaches the seam")
	}
}

func TestBadDrawingsAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		feature("No-go zone", outer): "named as a keep-out",
		"lat,lon":                    "not GeoJSON, KML",
		drawings["KMZ"][:200]:        "truncated",
		drawings["KML hole"][:300]:   "truncated",
		strings.Replace(drawings["KML hole"], ",0", ",0,1", 1): "not longitude,latitude",
		zipOf("doc.kml", strings.Repeat(" ", 9<<20)):           "expands beyond",
		zipOf("a.txt", ""): "holds 0 KML",
		planOf(`"circles":[{"circle":{"center":[1,2]}}]`, ""):     "radius",
		planOf(`"polygons":[{"polygon":`+planRing(hole)+`}]`, ""): "only keep-outs",
		`{"crs":{"properties":{"name":"elsewhere/system.wkt"}}}`:  "not an EPSG code",
		kml(strings.Repeat(placemark("", hole[:3]), maxShapes+1)): "limit",
	} {
		if _, err := ReadArea(save(t, text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60q: got %v, want %s", text, err, cause)
		}
	}
}

func FuzzDrawings(f *testing.F) {
	for _, text := range drawings {
		f.Add([]byte(text))
	}
	shp := make([]byte, 220)
	shp[2], shp[3], shp[27], shp[107], shp[108], shp[144], shp[148] = 0x27, 0x0a, 110, 56, shpPolygon, 1, 4
	f.Add(shp)
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := parseDrawing(data)
		if err != nil {
			d = new(drawing)
			err = d.addShapes(data, data)
		}
		var area Area
		if _, known := ByEPSG(d.system.code()); err == nil && known && d.bound(&area) == nil && len(area.Covers(reef)) != reef.Cells() {
			t.Errorf("got %+v", area)
		}
	})
}
