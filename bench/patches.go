package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"reefnode/internal/whole"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// swell is a synthetic seabed: crossing waves, and grain.
func swell(g geo.Grid) []float32 {
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float32, g.Cells())
	for i := range values {
		p := g.Centre(i)
		values[i] = float32(math.Round(3000+800*math.Sin(p.X/70)*math.Cos(p.Y/45)+30*rng.Float64()) / 100)
	}
	return values
}

// patchSteps times a step of training against PyTorch's on the same network: by
// processor time on one thread, and by the clock on two. Each figure is the least
// of some interleaved rounds. -python needs PyTorch.
func patchSteps() {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	header("network", "weights", "threads", "PyTorch, ms", "ours, ms")
	for _, c := range []struct {
		name, learner                                     string
		size, width, stages, blocks, batch, steps, rounds int
	}{
		{"GeoCLR, default", patches.GeoCLR, 16, 16, 3, 1, 128, 10, 2},
		{"LGA, default", patches.LGA, 16, 16, 3, 1, 128, 10, 2},
		{"GeoCLR, ResNet-18 on 64 samples, batch 32", patches.GeoCLR, 64, 64, 4, 2, 32, 2, 1},
	} {
		layer := func(kind string, bands int) patch.Layer {
			return patch.Layer{Kind: kind, Bands: bands, Read: func(g geo.Grid) ([][]float32, error) { return slices.Repeat([][]float32{swell(g)}, bands), nil }}
		}
		grid, cells := geo.Grid{EPSG: 32755, Cell: 5, Width: 40, Height: 40}, make([]int, 1600)
		for i := range cells {
			cells[i] = i
		}
		stack := must(patch.Read([]patch.Layer{layer(patch.Prior, 2), layer(patch.Depth, 1), layer(patch.Relative, 1)}, patch.Shape{Side: 10, Size: c.size}, grid))
		stack.Standardise(cells)
		o := patches.Defaults()
		o.Learner, o.Width, o.Stages, o.Blocks, o.Batch = c.learner, c.width, c.stages, c.blocks, c.batch
		for threads := 1; threads <= 2; threads++ {
			t, ours, peer := must(patches.New(stack, cells, o, threads)), math.Inf(1), answer{MS: math.Inf(1)}
			for range c.rounds {
				check(t.Step())
				used, began := processorTime(), time.Now()
				for range c.steps {
					check(t.Step())
				}
				ours = min(ours, ms([]time.Duration{processorTime() - used, time.Since(began)}[threads-1])/float64(c.steps))
				a := askScript("patches.py", c.learner, map[string]any{
					"Size": c.size, "Width": c.width, "Stages": c.stages, "Blocks": c.blocks, "Batch": c.batch,
					"LayerOf": stack.LayerOf, "Steps": c.steps, "Threads": threads, "Weights": t.Weights(),
				})
				peer.MS = min(peer.MS, a.MS)
			}
			row(c.name, t.Weights(), threads, math.Round(peer.MS), speed(ours, peer))
		}
	}
}

// patchSites measures prepare with a default encoder at a 5 m stride, on
// synthetic backscatter of 0.5 m and depth of 1 m.
func patchSites() {
	at := func(name string) string { return filepath.Join(scratch, name) }
	rasters := []string{"--prior", at("back.tif"), "--depth", at("depth.tif")}
	header("hectares", "patches", "processor time, s", "per 100 ha, s", "peak memory, MB", "site, MB")
	for i, hectares := range []float64{62.5, 250, 1000} {
		side := 5 * math.Round(math.Sqrt(hectares*1e4)/5)
		for name, pixel := range map[string]float64{"back.tif": 0.5, "depth.tif": 1} {
			g := geo.Grid{EPSG: 32755, West: 300e3, North: 8400e3, Cell: pixel, Width: int(side / pixel), Height: int(side / pixel)}
			check(whole.File(at(name), func(w io.Writer) error { return raster.WriteGeoTIFF(w, g, []raster.Layer{{Values: swell(g)}}) }))
		}
		if i == 0 {
			check(exec.Command(*binary, slices.Concat([]string{"train", "patches", "--steps", "20", "--out", at("patches.onnx")}, rasters)...).Run())
		}
		c := exec.Command(*binary, slices.Concat([]string{"prepare", "--patch-encoder", at("patches.onnx"), "--out", at("large.site")}, rasters)...)
		check(c.Start())
		mb := highWater(c.Process.Pid)
		check(c.Wait())
		used := (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds()
		row(hectares, int(side*side/25), fmt.Sprintf("%.1f", used), fmt.Sprintf("%.1f", 100*used/hectares), math.Round(mb), must(os.Stat(at("large.site"))).Size()/1e6)
	}
}

// denseLabels writes the leading class of some of the pixels of a raster of cover.
func denseLabels(cover, path string, count int) {
	f := must(raster.Open(cover))
	defer f.Close()
	g := geo.Grid{EPSG: f.EPSG, West: f.Transform[0], North: f.Transform[3], Cell: f.Transform[1], Width: f.Width, Height: f.Height}
	bands, lines := must(f.Mean(g)), []string{"lat,lon,label"}
	for _, cell := range rand.New(rand.NewPCG(1, 1)).Perm(g.Cells()) {
		var shares []float32
		for _, band := range bands {
			shares = append(shares, band[cell])
		}
		if p := g.Unproject(g.Centre(cell)); shares[0] >= 0 && len(lines) <= count {
			lines = append(lines, fmt.Sprintf("%.7f,%.7f,%s", p.Lat, p.Lon, f.Bands[slices.Index(shares, slices.Max(shares))].Name))
		}
	}
	check(os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
}

// guidance tests the claims of Liang et al. on three sites, with short trainings.
func guidance() {
	in := func(folder, file string) string { return filepath.Join(*dataDir, folder, file) }
	dense := filepath.Join(scratch, "dense.csv")
	denseLabels(in("lizard-replay", "cover.tif"), dense, 600)
	for _, s := range [][]string{
		{
			"Eriboll", "--depth", in("eriboll-substrate", "bathy_derived.tif"), "--depth-positive", "up", "--block", "500",
			"--labels", in("eriboll-substrate", "Loch_Eriboll_substratum_combine_cob_boulder.csv"), "--label-column", "Substratum1",
		},
		{
			"Fernandina", "--prior", in("fernandina-mbes", "backscatter_crop_derived.tif"), "--depth", in("fernandina-mbes", "depth_crop_derived.tif"),
			"--depth-positive", "up", "--block", "50", "--labels", in("fernandina-mbes", "ground_truth_samples_removed.csv"),
		},
		{"Lizard", "--prior", in("lizard-replay", "prior.tif"), "--depth", in("lizard-replay", "depth.tif"), "--max-depth", "12", "--labels", dense},
	} {
		fmt.Printf("\n### %s\n\n", s[0])
		const short = "train patches grid --r-locs 8 --offsets 0 --size 8 --steps 200 --batch 64 --classifiers gpr,svm --out"
		c := exec.Command(*binary, slices.Concat(strings.Fields(short), []string{filepath.Join(scratch, s[0])}, s[1:])...)
		c.Stdout, c.Stderr = os.Stdout, os.Stderr
		check(c.Run())
	}
}
