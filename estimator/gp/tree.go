package gp

import (
	"cmp"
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

type neighbour struct {
	square float32 // of the distance to the tile
	point  int32
}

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

// notice tells the leaves near a point that it has been observed.
func (t *tile) notice(in Inputs, point, capacity int) {
	x, y := in.place(point)
	dx, dy := max(t.lo[0]-x, x-t.hi[0], 0), max(t.lo[1]-y, y-t.hi[1], 0)
	n := neighbour{dx*dx + dy*dy, int32(point)}
	if t.halves != nil {
		if t.reaches(n.square) {
			t.halves[0].notice(in, point, capacity)
			t.halves[1].notice(in, point, capacity)
		}
		return
	}
	at, known := slices.BinarySearchFunc(t.near, n, func(a, b neighbour) int {
		return cmp.Or(cmp.Compare(a.square, b.square), cmp.Compare(a.point, b.point))
	})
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
	if !t.reaches(t.near[capacity].square) || t.hi[a]-t.lo[a] < smallest {
		t.near = t.near[:capacity]
		return
	}
	t.halves = &[2]tile{{lo: t.lo, hi: t.hi}, {lo: t.lo, hi: t.hi}}
	t.halves[0].hi[a], t.halves[1].lo[a] = middle, middle
	for _, n := range t.near {
		t.notice(in, int(n.point), capacity)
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
