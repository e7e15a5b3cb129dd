package console

import (
	"math"

	"reefnode/site/geo"
)

const (
	mostPoints = 8192
	finestStep = 2 // metres
)

// track is where the members have been. Once it is full it is thinned to twice
// the step, and becomes a new edition. An edition only grows, so a page asks for
// just the points that it lacks.
type track struct {
	points  [][3]float64 // member, x, y
	latest  map[int]geo.XY
	edition int
}

func (t *track) add(member int, at geo.XY) {
	if before, ok := t.latest[member]; ok && before.Distance(at) < math.Ldexp(finestStep, t.edition) {
		return
	}
	if t.latest == nil {
		t.latest = map[int]geo.XY{}
	}
	t.latest[member] = at
	t.points = append(t.points, [3]float64{float64(member), math.Round(10*at.X) / 10, math.Round(10*at.Y) / 10})
	if len(t.points) > mostPoints {
		old := t.points
		*t = track{edition: t.edition + 1}
		for _, p := range old {
			t.add(int(p[0]), geo.XY{X: p[1], Y: p[2]})
		}
	}
}

// stretch is the end of a track, from point number From.
type stretch struct {
	Edition int          `json:"edition"`
	From    int          `json:"from"`
	Points  [][3]float64 `json:"points"`
}

func (t *track) since(edition, from int) stretch {
	if edition != t.edition || from < 0 || from > len(t.points) {
		from = 0
	}
	return stretch{t.edition, from, t.points[from:]}
}
