package planner

import (
	"slices"

	"reefnode/site/geo"
)

// link joins two nodes whose nearest waters touch.
type link struct {
	to     int32
	length float32
	via    []geo.XY // the waypoints, ending at to
}

// join shares the water that it covers among the nearest nodes, and
// links each two that meet by the shortest way across their border. So the
// links connect whatever the chart connects, however narrow the passage.
func (r *roadmap) join() {
	shares := newFlood(len(r.covered), func(cell int, visit func(int, float32)) {
		r.router.steps(cell, func(next int, length float32) {
			if r.covered[next] {
				visit(next, length)
			}
		})
	})
	owner := make([]int16, len(r.covered))
	for i, n := range r.nodes {
		shares.add(n.berth, 0)
		owner[n.berth] = int16(i)
	}
	shares.grow(everywhere)
	type border struct {
		near, far int
		length    float32
	}
	var borders []border
	found := map[[2]int16]int{}
	for _, c := range shares.settled {
		if before := shares.before(int(c)); before >= 0 {
			owner[c] = owner[before]
		}
	}
	for _, c := range shares.settled {
		shares.steps(int(c), func(next int, length float32) {
			if owner[c] >= owner[next] {
				return
			}
			pair, b := [2]int16{owner[c], owner[next]}, border{int(c), next, shares.distance[c] + length + shares.distance[next]}
			if i, ok := found[pair]; !ok {
				found[pair], borders = len(borders), append(borders, b)
			} else if b.length < borders[i].length {
				borders[i] = b
			}
		})
	}
	r.links = make([][]link, len(r.nodes))
	for _, b := range borders {
		from, to := owner[b.near], owner[b.far]
		way := []geo.XY{r.spots[from], r.spots[to]}
		if !r.router.clear(way[0], way[1]) {
			path := r.router.centres(shares.trace(b.near))
			slices.Reverse(path)
			way = append(way[:1], r.router.straighten(way[0], append(path, r.router.centres(shares.trace(b.far))...))...)
		}
		back := slices.Clone(way)
		slices.Reverse(back)
		length := float32(Length(way[0], way))
		r.links[from] = append(r.links[from], link{int32(to), length, way[1:]})
		r.links[to] = append(r.links[to], link{int32(from), length, back[1:]})
	}
}

// path returns the waypoints of the links from one node to another.
func (r *roadmap) path(from, to int32) []geo.XY {
	if r.floods[from] == nil {
		r.floods[from] = newFlood(len(r.nodes), func(node int, visit func(int, float32)) {
			for _, k := range r.links[node] {
				visit(int(k.to), k.length)
			}
		})
		r.floods[from].start(int(from), 0)
	}
	r.floods[from].to(int(to))
	nodes := r.floods[from].trace(int(to))
	path := []geo.XY{r.spots[from]}
	for i := len(nodes) - 1; i > 0; i-- {
		links := r.links[nodes[i]]
		path = append(path, links[slices.IndexFunc(links, func(k link) bool { return int(k.to) == nodes[i-1] })].via...)
	}
	return path
}
