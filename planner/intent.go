package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// MostIntent bounds [Plan.Intent], which must cross a thin link.
const MostIntent = 16

// intent returns the corners of a plan's route, and of whatever is to follow it.
func (s *search) intent(plan Plan) []geo.XY {
	line := plan.Route
	if w, tours := s.strategy.(*wholeRoute); tours && !plan.Over && plan.Look != Looking {
		if s.options.Stops > 0 {
			// Peers take each point for a sample.
			line = slices.Clone(line[max(0, len(line)-1):])
			for _, c := range w.tour {
				line = append(line, s.site.Chart.Grid.Centre(c.berth))
			}
			line = slices.Compact(line)
			return line[:min(len(line), MostIntent)]
		}
		line = slices.Concat(line, w.onward(s, plan.Station))
	}
	return Simplify(slices.Concat([]geo.XY{s.From}, line), MostIntent+1)[1:]
}

// onward returns the waypoints of the tour after a station that is next.
func (w *wholeRoute) onward(s *search, station int) []geo.XY {
	if len(w.tour) == 0 {
		return nil
	}
	// The last of the ways leads home.
	rest := slices.Concat(w.ways[len(w.ways)-len(w.tour):]...)
	if first := w.tour[0]; first.station != station {
		return slices.Insert(rest, 0, s.site.Chart.Grid.Centre(first.berth))
	}
	return rest
}

// Simplify returns a line without the corners that matter least: its ends, and
// at most count points in all, of which none is on the leg that would skip it.
func Simplify(line []geo.XY, count int) []geo.XY {
	const slack = 1 // metre
	line = slices.Compact(slices.Clone(line))
	for len(line) > 2 {
		least, off := 0, math.Inf(1)
		for i := 1; i < len(line)-1; i++ {
			if d := offLine(line[i], line[i-1], line[i+1]); d < off {
				least, off = i, d
			}
		}
		if len(line) <= count && off > slack {
			break
		}
		line = slices.Delete(line, least, least+1)
	}
	return line
}
