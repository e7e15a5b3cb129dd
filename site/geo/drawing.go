package geo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// Limits on a drawing, which bound the time and memory that it takes.
const (
	maxShapes  = 10_000
	maxCorners = 2_000_000
)

var errTooDetailed = fmt.Errorf("beyond the limit of %d shapes or %d corners: clip or simplify it", maxShapes, maxCorners)

// drawing is what a file of shapes holds, before it is told what they are for.
type drawing struct {
	shapes []shape
	system System
	// fenced says that the file has its own word for a keep-out.
	fenced bool
	// shared says that a vehicle must stay within all of its polygons at once.
	shared bool
	// holeless says that its usual editor cannot draw a hole.
	holeless bool
	notes    []string
}

// shape is a polygon, or with open set a line or a point.
type shape struct {
	name    string
	rings   [][]XY
	open    bool
	keepOut bool
}

var (
	keepOutName = regexp.MustCompile(`(?i)(^|[^a-z])(keep[-_ ]?out|no[-_ ]?(go|entry)s?([^a-z]|$)|exclusion|avoid)`)
	namingKey   = regexp.MustCompile(`(?i)^(name|title|label|type|kind|role|class|zone)$`)
)

func (d *drawing) add(name string, open bool, rings ...[]XY) {
	d.shapes = append(d.shapes, shape{name, rings, open, keepOutName.MatchString(name)})
}

// bound makes the drawing the area's boundary.
func (d *drawing) bound(a *Area) error {
	polygons, err := d.polygons()
	if err != nil {
		return err
	}
	var wanted []int
	for i, s := range d.shapes {
		if s.keepOut {
			a.KeepOuts = append(a.KeepOuts, polygons[i])
		} else if !s.open {
			wanted = append(wanted, i)
		}
	}
	outlines := make([]outline, len(wanted))
	for n, i := range wanted {
		outlines[n] = outlineOf(d.shapes[i].rings)
	}
	nested := 0
	for n, i := range wanted {
		// It adds nothing to the area, so it was drawn for another reason.
		inner := !d.fenced && slices.ContainsFunc(outlines, outlines[n].within)
		if inner {
			nested++
		}
		if inner && d.holeless {
			a.KeepOuts = append(a.KeepOuts, polygons[i])
		} else {
			a.Polygons = append(a.Polygons, polygons[i])
		}
	}
	switch {
	case a.Polygons == nil && a.KeepOuts == nil:
		return errNoPolygon
	case a.Polygons == nil && !d.fenced: // a reserve may well be named a no-go zone
		return errors.New("every polygon in it is named as a keep-out: give it as --keep-out, or rename the one to stay within")
	case nested > 0 && d.holeless:
		d.notes = append(d.notes, fmt.Sprintf("polygons inside others are taken as keep-outs (%d).", nested))
	case nested > 0:
		d.notes = append(d.notes, fmt.Sprintf("polygons inside others (%d) are not keep-outs: for that, make them holes or name them keep-out.", nested))
	}
	if n := len(a.KeepOuts); a.Polygons == nil {
		d.notes = append(d.notes, "it holds only keep-outs, so everywhere else is inside.")
	} else if n > 0 && (nested == 0 || !d.holeless) {
		d.notes = append(d.notes, fmt.Sprintf("keep-outs: %d.", n))
	}
	if a.Shared = d.shared && overlapping(outlines); a.Shared {
		d.notes = append(d.notes, "its inclusion fences overlap, so the area is only what they all share.")
	}
	return nil
}

// keepOut adds the drawing to the area's keep-outs.
func (d *drawing) keepOut(a *Area) error {
	polygons, err := d.polygons()
	if err != nil {
		return err
	}
	before := len(a.KeepOuts)
	for i, s := range d.shapes {
		if s.keepOut || !d.fenced {
			a.KeepOuts = append(a.KeepOuts, polygons[i])
		}
	}
	if len(a.KeepOuts) == before {
		return errors.New("holds no keep-out: no polygon, line, point or exclusion fence")
	}
	return nil
}

// polygons returns each shape in WGS 84, checked.
func (d *drawing) polygons() ([]Polygon, error) {
	if len(d.shapes) > maxShapes {
		return nil, errTooDetailed
	}
	var points []XY
	var ends []int
	projected := !d.system.IsWGS84()
	for _, s := range d.shapes {
		for _, ring := range s.rings {
			for i, p := range ring {
				// An edge is straight in the file's system, and so curves in degrees.
				if points = append(points, p); projected && (i+1 < len(ring) || !s.open) {
					points = appendSteps(points, p, ring[(i+1)%len(ring)])
				}
				if len(points) > maxCorners {
					return nil, errTooDetailed
				}
			}
			ends = append(ends, len(points))
		}
	}
	places, err := d.system.Positions(points)
	if err != nil {
		return nil, err
	}
	polygons, start := make([]Polygon, len(d.shapes)), 0
	for i, s := range d.shapes {
		for range s.rings {
			ring := Ring(places[start:ends[0]:ends[0]])
			if start, ends = ends[0], ends[1:]; s.open {
				ring = ring.widened()
			}
			polygons[i] = append(polygons[i], ring)
		}
	}
	return polygons, check(polygons)
}

// appendSteps adds the points that cut an edge into pieces of about 200 m.
func appendSteps(points []XY, from, to XY) []XY {
	pieces := clamp(from.Distance(to)/200, 1000)
	for k := 1; k < pieces; k++ {
		t := float64(k) / float64(pieces)
		points = append(points, XY{X: from.X + t*(to.X-from.X), Y: from.Y + t*(to.Y-from.Y)})
	}
	return points
}

// widened makes a line or a point into a ring a few decimetres wide, so that it
// enters the cells that it only borders.
func (r Ring) widened() Ring {
	const half = 2e-6
	var out, back Ring
	for _, p := range r {
		nudged := func(north, east float64) LatLon { return LatLon{Lat: p.Lat + north, Lon: p.Lon + east}.Wrapped() }
		out, back = append(out, nudged(half, half), nudged(half, -half)), append(back, nudged(-half, half), nudged(-half, -half))
	}
	slices.Reverse(back)
	return append(out, back...)
}

// outline is a polygon in its file's own coordinates.
type outline struct {
	polygon orb.Polygon
	box     orb.Bound
}

func outlineOf(rings [][]XY) outline {
	polygon := make(orb.Polygon, len(rings))
	for i, ring := range rings {
		for _, p := range ring {
			polygon[i] = append(polygon[i], orb.Point{p.X, p.Y})
		}
	}
	return outline{polygon, polygon.Bound()}
}

// within judges by a spread of corners. Nothing is within its own copy.
func (o outline) within(other outline) bool {
	if o.box == other.box || !other.box.Contains(o.box.Min) || !other.box.Contains(o.box.Max) {
		return false
	}
	ring := o.polygon[0]
	for i := 0; i < len(ring); i += 1 + len(ring)/16 {
		if !planar.PolygonContains(other.polygon, ring[i]) {
			return false
		}
	}
	return true
}

// overlapping reports whether there are several outlines, whose boxes all meet.
func overlapping(outlines []outline) bool {
	return len(outlines) > 1 && !slices.ContainsFunc(outlines, func(a outline) bool {
		return slices.ContainsFunc(outlines, func(b outline) bool { return !a.box.Intersects(b.box) })
	})
}
