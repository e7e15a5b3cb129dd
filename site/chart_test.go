package site

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"reefnode/site/geo"
)

func rockyChart(rng *rand.Rand) *Chart {
	c := &Chart{Grid: geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 10, Width: 20, Height: 15}, MinDepth: 1.5, Margin: 4}
	for range c.Grid.Cells() {
		depth := 1.2 + 20*rng.Float64()
		if rng.IntN(60) == 0 {
			depth = math.NaN()
		}
		c.Depth, c.Inside = append(c.Depth, float32(depth)), append(c.Inside, rng.IntN(100) > 0)
	}
	return c
}

// walk is Clear and Shallowest by small steps, with a margin no wider than a cell.
func walk(c *Chart, a, b geo.XY, margin float64) (navigable bool, shallowest float64) {
	navigable, shallowest = true, math.Inf(1)
	steps := 1 + int(a.Distance(b)*20)
	for step := range steps + 1 {
		t := float64(step) / float64(steps)
		for corner := range 9 {
			i, ok := c.Grid.Index(geo.XY{X: a.X + t*(b.X-a.X) + margin*float64(corner%3-1), Y: a.Y + t*(b.Y-a.Y) + margin*float64(corner/3-1)})
			if !ok || math.IsNaN(float64(c.Depth[i])) {
				return false, 0
			}
			navigable, shallowest = navigable && c.Navigable(i), min(shallowest, float64(c.Depth[i]))
		}
	}
	return navigable, shallowest
}

func TestSweepMatchesWalkingTheLeg(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	passed := 0
	for range 1000 {
		c := rockyChart(rng)
		a := geo.XY{X: 5e5 + 200*rng.Float64(), Y: 8e6 - 150*rng.Float64()}
		// Some legs are level, upright or of no length.
		b := geo.XY{X: a.X + 30*rng.NormFloat64()*float64(min(1, rng.IntN(6))), Y: a.Y + 30*rng.NormFloat64()*float64(min(1, rng.IntN(6)))}
		margin := 8 * rng.Float64()
		// The steps may miss a corner, so they bound the answer from both sides.
		mustBe, deepest := walk(c, a, b, margin)
		mayBe, least := walk(c, a, b, margin+0.05)
		got, depth := c.Clear(a, b, margin), c.Shallowest(a, b, margin)
		if got && !mustBe || !got && mayBe || depth > deepest || depth < least {
			t.Fatalf("%v to %v, margin %g: clear %v at depth %g; walking gives %v at %g to %g", a, b, margin, got, depth, mustBe, least, deepest)
		}
		if got {
			passed++
		}
	}
	if passed < 200 || passed > 800 {
		t.Errorf("%d of 1000 legs are clear, which tests little", passed)
	}
}

func TestNoLegToNowhereIsClear(t *testing.T) {
	c := rockyChart(rand.New(rand.NewPCG(1, 2)))
	for _, v := range []float64{math.NaN(), math.Inf(1), -1e300} {
		for _, p := range []geo.XY{{X: v, Y: 8e6 - 50}, {X: 5e5 + 50, Y: v}} {
			if here := c.Grid.Centre(110); c.Clear(here, p, 0) || c.Clear(p, here, 0) || c.WayBack(p, here) {
				t.Errorf("a leg to %v is allowed", p)
			}
		}
	}
}

func TestRequireSaysWhatIsThere(t *testing.T) {
	c := rockyChart(rand.New(rand.NewPCG(1, 2)))
	c.Depth[110], c.Depth[111], c.Depth[112], c.Inside[112] = float32(math.NaN()), 0.8, 5, false
	for cell, want := range map[int]string{110: "on land", 111: "0.80 m deep", 112: "outside the boundary", -400: "outside the site"} {
		if err := c.Require("start", c.Grid.Centre(cell)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "nearest") {
			t.Errorf("cell %d: %v, want %s", cell, err, want)
		}
	}
}
