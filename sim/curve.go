package sim

import "reefnode/report"

// curve is the map's error along the way: at the start, and whenever the samples
// have grown by half, or a fleet's by a fifth.
type curve struct {
	points []report.CurvePoint
	err    error

	fleet               *Fleet
	scorer              *Scorer
	first, growth, next int // in samples
}

func newCurve(f *Fleet) *curve {
	lead := f.Flights[0]
	c := &curve{fleet: f, scorer: NewScorer(lead.World.Truth, 20000), growth: 2}
	c.first = max(1, int(20*lead.World.scene.Rate)) // 20 s of continuous sampling
	if lead.Worker.Mission().Samples > 0 {
		c.first = 1
	}
	if len(f.Flights) > 1 {
		c.first, c.growth = c.first*len(f.Flights), 5
	}
	c.follow()
	return c
}

// follow adds a point if one is due.
func (c *curve) follow() {
	f := c.fleet
	samples, m := f.point(0).Samples, f.Flights[0].Worker.Map
	if samples < c.next || c.err != nil {
		return
	}
	if len(f.Flights) > 1 {
		if m, c.err = f.Merged(); c.err != nil {
			return
		}
	}
	c.points = append(c.points, f.point(c.scorer.CoverRMSE(m.Cover(c.scorer.Cells))))
	c.next = max(c.first, samples+1, samples+samples/c.growth)
}

// point places an error on the curve.
func (f *Fleet) point(rmse float64) report.CurvePoint {
	p := report.CurvePoint{Time: f.landedAt.Seconds(), CoverRMSE: rmse}
	for _, flight := range f.Flights {
		p.Samples, p.Distance = p.Samples+flight.Core.Loop.Memory().Samples, p.Distance+flight.World.Distance
	}
	return p
}
