package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/estimator"
	"reefnode/prepare"
	"reefnode/sim"
	"reefnode/sim/reef"
)

// fine prepares a generated reef of 10 km in cells of any size, so that one
// truth serves sites of very different cell counts.
func fine(cell float64) *scene {
	dir := filepath.Join(scratch, "large")
	if large == nil {
		large = reef.Generate(*firstSeed, 340)
		check(os.Mkdir(dir, 0o700))
		check(large.Write(dir))
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	o := prepare.Defaults()
	o.Priors, o.Depth, o.Library, o.Cell, o.Out = []string{in(reef.PriorFile)}, in(reef.DepthFile), in(reef.LibraryFile), cell, in(fmt.Sprint(cell, ".site"))
	_, _, err := prepare.Run(context.Background(), o)
	check(err)
	s := sim.DefaultScene()
	s.Site, s.TruthCover, s.TruthSpectra, s.Start = o.Out, in(reef.CoverFile), in(reef.SpectraFile), large.Start
	return load("generated", o.Library, s)
}

var large *reef.Reef

// flat times one sample, from its spectrum to an updated posterior at its cell,
// with few and with many held, each in a cell of its own.
func flat() {
	header("held", "median, µs", "p99, µs")
	s := fine(10)
	samples := s.draw(rand.New(rand.NewPCG(1, 16)), 102_000)
	for _, held := range []int{1000, 100_000} {
		var times []time.Duration
		// In rounds, so that the number held stays near what is stated.
		for round := range 10 {
			m, _ := s.mapOf("default", samples[:held], estimator.Tuning{})
			m.Cover(m.Cells()[:1])
			for _, x := range samples[100_000+200*round:][:200] {
				cell, _ := s.World.Site.Grid.Index(x.at)
				start := time.Now()
				check(m.AddSpectrum(x.at, 0, x.spectrum))
				m.Cover([]int{cell})
				times = append(times, time.Since(start))
			}
		}
		row(held, quantile(times, 0.5).Microseconds(), quantile(times, 0.99).Microseconds())
	}
}

// scaling times the map command, through the binary, on one core.
func scaling() {
	header("cells", "100 samples", "1,000", "10,000", "100,000")
	for _, cell := range []float64{100, 10 * math.Sqrt(10), 10} {
		s := fine(cell)
		cells := []any{len(s.scorer.Cells)}
		for _, count := range []int{100, 1000, 10_000, 100_000} {
			table := filepath.Join(scratch, "samples.csv")
			s.writeTable(table, count)
			cells = append(cells, fmt.Sprintf("%.2f", fastest(*binary, "map", s.Scene.Site, "--spectra", table, "--out", filepath.Join(scratch, "map"))))
		}
		row(cells...)
	}
}

// fastest returns the least of three times that a program takes, in seconds.
func fastest(program string, args ...string) float64 {
	least := math.Inf(1)
	for range 3 {
		command := exec.Command(program, args...)
		command.Env = append(os.Environ(), "GOMAXPROCS=1")
		start := time.Now()
		check(command.Run())
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

// rasters times putting one prior on a grid and saving it compressed, beside
// gdalwarp. Ours also draws its preview.
func rasters() {
	header("prior", "cell, m", "prepare, ms", "gdalwarp, ms", "ratio")
	for _, prior := range []string{"lizard-replay/prior.tif", "lizard-replay/spectra.tif", "lizard-s2/band_2.img", "swampy-l8-s2/Ls8sub.img"} {
		for _, cell := range []string{"10", "45"} {
			path := filepath.Join(*dataDir, prior)
			ours := fastest(*binary, "prepare", "--prior", path, "--cell", cell, "--out", filepath.Join(scratch, "warped.site"))
			theirs := fastest("gdalwarp", "-overwrite", "-r", "average", "-ot", "Float32", "-tr", cell, cell, "-co", "COMPRESS=DEFLATE", path, filepath.Join(scratch, "warped.tif"))
			row(prior, cell, int(1e3*ours), int(1e3*theirs), fmt.Sprintf("%.1f", theirs/ours))
		}
	}
}

// many is draw, going round the cells again if there are too few.
func (s *scene) many(count int) (samples []sample) {
	for rng := rand.New(rand.NewPCG(1, 17)); len(samples) < count; {
		samples = append(samples, s.draw(rng, count-len(samples))...)
	}
	return samples
}

func (s *scene) writeTable(path string, count int) {
	f := must(os.Create(path))
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintf(w, "lat,lon,%s,\n", strings.Join(strings.Fields(strings.Trim(fmt.Sprint(s.World.Site.Spectral.Wavelengths), "[]")), ","))
	for _, x := range s.many(count) {
		at := s.World.Site.Grid.Unproject(x.at)
		fmt.Fprintf(w, "%.8f,%.8f,%s", at.Lat, at.Lon, spectrometer.AppendLine(nil, x.spectrum))
	}
	check(w.Flush())
}
