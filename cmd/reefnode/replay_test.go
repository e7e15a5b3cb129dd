package main

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"

	"reefnode/internal/need"
	"reefnode/models/infer"
	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// stayedNavigable checks a track against the input files, not the site's chart.
func stayedNavigable(t *testing.T, track, depthPath, boundaryPath string) {
	t.Helper()
	f := must(raster.Open(depthPath))
	defer f.Close()
	g := geo.Grid{EPSG: f.EPSG, West: f.Transform[0], North: f.Transform[3], Cell: f.Transform[1], Width: f.Width, Height: f.Height}
	depth := must(f.Mean(g))[0]
	var boundary orb.Polygon
	if text, err := os.ReadFile(boundaryPath); err == nil {
		boundary = must(geojson.UnmarshalFeature(text)).Geometry.(orb.Polygon)
	}
	line := must(geojson.UnmarshalFeatureCollection(must(os.ReadFile(track)))).Features[0].Geometry.(orb.LineString)
	for _, p := range line {
		cell, ok := g.Index(g.Project(geo.LatLon{Lat: p.Lat(), Lon: p.Lon()}))
		if !ok || !(depth[cell] >= 1.5) || boundary != nil && !planar.PolygonContains(boundary, p) {
			t.Fatalf("the track leaves navigable water at %v", p)
		}
	}
	if len(line) < 100 {
		t.Errorf("the track has only %d points", len(line))
	}
}

type placement struct {
	Size         [2]int
	GeoTransform [6]float64
	Stac         struct {
		EPSG int `json:"proj:epsg"`
	}
}

func placedByGDAL(t *testing.T, path string) (p placement) {
	t.Helper()
	must(0, json.Unmarshal(must(exec.Command(need.Program(t, "gdalinfo"), "-json", path).Output()), &p))
	return p
}

func TestReplayScenes(t *testing.T) {
	for name, extra := range map[string][]string{"lizard-replay": {"--max-depth", "12", "--boundary", "boundary.geojson"}, "samson-replay": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene, dir := need.Data(t, name), t.TempDir()
			in := func(file string) string { return filepath.Join(scene, file) }
			if extra != nil {
				extra[3] = in(extra[3])
			}
			site := filepath.Join(dir, "a.site")
			reefnode[inspect.Site](t, append([]string{"prepare", "--prior", in("prior.tif"), "--depth", in("depth.tif"), "--library", in("library.csv"), "--out", site}, extra...)...)
			for _, planner := range []string{"info-gain", "lawnmower"} {
				var errs []float64
				out := filepath.Join(dir, planner)
				for _, distance := range []string{"300", "8000"} {
					summary := reefnode[report.Summary](t, "sim", site, "--truth-cover", in("cover.tif"), "--truth-spectra", in("spectra.tif"), "--planner", planner,
						"--start", strings.TrimSpace(string(must(os.ReadFile(in("start.txt"))))), "--distance", distance, "--out", out, "--overwrite")
					errs = append(errs, summary.Curve[0].CoverRMSE, summary.CoverRMSE)
					stayedNavigable(t, filepath.Join(out, "track.geojson"), in("depth.tif"), in("boundary.geojson"))
				}
				if !(errs[3] < 0.9*errs[1] && errs[3] < 0.5*errs[0]) {
					t.Errorf("%s: the error is %.3f at first, %.3f at 300 m and %.3f at 8 km", planner, errs[0], errs[1], errs[3])
				}
			}
			want := placedByGDAL(t, in("prior.tif"))
			for _, output := range []string{"cover.tif", "cover_sd.tif", "class.tif", "features.tif", "entropy.tif"} {
				if got := placedByGDAL(t, filepath.Join(dir, "info-gain", output)); got != want || got.Stac.EPSG == 0 {
					t.Errorf("GDAL places %s at %v, and the prior at %v", output, got, want)
				}
			}
		})
	}
}

func TestRawSatelliteScenesAreMappedButNotFlown(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		files []string
		want  inspect.Site
	}{
		{must(filepath.Glob(filepath.Join(need.Data(t, "lizard-s2"), "*.img"))), inspect.Site{Width: 1039, Height: 1057, Bands: 6, Geotransform: [6]float64{329120, 10, 0, 8382280, 0, -10}}},
		{[]string{need.Data(t, "swampy-l8-s2", "Ls8sub.hdr")}, inspect.Site{Width: 443, Height: 305, Bands: 7, Geotransform: [6]float64{636325, 25, 0, 7880850, 0, -25}}},
	} {
		got := reefnode[inspect.Site](t, slices.Concat([]string{"prepare", "--out", filepath.Join(t.TempDir(), "a.site"), "--mask", "none", "--prior"}, c.files)...)
		if got.Flyable || got.MappedCells != c.want.Width*c.want.Height || got.Bands != c.want.Bands || got.Geotransform != c.want.Geotransform {
			t.Errorf("%s gives %+v", c.files[0], got)
		}
	}
}

func TestInferMatchesPyTorch(t *testing.T) {
	t.Parallel()
	exports, dir := need.Data(t, "onnx-exports"), t.TempDir()
	floats := func(name string) []float32 {
		raw := must(os.ReadFile(filepath.Join(exports, name)))
		values := make([]float32, len(raw)/4)
		must(binary.Decode(raw, binary.LittleEndian, values))
		return values
	}
	x, in, out := floats("vae.in.f32"), must(os.Create(filepath.Join(dir, "in.npy"))), filepath.Join(dir, "out.npy")
	must(0, npy.Write(in, [][92]float32{[92]float32(x), [92]float32(x[92:]), [92]float32(x[184:])}))
	must(0, in.Close())
	reefnode[infer.Result](t, "infer", filepath.Join(exports, "vae.dynamo.onnx"), in.Name(), "--out", out)
	f := must(os.Open(out))
	defer f.Close()
	r := must(npy.NewReader(f))
	var got []float32
	must(0, r.Read(&got))
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
	if !slices.EqualFunc(got, floats("vae.out.f32"), near) || !slices.Equal(r.Header.Descr.Shape, []int{3, 3}) {
		t.Errorf("got %v of shape %v", got, r.Header.Descr.Shape)
	}
}
