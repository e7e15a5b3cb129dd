package link

import (
	"math/bits"

	"reefnode/site"
	"reefnode/site/geo"
)

// layout is what the site settles about the fields.
type layout struct {
	site        *site.Site
	cellBits    int
	east, south scale
}

// beyond is how far outside the site's grid a position can be told, in metres.
const beyond = 512

func layoutOf(s *site.Site) *layout {
	g := s.Grid
	width := func(cells int) int { return bits.Len(uint(float64(cells)*g.Cell) + 2*beyond) }
	return &layout{s, bits.Len(uint(g.Cells() - 1)), steps(width(g.Width), g.West-beyond, 1), steps(width(g.Height), g.North+beyond, -1)}
}

func (c *coder) item(it item) {
	kind := it.kind()
	field(c, &kind, 4)
	it.code(c)
}

// next reads an item, or returns nil at the end of the body or on failure.
func (c *coder) next() item {
	var kind uint8
	if 8*len(c.data)-c.bits >= 4 {
		field(c, &kind, 4)
	}
	it := newItem(kind)
	if it != nil {
		it.code(c)
	}
	if c.failed = c.failed || it == nil && kind != 0; c.failed {
		return nil
	}
	return it
}

func (l *layout) encode(it item) *coder {
	c := &coder{layout: l}
	c.item(it)
	return c
}

func (c *coder) position(p *geo.XY) {
	c.number(&p.X, c.east)
	c.number(&p.Y, c.south)
}

func (c *coder) cell(i *int) {
	field(c, i, c.cellBits)
	c.failed = c.failed || *i >= c.site.Grid.Cells()
}
