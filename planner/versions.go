package planner

import (
	"math"
	"slices"

	"reefnode/estimator/gp"
	"reefnode/site/geo"
)

// versionCount is how many versions of a stretch are tried together.
const versionCount = 20

// versions returns a tour, then others that differ from it in one stretch.
func (t *touring) versions(nodes tour) []tour {
	first, end := t.stretch(nodes)
	// The stretch's line runs from the node before it to the node after.
	line := []geo.XY{t.From}
	if first > 0 {
		line[0] = t.places[nodes[first-1]]
	}
	for _, node := range nodes[first:min(len(nodes), end+1)] {
		line = append(line, t.places[node])
	}
	versions := []tour{nodes}
	for range versionCount {
		stretch := t.mutate(slices.Clone(nodes[first:end]), line)
		for t.rng.IntN(3) == 0 {
			stretch = t.mutate(stretch, line)
		}
		version := slices.Concat(nodes[:first], stretch, nodes[end:])
		if t.stopLimit == 0 && t.rng.IntN(2) == 0 {
			version = t.squareUp(version, first, first+len(stretch))
		}
		if version = slices.Compact(version); t.stopLimit == 0 || len(version) <= t.stopLimit {
			versions = append(versions, version)
		}
	}
	return versions
}

// stretch draws the part of a tour to change. In a close view it begins among
// the close cells.
func (t *touring) stretch(nodes tour) (first, end int) {
	span := min(len(nodes), []int{0, 1, 1, 1, 2, 2, 3, 5}[t.rng.IntN(8)])
	last := len(nodes) - span
	if far := slices.IndexFunc(nodes, func(node int32) bool { return t.across(int(node)) > 1 }); t.ofCell != nil && far >= 0 {
		last = min(last, far)
	}
	switch first = t.rng.IntN(last + 1); t.rng.IntN(6) {
	case 0:
		first = 0
	case 1:
		first = last
	}
	return first, first + span
}

func (t *touring) mutate(stretch tour, line []geo.XY) tour {
	i := t.rng.IntN(len(stretch) + 1)
	switch kind := t.rng.IntN(8); {
	case kind == 0 && len(stretch) > 1:
		slices.Reverse(stretch)
	case kind == 1 && i < len(stretch):
		stretch = slices.Delete(stretch, i, i+1)
	case kind == 2:
		stretch = append(stretch[:0], t.near(line[t.rng.IntN(len(line))]))
	case kind < 6 && i < len(stretch):
		stretch[i] = t.near(t.places[stretch[i]])
	default:
		a, b := line[min(i, len(line)-1)], line[min(i+1, len(line)-1)]
		stretch = slices.Insert(stretch, i, t.near(along(a, Heading(a, b), t.rng.Float64()*a.Distance(b))))
	}
	return stretch
}

// near draws a node about a place, at any scale from the nodes' to the tour's.
func (t *touring) near(p geo.XY) int32 {
	if t.ofCell == nil && t.rng.IntN(8) == 0 {
		return t.promising()
	}
	widest := max(2, min(t.horizon/3, t.span()/2)/t.pitch)
	if t.ofCell != nil {
		widest = closeWidth
	} else if t.stopLimit > 0 {
		widest *= 2
	}
	for range 8 {
		spread := t.pitch * math.Pow(widest, t.rng.Float64())
		if node := t.nodeAt(geo.XY{X: p.X + spread*t.rng.NormFloat64(), Y: p.Y + spread*t.rng.NormFloat64()}); node >= 0 {
			return node
		}
	}
	return int32(t.rng.IntN(len(t.places)))
}

// promising returns the best of a few nodes from anywhere, so that a small patch
// that has much to tell is not overlooked.
func (t *touring) promising() (best int32) {
	most := float32(-1)
	for range 32 {
		node := t.rng.Int32N(int32(len(t.places)))
		if gain := t.designs[0].Alone(gp.Reading{Candidate: node, Precision: t.worth[node]}); gain > most {
			best, most = node, gain
		}
	}
	return best
}

// squareUp bends the legs to some of a tour's nodes into a part along the grid
// and a diagonal part, which both run through the middles of cells.
func (t *touring) squareUp(nodes tour, first, last int) tour {
	for i := min(last, len(nodes)-1); i >= first; i-- {
		a, b := t.From, t.places[nodes[i]]
		if i > 0 {
			a = t.places[nodes[i-1]]
		}
		diagonal := min(math.Abs(b.X-a.X), math.Abs(b.Y-a.Y))
		way := geo.XY{X: math.Copysign(1, b.X-a.X), Y: math.Copysign(1, b.Y-a.Y)}
		elbow := along(a, way, diagonal)
		if t.rng.IntN(2) == 0 {
			elbow = along(b, way, -diagonal)
		}
		if node := t.nodeAt(elbow); node >= 0 && node != t.nodeAt(a) {
			nodes = slices.Insert(nodes, i, node)
		}
	}
	return nodes
}
