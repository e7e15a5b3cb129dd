package route

import (
	"fmt"
	"image/color"

	"reefnode/report/marks"
)

// marks is the route as GPX and KML hold it.
func (r *Route) marks() marks.Set {
	line := marks.Line{Name: r.Name, Colour: color.RGBA{R: 255, G: 255}, Planned: true}
	set := marks.Set{Name: r.Name, Creator: creator}
	for i, p := range r.Waypoints {
		point := marks.Point{At: p.At, Depth: p.Depth, Name: p.Name, Note: fmt.Sprintf("depth %.1f m, seabed %.1f m", p.Depth, p.Seabed)}
		if p.Hold > 0 {
			point.Note += fmt.Sprintf(", hold %d s", p.Hold)
		}
		if line.Points = append(line.Points, point); r.marked(i) {
			set.Points = append(set.Points, point)
		}
	}
	set.Lines = []marks.Line{line}
	return set
}
