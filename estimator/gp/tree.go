package gp

import (
	"math"
	"slices"
)

// A tile is a rectangle of the plane. It is halved once more observations are
// within its reach than a neighbourhood holds, so tiles are small where
// observations are dense, and the tree depends only on which points are in it.
//
// The tree is cut at two heights. Its leaves are where predictions share a
// neighbourhood. Its blocks, the largest tiles that contain at most a
// neighbourhood's worth, are what the likelihood treats as independent.
type tile struct {
	lo, hi [2]float32
	halves *[2]tile

	// Of a leaf: the observed points nearest to it, nearest first, and a
	// count that rises whenever they or their values change.
	near    []neighbour
	version int

	// Of a block: the observed points inside it, ascending.
	own []int
	// Above the blocks.
	divided bool
}

// neighbour is the bits of a point's squared distance to a tile, then the point. So
// the nearer is the less.
type neighbour uint64

func (n neighbour) square() float32 { return math.Float32frombits(uint32(n >> 32)) }
func (n neighbour) point() int      { return int(uint32(n)) }

// reach is how far a tile looks beyond its edges, as a share of its width.
const reach = 0.35

// smallest is the width, in position units, under which a tile is not halved.
// It only matters when very many points share one position.
const smallest = 1e-3

// axis returns the longer side's axis, and its middle.
func (t *tile) axis() (int, float32) {
	a := 0
	if t.hi[1]-t.lo[1] > t.hi[0]-t.lo[0] {
		a = 1
	}
	return a, (t.lo[a] + t.hi[a]) / 2
}

// side says which half a point lies in.
func (t *tile) side(in Inputs, point int) int {
	if a, middle := t.axis(); in.Values[point*in.Dims+a] >= middle {
		return 1
	}
	return 0
}

func (t *tile) reaches(square float32) bool {
	return square <= reach*reach*(t.hi[0]-t.lo[0])*(t.hi[1]-t.lo[1])
}

// outside returns how far v is from a range.
func outside(v, lo, hi float32) float32 {
	if v < lo {
		return lo - v
	} else if v > hi {
		return v - hi
	}
	return 0
}

// notice tells the leaves near a point that it has been observed.
func (t *tile) notice(in Inputs, point, capacity int) {
	x, y := in.place(point)
	dx, dy := outside(x, t.lo[0], t.hi[0]), outside(y, t.lo[1], t.hi[1])
	square := dx*dx + dy*dy
	if t.halves != nil {
		if t.reaches(square) {
			t.halves[0].notice(in, point, capacity)
			t.halves[1].notice(in, point, capacity)
		}
		return
	}
	n := neighbour(math.Float32bits(square))<<32 | neighbour(point)
	at, known := slices.BinarySearch(t.near, n)
	if !known {
		t.near = slices.Insert(t.near, at, n)
	}
	if at < capacity {
		t.version++
	}
	if len(t.near) <= capacity {
		return
	}
	a, middle := t.axis()
	if !t.reaches(t.near[capacity].square()) || t.hi[a]-t.lo[a] < smallest {
		t.near = t.near[:capacity]
		return
	}
	t.halves = &[2]tile{{lo: t.lo, hi: t.hi}, {lo: t.lo, hi: t.hi}}
	t.halves[0].hi[a], t.halves[1].lo[a] = middle, middle
	for _, n := range t.near {
		t.notice(in, n.point(), capacity)
	}
	t.near = nil
}

// block returns the block that contains a point.
func (t *tile) block(in Inputs, point int) *tile {
	for t.divided {
		t = &t.halves[t.side(in, point)]
	}
	return t
}

// settle divides a block that has outgrown its capacity, and calls visit on
// each block that results.
func (t *tile) settle(in Inputs, capacity int, visit func(*tile)) {
	if len(t.own) <= capacity || t.halves == nil {
		visit(t)
		return
	}
	for _, point := range t.own {
		half := &t.halves[t.side(in, point)]
		half.own = append(half.own, point)
	}
	t.own, t.divided = nil, true
	t.halves[0].settle(in, capacity, visit)
	t.halves[1].settle(in, capacity, visit)
}

// blocks calls visit on every block.
func (t *tile) blocks(visit func(*tile)) {
	if !t.divided {
		visit(t)
		return
	}
	t.halves[0].blocks(visit)
	t.halves[1].blocks(visit)
}

// share sorts slots, which index points, by leaf, and calls visit on each leaf
// that gets any.
func (t *tile) share(in Inputs, points []int, slots []int32, visit func(leaf *tile, slots []int32)) {
	if len(slots) == 0 {
		return
	}
	if t.halves == nil {
		visit(t, slots)
		return
	}
	first := 0
	for i, slot := range slots {
		if t.side(in, points[slot]) == 0 {
			slots[first], slots[i] = slot, slots[first]
			first++
		}
	}
	t.halves[0].share(in, points, slots[:first], visit)
	t.halves[1].share(in, points, slots[first:], visit)
}
