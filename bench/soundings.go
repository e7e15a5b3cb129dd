package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/prepare"
	"reefnode/prepare/bathy"
	"reefnode/sim/reef"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// depthTally compares a site's estimated depths with true ones.
type depthTally struct{ points, mapped, squares, deeper, worst, shoals, entered, deep, open float64 }

func (t *depthTally) add(s *site.Site, truths []bathy.Sounding) {
	for _, truth := range truths {
		i, ok := s.Chart.Grid.Index(truth.At)
		if !ok {
			continue
		}
		t.points++
		if cell, mapped := s.MappedCell(truth.At); mapped && truth.Depth > 0 {
			t.mapped, t.squares = t.mapped+1, t.squares+math.Pow(float64(s.Depth[cell])-truth.Depth, 2)
		}
		if over := float64(s.Chart.Depth[i]) - truth.Depth; over > 0 {
			t.deeper, t.worst = t.deeper+1, max(t.worst, over)
		}
		navigable := map[bool]float64{true: 1}[s.Chart.Navigable(i)]
		if truth.Depth < s.Chart.MinDepth {
			t.shoals, t.entered = t.shoals+1, t.entered+navigable
		} else if truth.Depth > 3 {
			t.deep, t.open = t.deep+1, t.open+navigable
		}
	}
}

func (t *depthTally) row(scene, given string) {
	percent := func(part, all float64) string { return fmt.Sprintf("%.1f%%", 100*part/all) }
	row(scene, given, fmt.Sprintf("%.2f", math.Sqrt(t.squares/t.mapped)), percent(t.deeper, t.points), fmt.Sprintf("%.1f", t.worst), percent(t.entered, t.shoals), percent(t.open, t.deep))
}

func withSoundings(o prepare.Options, g geo.Grid, given []bathy.Sounding) *site.Site {
	var text strings.Builder
	for _, s := range given {
		p := g.Unproject(s.At)
		fmt.Fprintf(&text, "%.7f,%.7f,%.2f\n", p.Lat, p.Lon, s.Depth)
	}
	o.Soundings = []string{filepath.Join(scratch, "soundings.csv")}
	check(os.WriteFile(o.Soundings[0], []byte(text.String()), 0o600))
	return must(prepare.Build(o))
}

// soundings scores depth estimated from an image: on Lizard Island against
// soundings that are held out, and on generated reefs against the whole seabed.
func soundings() {
	header("scene", "soundings given", "RMSE, m", "charted too deep", "worst, m", "shoals navigable", "water over 3 m navigable")
	in := func(name string) string { return filepath.Join(*dataDir, "lizard-s2", name) }
	g, o := geo.Grid{EPSG: 32755}, prepare.Defaults()
	o.Priors, o.Wavelengths = must(filepath.Glob(in("band_*.img"))), []float64{443, 490, 560, 665, 705, 842}
	read := must(table.ReadSoundings(in("lizard_bathy_training_data.csv"), table.Options{}))
	var all []bathy.Sounding
	for i, p := range read.Positions {
		all = append(all, bathy.Sounding{At: g.Project(p), Depth: read.Depths[i]})
	}
	block := func(s bathy.Sounding) int { return (int(s.At.X/500) + 2*int(s.At.Y/500)) % 5 }
	for _, c := range []struct {
		name  string
		folds int
		given func(fold, i int, s bathy.Sounding) bool
	}{
		{"4 in 5 blocks of 500 m", 5, func(fold, _ int, s bathy.Sounding) bool { return block(s) != fold }},
		{"west half, or east", 2, func(fold, _ int, s bathy.Sounding) bool { return s.At.X < 333_400 == (fold == 0) }},
		{"30", 5, func(fold, i int, _ bathy.Sounding) bool { return i%33 == fold }},
		{"4 in 5 blocks, only over 3 m", 5, func(fold, _ int, s bathy.Sounding) bool { return block(s) != fold && s.Depth > 3 }},
	} {
		var t depthTally
		for fold := range c.folds {
			sets := map[bool][]bathy.Sounding{}
			for i, s := range all {
				sets[c.given(fold, i, s)] = append(sets[c.given(fold, i, s)], s)
			}
			t.add(withSoundings(o, g, sets[true]), sets[false])
		}
		t.row("Lizard", c.name)
	}

	var scattered, piloted depthTally
	for seed := *firstSeed; seed < *firstSeed+5; seed++ {
		r, dir := reef.Generate(seed, 100), must(os.MkdirTemp(scratch, ""))
		check(r.Write(dir))
		o := prepare.Defaults()
		o.Priors, all = []string{filepath.Join(dir, reef.PriorFile)}, nil
		for cell, depth := range r.Depth {
			if math.IsNaN(float64(depth)) {
				depth = 0
			}
			all = append(all, bathy.Sounding{At: r.Fine.Centre(cell), Depth: float64(depth)})
		}
		water := slices.DeleteFunc(slices.Clone(all), func(s bathy.Sounding) bool { return s.Depth == 0 })
		rng := rand.New(rand.NewPCG(seed, 18))
		rng.Shuffle(len(water), func(i, j int) { water[i], water[j] = water[j], water[i] })
		scattered.add(withSoundings(o, r.Fine, water[:300]), all)
		// A pilot wanders for 2 km from the start, and turns away from water under 2.5 m.
		var track []bathy.Sounding
		for at, heading := r.Fine.Project(r.Start), 0.0; len(track) < 1000; heading += 0.05 * rng.NormFloat64() {
			next := geo.XY{X: at.X + 2*math.Sin(heading), Y: at.Y + 2*math.Cos(heading)}
			if cell, ok := r.Fine.Index(next); ok && r.Depth[cell] > 2.5 {
				at, track = next, append(track, bathy.Sounding{At: next, Depth: float64(r.Depth[cell]) + 0.1*rng.NormFloat64()})
			} else {
				heading++
			}
		}
		piloted.add(withSoundings(o, r.Fine, track), all)
	}
	scattered.row("5 generated", "300 scattered")
	piloted.row("5 generated", "a 2 km dive that avoids shoals")
}
