package link

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"

	"reefnode/estimator"
)

// cell is a summary on the wire.
type cell struct{ estimator.Summary }

// A cell must fit in a frame, so it carries only its mostShares largest
// shares, and features are not sent if there are more than mostFeatures.
const mostShares, mostFeatures = 24, 32

var (
	// Counts are exact up to 128, and then within 2.2%.
	samples = scale{8,
		func(n float64) float64 { return min(n, 128) + 16*math.Log2(max(n, 128)/128) },
		func(code float64) float64 { return min(code, 128) * math.Exp2(max(0, code-128)/16) },
	}
	trust = scale{6, func(t float64) float64 { return -4 * math.Log2(t) }, func(code float64) float64 { return math.Exp2(-code / 4) }}
	// Shares go by their arcsines, as the map reads them.
	share = scale{6,
		func(s float64) float64 { return 63 * estimator.Arcsine(s) / (math.Pi / 2) },
		func(code float64) float64 { return math.Pow(math.Sin(code/63*math.Pi/2), 2) },
	}
	feature = scale{8, func(f float64) float64 { return 128 + 44*math.Asinh(f) }, func(code float64) float64 { return math.Sinh((code - 128) / 44) }}
	offset  = steps(4, -0.5, 1.0/14)
)

func (s *cell) code(c *coder) {
	field(c, &s.Kind, 3)
	c.cell(&s.Cell)
	c.failed = c.failed || s.Kind > estimator.OfFeatures
	typical := s.Weight / max(s.Samples, 1)
	if c.number(&s.Samples, samples); s.Samples == 0 {
		return
	}
	if c.number(&typical, trust); c.reading {
		s.Weight = typical * s.Samples
	}
	if s.Kind != estimator.OfFeatures && s.Kind != estimator.OfLabels {
		c.number(&s.East, offset)
		c.number(&s.North, offset)
	}
	switch s.Kind {
	case estimator.OfVisits:
	case estimator.OfFeatures:
		list(c, &s.Values, 6, func(v *float64) { c.number(v, feature) })
	default:
		s.shares(c)
	}
}

func (s *cell) shares(c *coder) {
	own := len(c.site.Classes)
	added := len(s.Values) - own
	if s.Kind == estimator.OfLabels {
		field(c, &added, 6)
	} else {
		added = 0
	}
	if c.reading {
		s.Values = make([]float64, own+added)
	}
	for j := range s.Values {
		some := s.Values[j] > 0
		if c.flag(&some); some {
			c.number(&s.Values[j], share)
		}
	}
}

// cellOf rounds a summary to what the wire holds. Rounding it again changes nothing.
func (l *layout) cellOf(s estimator.Summary) *cell {
	if s.Weight == 0 {
		return &cell{estimator.Summary{Kind: s.Kind, Cell: s.Cell}}
	}
	if s.Samples = max(s.Samples, 1); s.Kind != estimator.OfFeatures {
		s.Values = slices.Clone(s.Values)
		order := make([]int, len(s.Values))
		for j := range order {
			order[j] = j
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Values[b], s.Values[a]) })
		for rank, j := range order {
			if rank >= mostShares || share.nearest(s.Values[j]) == 0 {
				s.Values[j] = 0
			}
		}
		for n := len(s.Values); n > len(l.site.Classes) && s.Values[n-1] == 0; n-- {
			s.Values = s.Values[:n-1]
		}
	}
	c := coder{layout: l, data: l.encode(&cell{s}).data, reading: true}
	rounded, _ := c.next().(*cell)
	return rounded
}

// news is how much a cell would tell one who has an older version, as a share of
// what it would tell one who has none.
func (s *cell) news(older item) float64 {
	old, ok := older.(*cell)
	if !ok || s.Weight == 0 || old.Weight == 0 {
		return 1
	}
	moved := 0.0
	for j := range min(len(s.Values), len(old.Values)) {
		d := s.Values[j] - old.Values[j]
		if s.Kind != estimator.OfFeatures {
			d = 4 * (estimator.Arcsine(s.Values[j]) - estimator.Arcsine(old.Values[j]))
		}
		moved += d * d
	}
	a, b := old.noise(), s.noise()
	return min(1, 0.01+math.Abs(a-b)/max(a, b)+moved)
}

// noise is roughly that which the map gives a cell: a part for too few samples,
// a part for their lying to one side, and a part that is always there.
func (s *cell) noise() float64 {
	return (2/s.Samples + 10*(s.East*s.East+s.North*s.North) + 1) * s.Samples / s.Weight
}

// holdings tells the member with a tag what the sender has of its cells, after
// either has restarted: a hash for each of some parts of the site.
type holdings struct {
	tag    uint32
	hashes [parts]uint32
}

const parts, hashBits = 10, 24

func (h *holdings) code(c *coder) {
	field(c, &h.tag, tagBits)
	for i := range h.hashes {
		some := h.hashes[i] != 0
		if c.flag(&some); some {
			field(c, &h.hashes[i], hashBits)
		}
	}
}

// part goes by blocks of 8 × 8 cells, as what a crash loses lies together.
func (l *layout) part(s *cell) int {
	width := l.site.Grid.Width
	return (s.Cell%width/8 + 3*(s.Cell/width/8)) % parts
}

// hash adds a cell to the hashes of the parts.
func (l *layout) hash(hashes *[parts]uint32, s *cell) {
	if s.Weight > 0 {
		h := &hashes[l.part(s)]
		*h = (*h + crc32.Checksum(l.encode(s).data, castagnoli)) % (1 << hashBits)
	}
}
