package main

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"reefnode/internal/need"
	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/sim/reef"
	"reefnode/site/geo"
)

// One reef, moved so that each line runs through its start, gives the same survey.
func TestSurveysAcrossAZoneEdgeTheEquatorAndTheAntimeridian(t *testing.T) {
	t.Parallel()
	var first report.Summary
	for i, start := range []geo.LatLon{{Lat: -14.7, Lon: 147}, {Lat: 0.00001, Lon: -90}, {Lat: -16.8, Lon: 179.99999}} {
		r, dir := reef.Generate(4, 24), t.TempDir()
		from := r.Fine.Project(r.Start)
		r.Start, r.Coarse.EPSG = start, geo.UTMZone(start)
		to := r.Coarse.Project(start)
		r.Coarse.West, r.Coarse.North = r.Coarse.West+to.X-from.X, r.Coarse.North+to.Y-from.Y
		r.Fine = r.Coarse.Subdivide(3)
		must(0, r.Write(dir))
		in := func(name string) string { return filepath.Join(dir, name) }
		reefnode[inspect.Site](t, "prepare", "--prior", in(reef.PriorFile), "--depth", in(reef.DepthFile), "--library", in(reef.LibraryFile), "--out", in("x.site"))
		got := reefnode[report.Summary](t, "sim", in("x.site"), "--truth-cover", in(reef.CoverFile), "--start", fmt.Sprint(start), "--distance", "800", "--out", in("out"))
		if i == 0 {
			first = got
		}
		if got.EndReason != first.EndReason || len(got.Alerts) > 0 || math.Abs(got.Distance/first.Distance-1) > 0.1 || got.CoverRMSE > 1.3*first.CoverRMSE {
			t.Errorf("at %v: %.0f m, RMSE %.3f, %s, %v; first %.0f m, %.3f", start, got.Distance, got.CoverRMSE, got.EndReason, got.Alerts, first.Distance, first.CoverRMSE)
		}
	}
}

func TestOneCORALFileGivesDepthLibraryAndTruth(t *testing.T) {
	t.Parallel()
	need.Program(t, "gdalinfo")
	line, dir := need.Data(t, "lizard-replay", "coral_layout.nc"), t.TempDir()
	path := filepath.Join(dir, "line.site")
	s := reefnode[inspect.Site](t, "prepare", "--prior", need.Data(t, "lizard-replay", "prior.tif"), "--depth", line, "--library", line, "--out", path)
	got := reefnode[report.Summary](t, "sim", path, "--truth", line, "--start", "-14.692777,145.457474", "--distance", "1000", "--out", filepath.Join(dir, "out"))
	// The line is 70 by 120 pixels of 8 m.
	if math.Abs(s.Mapped-53.76) > 2 || len(s.Wavelengths) != 92 || got.Samples < 900 || got.CoverRMSE > 0.75*got.Curve[0].CoverRMSE {
		t.Errorf("%.1f ha, %d samples, RMSE from %.3f to %.3f", s.Mapped, got.Samples, got.Curve[0].CoverRMSE, got.CoverRMSE)
	}
}
