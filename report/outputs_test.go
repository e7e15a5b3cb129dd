package report

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/internal/need"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/site/geo"
	"reefnode/site/raster"
	"reefnode/site/track"
)

const oldSurvey = "../testdata/format-2.db"

func output(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestCubeHoldsEachCellsSpectrum(t *testing.T) {
	dir, at := t.TempDir(), geo.LatLon{Lat: -13.5685033, Lon: 153.9260925}
	if _, err := Export(t.Context(), []string{oldSurvey}, Classifier{}, Output{dir, Extras{Cube: true, SpectraAt: []geo.LatLon{at}}}); err != nil {
		t.Fatal(err)
	}
	f, err := survey.Open(oldSurvey)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	s, _, _ := node.SiteOf(f)
	cube, err := raster.Open(filepath.Join(dir, cubeFile))
	if err != nil {
		t.Fatal(err)
	}
	defer cube.Close()
	bands, err := cube.Mean(s.Grid)
	cell, _ := s.Grid.Index(s.Grid.Project(at))
	if err != nil || len(bands) != len(s.Spectral.Wavelengths) || !math.IsNaN(float64(bands[0][slices.Index(s.Mapped, false)])) {
		t.Fatalf("%d bands: %v", len(bands), err)
	}
	for b, row := range strings.Split(strings.TrimSpace(output(t, dir, "spectra.csv")), "\n")[1:] {
		var lat, lon, nm, mean float64
		if _, err := fmt.Sscanf(row, "%g,%g,%g,%g", &lat, &lon, &nm, &mean); err != nil || cube.Bands[b].Wavelength != nm || math.Abs(float64(bands[b][cell])-mean) > 1e-4 {
			t.Errorf("the cube has %g at %g nm, and the table %s", bands[b][cell], cube.Bands[b].Wavelength, row)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopped := Output{filepath.Join(dir, "stopped"), Extras{Cube: true, CubeProgress: func(int, int) { cancel() }}}
	_, err = Export(ctx, []string{oldSurvey}, Classifier{}, stopped)
	if _, absent := os.Stat(stopped.Dir); err == nil || absent == nil {
		t.Errorf("an interrupted cube left a folder: %v", err)
	}
}

func TestGDALReadsTracksAndWaypoints(t *testing.T) {
	ogrinfo, dir := need.Program(t, "ogrinfo"), t.TempDir()
	if _, err := Export(t.Context(), []string{oldSurvey}, Classifier{}, Output{Dir: dir}); err != nil {
		t.Fatal(err)
	}
	shapes := func(names ...string) (lines, points int) {
		for _, name := range names {
			file, layers, _ := strings.Cut(name, " ")
			out, err := exec.Command(ogrinfo, append([]string{"-al", "-q", filepath.Join(dir, file)}, strings.Fields(layers)...)...).CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %s", name, out)
			}
			lines += len(regexp.MustCompile(`LINESTRING[ Z(]+153\.926\d* -13\.568`).FindAll(out, -1))
			points += len(regexp.MustCompile(`POINT[ Z(]+153\.9\d* -13\.5`).FindAll(out, -1))
		}
		return lines, points
	}
	_, want := shapes("waypoints.geojson")
	for _, name := range []string{"track.kml", "track.gpx waypoints tracks"} {
		if lines, points := shapes(name); lines != 1 || points != want || want == 0 {
			t.Errorf("%s has %d lines and %d of %d points", name, lines, points, want)
		}
	}
	if lines, _ := shapes("map.kmz"); lines != 1 {
		t.Errorf("map.kmz has %d lines", lines)
	}
}

func TestPageIsWholeAndSaysHowToMakeItAgain(t *testing.T) {
	dir := t.TempDir()
	path, _ := filepath.Abs(oldSurvey)
	words := []string{"reefnode", "export", path, "--note", "it's <b>"}
	summary, err := Export(t.Context(), []string{path}, Classifier{}, Output{dir, Extras{Command: func() []string { return words }}})
	if err != nil {
		t.Fatal(err)
	}
	if summary.Command != `reefnode export format-2.db --note 'it'\''s <b>' --out again` || len(summary.Inputs) != 1 || len(summary.Inputs[0].SHA256) != 64 {
		t.Errorf("the recipe is %+v", summary.Recipe)
	}
	page := output(t, dir, PageFile)
	maps := strings.Count(page, `class="map"`)
	if maps != 7 || strings.Count(page, "north arrow") != maps || strings.Count(page, "scale bar") != maps {
		t.Errorf("not each of %d maps has a north arrow and a scale", maps)
	}
	if outside := regexp.MustCompile(`(href|src)="[^#d]|url\(|<script|<b>|ZgotmplZ|` + regexp.QuoteMeta(filepath.Dir(path))).FindString(page); outside != "" {
		t.Errorf("the page holds %s", outside)
	}
	for _, want := range []string{"Learning curve", summary.Inputs[0].SHA256, "altitude_m</span> 1"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	// The site is small enough for the curve to be judged on every cell.
	first, last := summary.Learning[0], summary.Learning[len(summary.Learning)-1]
	if first.Cells >= last.Cells || math.Abs(last.Shares[0]-summary.Totals[0].Share) > 1e-4 {
		t.Errorf("the curve is %v, and the totals %v", summary.Learning, summary.Totals)
	}
}

func TestPhotosArePlacedByTheirTimes(t *testing.T) {
	dir, noon := t.TempDir(), time.Date(2026, 3, 18, 12, 0, 0, 0, time.UTC)
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8)), nil); err != nil {
		t.Fatal(err)
	}
	// One directory that points to another, which holds DateTimeOriginal.
	tiff, _ := binary.Append([]byte("II*\x00\x08\x00\x00\x00"), binary.LittleEndian, []uint16{1, 0x8769, 4, 1, 0, 26, 0, 0, 0, 1, 0x9003, 2, 20, 0, 44, 0, 0, 0})
	exif := slices.Concat([]byte("Exif\x00\x00"), tiff, []byte("2026:03:18 22:00:02\x00"))
	dated := slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 2)}, exif, picture.Bytes()[2:])
	for name, file := range map[string][]byte{"a.jpg": dated, "b.jpg": picture.Bytes()} {
		if err := os.WriteFile(filepath.Join(dir, name), file, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tables := Tables{Photos: Photos{Dir: dir}}
	tables.Track = &track.Track{Fixes: []track.Fix{{Time: noon, At: geo.LatLon{Lat: 1}}, {Time: noon.Add(8 * time.Second), At: geo.LatLon{Lat: 2}}}}
	if _, err := tables.places(t.Context(), new(Result), []string{"a.jpg"}); err == nil || !strings.Contains(err.Error(), "--time-zone") {
		t.Errorf("with no zone: %v", err)
	}
	tables.Zone, _ = track.ParseZone("+10")
	places, err := tables.places(t.Context(), new(Result), []string{"a.jpg", "b.jpg"})
	if err != nil || fmt.Sprintln(places[0].at.Lat, places[0].err, places[1].err) != "1.25 <nil> no time\n" {
		t.Errorf("got %v, %v", places, err)
	}
}
